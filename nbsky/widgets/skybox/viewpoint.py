"""Where a skybox's camera is and which way it looks."""

import math
from typing import Any

from traitlets import Bool, List, TraitError, Unicode, default, validate

from nbsky.sky.model.projections import MAX_FOV, PROJECTIONS
from nbsky.widgets.base.commands import Command
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Choice, Made, Number, Point, drawn, finite

ANGLES = ("yaw", "pitch", "roll", "fov")
POSE = (*ANGLES, "position")
FLIGHTS = ("look_at", "play")
#: The camera's near and far planes. While they are these, the frontend fits them to the objects.
_PLANES = {"near": 0.05, "far": 10_000}


def wrapped(angle: float) -> float:
    """Into [-180, 180). One already there is untouched: even a rounding would go back and tug at a drag."""
    if -180 <= angle < 180:
        return angle
    turned = (angle + 180) % 360 - 180
    return turned if turned < 180 else -180.0


class Viewpoint(PictureWidget):
    """A picture with a camera that the user can turn, zoom and move."""

    yaw = drawn(Number(0, help="Degrees to the right."))
    pitch = drawn(Number(0, -90, 90, help="Degrees up."))
    roll = drawn(Number(0, help="Degrees that the picture turns anticlockwise."))
    fov = drawn(Number(75, 1, 360, help="The vertical field of view, in degrees."))
    position = drawn(Point(help="Where the camera is among the objects."))
    projection = drawn(Choice(*PROJECTIONS, help="How directions map to the screen."))
    navigation = Choice("look", "orbit", "walk", help="Look around, orbit the objects, or walk with WASD.").tag(
        sync=True
    )
    autorotate = Number(0, -3600, 3600, help="Degrees of yaw a second.").tag(sync=True)
    camera = Made(help="The pythreejs camera, which follows the traits.")

    _placed = drawn(Bool(False, help="Whether anyone has chosen a position."))
    _clipping = drawn(List(default_value=[None, None], help="The near and far planes, where they have been chosen."))
    _peers = List(Unicode(), help="The ids of linked skyboxes.").tag(sync=True)
    #: Whether the browser may be moving the camera on a command, so that the traits here lag behind.
    _flying = False
    #: The traits that the last flight or tour set off with, and its commands, until something else takes the camera.
    _journey: tuple[dict[str, Any], list[Command]] | None = None

    @validate("yaw", "roll")
    def _wrap(self, proposal: Any) -> float:
        return wrapped(proposal.value)

    @validate("fov")
    def _check_fov(self, proposal: Any) -> float:
        if proposal.value > MAX_FOV[self.projection]:
            limit = MAX_FOV[self.projection]
            raise TraitError(f"fov must be at most {limit} in {self.projection} projection, not {proposal.value:g}.")
        return proposal.value

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in POSE:
            return super().__setattr__(name, value)
        # A program steers. Not an observer: a value that is no change here may be one in the browser.
        before = getattr(self, name)
        super().__setattr__(name, value)
        self._placed |= name == "position"
        self._journey = None
        if self.comm is not None and getattr(self, name) == before:
            self.send_state(name)
        if self._flying or any(command.name in FLIGHTS for command in self._queue.waiting):
            # A flight that is still waiting for the first frame would otherwise have the last word.
            self._flying = False
            self._command("stop", pose=self.get_state(name))

    def look_at(self, yaw: float, pitch: float, fov: float | None = None, duration: float = 1.0) -> None:
        """Ease the camera to a direction, the short way round, over `duration` seconds."""
        goal = {"yaw": wrapped(finite("yaw", yaw)), "pitch": finite("pitch", pitch, -90, 90)}
        if fov is not None:
            goal["fov"] = finite("fov", fov, 1, MAX_FOV[self.projection])
        if finite("duration", duration, 0) > 0:
            self._fly("look_at", goal=goal, duration=float(duration))
        else:
            with self.hold_sync():
                for name, value in goal.items():
                    setattr(self, name, value)

    def stop(self) -> None:
        """Stop a `look_at` or a tour where it is."""
        self._journey = None
        self._command("stop", pose={})

    def _fly(self, command: str, start: dict[str, Any] | None = None, **arguments: Any) -> None:
        self._flying = True
        self._journey = (start or self.get_state(ANGLES), [Command(command, arguments)])
        self._command(command, **arguments)

    def _replayed(self) -> tuple[dict[str, Any], list[Command]]:
        return self._journey or ({}, [])

    def set_state(self, sync_data: dict[str, Any]) -> None:
        journey = self._journey
        super().set_state(sync_data)
        is_dragged = not sync_data.get("_stamp", {}).get("automatic") and not set(POSE).isdisjoint(sync_data)
        self._journey = None if is_dragged else journey

    def _pinned(self) -> dict[str, Any]:
        lagging = (*POSE, "_sky") if self._flying else ()
        return {name: value for name, value in super()._pinned().items() if name not in lagging}

    def _build(self) -> None:
        self.observe(self._limit_fov, "projection")

    def _limit_fov(self, change: Any) -> None:
        self.fov = min(self.fov, MAX_FOV[self.projection])

    @default("camera")
    def _make_camera(self) -> Any:
        import pythreejs

        camera = pythreejs.PerspectiveCamera(**self._camera_state(), **_PLANES)
        camera._is_steered = True
        self.scene.add(self._show("camera", camera))
        self.observe(self._move_camera, list(POSE))
        camera.observe(self._camera_edited, ["position", "fov", *_PLANES])
        return camera

    def _camera_state(self) -> dict[str, Any]:
        from nbsky.widgets.scene.poses import from_euler

        turn = from_euler(math.radians(self.pitch), math.radians(-self.yaw), math.radians(-self.roll), "YXZ")
        return {"position": self.position, "quaternion": turn, "fov": min(self.fov, MAX_FOV["perspective"])}

    def _move_camera(self, change: Any) -> None:
        with self.camera.hold_sync(), self.camera.hold_trait_notifications():
            for name, value in self._camera_state().items():
                setattr(self.camera, name, value)

    def _camera_edited(self, change: Any) -> None:
        if change.name in _PLANES:
            planes = {name: getattr(self.camera, name) for name in _PLANES}
            self._clipping = [None if planes[name] == usual else planes[name] for name, usual in _PLANES.items()]
        # Not where the camera is only following, nor for a late report from pythreejs's browser half.
        elif change.new != self._camera_state()[change.name] and change.name not in self.camera._property_lock:
            setattr(self, change.name, change.new)
