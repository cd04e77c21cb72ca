"""The skybox: a sky to look around in.

This file has all its traits and all that a user can call. The files beside it do the work, each for one part.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from ipywidgets import Layout
from PIL import Image
from traitlets import Bool, Dict, Instance, List, TraitError, Unicode, default, observe, validate

from nbsky.glsl import CompileError
from nbsky.media.sequence import open_skies
from nbsky.sky import Sky
from nbsky.sky.model.projections import MAX_FOV, PROJECTIONS
from nbsky.sky.model.tone import TONE_MAPS, tonemap
from nbsky.widgets.base import still
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.events import SkyClick
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import (
    BoolOrColor,
    Choice,
    Data,
    LazyObject,
    Length,
    Number,
    Point,
    Source,
    drawn,
    finite,
)
from nbsky.widgets.receiving import ReceivingWidget
from nbsky.widgets.skybox.camera import ANGLES, POSE, Flights, following_camera, view_of_sky, wrapped
from nbsky.widgets.skybox.markers import Marker, as_markers, find_dragged, find_equal, send_markers
from nbsky.widgets.skybox.objects import Objects
from nbsky.widgets.skybox.overlays import Overlays, as_layers
from nbsky.widgets.skybox.playback import Playback
from nbsky.widgets.skybox.skies import Skies
from nbsky.widgets.skybox.tour import Stop
from nbsky.widgets.transport.commands import Command
from nbsky.widgets.transport.viewport import Viewport


class Skybox(PictureWidget, ReceivingWidget):
    """Shows a sky, to look around in by dragging. docs/skybox.md has the details.

    Parameters
    ----------
    sky
        A `Sky`, anything that `Sky.open` takes, or None for daylight. A `Sequence`, a video, a pattern, or a folder or
        zip of several skies gives it frames: see docs/motion.md.
    frame, playing
        Which frame of a sequence shows, and whether they follow one another.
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
        True lays shadows on the sky's own ground, "projected" also holds that ground still under the objects, and a
        colour makes a disc. By default it is under the lowest object.
    tripod_height, ground_radius
        For a projected ground: the height that the sky was photographed from, and how far its flat ground reaches.
    background, background_blur
        Whether the sky shows, or a colour in its place, and how blurred it is, from 0 to 1. Neither changes its light.
    sky_yaw
        Degrees that the sky, its sun and its light are turned to the right, around the objects.
    tone_map
        "aces", "agx", "neutral" or "linear".
    reference_balls
        Whether a chrome ball and a grey ball show in the corner.
    width, height, controls
        The size in CSS pixels, where a width of None fills the cell, and whether sliders show.
    layout, span
        As for `Sky.open`: the file's layout and what it covers, in place of those that are detected. `layout` may also
        be an ipywidgets Layout.
    """

    sky = Source(None, help="The `Sky` on show. Assign anything that the constructor takes.")
    exposure = drawn(Number(0, -24, 24, help="In stops: each one doubles the light."))
    _kind = Unicode("Skybox").tag(sync=True)
    _sky = drawn(Unicode(help="The sky on show. A tour changes it from the browser."))
    frame = drawn(Source(0, help="Which frame of a sequence shows, from 0."))
    playing = Bool(False, help="Whether a sequence's frames follow one another.").tag(sync=True)
    _reel = drawn(Data(help="The id of the sequence of skies."))
    _sky_frame = drawn(Data(help="The frame that `_sky` is."))
    _flat = drawn(Data(help="The id of a flat sky that is newer than `_sky`."))
    _span = Data(help="What a partial sky covers.")
    _tour = Data()
    _layout_advice = "If it is a sky, nbsky.Upload lets you choose its layout."

    yaw = drawn(Number(0, help="Degrees that the camera looks to the right."))
    pitch = drawn(Number(0, -90, 90, help="Degrees that the camera looks up."))
    roll = drawn(Number(0, help="Degrees that the picture turns anticlockwise."))
    fov = drawn(Number(75, 1, 360, help="The vertical field of view, in degrees."))
    position = drawn(Point(help="Where the camera is among the objects."))
    projection = drawn(Choice(*PROJECTIONS, help="How directions map to the screen."))
    navigation = Choice("look", "orbit", "walk", help="Look around, orbit, or walk with WASD.").tag(sync=True)
    autorotate = Number(0, -3600, 3600, help="Degrees of yaw a second.").tag(sync=True)
    camera = LazyObject(help="The pythreejs camera, which follows the traits.")
    _placed = drawn(Bool(False, help="Whether anyone has chosen a position."))
    _walked = drawn(Bool(False, help="Whether the user has moved the camera since objects were last added."))
    _clipping = drawn(List(default_value=[None, None], help="The near and far planes, where they have been chosen."))
    _peers = List(Unicode(), help="The ids of linked skyboxes.").tag(sync=True)

    shadows = drawn(Bool(True, help="Whether lights cast shadows."))
    reflections = drawn(Bool(True, help="Whether shiny objects reflect the sky."))
    ground = drawn(
        BoolOrColor(
            False,
            "projected",
            help="True or 'projected' catches shadows on the sky's own ground; a colour makes a disc.",
        )
    )
    ground_height = Number(None, help="The ground's y. None puts it under the lowest object.").tag(sync=True)
    tripod_height = drawn(Length(help="How high above a projected ground the sky was photographed."))
    ground_radius = drawn(Length(help="How far a projected ground reaches, before the sky stands up."))
    errors = List(
        Instance(CompileError), read_only=True, help="Compile errors of ShaderMaterials, once a page has drawn them."
    )
    _errors = List(Dict()).tag(sync=True)
    _sun_for = Unicode(None, allow_none=True, help="The sky that the sun was last aimed for.").tag(sync=True)
    _sun_turn = Number(0, help="The `sky_yaw` that it was aimed for.").tag(sync=True)

    background = drawn(
        BoolOrColor(True, help="Whether the sky shows. False is transparent, and a colour takes its place.")
    )
    background_blur = drawn(Number(0, 0, 1, help="How far the sky is out of focus. Its light stays as it is."))
    sky_yaw = drawn(Number(0, help="Degrees that the sky, its sun and its light are turned to the right."))
    tone_map = drawn(Choice(*TONE_MAPS, help="The curve that fits bright light into what a screen can show."))
    reference_balls = drawn(Bool(False, help="Show a chrome ball and an 18% grey ball in the scene's light."))

    markers = Source((), help="A sequence of Marker.")
    layers = Source((), help="A sequence of Layer, the lowest first.")
    guides = drawn(Bool(False, help="Show the cube's edges, its faces' names and the horizon. Bad seams are red."))
    _markers = Dict({"parts": 0, "revision": 0}, help="Each part is a record.").tag(sync=True)
    _layers = drawn(List(Dict()))
    _tuning = drawn(Dict(help="For each layer, the traits that its controls change."))
    _painted = drawn(Dict(help="For each layer, which of its strokes show."))
    _tool = Unicode(help="What a drag paints with: 'brush', 'eraser' or nothing.").tag(sync=True)
    _seams = Dict(help="For each sky.").tag(sync=True)

    def __init__(
        self,
        sky: Any = None,
        yaw: float | None = None,
        pitch: float | None = None,
        roll: float = 0,
        fov: float | None = None,
        *,
        frame: int | None = None,
        playing: bool = False,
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
        tripod_height: float | None = None,
        ground_radius: float | None = None,
        background: bool | str = True,
        background_blur: float = 0,
        sky_yaw: float = 0,
        tone_map: str = "aces",
        reference_balls: bool = False,
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: str | Layout | dict[str, Any] | None = None,
        span: float | Sequence[float] | None = None,
    ) -> None:
        if isinstance(layout, str):
            sky, layout = open_skies(sky, layout, span), None
        elif span is not None:
            sky = open_skies(sky, span=span)
        if not isinstance(sunlight, bool):
            raise TraitError(f"sunlight takes True or False, not {sunlight!r}.")
        pose = {"yaw": yaw, "pitch": pitch, "roll": roll, "fov": fov, "position": position}
        given = {name: value for name, value in pose.items() if value is not None}
        self._skies, self._flights, self._objects = Skies(self, given), Flights(self), Objects(self)
        self._overlays, self._playback = Overlays(self), Playback(self)
        super().__init__(
            projection=projection,
            **given,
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
            tripod_height=tripod_height,
            ground_radius=ground_radius,
            background=background,
            background_blur=background_blur,
            sky_yaw=sky_yaw,
            tone_map=tone_map,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
            sky=sky,
        )
        try:
            self.frame, self.playing = self.frame if frame is None else frame, playing
            self.reference_balls = reference_balls
        except BaseException:
            self.close()
            raise
        if self.markers:
            send_markers(self)  # Once the model is open, or they would all be in its first message.
        if not sunlight:
            self.sunlight = False

    def _build(self) -> None:
        self._skies.start()
        self._overlays.start()
        self._playback.start()
        self.observe(self._send_markers, "markers")
        self.observe(self._limit_fov, "projection")
        self.observe(self._objects.turn_sun, "sky_yaw")
        self.observe(self._light_new_objects, "reference_balls")
        self.observe(self._refresh_controls, "background")

    # The sky.

    def snapshot(self, size: tuple[int, int] | None = None) -> Image.Image:
        """The sky in view, without objects or a browser. Unless set, the width is 16/9 of the height."""
        size = size or (self.width or round(self.height * 16 / 9), self.height)
        return Image.fromarray(tonemap(self.sky.view(size=size, **view_of_sky(self)), self.exposure, self.tone_map))

    @validate("sky")
    def _open_sky(self, proposal: Any) -> Sky:
        return self._skies.open(proposal.value)

    @property
    def sequence(self) -> Any:
        """The `Sequence` that `sky` is a frame of, or None."""
        return self._playback.sequence

    @validate("frame")
    def _check_frame(self, proposal: Any) -> int:
        return self._playback.check(proposal.value)

    def _on_rest(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """A page has shown the same frame for a while."""
        if content["frame"] == self.frame:
            self._skies.rest()

    def _take_sky(self, sky: Any) -> None:
        self.sky = sky

    def _take_model(self, model: Any) -> None:
        self.add(model)

    # The camera.

    def look_at(self, yaw: float, pitch: float, fov: float | None = None, duration: float = 1.0) -> None:
        """Ease the camera to a direction, the short way round, over `duration` seconds."""
        goal = {"yaw": wrapped(finite("yaw", yaw)), "pitch": finite("pitch", pitch, -90, 90)}
        if fov is not None:
            goal["fov"] = finite("fov", fov, 1, MAX_FOV[self.projection])
        if finite("duration", duration, 0) > 0:
            self._flights.start("look_at", self.get_state(ANGLES), goal=goal, duration=float(duration))
        else:
            with self.hold_sync():
                for name, value in goal.items():
                    setattr(self, name, value)

    def play(self, tour: Iterable[Stop | dict[str, Any] | tuple[Any, ...]] | None, loop: bool = False) -> None:
        """Play stops in the browser, each a `Stop` or its arguments. A button on the picture plays them again.

        `play(None)` removes the tour and its button.
        """
        self._skies.play(tour, loop)

    def stop(self) -> None:
        """Stop a `look_at` or a tour where it is."""
        self._flights.stop({})
        self._skies.tour_start = {}

    @validate("yaw", "roll", "sky_yaw")
    def _wrap(self, proposal: Any) -> float:
        return wrapped(proposal.value)

    @validate("fov")
    def _check_fov(self, proposal: Any) -> float:
        if proposal.value > MAX_FOV[self.projection]:
            limit = MAX_FOV[self.projection]
            raise TraitError(f"fov must be at most {limit} in {self.projection} projection, not {proposal.value:g}.")
        return proposal.value

    def _limit_fov(self, change: Any) -> None:
        self.fov = min(self.fov, MAX_FOV[self.projection])

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "frame" and self._reel and self.comm is not None and np.array_equal(value, self.frame):
            self.send_state(name)  # The page may have moved on since it last said.
        if name not in POSE:
            return super().__setattr__(name, value)
        # A program steers. This is not an observer, because a value that is no change here may be one in the browser.
        before = getattr(self, name)
        super().__setattr__(name, value)
        self._placed |= name == "position"
        if self.comm is not None and getattr(self, name) == before:
            self.send_state(name)
        self._flights.overrule(name)

    def set_state(self, sync_data: dict[str, Any]) -> None:
        latest = self._flights.latest
        super().set_state(sync_data)
        is_dragged = not sync_data.get("_stamp", {}).get("automatic") and not set(POSE).isdisjoint(sync_data)
        self._flights.latest = None if is_dragged else latest
        self._walked |= is_dragged and "position" in sync_data

    @default("camera")
    def _make_camera(self) -> Any:
        camera = following_camera(self)
        self.scene.add(self._show("camera", camera))
        return camera

    # Objects.

    @property
    def objects(self) -> tuple[Any, ...]:
        """What has been added to the scene."""
        return self._objects.added

    def add(self, *objects: Any) -> Any:
        """Put pythreejs objects and lights in the scene, with shadows on. An AnimationAction is played.

        A file or a trimesh object is opened as a `Model`, which is returned; several are returned as a tuple.
        What nbsky cannot draw raises a TypeError that names it, and nothing is added.
        """
        return self._objects.add(objects)

    def remove(self, *objects: Any) -> None:
        """Take objects out of the scene, or stop actions. They stay yours to reuse or close."""
        self._objects.remove(objects)

    @property
    def sunlight(self) -> Any:
        """The pythreejs light that follows the sky's sun. Assign True or False to switch it."""
        return self._objects.sun()

    @sunlight.setter
    def sunlight(self, on: bool) -> None:
        if not isinstance(on, bool | np.bool_):
            raise TraitError(f"sunlight takes True or False, not {on!r}. Pass other lights to add().")
        self._objects.sun().visible = bool(on)

    @observe("_errors")
    def _take_errors(self, change: Any) -> None:
        self.set_trait("errors", list(map(CompileError.from_page, change.new)))

    def _make_scene(self) -> Any:
        scene = super()._make_scene()
        scene.observe(self._light_new_objects, "children")
        return scene

    def _light_new_objects(self, change: Any) -> None:
        self._objects.has_had_balls |= self.reference_balls
        self._objects.sun()
        self._refresh_controls()

    # Clicks, markers and layers.

    def on_click(self, callback: Callable[[SkyClick], object], remove: bool = False) -> None:
        """Call `callback(event)` for each click or tap, with its direction, and the object and point that it hit."""
        super().on_click(callback, remove)

    def on_marker(self, callback: Callable[[Marker], object], remove: bool = False) -> None:
        """Call `callback(marker)` when a marker or its label is clicked."""
        self._register("marker", callback, remove)

    def on_marker_moved(self, callback: Callable[[int | None, Marker], object], remove: bool = False) -> None:
        """Call `callback(index, marker)` when a draggable marker is dropped. `markers` already has it.

        If a program has taken the marker out of `markers` meanwhile, it stays out, and the index is None.
        """
        self._register("marker_moved", callback, remove)  # type: ignore[arg-type]

    def _on_click(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if "yaw" in content:  # There is no direction outside a fisheye's disc.
            thing = self._description and self._description.thing_of(content.get("node"))
            struck = (thing, tuple(content["point"]), content.get("part")) if thing is not None else ()
            place = content["x"], content["y"], wrapped(content["yaw"]), content["pitch"]
            self._callbacks["click"](SkyClick(*place, *struck))

    def _on_marker(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        seen = Marker(*content["row"])
        index = find_equal(self.markers, seen, content["index"])
        self._callbacks["marker"](seen if index is None else self.markers[index])

    def _on_marker_moved(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        seen = Marker(*content["row"])
        index = find_dragged(self.markers, seen, content["index"])
        moved = replace(seen if index is None else self.markers[index], yaw=content["yaw"], pitch=content["pitch"])
        if index is not None:
            self.markers = (*self.markers[:index], moved, *self.markers[index + 1 :])
        if "marker_moved" in self._callbacks:
            self._callbacks["marker_moved"](index, moved)

    def _on_paint(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._overlays.painting.hear(content)

    @validate("markers")
    def _check_markers(self, proposal: Any) -> tuple[Marker, ...]:
        return as_markers(proposal.value)

    def _send_markers(self, change: Any) -> None:
        send_markers(self)

    @validate("layers")
    def _check_layers(self, proposal: Any) -> tuple[Any, ...]:
        return as_layers(proposal.value)

    # What PictureWidget asks of each widget.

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
        light = [
            Control("sky_yaw", (-180, 180, 1)),
            Control("background_blur", label="sky blur"),
            Control("tone_map", menu=True),
            *[Control("background")] * isinstance(self.background, bool),
            Control("reference_balls"),
        ]
        objects = [Control(name) for name in ("navigation", "shadows", "reflections") if self.objects]
        return camera + objects + light * (self._objects.has_had_balls or bool(self.objects))

    def _viewport(self) -> Viewport:
        return super()._viewport()._replace(**view_of_sky(self))

    def _still(self) -> Image.Image:
        return still.of_sky(self.sky, self.exposure, self.tone_map, **view_of_sky(self))

    @property
    def _transparent(self) -> bool:
        return self.background is False

    @property
    def _buffers(self) -> tuple[str, ...]:
        return ("linear", "trail") if any(layer.reveal for layer in self.layers) else ("linear",)

    def _pinned(self) -> dict[str, Any]:
        self._skies.rest()
        lagging = [*POSE, "_sky"] * self._flights.may_be_flying + ["frame"] * self.playing
        return {name: value for name, value in super()._pinned().items() if name not in lagging}

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        self._skies.rest()
        waiting = [command for command in super()._fresh_copy()[1] if command.name != "play"]
        start, commands = (self._skies.tour_start, [Command("play")]) if self._skies.tour_start else ({}, waiting)
        start = start | {"_painted": self._overlays.painting.afresh(), "_tool": ""}
        # The switch for the guides must work on a page with no kernel to ask.
        return start | ({"_seams": self._overlays.seams()} if self.controls else {}), commands

    def _replayed(self) -> tuple[dict[str, Any], list[Command]]:
        self._skies.rest()
        start, commands = self._flights.latest or ({}, [])
        return start | {"_painted": self._overlays.painting.afresh()}, commands

    def _first_frame(self) -> int:
        return int(self.frame)

    def _release(self) -> None:
        self._overlays.close()
        super()._release()
