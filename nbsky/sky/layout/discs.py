"""Find a fisheye's circle in a picture. All pictures here are small and 8-bit.

Around a real one there is flare and glow, so it is known by its rim: a step on one circle, with little beyond it.
"""

from __future__ import annotations

import math

import numpy as np

from ..model.resizing import resize
from ..resample.unwrapping import Disc

_BEARINGS = np.linspace(0, math.tau, 180, endpoint=False)
_COS, _SIN = np.cos(_BEARINGS), np.sin(_BEARINGS)
#: The radius in pixels that a disc is looked for at.
_RADIUS = 128
#: The brightest that a lens's glow makes most of a corner.
_GLOW = 90


def filling_discs(size: tuple[int, int], count: int = 2) -> list[Disc]:
    """The largest discs that fit a picture side by side."""
    part = size[0] / size[1] / count
    return [Disc(part * (side + 0.5), 0.5, min(part, 1) / 2) for side in range(count)]


def _has_blank_corners(small: np.ndarray, count: int) -> bool:
    """Whether they are all of one colour, or all dark."""
    height, width, _ = small.shape
    reach = min(height, width) // 16
    between = np.r_[width // 2 - reach : width // 2 + reach] if count == 2 else np.r_[:0]
    corners = small[np.r_[:reach, -reach:0][:, None], np.r_[:reach, between, -reach:0]].astype(np.int16).reshape(-1, 3)
    # Every panorama comes this far, and np.quantile would first import numpy.ma.
    spread = np.abs(corners - np.sort(corners, axis=0)[len(corners) // 2]).max(axis=1)
    return bool(
        np.sort(spread)[len(corners) * 9 // 10] <= 24 or np.sort(corners.max(axis=1))[len(corners) * 3 // 4] < _GLOW
    )


def find_discs(small: np.ndarray, count: int = 2) -> list[Disc] | None:
    """That many side by side. A video's frame may have a bar above or below them."""
    height, width, _ = small.shape
    if min(height, width) < 32 or not _has_blank_corners(small, count):
        return None
    guesses = filling_discs((width, height), count)
    scale = min(1, _RADIUS / (guesses[0].radius * height))
    picture = resize(small.astype(np.float32), (round(width * scale), round(height * scale)))
    discs = []
    for guess in guesses:
        if (disc := _fit(picture, guess, width / height / count / 2)) is None:
            return None
        discs.append(disc)
    x, y = (
        (np.arange(picture.shape[1] - 1) + 1) / len(picture),
        (np.arange(len(picture) - 1)[:, None] + 1) / len(picture),
    )
    out = np.minimum.reduce([np.hypot(x - disc.x, y - disc.y) / disc.radius for disc in discs])
    detail = np.abs(picture[1:, 1:] - picture[:-1, :-1]).max(axis=2)
    # Two round things in a scene have that scene around them.
    return discs if not (out > 1.08).any() or np.mean(detail[out > 1.08] > 8) < 0.12 else None


def _fit(picture: np.ndarray, guess: Disc, half_width: float) -> Disc | None:
    height, width, _ = picture.shape
    radius, centre = guess.radius * height, (guess.x * height, guess.y * height)
    steps = np.arange(0.6 * radius, 1.45 * radius, 0.5)
    x, y = centre[0] + steps * _COS[:, None], centre[1] + steps * _SIN[:, None]
    within = (np.abs(x - centre[0]) < half_width * height) & (y >= 0) & (y < height)
    rays = picture[y.astype(int).clip(0, height - 1), x.astype(int).clip(0, width - 1)]

    def ahead(values: np.ndarray, count: int) -> np.ndarray:
        return values[:, (np.arange(len(steps)) + count).clip(0, len(steps) - 1)]

    # A rim is a step over a few pixels, which is much greater than the change beyond it. A round glow has none.
    seen = ahead(within, 4)
    step = np.abs(ahead(rays, -4) - ahead(rays, 4)).max(axis=2)
    beyond = np.abs(ahead(rays, 6) - ahead(rays, 14)).max(axis=2) * ahead(within, 14)
    rims = seen * step / (step + 3 * beyond + 6)
    # Of several circles, as when a horizon runs round the disc, the rim is the one with the corners' colour beyond it.
    blank = np.median(picture[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0)
    likely = rims / (1 + (np.abs(ahead(rays, 6) - blank).max(axis=2) / 60) ** 4)

    # For a centre that is a little off, the rim's distance is radius + dx cos + dy sin.
    room = 0.5 - guess.radius, half_width - guess.radius
    downs, rights = (
        np.arange(-reach, reach + 0.1, 2) for reach in (2 * round(0.06 * radius + each * height / 2) for each in room)
    )
    lengths = np.flatnonzero((steps > 0.76 * radius) & (steps < 1.25 * radius))[::2]
    coarse, best = np.arange(0, len(_BEARINGS), 2), (-1.0, np.zeros(3))
    for dy in downs[np.abs(downs) < 0.3 * radius]:
        across = rights[np.abs(rights) < 0.3 * radius]
        shifts = np.rint(2 * (across[:, None] * _COS[coarse] + dy * _SIN[coarse])).astype(int)
        votes = likely[coarse[:, None], (shifts[..., None] + lengths).clip(0, len(steps) - 1)].sum(axis=1)
        at, length = np.unravel_index(votes.argmax(), votes.shape)
        best = max(best, (votes.max(), np.array([steps[lengths[length]], across[at], dy])), key=lambda each: each[0])

    fit, terms = best[1], np.column_stack([np.ones_like(_COS), _COS, _SIN])
    for tolerance in (5, 3, 2):
        expected = terms @ fit - (np.hypot(*fit[1:]) ** 2 - (terms[:, 1:] @ fit[1:]) ** 2) / (2 * fit[0])
        weights = (np.abs(steps - expected[:, None]) < tolerance + 2) * seen * step**2
        reached = (weights * steps).sum(axis=1) / (weights.sum(axis=1) + 1e-9)
        place = np.searchsorted(steps, reached).clip(0, len(steps) - 1)
        is_visible = ahead(within, 8)[np.arange(len(place)), np.searchsorted(steps, expected).clip(0, len(steps) - 1)]
        on_rim = is_visible & (rims[np.arange(len(place)), place] > 0.45) & (np.abs(reached - expected) < tolerance)
        if on_rim.sum() < max(20, 0.33 * is_visible.sum()):
            return None
        fit = fit + np.linalg.lstsq(terms[on_rim], (reached - expected)[on_rim])[0]
    if len(np.unique(_BEARINGS[on_rim] // (math.pi / 2))) < 2:
        return None
    is_filling = max(abs(fit[0] - radius), math.hypot(*fit[1:])) < max(1, radius / 170)
    return guess if is_filling else Disc(*map(float, (guess.x, guess.y, 0) + fit[[1, 2, 0]] / height))
