"""From a picture's pixels to directions, and back."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .arguments import count, number, orientation
from .model.directions import angles, direction
from .model.projections import camera_rotation, check_lens, rays

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_VIEW = {"yaw": 0, "pitch": 0, "roll": 0, "fov": 75, "projection": "perspective"}


def pixel_to_direction(x: ArrayLike, y: ArrayLike, size: tuple[int, int], view: Any = None) -> tuple[Any, Any]:
    """The yaw and pitch of column `x` and row `y` in a picture of `size`, (width, height). Arrays broadcast.

    Whole numbers are pixels' centres. The picture is a whole panorama, or else what a `view` sees: a Skybox, or a dict
    with any of `Sky.view`'s yaw, pitch, roll, fov and projection. Outside a fisheye's disc the result is NaN.
    """
    width, height = _sides(size)
    across, up = (2 * np.asarray(x, float) + 1) / width - 1, 1 - (2 * np.asarray(y, float) + 1) / height
    if view is None:
        yaw, pitch = np.broadcast_arrays((180 * across + 180) % 360 - 180, 90 * up)
        return yaw.copy()[()], pitch.copy()[()]
    camera, fov, projection = _lens(view)
    return angles(rays(across * width / height, up, fov, projection) @ camera.T)


def direction_to_pixel(yaw: ArrayLike, pitch: ArrayLike, size: tuple[int, int], view: Any = None) -> tuple[Any, Any]:
    """The column x and row y that show a direction: the inverse of `pixel_to_direction`, with the same arguments.

    They may lie outside the picture, and are NaN behind a camera.
    """
    width, height = _sides(size)
    if view is None:
        across, up = np.broadcast_arrays((np.asarray(yaw, float) + 180) % 360 / 180 - 1, np.asarray(pitch, float) / 90)
    else:
        camera, fov, projection = _lens(view)
        across, up = _projected(direction(yaw, pitch) @ camera, fov, projection)
        across = across * height / width
    return ((across + 1) * width - 1) / 2, ((1 - up) * height - 1) / 2


def _projected(local: np.ndarray, fov: float, projection: str) -> tuple[np.ndarray, np.ndarray]:
    """The inverse of `projections.rays`."""
    if projection == "equirect":
        yaw, pitch = angles(local)
        return yaw / (fov / 2), pitch / (fov / 2)
    x, y, z = np.moveaxis(local, -1, 0)
    angle, around, half = np.arctan2(np.hypot(x, y), -z), np.arctan2(y, x), math.radians(fov / 2)
    if projection == "perspective":
        radius = np.where(z < 0, np.tan(angle) / math.tan(half), np.nan)
    else:
        radius = np.tan(angle / 2) * 40 / fov if projection == "planet" else angle / half
    return radius * np.cos(around), radius * np.sin(around)


def _sides(size: Any) -> tuple[int, int]:
    if np.shape(size) != (2,):
        raise ValueError(f"size must be (width, height), not {size!r}.")
    return count("The width", size[0]), count("The height", size[1])


def _lens(view: Any) -> tuple[np.ndarray, float, str]:
    given = view if isinstance(view, Mapping) else {name: getattr(view, name) for name in _VIEW if hasattr(view, name)}
    if set(given) - set(_VIEW) or not (given or isinstance(view, Mapping)):
        raise ValueError(f"view must be a Skybox, or a dict with any of {', '.join(_VIEW)}, not {view!r}.")
    yaw, pitch, roll, fov, projection = (given.get(name, usual) for name, usual in _VIEW.items())
    check_lens(number("fov", fov), projection)
    return camera_rotation(*orientation(yaw, pitch, roll), projection), float(fov), projection
