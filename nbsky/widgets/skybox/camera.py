"""A skybox's camera: its flights, where it starts on a partial sky, and the pythreejs camera that follows it."""

import math
from typing import Any

import numpy as np

from nbsky.sky.model.projections import MAX_FOV, screen_direction
from nbsky.sky.model.span import Span, distance
from nbsky.widgets.skybox.part import Part
from nbsky.widgets.transport import jupyter
from nbsky.widgets.transport.commands import Command

ANGLES = ("yaw", "pitch", "roll", "fov")
POSE = (*ANGLES, "position")
LENS = (*ANGLES, "projection")
#: The camera's near and far planes. While they are these, the frontend fits them to the objects.
_PLANES = {"near": 0.05, "far": 10_000}
#: The widest that a picture which fills its cell is likely to be, in heights.
_WIDEST = 3


def wrapped(angle: float) -> float:
    """Into [-180, 180). One already there is untouched: even a rounding would go back and tug at a drag."""
    if -180 <= angle < 180:
        return angle
    turned = (angle + 180) % 360 - 180
    return turned if turned < 180 else -180.0


class Flights(Part):
    """The `look_at` calls and tours of a skybox, which the browser carries out while the traits here lag behind."""

    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self.may_be_flying = False
        #: The traits that the last one set off with, and its commands, until something else takes the camera.
        self.latest: tuple[dict[str, Any], list[Command]] | None = None

    def start(self, command: str, traits: dict[str, Any], **arguments: Any) -> None:
        self.may_be_flying = True
        self.latest = (traits, [Command(command, arguments)])
        self._box._command(command, **arguments)

    def stop(self, pose: dict[str, Any]) -> None:
        """Stop where it is, but for these traits."""
        self.latest = None
        self._box._command("stop", pose=pose)

    def overrule(self, name: str) -> None:
        """A program has set a trait. A flight that still waits for its first frame must not have the last word."""
        self.latest = None
        if self.may_be_flying or any(command.name in ("look_at", "play") for command in self._box._queue.waiting):
            self.may_be_flying = False
            self.stop(self._box.get_state(name))


def view_of_sky(box: Any) -> dict[str, Any]:
    """The camera's lens, with its yaw counted from the sky's own front."""
    return box.get_state(LENS) | {"yaw": wrapped(box.yaw - box.sky_yaw)}


def view_within(box: Any, span: Span) -> dict[str, float]:
    """Towards the middle of a partial sky, with the widest fov that it fills."""
    left, right, top, bottom = span
    aspect = box.width / box.height if box.width else _WIDEST
    yaw = box.yaw - box.sky_yaw if right - left >= 360 else (left + right) / 2
    is_within = bottom <= box.pitch - box.fov / 2 and box.pitch + box.fov / 2 <= top
    pitch = box.pitch if is_within else (top + bottom) / 2
    x, y = np.mgrid[0:1:3j, 0:1:3j]

    def fills(fov: float) -> bool:
        return not distance(span, screen_direction(x, y, aspect, yaw, pitch, box.roll, fov, "perspective")).any()

    return {"yaw": yaw + box.sky_yaw, "pitch": pitch, "fov": next(filter(fills, np.arange(box.fov, 1, -1)), 1)}


def following_camera(box: Any) -> Any:
    """A pythreejs camera that follows the skybox's traits, and that they follow."""
    import pythreejs

    from nbsky.widgets.scene.poses import from_euler

    def wanted() -> dict[str, Any]:
        turn = from_euler(math.radians(box.pitch), math.radians(-box.yaw), math.radians(-box.roll), "YXZ")
        return {"position": box.position, "quaternion": turn, "fov": min(box.fov, MAX_FOV["perspective"])}

    def follow(change: Any) -> None:
        with camera.hold_sync(), camera.hold_trait_notifications():
            for name, value in wanted().items():
                setattr(camera, name, value)

    def lead(change: Any) -> None:
        if change.name in _PLANES:
            planes = {name: getattr(camera, name) for name in _PLANES}
            box._clipping = [None if planes[name] == usual else planes[name] for name, usual in _PLANES.items()]
        # Not where the camera is only following, nor for a late report from pythreejs's browser half.
        elif change.new != wanted()[change.name] and not jupyter.is_being_reported(camera, change.name):
            setattr(box, change.name, change.new)

    camera = pythreejs.PerspectiveCamera(**wanted(), **_PLANES)
    camera._is_steered = True
    box.observe(follow, list(POSE))
    camera.observe(lead, ["position", "fov", *_PLANES])
    return camera
