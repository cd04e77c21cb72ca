"""The part of the sphere that a panorama covers."""

import numpy as np

from .directions import angles, direction

Span = tuple[float, float, float, float]  # yaw at the left and right, pitch at the top and bottom

FULL_SPAN: Span = (-180, 180, 90, -90)
_OUTLINE = 1441  # points along each side of a span


def centred(across: float, down: float) -> Span:
    """The span of this many degrees around yaw 0 and the horizon."""
    return -across / 2, across / 2, down / 2, -down / 2


def starting_at(left: float, across: float, top: float, bottom: float) -> Span:
    """A span whose left is from -180 up to 180. Its right passes 180 if it reaches round the back."""
    left = (left + 180) % 360 - 180
    return float(left), float(left + across), float(top), float(bottom)


def distance(span: Span, directions: np.ndarray) -> np.ndarray:
    """At least how many degrees each direction, shaped (..., 3), is from the span; 0 within it."""
    left, right, top, bottom = span
    yaw, pitch = angles(directions)
    beside = np.abs((yaw - (left + right) / 2 + 180) % 360 - 180) - (right - left) / 2
    to_side = np.arcsin(np.cos(np.radians(pitch)) * np.sin(np.radians(beside.clip(0, 90))))
    return np.maximum(np.degrees(to_side), np.maximum(pitch - top, bottom - pitch))


def turned(span: Span, turn: np.ndarray) -> Span:
    """The smallest span that holds all directions which the matrix `turn` takes into `span`."""
    left, right, top, bottom = span
    if span == FULL_SPAN:
        return span
    if turn[1, 1] > 1 - 1e-12:  # only turned about the vertical, or mirrored
        across = right - left
        middle = angles(direction((left + right) / 2, 0) @ turn)[0].round(9)
        return starting_at(-180 if across >= 360 else middle - across / 2, across, top, bottom)

    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    outline = np.linspace(corners[:-1], corners[1:], _OUTLINE, axis=1).reshape(-1, 2)
    yaw, pitch = angles(direction(*outline.T) @ turn)
    yaw = np.unwrap(yaw, period=360)
    zenith, nadir = distance(span, np.array([turn[:, 1], -turn[:, 1]])) < 1e-6
    is_round = zenith or nadir or np.ptp(yaw) > 360 - 1e-6
    left, across = (-180, 360) if is_round else (yaw.min(), np.ptp(yaw))
    return starting_at(left, across, 90 if zenith else pitch.max(), -90 if nadir else pitch.min())
