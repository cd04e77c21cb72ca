"""Checks on the numbers that Sky's methods take."""

import math
import numbers
from typing import Any

import numpy as np

from .errors import SkyError

_NARROWEST = 0.001  # degrees


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if getattr(value, "shape", None) == ():  # such as the angles of one direction
        value = value.item()
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")
    if not low <= float(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}.")
    return float(value)


def count(name: str, value: Any, least: int = 1) -> int:
    if number(name, value) < least or value != int(value):
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def orientation(yaw: float, pitch: float, roll: float) -> tuple[float, float, float]:
    return number("yaw", yaw), number("pitch", pitch), number("roll", roll)


def extent(value: Any) -> tuple[float, float, float, float] | float | None:
    """A `span=`: degrees across, (across, down) around yaw 0 and the horizon, or (left, right, top, bottom)."""
    if value is None:
        return None
    if np.shape(value) not in ((), (2,), (4,)):
        raise ValueError(f"span must be degrees across, (across, down) or (left, right, top, bottom), not {value!r}.")
    if np.shape(value) == ():
        return number("span", value, _NARROWEST, 360)
    sides = [number("Each part of span", side) for side in value]
    if len(sides) == 2:
        sides = [-sides[0] / 2, sides[0] / 2, sides[1] / 2, -sides[1] / 2]
    left, right, top, bottom = sides
    if not (_NARROWEST <= right - left <= 360 + 1e-9 and -90 <= bottom <= top - _NARROWEST and top <= 90):
        raise ValueError(
            f"span must run from left to right by at most 360 degrees, and from top to bottom within 90 to -90, "
            f"not {value!r}."
        )
    wrapped = (left + 180) % 360 - 180
    return wrapped, wrapped + min(right - left, 360), top, bottom


def width_of(size: Any, shape: tuple[int, int], what: str) -> int:
    """A width, from that number or from a (width, height) that must have this shape."""
    if np.shape(size) != (2,):
        return count("size", size)
    width, height = count("The width", size[0]), count("The height", size[1])
    if width * shape[1] != height * shape[0]:
        raise SkyError(f"{what} is {shape[0]}:{shape[1]}, which size={size!r} is not. Pass one number.")
    return width
