"""The skybox: a sky to look around in."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
from ipywidgets import Layout
from PIL import Image
from traitlets import Dict, TraitError, Unicode, validate

from nbsky.sky import Sky
from nbsky.sky.model.directions import angles
from nbsky.sky.model.projections import screen_direction
from nbsky.sky.model.span import FULL_SPAN, Span, distance
from nbsky.sky.model.tone import tonemap
from nbsky.widgets.base import still
from nbsky.widgets.base.commands import Command
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.events import SkyClick
from nbsky.widgets.base.sight import Sight
from nbsky.widgets.base.traits import Data, Number, Source, drawn
from nbsky.widgets.skybox.layered import Layered
from nbsky.widgets.skybox.markers import MARKERS_A_MESSAGE, MAX_MARKERS, Marker
from nbsky.widgets.skybox.tour import Stop
from nbsky.widgets.skybox.viewpoint import ANGLES, POSE, wrapped

LENS = (*ANGLES, "projection")
#: The widest that a picture which fills its cell is likely to be, in heights.
_WIDEST = 3


class Skybox(Layered):
    """Shows a sky, to look around in by dragging. docs/skybox.md has the details.

    Parameters
    ----------
    sky
        A `Sky`, anything that `Sky.open` takes, or None for daylight.
    yaw, pitch, roll, fov
        Degrees to the right, up and anticlockwise, and the vertical field of view. They are 0, 0, 0 and 75, or on a
        partial sky whatever shows the middle of the picture.
    projection
        "perspective", "fisheye", "planet" or "equirect".
    exposure
        In stops: each one doubles the light.
    autorotate
        Degrees of yaw a second.
    markers
        Labelled points, each a `Marker`.
    layers, guides
        Data or pictures over the sky, each a `Layer`, and whether the cube's edges and the horizon are drawn.
    position
        Where the camera is among the objects. None starts at the origin, and steps back from any that are there.
    navigation
        "look", "orbit" or "walk".
    sunlight, shadows, reflections
        Whether the sky's sun lights the objects, lights cast shadows, and shiny objects mirror the sky.
    ground, ground_height
        True lays shadows on the sky's own ground, and a colour makes a disc. By default it is under the lowest object.
    width, height, controls
        The size in CSS pixels, where a width of None fills the cell, and whether sliders show.
    layout, span
        As for `Sky.open`: the file's layout and what it covers, in place of those that are detected. `layout` may also
        be an ipywidgets Layout.
    """

    sky = Source(None, help="Reads as a Sky, and takes any source.")
    exposure = drawn(Number(0, -24, 24, help="In stops: each one doubles the light."))
    markers = Source((), help="A sequence of Marker.")

    _kind = Unicode("Skybox").tag(sync=True)
    _sky = drawn(Unicode(help="The sky on show. A tour changes it from the browser."))
    _span = Data(help="What a partial sky covers.")
    _markers = Dict({"edition": 0, "parts": 0, "revision": 0}, help="Each part is a record.").tag(sync=True)
    _tour = Data()
    #: The last sky that was chosen by anything but a tour, and the pose that the last tour started from.
    _home: Sky
    _tour_start: dict[str, Any]
    _is_touring = False
    #: The markers that a drag is setting, and what the click that is under way has hit.
    _dragged: tuple[Marker, ...] | None = None
    _hit: dict[str, Any] | None = None

    def __init__(
        self,
        sky: Any = None,
        yaw: float | None = None,
        pitch: float | None = None,
        roll: float = 0,
        fov: float | None = None,
        *,
        projection: str = "perspective",
        exposure: float = 0,
        autorotate: float = 0,
        markers: Iterable[Marker] = (),
        layers: Iterable[Any] = (),
        guides: bool = False,
        position: Sequence[float] | None = None,
        navigation: str = "look",
        sunlight: bool = True,
        shadows: bool = True,
        reflections: bool = True,
        ground: bool | str = False,
        ground_height: float | None = None,
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: str | Layout | dict[str, Any] | None = None,
        span: float | Sequence[float] | None = None,
    ) -> None:
        if isinstance(layout, str):
            sky, layout = Sky.open(sky, layout, span=span), None
        elif span is not None:
            sky = Sky.open(sky, span=span)
        if not isinstance(sunlight, bool):
            raise TraitError(f"sunlight takes True or False, not {sunlight!r}.")
        pose = {"yaw": yaw, "pitch": pitch, "roll": roll, "fov": fov, "position": position}
        self._chosen = {name: value for name, value in pose.items() if value is not None}
        super().__init__(
            projection=projection,
            **self._chosen,
            exposure=exposure,
            autorotate=autorotate,
            markers=markers,
            layers=layers,
            guides=guides,
            navigation=navigation,
            shadows=shadows,
            reflections=reflections,
            ground=ground,
            ground_height=ground_height,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
            sky=sky,
        )
        if self.markers:
            self._send_markers()  # Once the model is open, or they would all be in its first message.
        if not sunlight:
            self.sunlight = False

    def snapshot(self, size: tuple[int, int] | None = None) -> Image.Image:
        """The sky in view, without objects or a browser. Unless set, the width is 16/9 of the height."""
        size = size or (self.width or round(self.height * 16 / 9), self.height)
        return Image.fromarray(tonemap(self.sky.view(size=size, **self.get_state(LENS)), self.exposure))

    def on_marker(self, callback: Callable[[Marker], object], remove: bool = False) -> None:
        """Call `callback(marker)` when a marker or its label is clicked."""
        self._register("marker", callback, remove)

    def on_marker_moved(self, callback: Callable[[int, Marker], object], remove: bool = False) -> None:
        """Call `callback(index, marker)` when a draggable marker is dropped. `markers` already has it."""
        self._register("marker_moved", callback, remove)  # type: ignore[arg-type]

    def on_click(self, callback: Callable[[SkyClick], object], remove: bool = False) -> None:
        """Call `callback(event)` for each click or tap, with its direction, and the object and point that it hit."""
        super().on_click(callback, remove)
        self._allow_picking()

    def _allow_picking(self) -> None:
        if "click" in self._callbacks and self.objects:
            self._need_overlays()

    def _populated(self, change: Any) -> None:
        super()._populated(change)
        self._allow_picking()

    def play(self, tour: Iterable[Stop | dict[str, Any] | tuple[Any, ...]], loop: bool = False) -> None:
        """Play stops in the browser, each a `Stop` or its arguments. A button on the picture plays them again."""
        stops = [
            stop if isinstance(stop, Stop) else Stop(**stop) if isinstance(stop, dict) else Stop(*stop) for stop in tour
        ]
        if not stops:
            raise ValueError("A tour needs at least one stop, such as [nbsky.Stop(yaw=90)].")
        # Under the sky that was chosen last, not the one that an earlier tour has left. A loop comes back to it.
        self.sky = self._home
        skies = [self._home, stops[0].sky or self._home, *(stop.sky for stop in stops[1:])]
        old = [slot for slot in self._holdings if isinstance(slot, tuple)]
        home, *ids = (self._holdings.hold(("stop", object()), sky) for sky in skies)
        self._aim_sun()
        described = [{**vars(stop), "sky": sky} for stop, sky in zip(stops, ids, strict=True)]
        self._tour = {"sky": home, "loop": bool(loop), "stops": described}
        self._tour_start = {**self.get_state(POSE), "_sky": home}
        self._fly("play", self._tour_start)
        for slot in old:
            self._holdings.hold(slot, None)

    @validate("sky")
    def _open_sky(self, proposal: Any) -> Sky:
        # None is also what an Upload offers until it has a file, and linking to that must not change the sky.
        source = self.sky if proposal.value is None else proposal.value
        sky = Sky.daylight() if source is None else Sky.open(source)
        sky.preview()  # Whatever is wrong with it shows now, while the old sky is still in place.
        if not self._is_touring:
            self._home = sky
            if self._journey and "_sky" in self._journey[0]:
                self._journey = None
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
        super()._build()
        self._send_sky()
        self._send_seams()
        self._chosen = {}
        self.observe(self._send_sky, "sky")
        self.observe(self._send_markers, "markers")
        self.observe(self._follow_tour, "_sky")

    def _send_sky(self, change: Any = None) -> None:
        span = None if self.sky.span == FULL_SPAN else list(self.sky.span)
        if span and span != self._span and not self._is_touring and self.projection == "perspective":
            self._face_picture(self.sky.span)
        self._span = span
        self._sky = str(self._holdings.hold("sky", self.sky))
        self._aim_sun()

    def _face_picture(self, span: Span) -> None:
        """Look at the middle of a partial sky, with the widest view that it fills."""
        left, right, top, bottom = span
        aspect = self.width / self.height if self.width else _WIDEST
        yaw = self.yaw if right - left >= 360 else (left + right) / 2
        is_within = bottom <= self.pitch - self.fov / 2 and self.pitch + self.fov / 2 <= top
        pitch = self.pitch if is_within else (top + bottom) / 2
        x, y = np.mgrid[0:1:3j, 0:1:3j]

        def fills(fov: float) -> bool:
            return not distance(span, screen_direction(x, y, aspect, yaw, pitch, self.roll, fov, "perspective")).any()

        fov = next(filter(fills, np.arange(self.fov, 1, -1)), 1)
        for name, value in {"yaw": yaw, "pitch": pitch, "fov": fov}.items():
            if name not in self._chosen:
                setattr(self, name, value)

    def _follow_tour(self, change: Any) -> None:
        if self._sky != self._holdings["sky"].id:
            self._is_touring = True
            try:
                self.sky = next((each.source for each in self._holdings.values() if each.id == self._sky), self.sky)
                self._send_sky()
            finally:
                self._is_touring = False

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        return (self._tour_start, [Command("play")]) if self._tour else super()._fresh_copy()

    def _send_markers(self, change: Any = None) -> None:
        if any(marker.draggable for marker in self.markers):
            self._need_overlays()
        before, parts = self._markers, math.ceil(len(self.markers) / MARKERS_A_MESSAGE)
        for part in range(max(parts, before["parts"])):
            rows = list(map(astuple, self.markers[part * MARKERS_A_MESSAGE :][:MARKERS_A_MESSAGE])) or None
            if rows != self._records.get(f"_markers{part}"):
                self._publish({f"_markers{part}": rows})
        # A drag keeps the edition, so that the next drag counts even if it was made before this one was heard.
        edition = before["edition"] + (self.markers != self._dragged)
        self._markers = {"edition": edition, "parts": parts, "revision": before["revision"] + 1}

    def _on_marker(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if content["edition"] == self._markers["edition"]:
            self._callbacks["marker"](self.markers[content["index"]])

    def _on_marker_moved(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if content["edition"] != self._markers["edition"]:
            return
        markers, index = list(self.markers), content["index"]
        markers[index] = replace(markers[index], yaw=content["yaw"], pitch=content["pitch"])
        self._dragged = self.markers = tuple(markers)
        self._dragged = None
        if "marker_moved" in self._callbacks:
            self._callbacks["marker_moved"](index, markers[index])

    def _on_hit(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._hit = content

    def _click_event(self, x: float, y: float, lens: dict[str, Any]) -> SkyClick | None:
        hit, self._hit = self._hit or {}, None
        thing = self._description and self._description.thing_of(hit.get("node"))
        struck = (thing, tuple(hit["point"]), hit.get("part")) if thing is not None else ()
        yaw, pitch = angles(screen_direction(x, y, **lens))
        return None if np.isnan(yaw) else SkyClick(x, y, wrapped(float(yaw)), float(pitch), *struck)

    def _controls(self) -> list[Control]:
        camera = [
            Control("yaw", (-180, 180, 1)),
            Control("pitch", (-90, 90, 1)),
            Control("roll", (-180, 180, 1)),
            Control("fov", (10, 180, 1)),
            Control("exposure", (-8, 8, 0.1)),
            Control("projection", menu=True),
            Control("guides"),
        ]
        return camera + [Control(name) for name in ("navigation", "shadows", "reflections") if self.objects]

    def _sight(self) -> Sight:
        return super()._sight()._replace(**self.get_state(LENS))

    def _still(self) -> Image.Image:
        return still.of_sky(self.sky, self.exposure, **self.get_state(LENS))
