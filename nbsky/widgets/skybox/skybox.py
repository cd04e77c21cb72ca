"""The skybox: a sky to look around in."""

from collections.abc import Callable, Iterable
from dataclasses import astuple
from typing import Any

import numpy as np
from PIL import Image
from traitlets import Dict, TraitError, Unicode, validate

from nbsky.sky import Sky
from nbsky.sky.model.directions import angles
from nbsky.sky.model.projections import PROJECTIONS, screen_direction
from nbsky.sky.model.tone import tonemap
from nbsky.widgets.skybox.lit import LitScene
from nbsky.widgets.skybox.markers import MAX_MARKERS, Marker
from nbsky.widgets.skybox.tour import Stop
from nbsky.widgets.skybox.viewpoint import ANGLES, NAVIGATIONS, wrapped
from nbsky.widgets.stage import still
from nbsky.widgets.stage.controls import Panel
from nbsky.widgets.stage.events import SkyClick
from nbsky.widgets.stage.sharing import reference
from nbsky.widgets.stage.traits import Number, Source, drawn

LENS = (*ANGLES, "projection")


class Skybox(LitScene):
    """Shows a sky: a `Sky`, anything that `Sky.open` takes, or None for daylight."""

    sky = Source(None).tag(slow=True)
    exposure = drawn(Number(0, -24, 24, help="In stops: each one doubles the light."))
    markers = Source((), help="A sequence of Marker.")

    _module = "skybox/skybox.js"
    _folders = ("skybox",)
    _sky = drawn(Unicode(help="The sky on show. A tour changes it from the browser."))
    _markers = Dict().tag(sync=True)
    _tour = Dict().tag(sync=True)

    def __init__(
        self,
        sky: Any = None,
        yaw: float = 0,
        pitch: float = 0,
        roll: float = 0,
        fov: float = 75,
        *,
        projection: str = "perspective",
        sunlight: bool = True,
        **traits: Any,
    ) -> None:
        if isinstance(traits.get("layout"), str):  # The file's layout, not the widget's.
            sky = Sky.open(sky, layout=traits.pop("layout"))
        if not isinstance(sunlight, bool):
            raise TraitError(f"sunlight takes True or False, not {sunlight!r}.")
        super().__init__(projection=projection, yaw=yaw, pitch=pitch, roll=roll, fov=fov, **traits, sky=sky)
        if not sunlight:
            self.sunlight = False

    def snapshot(self, size: tuple[int, int] | None = None) -> Image.Image:
        """The sky in view, without objects or a browser. Unless set, the width is 16/9 of the height."""
        size = size or (self.width or round(self.height * 16 / 9), self.height)
        return Image.fromarray(tonemap(self.sky.view(size=size, **self.get_state(LENS)), self.exposure))

    def on_marker(self, callback: Callable[[Marker], object], remove: bool = False) -> None:
        """Call `callback(marker)` when a marker or its label is clicked."""
        self._register("marker", callback, remove)

    def play(self, tour: Iterable[Stop | dict[str, Any] | tuple[Any, ...]], loop: bool = False) -> None:
        """Play stops in the browser, each a `Stop` or its arguments. A button on the picture plays them again."""
        stops = [
            stop if isinstance(stop, Stop) else Stop(**stop) if isinstance(stop, dict) else Stop(*stop) for stop in tour
        ]
        if not stops:
            raise ValueError("A tour needs at least one stop, such as [nbsky.Stop(yaw=90)].")
        # The sky that the tour starts under is held too, so that playing it again starts the same way.
        skies = [stop.sky for stop in stops]
        skies[0] = skies[0] or self.sky
        old = [slot for slot in self._holdings if isinstance(slot, tuple)]
        refs = [self._hold(("stop", self._issued, i), sky) for i, sky in enumerate(skies)]
        self._aim_sun()
        self._tour = {
            "loop": bool(loop),
            "stops": [{**vars(stop), "sky": ref} for stop, ref in zip(stops, refs, strict=True)],
        }
        self._fly("play")
        for slot in old:
            self._hold(slot, None)

    @validate("sky")
    def _open_sky(self, proposal: Any) -> Sky:
        sky = Sky.daylight() if proposal.value is None else Sky.open(proposal.value)
        sky.preview()  # Whatever is wrong with it shows now, while the old sky is still in place.
        return sky

    @validate("markers")
    def _check_markers(self, proposal: Any) -> tuple[Marker, ...]:
        markers = tuple(proposal.value) if isinstance(proposal.value, Iterable) else (None,)
        if not all(isinstance(marker, Marker) for marker in markers):
            raise TraitError("markers must be a list of nbsky.Marker(yaw, pitch, label).")
        if len(markers) > MAX_MARKERS:
            raise TraitError(f"A skybox shows at most {MAX_MARKERS:,} markers, not {len(markers):,}.")
        return markers

    def _build(self) -> None:
        self._send_markers()
        self._make_camera()
        self._make_scene(self._material("sky.frag.glsl", "sky.vert.glsl"), self.camera)
        self._watch_scene()
        self.observe(self._send_sky, "sky")
        self.observe(self._send_markers, "markers")
        self.observe(self._follow_tour, "_sky")

    def _send_sky(self, change: Any = None) -> None:
        self._sky = str(self._hold("sky", self.sky))
        self._aim_sun()

    def _follow_tour(self, change: Any) -> None:
        if self._sky != reference(self._holdings["sky"]):
            toured = [asset.source for asset in self._holdings.values() if reference(asset) == self._sky]
            self.sky = toured[0] if toured else self.sky
            self._send_sky()

    def _send_markers(self, change: Any = None) -> None:
        self._markers = {
            "edition": self._markers.get("edition", 0) + 1,
            "list": [astuple(marker) for marker in self.markers],
        }

    def _on_marker(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if content["edition"] == self._markers["edition"]:
            self._callbacks["marker"](self.markers[content["index"]])

    def _click_event(self, x: float, y: float) -> SkyClick | None:
        lens = {name: self._aim[name] for name in ("aspect", *LENS)}
        yaw, pitch = angles(screen_direction(x, y, **lens))
        return None if np.isnan(yaw) else SkyClick(x, y, wrapped(float(yaw)), float(pitch))

    def _fill_panel(self, panel: Panel) -> None:
        panel.slider("yaw", -180, 180, 1)
        panel.slider("pitch", -90, 90, 1)
        panel.slider("roll", -180, 180, 1)
        panel.slider("fov", 10, 180, 1)
        panel.slider("exposure", -8, 8, 0.1)
        panel.menu("projection", PROJECTIONS)
        if self.objects:
            panel.buttons("navigation", NAVIGATIONS)
            panel.checkbox("shadows")
            panel.checkbox("reflections")

    def _still(self) -> Image.Image:
        return still.of_sky(self.sky, self.exposure, **self.get_state(LENS))
