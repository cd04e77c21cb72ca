"""Where each point of the screen looks. The skybox's shader mirrors these formulas."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .directions import direction, rotation

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MAX_FOV = {"perspective": 179, "fisheye": 360, "planet": 360, "equirect": 180}
PROJECTIONS = tuple(MAX_FOV)


def check_lens(fov: float, projection: str) -> None:
    """Raise ValueError unless the projection exists and can show this vertical field of view."""
    if projection not in PROJECTIONS:
        raise ValueError(f"Unknown projection {projection!r}. Choose from {', '.join(PROJECTIONS)}.")
    if not 0 < fov <= MAX_FOV[projection]:
        raise ValueError(f"fov must be above 0 and at most {MAX_FOV[projection]} for {projection}, not {fov}.")


def rays(x: ArrayLike, y: ArrayLike, fov: float, projection: str) -> np.ndarray:
    """Unit camera-space directions, shaped (..., 3); NaN where the projection shows nothing.

    y runs from -1 at the bottom to 1 at the top, and x from -aspect to aspect.
    """
    check_lens(fov, projection)
    across, up = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    if projection == "equirect":
        return direction(across * fov / 2, up * fov / 2)
    half = math.radians(fov / 2)
    radius = np.sqrt(across * across + up * up)
    if projection == "perspective":
        angle = np.arctan(radius * math.tan(half))
    elif projection == "planet":
        # Stereographic, scaled so that the default fov frames the whole planet.
        angle = 2 * np.arctan(radius * fov / 40)
    else:
        angle = np.where(radius * half <= math.pi, radius * half, np.nan)
    spread = np.sin(angle) / np.maximum(radius, 1e-30)
    return np.stack([across * spread, up * spread, -np.cos(angle)], axis=-1)


def camera_rotation(yaw: float, pitch: float, roll: float, projection: str) -> np.ndarray:
    """The camera-to-world matrix. A little planet is seen from above, with yaw's direction at the top."""
    return rotation(yaw, pitch - 90 if projection == "planet" else pitch, roll)


def screen_direction(
    x: ArrayLike,
    y: ArrayLike,
    aspect: float,
    yaw: float,
    pitch: float,
    roll: float,
    fov: float,
    projection: str,
) -> np.ndarray:
    """The world direction under a point whose x and y run from 0 to 1 from the top left."""
    local = rays((np.multiply(x, 2) - 1) * aspect, 1 - np.multiply(y, 2), fov, projection)
    return local @ camera_rotation(yaw, pitch, roll, projection).T
