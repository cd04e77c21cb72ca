"""Turns and placements, as three.js works them out. Quaternions are (x, y, z, w)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

Quaternion = tuple[float, ...]

AXES = dict(zip("XYZ", np.eye(3), strict=True))


def turn(axis: ArrayLike, radians: float) -> np.ndarray:
    """The 3 x 3 matrix of a turn about a unit axis."""
    return matrix_of((*np.multiply(axis, np.sin(radians / 2)), np.cos(radians / 2)))


def matrix_of(quaternion: Sequence[float]) -> np.ndarray:
    x, y, z, w = quaternion
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def quaternion_of(matrix: np.ndarray) -> Quaternion:
    """Every row of this table is the quaternion times one of its own parts. The largest row is the most exact."""
    trace = np.trace(matrix)
    table = np.empty((4, 4))
    table[:3, :3] = matrix + matrix.T + (1 - trace) * np.eye(3)
    table[3] = table[:, 3] = (*(matrix - matrix.T)[(2, 0, 1), (1, 2, 0)], 1 + trace)
    row = table[table.diagonal().argmax()]
    return tuple((row / np.linalg.norm(row)).tolist())


def from_euler(x: float, y: float, z: float, order: str) -> Quaternion:
    angles = {"X": x, "Y": y, "Z": z}
    first, second, third = (turn(AXES[axis], angles[axis]) for axis in order.upper())
    return quaternion_of(first @ second @ third)


def facing(forward: np.ndarray, up: ArrayLike) -> np.ndarray:
    """The turn that points +Z along `forward`."""
    z = forward / np.linalg.norm(forward) if forward.any() else AXES["Z"]
    x = np.cross(np.asarray(up), z)
    if np.linalg.norm(x) < 1e-9:  # Straight up or down, any side will do.
        x = np.cross(np.asarray(up), z + 1e-4 * AXES["X" if abs(z[2]) > 0.9 else "Z"])
    x /= np.linalg.norm(x)
    return np.column_stack([x, np.cross(z, x), z])


def compose(position: Sequence[float], quaternion: Sequence[float], scale: Sequence[float]) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = matrix_of(quaternion) * scale, position
    return matrix


def decompose(matrix: np.ndarray) -> tuple[Sequence[float], Quaternion, Sequence[float]]:
    """The position, quaternion and scale of a 4 x 4 matrix."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0) * [-1 if np.linalg.det(matrix) < 0 else 1, 1, 1]
    return (
        tuple(matrix[:3, 3].tolist()),
        quaternion_of(matrix[:3, :3] / np.where(scale, scale, 1)),
        tuple(scale.tolist()),
    )
