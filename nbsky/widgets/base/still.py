"""The still picture that a saved notebook shows in place of a widget.

Python makes a first one when the widget is displayed. `frontend/ui/stills.ts` then sends what was really drawn.
"""

import base64
import io
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from IPython.display import display
from ipywidgets import Box
from PIL import Image

from nbsky.sky import Sky
from nbsky.sky.model.tone import tonemap

SIZE = (480, 216)
#: Pixels between the pictures of a layout.
_GAP = 8
#: How many of a widget's outputs are kept up to date. Under `interact` it may have had hundreds, all cleared since.
_FOLLOWED = 4


def of_sky(sky: Sky, exposure: float = 0, tone_map: str = "aces", **view: Any) -> Image.Image:
    return Image.fromarray(tonemap(sky.preview().view(size=SIZE, **view), exposure, tone_map))


def encoded(picture: Image.Image, format: str, **options: int) -> str:
    file = io.BytesIO()
    picture.save(file, format, **options)
    return base64.b64encode(file.getvalue()).decode()


def address(picture: Image.Image) -> str:
    return f"data:image/jpeg;base64,{encoded(picture, 'JPEG', quality=82)}"


def png(picture: Image.Image) -> str:
    """For an output's image/png. A palette keeps it small."""
    palette = picture.quantize(method=Image.Quantize.FASTOCTREE)
    return encoded(picture.quantize(palette=palette), "PNG", compress_level=3)


# Each selector names an output's own row, and no row around it, such as that of an `interact`.
_ROW = ":is(.jp-OutputArea-child,.output_area)"
_STILL = f"{_ROW}:has(>*>.nbsky-still)"
_DEAD = f"{_ROW}:not(:has(.nbsky-box))"
_SHOWN = f":is({_DEAD},{_ROW}:has(.nbsky-failed))+{_STILL}"
_STYLE = (
    f"{_ROW}+{_STILL},{_DEAD}:has(+*>*>.nbsky-still){{display:none!important}}"
    f"{_SHOWN}{{display:flex!important}}{_SHOWN} .nbsky-still{{display:block!important}}"
)


def output(picture: Image.Image, widgets: Iterable[str]) -> dict[str, str]:
    """The output that follows the own output of some widgets, given by their ids. It shows unless they run.

    A notebook without its kernel says "model not found" for a widget, whatever else that output holds, so the still is
    an output of its own, whose style hides those words in Jupyter. In any other host it shows until a widget that has
    started hides it, in `frontend/hosts/notebook.ts`.
    """
    image = f'<img alt="A still picture of the widget" src="{address(picture)}">'
    html = f'<style>{_STYLE}</style><div class="nbsky-still" data-widgets="{" ".join(widgets)}">{image}</div>'
    return {"text/html": html, "image/png": png(picture), "text/plain": ""}


class Pictured(Protocol):
    """A widget that has a still."""

    model_id: str
    _stills: list["Still"]
    _keeps_still: Any

    def _still(self) -> Image.Image: ...


class Still:
    """One output with the pictures of some widgets, two abreast. It follows what they draw."""

    def __init__(self, widgets: list[Pictured]) -> None:
        self._pictures = {widget.model_id: widget._still() for widget in widgets}
        self._handle = display(self._output(), raw=True, display_id=True)
        for widget in widgets:
            widget._stills = [*widget._stills, self][-_FOLLOWED:]
            widget._keeps_still = True

    def update(self, widget: Pictured, jpeg: bytes) -> None:
        picture = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
        if self._handle and picture != self._pictures[widget.model_id]:
            self._pictures[widget.model_id] = picture
            self._handle.update(self._output(), raw=True)

    def _output(self) -> dict[str, str]:
        pictures = list(self._pictures.values())
        width, height = (max(picture.size[axis] for picture in pictures) + _GAP for axis in (0, 1))
        columns, rows = min(len(pictures), 2), (len(pictures) + 1) // 2
        sheet = Image.new("RGB", (columns * width - _GAP, rows * height - _GAP), "white")
        for index, picture in enumerate(pictures):
            sheet.paste(picture, (index % 2 * width, index // 2 * height))
        return output(sheet, self._pictures)


def _inside(layout: object) -> Iterator[Any]:
    for child in layout.children if isinstance(layout, Box) else ():
        yield from [child] if hasattr(child, "_stills") else _inside(child)


def after_cell(outcome: Any) -> None:
    """A layout that a cell ends with displays itself, and knows nothing of stills."""
    if widgets := [widget for widget in _inside(getattr(outcome, "result", None)) if widget.comm is not None]:
        Still(widgets)
