"""Whole surfaces as faces or a panorama, seen through a matrix. Pixels are copied where that is exact."""

from __future__ import annotations

import math

import numpy as np

from ..limits import check_pixels
from ..model.atlas import UNTURNED, Atlas
from ..model.cube import FACE_CAMERAS
from ..model.span import FULL_SPAN
from . import rendering
from .folding import can_fold, folded_faces
from .surfaces import Cube, Panorama, Surface

_MAX_DEFAULT_ROUND = 32_768  # a narrow photo sphere may imply far more


def natural_width(atlas: Atlas) -> int:
    """The width of the panorama that keeps the atlas's detail."""
    return min(atlas.round, _MAX_DEFAULT_ROUND)


def to_faces(atlas: Atlas, surface: Surface, side: int | None = None) -> list[np.ndarray]:
    """Front, right, back, left, up and down; by default at the atlas's own detail."""
    size, turn = side or max(1, natural_width(atlas) // 4), atlas.turn
    check_pixels("Each face", (size, size), parts=6)
    level = rendering.matching_level(surface, rendering.lens(turn, 90, 1, "perspective"), (size, size))
    if level is not None and np.array_equal(turn, UNTURNED) and can_fold(surface.level(level), size):
        return folded_faces(surface.level(level).pixels, size)

    def face(camera: np.ndarray) -> np.ndarray:
        if isinstance(surface, Cube) and surface.size == size:
            for stored, stored_camera in zip(surface.faces, FACE_CAMERAS, strict=True):
                if np.allclose(camera, stored_camera, rtol=0, atol=1e-9):
                    return stored.copy()
        return rendering.render(surface, rendering.lens(camera, 90, 1, "perspective"), (size, size))

    return [face(turn @ camera) for camera in FACE_CAMERAS]


def to_equirect(atlas: Atlas, surface: Surface, width: int | None = None) -> np.ndarray:
    """The whole sphere, by default at the atlas's own detail. The result may be the surface's own pixels."""
    width, turn = width or natural_width(atlas), atlas.turn
    height = max(1, width // 2)
    check_pixels("The panorama", (width, height))
    if isinstance(surface, Panorama) and surface.span == FULL_SPAN and surface.pixels.shape[:2] == (height, width):
        if np.array_equal(turn, UNTURNED):
            return surface.pixels
        # Mirroring, and turning by whole pixels, only reorder the columns.
        shift = math.atan2(-turn[0, 2], turn[2, 2]) / math.tau * width
        if abs(turn[1, 1] - 1) < 1e-12 and abs(shift - round(shift)) < 1e-6:
            columns = np.arange(width)[:: round(np.linalg.det(turn))] + round(shift)
            return surface.pixels.take(columns % width, axis=1)
    return rendering.render(surface, rendering.lens(turn, 180, 2, "equirect"), (width, height))
