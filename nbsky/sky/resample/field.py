"""Data around the viewer, and its value in a direction. Unlike a `Surface`, it keeps any type and any value."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..model.atlas import UNTURNED
from ..model.cube import FACE_CAMERAS, SEAMS
from ..model.directions import angles
from ..model.span import FULL_SPAN, Span


def nearest(values: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resized without mixing any values."""
    if size == values.shape[1::-1]:
        return values
    columns, rows = (
        ((np.arange(new) + 0.5) * old / new).astype(int) for new, old in zip(size, values.shape[1::-1], strict=True)
    )
    return values[rows[:, None], columns]


class Field(NamedTuple):
    """`values` is (height, width, channels). `layers/place.ts` and `layers/program.ts` read it in the same way.

    A panorama covers `span`. A photo is `fov` degrees tall. A cube is front, right and back over left, up and down,
    each inside a rim of one texel from its neighbours.
    """

    values: np.ndarray
    shape: Literal["panorama", "cube", "photo"]
    span: Span = FULL_SPAN
    turn: np.ndarray = UNTURNED  # takes the world's directions to its own
    fov: float = 90

    @classmethod
    def of_faces(cls, faces: Sequence[np.ndarray]) -> Field:
        side = max(max(face.shape[:2]) for face in faces)
        padded = [np.pad(nearest(face, (side, side)), ((1, 1), (1, 1), (0, 0)), mode="edge") for face in faces]
        turned = [[np.rot90(face, edge) for edge in range(4)] for face in padded]
        for one, other in (pair for seam in SEAMS for pair in (seam, seam[::-1])):
            turned[one[0]][one[1]][0, 1:-1] = turned[other[0]][other[1]][1, -2:0:-1]
        return cls(np.vstack([np.hstack(padded[:3]), np.hstack(padded[3:])]), "cube")

    @property
    def faces(self) -> list[np.ndarray]:
        """A cube's, without their rims."""
        return [face[1:-1, 1:-1] for row in np.split(self.values, 2) for face in np.split(row, 3, axis=1)]

    @property
    def round(self) -> int:
        """Pixels around the horizon."""
        height, width = self.values.shape[:2]
        if self.shape == "cube":
            return 4 * (height // 2 - 2)
        if self.shape == "photo":
            return round(math.pi * height / math.tan(math.radians(self.fov / 2)))
        return round(width * 360 / (self.span[1] - self.span[0]))

    def reduced(self, most: int) -> Field:
        """With at most this many texels on a side."""
        height, width = self.values.shape[:2]
        step = math.ceil(max(height, width) / most)
        if step == 1:
            return self
        if self.shape == "cube":
            return Field.of_faces([nearest(face, (most // 3 - 2,) * 2) for face in self.faces])
        return self._replace(values=nearest(self.values, (max(1, width // step), max(1, height // step))))

    def look(self, directions: np.ndarray, smooth: bool) -> np.ndarray:
        """The values in directions shaped (..., 3). Where it has none, floats are NaN and integers 0.

        A smooth value is missing exactly where the nearest one is, and missing neighbours do not count towards it.
        """
        height, width, channels = self.values.shape
        u, v = self._place(directions.reshape(-1, 3) @ self.turn.T)
        is_inside = (u >= 0) & (u <= width) & (v >= 0) & (v <= height)
        u, v = np.where(is_inside, u, 0), np.where(is_inside, v, 0)
        is_round = self.shape == "panorama" and self.span[1] - self.span[0] >= 360

        def at(x: np.ndarray, y: np.ndarray) -> np.ndarray:
            column, row = np.floor(x).astype(np.intp), np.floor(y).astype(np.intp)
            return self.values[row.clip(0, height - 1), column % width if is_round else column.clip(0, width - 1)]

        found = at(u, v)
        if smooth:
            change, total = np.zeros((2, len(u), channels))
            across, down = (u - 0.5) % 1, (v - 0.5) % 1
            for dx, dy in ((-0.5, -0.5), (0.5, -0.5), (-0.5, 0.5), (0.5, 0.5)):
                weight = ((across if dx > 0 else 1 - across) * (down if dy > 0 else 1 - down))[:, None]
                with np.errstate(invalid="ignore"):
                    step = at(u + dx, v + dy).astype(float) - found
                is_known = np.isfinite(step)
                change += np.where(is_known, step, 0) * weight
                total += is_known * weight
            change /= np.maximum(total, 1e-30)
            found = (found + (change if found.dtype.kind == "f" else np.rint(change))).astype(found.dtype)
        found[~is_inside] = np.nan if found.dtype.kind == "f" else 0
        return found.reshape(*directions.shape[:-1], channels)

    def _place(self, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """In texels from the top left, whose centres are at halves. NaN for a direction that is NaN."""
        height, width = self.values.shape[:2]
        if self.shape == "panorama":
            left, right, top, bottom = self.span
            yaw, pitch = angles(directions)
            return (yaw - left) % 360 / (right - left) * width, (top - pitch) / (top - bottom) * height
        if self.shape == "photo":
            x, y, z = directions.T
            scale = height / 2 / math.tan(math.radians(self.fov / 2)) / np.where(z < 0, -z, np.nan)
            return width / 2 + x * scale, height / 2 - y * scale
        face = np.argmin(directions @ FACE_CAMERAS[:, :, 2].T, axis=1)
        x, y, z = np.einsum("ni,nij->jn", directions, FACE_CAMERAS[face])
        cell = height // 2
        scale = (cell - 2) / 2 * (1 - 1e-12) / -z
        return (face % 3 + 0.5) * cell + x * scale, (face // 3 + 0.5) * cell - y * scale
