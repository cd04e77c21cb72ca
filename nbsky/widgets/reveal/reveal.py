"""The reveal canvas: scratch a plain surface to show what is under it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from ipywidgets import Layout, Widget
from PIL import Image
from traitlets import All, Bool, Dict, Unicode, default, validate

from nbsky.glsl import Program, Uniform, is_source
from nbsky.sky import Sky
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.picture import MAX_SECONDS, PictureWidget
from nbsky.widgets.base.traits import Choice, LazyObject, Number, Pixels, Source, drawn, finite, frame_count
from nbsky.widgets.reveal import layers
from nbsky.widgets.reveal.layers import PAPER, TRANSPARENT
from nbsky.widgets.shader.channels import Channel
from nbsky.widgets.shader.shader import Shader
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.transport import opening
from nbsky.widgets.transport.assets import AssetSlots
from nbsky.widgets.transport.commands import Command
from nbsky.widgets.transport.shared import static_file

MAX_POINTS = 100_000
_FOLLOWED = ["source", "common", "sound", "_buffer_sources", "_channels", "_settings", "_includes"]


class Reveal(PictureWidget):
    """A canvas that the pointer scratches, leaving a trail that fades. docs/reveal.md has the details.

    Parameters
    ----------
    hidden
        What scratching shows: None for a nebula, a `Shader`, GLSL source, a shader's file, or anything that a shader's
        channel takes, such as a picture, a `Sky`, a video or "webcam".
    base
        What is scratched away: a colour, "transparent", or anything that `hidden` takes.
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
    uniforms, paused
        Starting values for a hidden shader's uniforms, and whether the clock stands still.
    width, height, controls, layout
        The size in CSS pixels, where a width of None fills the cell; whether sliders show; an ipywidgets Layout.
    """

    hidden = Source(None, help="What scratching shows: a picture, a sky, a video or a shader. None is a nebula.")
    base = Source(PAPER, help="What is scratched away: a colour, 'transparent', or anything that `hidden` takes.")
    decay = drawn(Number(0.98, 0, 1, help="The share of the trail left after 1/60 s; 1 never fades."))
    brush_radius = drawn(Number(0.12, 0.001, 2, help="Where paint ends, as a share of the canvas height."))
    softness = drawn(Number(0.6, 0, 1, help="The share of the radius over which paint thins out."))
    halo = drawn(Number(0.3, 0, 1, help="How much the edge of a stroke darkens."))
    grain = drawn(Number(0.2, 0, 1, help="Film grain on what is revealed."))
    trail_size = Pixels(1024, 8, 4096, help="The side of the trail's texture.").tag(sync=True)
    show = drawn(Choice("final", "trail", "hidden", help="The finished picture, or one of its layers."))
    paused = Bool(False, help="Whether the clock stands still. The pointer still paints.").tag(sync=True)
    material = LazyObject(help="The display pass, as a pythreejs material to edit.")
    trail_material = LazyObject(help="The pass that paints and fades the trail, as a pythreejs material to edit.")

    _kind = Unicode("Reveal").tag(sync=True)
    _hidden = drawn(Dict())
    _base = drawn(Dict())
    _edits = Dict(help="The code of edited materials, and the uniforms in it that get sliders.").tag(sync=True)
    _uniforms = Unicode(help="The id of the model of `uniforms`.").tag(sync=True)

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
        uniforms: Mapping[str, Any] | None = None,
        paused: bool = False,
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        #: Those since the last `clear`.
        self._strokes: list[Command] = []
        #: Each material that has been asked for, with the code that it came with.
        self._materials: list[tuple[Any, str]] = []
        self._followed: list[tuple[Any, Any, Any]] = []
        self._starting_values = {} if uniforms is None else uniforms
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
            paused=paused,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
        )

    def stroke(self, points: Any, duration: float = 0) -> None:
        """Paint along `points`, each (x, y) from 0 to 1 from the top left, with the present brush.

        With a `duration` it is drawn over that many seconds, after any other such strokes.
        """
        seconds = finite("duration", duration, 0, MAX_SECONDS)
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
        arguments = {"points": path.tolist(), "duration": seconds}
        self._strokes.append(Command("stroke", arguments, self.get_state(["brush_radius", "softness"])))
        self._queue.add(self._strokes[-1], AssetSlots())

    def clear(self) -> None:
        """Wipe the trail, and drop any strokes that are still to be drawn."""
        self._strokes = []
        self._command("clear")

    def step(self, frames: int = 1) -> None:
        """Let this many frames pass, 1/60 s apart."""
        self._command("step", self._pinned(), frames=frame_count(frames))

    @property
    def uniforms(self) -> Uniforms:
        """A trait for each uniform of a hidden shader, and each that an edit has added to a material."""
        return self._values

    @uniforms.setter
    def uniforms(self, values: Mapping[str, Any]) -> None:
        self._values._assign(values)

    @validate("hidden", "base")
    def _open_layer(self, proposal: Any) -> layers.Hidden:
        source, name = proposal.value, proposal.trait.name
        if layers.names_shader(source):
            return self._own(Shader.from_file(source))
        return layers.open_base(source) if name == "base" else layers.open_layer(name, source)

    @default("material")
    def _make_material(self) -> Any:
        return self._material("material", "reveal.frag.glsl")

    @default("trail_material")
    def _make_trail_material(self) -> Any:
        return self._material("trail_material", "trail.frag.glsl")

    def _material(self, role: str, file: str) -> Any:
        import pythreejs

        vertex, fragment = (static_file(name).decode() for name in ("triangle.vert.glsl", file))
        material = pythreejs.RawShaderMaterial(vertexShader=vertex, fragmentShader=fragment)
        material.observe(self._declare, ["fragmentShader", "uniforms"])
        self._materials.append((material, fragment))
        return self._show(role, material)

    @property
    def _buffers(self) -> tuple[str, ...]:
        return ("trail",)

    @property
    def _transparent(self) -> bool:
        return isinstance(self.base, str) and self.base == TRANSPARENT

    def _build(self) -> None:
        self._values = self._own(Uniforms(lambda channel: None))
        self._uniforms = self._values.model_id
        self._take_layers()
        self.uniforms = self.__dict__.pop("_starting_values")
        self.observe(self._take_layers, ["hidden", "base"])

    @property
    def _shaders(self) -> list[Shader]:
        return list(dict.fromkeys(each for each in (self.base, self.hidden) if isinstance(each, Shader)))

    def _take_layers(self, change: Any = None) -> None:
        """A Shader stays live: the canvas follows its code, and the two share their uniforms' values."""
        self._unfollow()
        if change and change.old in self._owned and change.old not in self._shaders:
            change.old.close()
        self._send_layers()
        for shader in self._shaders:
            self._followed += [
                (shader, self._send_layers, _FOLLOWED),
                (shader.uniforms, self._values._mirror, All),
                (self._values, shader.uniforms._mirror, All),
            ]
        for watched, listener, names in self._followed:
            watched.observe(listener, names)

    def _unfollow(self) -> None:
        while self._followed:
            watched, listener, names = self._followed.pop()
            with suppress(KeyError, ValueError):  # Closing a widget drops its observers.
                watched.unobserve(listener, names)

    def _send_layers(self, change: Any = None) -> None:
        base = self.base
        if isinstance(base, Sky):
            base = Channel(base.tonemapped())
        with self.hold_sync():
            self._hidden = self._describe("hidden", self.hidden)
            if layers.is_plain(base):
                self._assets.hold("base", None)
                self._base = {"color": "#000000", "transparent": True} if self._transparent else {"color": base}
            else:
                self._base = {"color": PAPER} | self._describe("base", base)
        self._assets.follow([asset for shader in self._shaders for asset in shader._assets.values()])
        self._declare()
        opening.send_new_skies(self)

    def _describe(self, name: str, layer: layers.Hidden) -> dict[str, Any]:
        if layer is None or isinstance(layer, str | Shader):
            self._assets.hold(name, None)
        return layers.described(layer, partial(self._assets.hold, name))

    def _declare(self, change: Any = None) -> None:
        edited = [(material, stock) for material, stock in self._materials if material.fragmentShader != stock]
        added = {
            name: uniform
            for material, stock in edited
            for name, uniform in Program(material.fragmentShader).uniforms.items()
            if name not in ("time", *material.uniforms) and not re.search(rf"uniform [\w ]+ {name}\b", stock)
        }
        own: dict[str, Uniform] = {}
        values: dict[str, Any] = {}
        for layer in (self.base, self.hidden):
            if isinstance(layer, Shader):
                own, values = own | layer._parse().uniforms, values | layer.uniforms._numbers()
            elif isinstance(layer, str) and is_source(layer):
                own |= Program(layer).uniforms
        self._values._declare(added | own, [])
        self._values._assign({name: value for name, value in values.items() if name in own})
        self._edits = {"texts": [material.fragmentShader for material, _ in edited], "names": list(added)}

    def _pinned(self) -> dict[str, Any]:
        return {**super()._pinned(), "uniforms": self._values._numbers()}

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        return {}, self._strokes

    def _models(self) -> Iterable[Widget]:
        return [*super()._models(), self._values]

    def _settable(self) -> Iterable[str]:
        return [*super()._settable(), "uniforms", *(f"uniforms.{name}" for name in self._values)]

    def _controls(self) -> list[Control]:
        brush = [Control("decay", (0.9, 1, 0.001)), Control("brush_radius", (0.01, 0.5, 0.005))]
        return brush + [Control(name) for name in ("softness", "halo", "grain", "show")]

    def _still(self) -> Image.Image:
        return layers.sample(self.hidden, self.base)

    def _release(self) -> None:
        self._unfollow()
        self._assets.follow([])
        super()._release()
