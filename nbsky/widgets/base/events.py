"""What callbacks receive."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Click:
    """A click or tap. `x` and `y` run from 0 to 1, from the top left."""

    x: float
    y: float


@dataclass(frozen=True)
class SkyClick(Click):
    """A click on a sky, with the direction under the pointer in degrees.

    If it hit an object: that, the `point` in the world, and for a model the name of the `part` in its file.
    """

    yaw: float
    pitch: float
    object: Any = None
    point: tuple[float, float, float] | None = None
    part: str | None = None


@dataclass(frozen=True)
class KeyPress:
    """A key pressed while the picture has focus. `key` is the browser's name for it: "a", "ArrowLeft"."""

    key: str
    shift: bool
    ctrl: bool
    alt: bool
    meta: bool


@dataclass(frozen=True)
class DomEvent:
    """One of the browser's events. `details` has all that ipyevents reports of it, such as "shiftKey" or "deltaY".

    `x` and `y` run from 0 to 1, from the picture's top left, and on a skybox `yaw` and `pitch` are the direction there.
    They are None for a place that is off the picture.
    """

    type: str
    x: float | None
    y: float | None
    yaw: float | None
    pitch: float | None
    details: dict[str, Any]

    @classmethod
    def from_details(cls, details: dict[str, Any]) -> "DomEvent":
        """dataX and dataY are for a widget's own coordinates. In each the engine puts a share and an angle."""
        place = (details.get("changedTouches") or [details])[0]
        (x, yaw), (y, pitch) = (place.get(name) or (None, None) for name in ("dataX", "dataY"))
        return cls(details["event"], x, y, yaw, pitch, details)
