"""Google's GPano metadata, which says how much of the sphere a panorama covers and how its camera was tilted."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..model.directions import rotation
from ..model.metadata import Fields, keeps_shape, number, text
from ..model.span import Span, starting_at

_CROP = (
    "CroppedAreaLeftPixels",
    "CroppedAreaTopPixels",
    "CroppedAreaImageWidthPixels",
    "CroppedAreaImageHeightPixels",
    "FullPanoWidthPixels",
    "FullPanoHeightPixels",
)


class Coverage(NamedTuple):
    span: Span
    cylindrical: bool = False


def read_coverage(metadata: bytes, size: tuple[int, int]) -> Coverage | None:
    """What the picture covers; None without metadata, or if it was cropped after that was written."""
    left, top, width, height, full_width, full_height = (number(metadata, name) for name in _CROP)
    if not full_width or full_width < 0:
        return None
    width, height, full_height = width or size[0], height or size[1], full_height or full_width / 2
    # The fields are used only as ratios, so they outlive resizing.
    if min(width, height) <= 0 or not keeps_shape(size, (width, height)):
        return None
    # Only a cylinder counts its top from the horizon, so only it starts far above row 0.
    cylindrical = text(metadata, "ProjectionType").lower() == "cylindrical" or (top or 0) < -0.1 * height
    if width > full_width * 1.01 or (not cylindrical and height > full_height * 1.01):
        return None

    # Stitchers round, and often leave a whole sphere a pixel or two short.
    across = 360 if width >= full_width - max(1, full_width / 2000) else width / full_width * 360
    left = (full_width - width) / 2 if left is None else left
    yaw = -180 if across == 360 and abs(left) <= 2 else left / full_width * 360 - 180
    if cylindrical:
        top = -height / 2 if top is None else top
        high, low = (math.degrees(math.atan(-row * math.tau / full_width)) for row in (top, top + height))
    elif height >= full_height - max(1, full_height / 1000):
        high, low = 90, -90
    else:
        top = min(max((full_height - height) / 2 if top is None else top, 0), full_height - height)
        high, low = (90 - row / full_height * 180 for row in (top, top + height))
    return Coverage(starting_at(yaw, across, high, low), cylindrical)


def read_levelling(metadata: bytes) -> np.ndarray:
    """The turn that undoes the camera's tilt. Its heading is left alone: the front is the picture's centre."""
    pitch, roll = (number(metadata, f"Pose{angle}Degrees") or 0 for angle in ("Pitch", "Roll"))
    return rotation(0, pitch, roll).T


def fields(coverage: Coverage, size: tuple[int, int]) -> Fields:
    """The metadata of a level picture."""
    left, right, top, bottom = coverage.span
    full_width, full_height = size[0] * 360 / (right - left), size[1] * 180 / (top - bottom)
    row = (90 - top) / 180 * full_height
    if coverage.cylindrical:
        row, full_height = -math.tan(math.radians(top)) * full_width / math.tau, full_width / 2
    values = ((left + 180) / 360 * full_width, row, *size, full_width, full_height)
    return {
        "GPano:ProjectionType": "cylindrical" if coverage.cylindrical else "equirectangular",
        "GPano:UsePanoramaViewer": "True",
        **{f"GPano:{name}": round(value) for name, value in zip(_CROP, values, strict=True)},
    }
