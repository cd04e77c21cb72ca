"""The levels of a cube map as DDS and KTX2 files store them."""

from __future__ import annotations

import numpy as np

from ...model.resizing import resize
from ...model.tone import to_linear, to_srgb
from ...resample.surfaces import face_areas

MAX_HALF = 65504


def halved(faces: np.ndarray) -> list[np.ndarray]:
    """Six faces, shaped (6, side, side, 3), and each of half the size down to one texel. They are mixed as light."""
    is_8_bit = faces.dtype == np.uint8
    sides = [faces.shape[1] >> level for level in range(1, faces.shape[1].bit_length())]
    levels = [np.empty((6, side, side, 3), faces.dtype) for side in sides]
    for index, face in enumerate(faces):
        light = to_linear(face) if is_8_bit else face
        for level in levels:
            light = resize(light, level.shape[1:3])
            level[index] = to_srgb(light) if is_8_bit else light
    return [faces, *levels]


def with_alpha(pixels: np.ndarray, kind: str) -> np.ndarray:
    """Opaque texels of four values, since GPUs have few formats of three."""
    texels = np.full((*pixels.shape[:-1], 4), 255 if kind == "u1" else 1, kind)
    texels[..., :3] = pixels
    return texels


def within_halves(faces: np.ndarray) -> np.ndarray | None:
    """Faces that half floats hold, or None. A sun that is too bright is widened until it fits, so its light is kept."""
    if faces.max() <= MAX_HALF:
        return faces
    faces = faces.copy()
    return faces if all(map(_widen_suns, faces)) else None


def _widen_suns(face: np.ndarray) -> bool:
    """In place. False if a sun would cover more than a hundredth of the face."""
    side = len(face)
    edges, reach = np.linspace(-1, 1, side + 1), max(9, side // 8)
    peaks = face.max(axis=2)
    while peaks.max() > MAX_HALF:
        row, column = map(int, np.unravel_index(peaks.argmax(), peaks.shape))
        y, x = (np.arange(max(0, at - reach), min(side, at + reach + 1)) for at in (row, column))
        nearest = np.argsort(np.hypot(y[:, None] - row, x - column), axis=None)[: max(64, side * side // 100)]
        areas = face_areas(edges[x[0] : x[-1] + 2], edges[y[0] : y[-1] + 2]).reshape(-1, 1)[nearest]
        around = y[nearest // len(x)], x[nearest % len(x)]
        kept = np.minimum(face[around], MAX_HALF)
        excess, room = ((face[around] - kept) * areas).sum(axis=0), (MAX_HALF - kept) * areas
        if (room.sum(axis=0) < excess).any():
            return False
        # The nearest texels are filled first.
        face[around] = np.minimum(kept + (excess - (room.cumsum(axis=0) - room)).clip(0, room) / areas, MAX_HALF)
        peaks[around] = 0
    return True
