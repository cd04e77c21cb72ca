"""Recognise a picture that holds one scene twice, once for each eye. All pictures here are small and 8-bit."""

from __future__ import annotations

import numpy as np

from ..model.resizing import resize

_CELLS = 32  # each way; their means forgive the parallax between two eyes


def halves(small: np.ndarray, side_by_side: bool) -> list[np.ndarray]:
    """The left eye and the right."""
    height, width = (max(1, side // 2) for side in small.shape[:2])
    return [small[:, :width], small[:, -width:]] if side_by_side else [small[:height], small[-height:]]


def halves_match(small: np.ndarray, side_by_side: bool) -> bool:
    """Whether the two halves are far more like each other than like themselves upside down."""
    one, other = _cells(small, side_by_side)
    return bool(np.abs(one - other).mean() < 0.3 * np.abs(one - one[::-1]).mean() - 0.05)


def is_stereo(small: np.ndarray, side_by_side: bool) -> bool:
    """Whether the halves match, and not just because a pattern repeats all the way across or down."""
    one, other = _cells(small, side_by_side)
    shifted = min(np.abs(one - np.roll(other, shift, axis=1)).mean() for shift in range(4, _CELLS - 3))
    return bool(np.abs(one - other).mean() < 0.6 * min(shifted, np.abs(one - other[::-1]).mean()) - 0.3)


def _cells(small: np.ndarray, side_by_side: bool) -> list[np.ndarray]:
    return [resize(half, (_CELLS, _CELLS)).astype(np.float32) for half in halves(small, side_by_side)]
