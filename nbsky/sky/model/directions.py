"""The direction convention, which is three.js's.

+Y is up, yaw 0 looks along -Z and yaw 90 along +X. +pitch looks up and +roll turns the picture
anticlockwise. Angles are degrees.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def direction(yaw: ArrayLike, pitch: ArrayLike) -> np.ndarray:
    """Unit vectors, shaped (..., 3), for angles that broadcast together."""
    turn, tilt = np.broadcast_arrays(np.radians(yaw, dtype=float), np.radians(pitch, dtype=float))
    return np.stack([np.sin(turn) * np.cos(tilt), np.sin(tilt), -np.cos(turn) * np.cos(tilt)], axis=-1)


def angles(direction: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The yaw and pitch of vectors of any length, shaped (..., 3)."""
    x, y, z = np.moveaxis(np.asarray(direction, dtype=float), -1, 0)
    # 0 - z, unlike -z, never gives the negative zero that would put the poles at yaw 180.
    return np.degrees(np.arctan2(x, 0 - z)), np.degrees(np.arctan2(y, np.hypot(x, z)))


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> np.ndarray:
    """The 3x3 camera-to-world matrix, Ry(-yaw) Rx(pitch) Rz(-roll)."""
    (cy, sy), (cx, sx), (cz, sz) = (
        (math.cos(angle), math.sin(angle)) for angle in map(math.radians, (-yaw, pitch, -roll))
    )
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return about_y @ about_x @ about_z
