"""A whole sky as faces or as a panorama. Pixels are copied where that is exact."""

from __future__ import annotations

import math

import numpy as np

from ..limits import check_pixels
from ..model.atlas import Atlas
from ..model.cube import FACE_CAMERAS
from ..model.span import FULL_SPAN, Span
from . import rendering
from .folding import can_fold, folded_faces
from .surfaces import Cube, Panorama, Surface

# A narrow photo sphere is tens of thousands of pixels round, nearly all of them empty. So by default the whole
# sphere gets at most this many times the picture's pixels, as long as that leaves it an ordinary width.
_MAX_GROWTH = 10
_ORDINARY_WIDTH = 4096
_MAX_WIDTH = 32_768


def natural_width(atlas: Atlas) -> int:
    """The default width of the whole sphere as a panorama: the atlas's own detail, where that is affordable."""
    affordable = math.isqrt(2 * _MAX_GROWTH * atlas.pixel_count) // 8 * 8
    return min(atlas.round, max(affordable, _ORDINARY_WIDTH), _MAX_WIDTH)


def to_faces(atlas: Atlas, surface: Surface, side: int | None = None) -> list[np.ndarray]:
    """Front, right, back, left, up and down."""
    size, turn = side or max(1, natural_width(atlas) // 4), atlas.turn
    check_pixels("Each face", (size, size), parts=6)
    level = rendering.matching_level(surface, rendering.lens(turn, 90, 1, "perspective"), (size, size))
    if level is not None and not atlas.is_turned and can_fold(surface.level(level), size):
        return folded_faces(surface.level(level).pixels, size)

    def face(camera: np.ndarray) -> np.ndarray:
        if isinstance(surface, Cube) and surface.size == size:
            for stored, stored_camera in zip(surface.faces, FACE_CAMERAS, strict=True):
                if np.allclose(camera, stored_camera, rtol=0, atol=1e-9):
                    return stored.copy()
        return rendering.render(surface, rendering.lens(camera, 90, 1, "perspective"), (size, size))

    return [face(turn @ camera) for camera in FACE_CAMERAS]


def to_equirect(atlas: Atlas, surface: Surface, width: int | None = None) -> np.ndarray:
    """The whole sphere. The result may be the surface's own pixels."""
    width = width or natural_width(atlas)
    return _panorama(atlas, surface, FULL_SPAN, (width, max(1, width // 2)))


def to_crop(atlas: Atlas, surface: Surface, span: Span, round_pixels: int | None = None) -> np.ndarray:
    """Just the span of a panorama that is `round_pixels` wide in all. It may be the surface's own pixels."""
    if span == FULL_SPAN:
        return to_equirect(atlas, surface, round_pixels)
    left, right, top, bottom = span
    scale = (round_pixels or atlas.round) / 360
    size = max(1, round((right - left) * scale)), max(1, round((top - bottom) * scale))
    own = atlas.tiles[0].box[2:]
    is_own = not round_pixels and span == atlas.span and abs(size[1] - own[1]) <= 1
    return _panorama(atlas, surface, span, own if is_own else size)


def to_cylinder(atlas: Atlas, surface: Surface, span: Span, round_pixels: int | None = None) -> np.ndarray:
    """The span on a cylinder that is `round_pixels` round."""
    left, right, top, bottom = np.radians(span)
    radius = (round_pixels or atlas.round) / math.tau
    size = max(1, round(radius * (right - left))), max(1, round(radius * (math.tan(top) - math.tan(bottom))))
    check_pixels("The cylinder", size)
    return rendering.render(surface, rendering.panorama_lens(atlas.turn, span, cylindrical=True), size)


def _panorama(atlas: Atlas, surface: Surface, span: Span, size: tuple[int, int]) -> np.ndarray:
    check_pixels("The panorama", size)
    turn, width = atlas.turn, size[0]
    if isinstance(surface, Panorama) and surface.span == span and surface.pixels.shape[1::-1] == size:
        if not atlas.is_turned:
            return surface.pixels
        # Mirroring, and turning by whole pixels, only reorder the columns of a full circle.
        shift = math.atan2(-turn[0, 2], turn[2, 2]) / math.tau * width
        if span[:2] == (-180, 180) and abs(turn[1, 1] - 1) < 1e-12 and abs(shift - round(shift)) < 1e-6:
            columns = np.arange(width)[:: round(np.linalg.det(turn))] + round(shift)
            return surface.pixels.take(columns % width, axis=1)
    return rendering.render(surface, rendering.panorama_lens(turn, span), size)
