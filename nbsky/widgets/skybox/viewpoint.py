"""Where a skybox's camera is and which way it looks."""

import math
from typing import Any

import pythreejs
from ipywidgets import widget_serialization
from traitlets import Bool, Instance, List, TraitError, Unicode, validate

from nbsky.sky.model.projections import MAX_FOV, PROJECTIONS
from nbsky.widgets.stage.stage import Stage
from nbsky.widgets.stage.synced import set_quietly
from nbsky.widgets.stage.traits import Choice, Number, Point, drawn, finite

ANGLES = ("yaw", "pitch", "roll", "fov")
POSE = (*ANGLES, "position")
FLIGHTS = ("look_at", "play")
NAVIGATIONS = ("look", "orbit", "walk")


def wrapped(angle: float) -> float:
    """Into [-180, 180). One already there is untouched: even a rounding would go back and tug at a drag."""
    if -180 <= angle < 180:
        return angle
    turned = (angle + 180) % 360 - 180
    return turned if turned < 180 else -180.0


def _quaternion(yaw: float, pitch: float, roll: float) -> tuple[float, ...]:
    """Ry(-yaw) Rx(pitch) Rz(-roll), as x, y, z, w."""
    halves = [math.radians(angle / 2) for angle in (pitch, -yaw, -roll)]
    (cx, cy, cz), (sx, sy, sz) = map(math.cos, halves), map(math.sin, halves)
    return (
        sx * cy * cz + cx * sy * sz,
        cx * sy * cz - sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


class Viewpoint(Stage):
    """A stage with a camera that the user can turn, zoom and move."""

    yaw = drawn(Number(0, help="Degrees to the right."))
    pitch = drawn(Number(0, -90, 90, help="Degrees up."))
    roll = drawn(Number(0, help="Degrees that the picture turns anticlockwise."))
    fov = drawn(Number(75, 1, 360, help="The vertical field of view, in degrees."))
    position = drawn(Point(help="Where the camera is among the objects."))
    projection = drawn(Choice(*PROJECTIONS, help="How directions map to the screen."))
    navigation = Choice(*NAVIGATIONS, help="Look around, orbit the objects, or walk with WASD.").tag(sync=True)
    autorotate = Number(0, -3600, 3600, help="Degrees of yaw a second.").tag(sync=True)
    camera = Instance(pythreejs.PerspectiveCamera, read_only=True).tag(sync=True, **widget_serialization)

    _placed = drawn(Bool(False, help="Whether anyone has chosen a position."))
    _peers = List(Unicode(), help="Model ids of linked skyboxes. Not references: an export leaves them out.").tag(
        sync=True
    )
    #: Whether the browser may be moving the camera on a command, so that the traits here lag behind.
    _flying = False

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
        if name not in POSE or name in self._property_lock:
            return super().__setattr__(name, value)
        # A program steers. Not an observer: a value that is no change here may be one in the browser.
        before = getattr(self, name)
        super().__setattr__(name, value)
        self._placed |= name == "position"
        if self.comm is not None and getattr(self, name) == before:
            self.send_state(name)
        if self._flying or any(command["name"] in FLIGHTS for command in self._commands.values()):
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
        self._command("stop", pose={})

    def _fly(self, command: str, **arguments: Any) -> None:
        self._flying = True
        self._command(command, **arguments)

    def _pinned(self) -> dict[str, Any]:
        lagging = (*POSE, "_sky") if self._flying else ()
        return {name: value for name, value in super()._pinned().items() if name not in lagging}

    def _make_camera(self) -> None:
        self.set_trait("camera", self._own(pythreejs.PerspectiveCamera(**self._camera_state(), near=0.05, far=10_000)))
        self.observe(self._moved, list(POSE))
        self.observe(self._limit_fov, "projection")
        self.camera.observe(self._camera_edited, ["position", "fov"])

    def _camera_state(self) -> dict[str, Any]:
        return {
            "position": self.position,
            "quaternion": _quaternion(self.yaw, self.pitch, self.roll),
            "fov": min(self.fov, MAX_FOV["perspective"]),
        }

    def _moved(self, change: Any) -> None:
        set_quietly(self.camera, **self._camera_state())  # Each page aims its own copy from the traits.

    def _limit_fov(self, change: Any) -> None:
        self.fov = min(self.fov, MAX_FOV[self.projection])

    def _camera_edited(self, change: Any) -> None:
        if change.name not in self.camera._property_lock:
            setattr(self, change.name, change.new)
