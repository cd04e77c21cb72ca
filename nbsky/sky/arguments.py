"""Checks on the numbers that Sky's methods take."""

import math
import numbers
from typing import Any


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
