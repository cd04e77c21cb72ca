"""The reveal canvas: scratch a plain surface to show what is under it."""

from typing import Any

import numpy as np
import pythreejs
from ipywidgets import widget_serialization
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from traitlets import Dict, Instance, TraitError, validate

from nbsky import glsl
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.widgets.stage import still
from nbsky.widgets.stage.controls import Panel
from nbsky.widgets.stage.stage import Stage
from nbsky.widgets.stage.traits import Choice, Number, Pixels, Source, drawn, hex_color

PAPER = "#f5f4ef"
SHOWS = ("final", "trail", "hidden")
MAX_POINTS = 100_000


class Reveal(Stage):
    """A canvas that the pointer scratches, leaving a trail that fades.

    `hidden` is None (a nebula), a picture, a Sky or GLSL source. `base` is a colour or a picture.
    """

    hidden = Source(None)
    base = Source(PAPER)
    decay = drawn(Number(0.98, 0, 1, help="The share of the trail left after 1/60 s; 1 never fades."))
    brush_radius = drawn(Number(0.12, 0.001, 2, help="Where paint ends, as a share of the canvas height."))
    softness = drawn(Number(0.6, 0, 1, help="The share of the radius over which paint thins out."))
    halo = drawn(Number(0.3, 0, 1, help="How much the edge of a stroke darkens."))
    grain = drawn(Number(0.2, 0, 1, help="Film grain on what is revealed."))
    trail_size = Pixels(1024, 8, 4096, help="The side of the trail's texture.").tag(sync=True)
    show = drawn(Choice(*SHOWS, help="The finished picture, or one of its layers."))
    material = Instance(pythreejs.RawShaderMaterial, read_only=True).tag(sync=True, **widget_serialization)
    trail_material = Instance(pythreejs.RawShaderMaterial, read_only=True).tag(sync=True, **widget_serialization)

    _module = "reveal/reveal.js"
    _folders = ("reveal", "shader/pipeline")
    _buffers = ("trail",)
    _hidden = drawn(Dict())
    _base = drawn(Dict())

    def __init__(
        self,
        hidden: Any = None,
        base: Any = PAPER,
        decay: float = 0.98,
        brush_radius: float = 0.12,
        **traits: Any,
    ) -> None:
        super().__init__(hidden=hidden, base=base, decay=decay, brush_radius=brush_radius, **traits)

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
        self._command("stroke", points=path.tolist(), state=self.get_state(["brush_radius", "softness"]))

    def clear(self) -> None:
        """Wipe the trail."""
        self._command("clear")

    @validate("hidden")
    def _open_hidden(self, proposal: Any) -> Sky | FlatPicture | str | None:
        source = proposal.value
        if glsl.is_source(source):
            glsl.describe(source)  # What can be seen to be wrong without compiling shows now.
            return source
        return source if source is None or isinstance(source, Sky | FlatPicture) else open_picture(source)

    @validate("base")
    def _open_base(self, proposal: Any) -> str | FlatPicture:
        source = proposal.value
        if color := hex_color(source):
            return color
        names_no_file = isinstance(source, str) and not set(source) & set("./\\")
        if names_no_file or source is None or isinstance(source, tuple | int | float):
            raise TraitError(f"base must be a colour, such as '#f5f4ef' or 'black', or a picture, not {source!r}.")
        return source if isinstance(source, FlatPicture) else open_picture(source)

    def _build(self) -> None:
        self.set_trait("material", self._material("reveal.frag.glsl"))
        self.set_trait("trail_material", self._material("trail.frag.glsl"))
        self._make_scene(self.material)
        self._send_layers()
        self.observe(self._send_layers, ["hidden", "base"])

    def _send_layers(self, change: Any = None) -> None:
        if isinstance(self.hidden, str):
            self._hidden = {"kind": "shader", "shader": glsl.describe(self.hidden), "asset": self._hold("hidden", None)}
        else:
            kind = "nebula" if self.hidden is None else "sky" if isinstance(self.hidden, Sky) else "picture"
            self._hidden = {"kind": kind, "asset": self._hold("hidden", self.hidden)}
        color, picture = (self.base, None) if isinstance(self.base, str) else (None, self.base)
        self._base = {"color": color, "asset": self._hold("base", picture)}

    def _fill_panel(self, panel: Panel) -> None:
        panel.slider("decay", 0.9, 1, 0.001)
        panel.slider("brush_radius", 0.01, 0.5, 0.005)
        for trait in ("softness", "halo", "grain"):
            panel.slider(trait, 0, 1, 0.01)
        panel.buttons("show", SHOWS)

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
