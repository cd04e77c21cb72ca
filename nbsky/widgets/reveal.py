"""The reveal canvas: scratch a plain surface to show what is under it."""

from typing import Any

import numpy as np
from ipywidgets import Layout
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from traitlets import Dict, TraitError, Unicode, default, validate

from nbsky import glsl
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.widgets.base import still
from nbsky.widgets.base.assets import Holdings
from nbsky.widgets.base.commands import Command
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import static_file
from nbsky.widgets.base.traits import Choice, Made, Number, Pixels, Source, drawn, hex_color

PAPER = "#f5f4ef"
MAX_POINTS = 100_000


class Reveal(PictureWidget):
    """A canvas that the pointer scratches, leaving a trail that fades. docs/reveal.md has the details.

    Parameters
    ----------
    hidden
        What scratching shows: None for a nebula, a picture, a `Sky`, or GLSL source.
    base
        What is scratched away: a colour or a picture.
    decay
        The share of the trail left after 1/60 s. 1 never fades.
    brush_radius, softness
        Where paint ends, as a share of the canvas height, and the share of that over which it thins out.
    halo, grain
        How much the edge of a stroke darkens, and the film grain on what is revealed. Each is from 0 to 1.
    trail_size
        The side of the trail's texture.
    show
        "final", or one layer: "trail" or "hidden".
    width, height, controls, layout
        The size in CSS pixels, where a width of None fills the cell; whether sliders show; an ipywidgets Layout.
    """

    hidden = Source(None)
    base = Source(PAPER)
    decay = drawn(Number(0.98, 0, 1, help="The share of the trail left after 1/60 s; 1 never fades."))
    brush_radius = drawn(Number(0.12, 0.001, 2, help="Where paint ends, as a share of the canvas height."))
    softness = drawn(Number(0.6, 0, 1, help="The share of the radius over which paint thins out."))
    halo = drawn(Number(0.3, 0, 1, help="How much the edge of a stroke darkens."))
    grain = drawn(Number(0.2, 0, 1, help="Film grain on what is revealed."))
    trail_size = Pixels(1024, 8, 4096, help="The side of the trail's texture.").tag(sync=True)
    show = drawn(Choice("final", "trail", "hidden", help="The finished picture, or one of its layers."))
    material = Made(help="The display pass, as a pythreejs material to edit.")
    trail_material = Made(help="The trail pass, likewise.")

    _kind = Unicode("Reveal").tag(sync=True)
    _hidden = drawn(Dict())
    _base = drawn(Dict())

    def __init__(
        self,
        hidden: Any = None,
        base: Any = PAPER,
        decay: float = 0.98,
        brush_radius: float = 0.12,
        *,
        softness: float = 0.6,
        halo: float = 0.3,
        grain: float = 0.2,
        trail_size: int = 1024,
        show: str = "final",
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        #: Those since the last `clear`.
        self._strokes: list[Command] = []
        super().__init__(
            hidden=hidden,
            base=base,
            decay=decay,
            brush_radius=brush_radius,
            softness=softness,
            halo=halo,
            grain=grain,
            trail_size=trail_size,
            show=show,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
        )

    def stroke(self, points: Any) -> None:
        """Paint along `points`, each (x, y) from 0 to 1 from the top left, with the present brush."""
        try:
            path = np.atleast_2d(np.asarray(points if hasattr(points, "__len__") else list(points), float))
        except (TypeError, ValueError):
            path = np.empty((1, 1))
        if path.size == 0:
            return
        if path.ndim != 2 or path.shape[1] != 2 or not np.isfinite(path).all():
            raise ValueError("points must be (x, y) pairs of finite numbers, such as [(0.2, 0.5), (0.8, 0.5)].")
        if len(path) > MAX_POINTS:
            raise ValueError(f"A stroke takes at most {MAX_POINTS:,} points, not {len(path):,}. Thin it out.")
        if np.abs(path - 0.5).max() > 5:
            raise ValueError("points run from 0 to 1 across the canvas. Divide pixels by its width and height.")
        self._strokes.append(Command("stroke", {"points": path.tolist()}, self.get_state(["brush_radius", "softness"])))
        self._queue.add(self._strokes[-1], Holdings())

    def clear(self) -> None:
        """Wipe the trail."""
        self._strokes = []
        self._command("clear")

    @validate("hidden")
    def _open_hidden(self, proposal: Any) -> Sky | FlatPicture | str | None:
        source = proposal.value
        if glsl.is_source(source):
            glsl.Program(source)  # What can be seen to be wrong without compiling shows now.
            return source
        return source if source is None or isinstance(source, Sky) else open_picture(source, as_data=False)

    @validate("base")
    def _open_base(self, proposal: Any) -> str | FlatPicture:
        source = proposal.value
        if color := hex_color(source):
            return color
        names_no_file = isinstance(source, str) and not set(source) & set("./\\")
        if names_no_file or source is None or isinstance(source, tuple | int | float):
            raise TraitError(f"base must be a colour, such as '#f5f4ef' or 'black', or a picture, not {source!r}.")
        return open_picture(source, as_data=False)

    @default("material")
    def _make_material(self) -> Any:
        return self._material("material", "reveal.frag.glsl")

    @default("trail_material")
    def _make_trail_material(self) -> Any:
        return self._material("trail_material", "trail.frag.glsl")

    def _material(self, role: str, file: str) -> Any:
        import pythreejs

        vertex, fragment = (static_file(name).decode() for name in ("triangle.vert.glsl", file))
        return self._show(role, pythreejs.RawShaderMaterial(vertexShader=vertex, fragmentShader=fragment))

    @property
    def _buffers(self) -> tuple[str, ...]:
        return ("trail",)

    def _build(self) -> None:
        self._send_layers()
        self.observe(self._send_layers, ["hidden", "base"])

    def _send_layers(self, change: Any = None) -> None:
        is_code, is_color = isinstance(self.hidden, str), isinstance(self.base, str)
        hidden = self._holdings.hold("hidden", None if is_code else self.hidden)
        kind = "shader" if is_code else "sky" if isinstance(self.hidden, Sky) else "picture"
        self._hidden = {} if self.hidden is None else {kind: hidden or self.hidden}
        picture = self._holdings.hold("base", None if is_color else self.base)
        self._base = {"color": self.base} if is_color else {"color": PAPER, "picture": picture}

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        return {}, self._strokes

    def _controls(self) -> list[Control]:
        brush = [Control("decay", (0.9, 1, 0.001)), Control("brush_radius", (0.01, 0.5, 0.005))]
        return brush + [Control(name) for name in ("softness", "halo", "grain", "show")]

    def _still(self) -> Image.Image:
        """The canvas with one sample stroke: at rest it is blank, which would look like a failure."""
        width, height = still.SIZE
        along = np.linspace(0, 1, 40)
        path = np.column_stack([(0.12 + 0.76 * along) * width, (0.5 + 0.2 * np.sin(along * 7)) * height])
        mask = Image.new("L", still.SIZE)
        for (x, y), age in zip(path, along, strict=True):
            ImageDraw.Draw(mask).circle((x, y), 0.13 * height, fill=int(255 * min(1, 0.2 + 1.5 * age)))
        hidden = None if isinstance(self.hidden, str) else self.hidden  # Python cannot run a shader.
        return Image.composite(_layer(hidden), _layer(self.base), mask.filter(ImageFilter.BoxBlur(5)))


def _layer(source: Any) -> Image.Image:
    if isinstance(source, FlatPicture):
        picture = ImageOps.fit(Image.fromarray(source.thumbnail(still.SIZE[0])), still.SIZE)
        return Image.alpha_composite(Image.new("RGBA", still.SIZE, PAPER), picture).convert("RGB")
    if isinstance(source, str):
        return Image.new("RGB", still.SIZE, source)
    return still.of_sky(source if isinstance(source, Sky) else Sky.nebula())
