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
