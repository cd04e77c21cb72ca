"""Turns planes of linear light into a finished picture."""

from collections.abc import Iterable

import numpy as np

from ..model.tone import tonemap
from .noise import F32, bands, uniform

# A positive float's bits rise with its logarithm, so their top part indexes a table of the tone curve,
# in steps of under 0.4%.
_DROPPED_BITS = 15
_DARKEST, _BRIGHTEST = F32(2**-14), F32(16)
_FIRST, _LAST = (int(level.view(np.int32)) >> _DROPPED_BITS for level in (_DARKEST, _BRIGHTEST))
_DITHER = 5  # table steps, about one 8-bit level in the mid tones


def develop(planes: Iterable[np.ndarray], picture: np.ndarray) -> None:
    """Fill `picture` with the planes: as they are if it is float32, tone-mapped and dithered if uint8."""
    height, width, _ = picture.shape
    if picture.dtype == F32:
        for channel, plane in enumerate(planes):
            np.maximum(plane, 0, out=picture[..., channel])
        return
    levels = ((np.arange(_FIRST, _LAST, dtype=np.int32) << _DROPPED_BITS) + 2 ** (_DROPPED_BITS - 1)).view(F32)
    table = tonemap(levels.reshape(1, -1, 1)).ravel()
    parts = bands(height, width)
    grain = (uniform(0, (min(height, 32768 // width + 32), width)) - 0.5) * (_DITHER << _DROPPED_BITS)
    offsets = grain.astype(np.int32) - (_FIRST << _DROPPED_BITS)
    for channel, plane in enumerate(planes):
        for number, rows in enumerate(parts):
            bits = np.abs(plane[rows], dtype=F32).view(np.int32)
            start = number * 7 % (len(offsets) - len(bits) + 1)
            bits += offsets[start : start + len(bits)]
            picture[rows, :, channel] = table.take(bits >> _DROPPED_BITS, mode="clip")
