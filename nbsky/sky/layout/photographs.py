"""Tell a photograph from a drawing, and a full circle from part of one. All pictures here are small and 8-bit."""

from __future__ import annotations

import numpy as np

from ..model.resizing import resize

_MIN_WIDTH = 200  # a smaller picture shows too little
#: Up to this `_gap`, ends meet. Poles are a sign of a panorama by themselves.
_GAP, _GAP_WITH_POLES = 0.5, 0.75


def is_photograph(small: np.ndarray) -> bool:
    """Whether a picture has the texture of a real scene.

    That is soft detail in light and shade, away from hard edges, at every scale. Gradients, grids and flat
    colours have none, labels have hard edges, noise fades as it is averaged and waves have no fine detail.
    """
    if small.shape[1] < _MIN_WIDTH or len(small) < 32:
        return False
    fine, coarse = (_detail(small, size) for size in ((128, min(64, len(small))), (32, 16)))
    shade = fine.mean(axis=2)
    color = np.abs(fine - shade[..., None]).max(axis=2)
    shade = np.abs(shade)
    is_hard = np.pad(np.abs(fine).max(axis=2) > 60, 2)
    near_hard = np.lib.stride_tricks.sliding_window_view(is_hard, (5, 5)).any(axis=(2, 3))
    is_soft = (shade > 1.4) & (shade < 25) & (color < shade / 2) & ~near_hard
    growth = np.median(np.abs(coarse.mean(axis=2))) / (np.median(shade) + 0.1)
    return bool(is_soft.mean() > 0.04 and 0.8 < growth < 7 and not _is_ramp(small))


def _is_ramp(small: np.ndarray) -> bool:
    """Whether most of some channel is one gradient across plus one down, whatever is written on it."""
    cells = resize(small.astype(np.float32), (64, 32))
    for axis in (0, 1, 0, 1):
        cells -= np.median(cells, axis=axis, keepdims=True)
    return bool(np.median(np.abs(cells), axis=(0, 1)).min() < 0.8)


def _detail(small: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """What is left when all that runs straight across or straight down is taken away."""
    cells = resize(small.astype(np.float32), size)
    return cells[2:, 2:] + cells[:-2, :-2] - cells[2:, :-2] - cells[:-2, 2:]


def ends_are_apart(small: np.ndarray) -> bool:
    """Whether the picture is a photograph whose left and right edges clearly do not meet.

    A drawing's edges say nothing: a test pattern is often a gradient that starts again behind the viewer.
    """
    if small.shape[1] < _MIN_WIDTH or _seam(small, 0) < 3:
        return False
    # Again a little way in, which forgives a border, a few lost columns and a stitcher's small errors.
    has_poles = _has_poles(small)
    return (
        _seam(small, 3) > (3 if has_poles else 1.5)
        and _gap(small) > (_GAP_WITH_POLES if has_poles else _GAP)
        and is_photograph(small)
    )


def _gap(small: np.ndarray) -> float:
    """How unlike its ends are, from 0 to about 1 for columns that have nothing to do with each other.

    A filter or a network that does not know that the ends meet leaves a sharp step there, but only a slight one.
    """
    cells = np.log(resize(small.astype(np.float32), (128, 48)) + 16)

    def unlike(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        steps = left - right
        return np.abs(steps - np.median(steps, axis=(0, 2), keepdims=True).clip(-0.35, 0.35)).mean(axis=(0, 2))

    ends = min(unlike(cells[:, [inset]], cells[:, [-1 - inset]])[0] for inset in (0, 1))
    return float(
        ends / (np.mean([np.median(unlike(cells, np.roll(cells, shift, axis=1))) for shift in (32, 48, 64)]) + 1e-3)
    )


def _seam(small: np.ndarray, inset: int) -> float:
    """The step from one end to the other, as a multiple of the steps over the same distance beside them."""
    gap, rows = 2 * inset + 1, min(64, len(small))
    left, right = (
        resize(end, (24, rows)).astype(float) for end in (small[:, inset:][:, :24], small[:, ::-1][:, inset:][:, :24])
    )
    beside = np.mean([np.abs(end[:, gap:] - end[:, :-gap]) for end in (left, right)])
    # A camera's exposure drifts on the way round.
    drift = np.clip((left[:, 0].sum() + 1) / (right[:, 0].sum() + 1), 0.87, 1.15)
    return min(np.abs(left[:, 0] - right[:, 0] * gain).mean() for gain in (1, drift)) / (beside + 0.5)


def _has_poles(small: np.ndarray) -> bool:
    """Whether the top and bottom rows are smeared sideways, as those of a whole sphere are."""
    detail = np.abs(np.diff(resize(small, (_MIN_WIDTH, 100)).astype(float), axis=1)).mean(axis=(1, 2))
    return bool(small.shape[1] < 2.1 * len(small) and max(detail[0], detail[-1]) < 0.5 * detail[25:75].mean())
