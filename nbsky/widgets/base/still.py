"""The still picture that a saved notebook shows in place of a widget."""

import base64
import io
from typing import Any

from PIL import Image

from nbsky.sky import Sky
from nbsky.sky.model.tone import tonemap

SIZE = (480, 216)


def of_sky(sky: Sky, exposure: float = 0, **view: Any) -> Image.Image:
    return Image.fromarray(tonemap(sky.preview().view(size=SIZE, **view), exposure))


def encoded(picture: Image.Image, format: str, **options: int) -> str:
    file = io.BytesIO()
    picture.save(file, format, **options)
    return base64.b64encode(file.getvalue()).decode()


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
    f".nbsky-still,{_STILL},{_DEAD}:has(+*>*>.nbsky-still){{display:none!important}}"
    f"{_SHOWN}{{display:flex!important}}{_SHOWN} .nbsky-still{{display:block!important}}"
)


def output(picture: Image.Image) -> dict[str, str]:
    """The output that follows a widget's own. It shows only in place of a widget that cannot run.

    A notebook without its kernel says "model not found" for a widget, whatever else that output holds, so the still is
    an output of its own, whose style hides those words. Hosts that strip styles run no widgets, and just show it.
    """
    image = (
        f'<img alt="A still picture of the widget" src="data:image/jpeg;base64,{encoded(picture, "JPEG", quality=82)}">'
    )
    html = f'<style>{_STYLE}</style><div class="nbsky-still">{image}</div>'
    return {"text/html": html, "image/png": png(picture), "text/plain": ""}
