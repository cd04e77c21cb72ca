"""Find the two discs that a 360° camera saves side by side, and the angle of its lenses."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..resample.unwrapping import Disc, through_disc

USUAL_DEGREES = 190.0  # of a lens; also what `save` writes

_BEARINGS = np.linspace(0, math.tau, 180, endpoint=False)
_LENSES = np.arange(180, 220.1, 0.5)


def filling_discs(size: tuple[int, int]) -> list[Disc]:
    """The largest discs that fit a picture's two halves."""
    half = size[0] / size[1] / 2
    return [Disc(half * (side + 0.5), 0.5, min(half, 1) / 2) for side in (0, 1)]


def find_discs(small: np.ndarray) -> list[Disc] | None:
    """The discs in a small 8-bit picture, if its corners are blank and two circles stand out from them."""
    height, width, _ = small.shape
    reach = height // 16
    if reach < 2:
        return None
    rows, columns = np.r_[:reach, -reach:0], np.r_[:reach, width // 2 - reach : width // 2 + reach, -reach:0]
    corners = small[rows[:, None], columns].astype(np.int16).reshape(-1, 3)
    # Every panorama comes this far, and np.quantile would first import numpy.ma.
    background = np.sort(corners, axis=0)[len(corners) // 2]
    noise = np.sort(np.abs(corners - background).max(axis=1))[len(corners) * 9 // 10]
    if noise > 24:
        return None
    contrast = np.maximum.reduce([np.abs(small[..., channel] - background[channel]) for channel in range(3)])
    marks = contrast * (contrast > 6 + 2 * noise)
    discs = [disc for guess in filling_discs((width, height)) if (disc := _fit(marks, guess))]
    if len(discs) < 2:
        return None
    # Two round glows are no lenses: a lens's picture ends abruptly, and nothing lies beyond it.
    x, y = (np.arange(width) + 0.5) / height, (np.arange(height)[:, None] + 0.5) / height
    depth = np.maximum(*(disc.radius - np.hypot(x - disc.x, y - disc.y) for disc in discs)) - 1 / height
    inside, outside = contrast[(depth > 0) & (depth < 0.04)], contrast[(depth < -0.01 - 2 / height) & (depth > -0.09)]
    return discs if outside.mean() - noise < 0.15 * inside.mean() and (marks[depth < -0.05] > 0).mean() < 0.05 else None


def _fit(marks: np.ndarray, guess: Disc) -> Disc | None:
    """The circle on which the outermost marks lie. Where the scene is as dark as the corners, they fall short."""
    height, width = marks.shape
    steps = np.arange(0.3 * height, 0.62 * height, 0.5)
    cos, sin = np.cos(_BEARINGS), np.sin(_BEARINGS)
    x, y = guess.x * height + steps * cos[:, None], guess.y * height + steps * sin[:, None]
    within = (np.abs(x - guess.x * height) < width / 4) & (y >= 0) & (y < height)
    rays = marks[y.astype(int).clip(0, height - 1), x.astype(int).clip(0, width - 1)] * within
    # A JPEG rings and bleeds beyond a bright rim, so a mark must be half as strong as those just inside it.
    behind = np.lib.stride_tricks.sliding_window_view(np.pad(rays, ((0, 0), (32, 0)), "edge"), 33, axis=1)
    hits = rays > behind.max(axis=2) / 2
    last = len(steps) - 1 - hits[:, ::-1].argmax(axis=1)
    ends_at_rim = hits.any(axis=1) & (last < within.sum(axis=1) - 2)  # and not at the picture's border
    if ends_at_rim.sum() < 30:
        return None

    # For a centre that is a little off, the rim's distance is radius + dx cos + dy sin.
    terms, reached = np.column_stack([np.ones_like(cos), cos, sin])[ends_at_rim], steps[last][ends_at_rim] + 0.25
    fit = np.array([np.quantile(reached, 0.7), 0, 0])
    for tolerance in (0.04, 0.02, 0.01, 0.006):
        on_rim = np.abs(terms @ fit - reached) < 1 + tolerance * height
        fit = np.linalg.lstsq(terms[on_rim], reached[on_rim])[0]
    radius, dx, dy = fit / height
    quarters = np.unique(_BEARINGS[ends_at_rim][on_rim] // (math.pi / 2))
    if on_rim.sum() < max(30, 0.4 * len(on_rim)) or len(quarters) < 2 or radius < 0.38 or math.hypot(dx, dy) > 0.06:
        return None
    is_filling = max(abs(radius - guess.radius), math.hypot(dx, dy)) * height < 1.5
    return guess if is_filling else Disc(guess.x + dx, guess.y + dy, radius)


def find_lens_degrees(small: np.ndarray, discs: Sequence[Disc]) -> float | None:
    """The angle at which both lenses show the same along the circle where they meet; None if none stands out."""
    small = np.ascontiguousarray(small)
    bearings = np.linspace(0, math.tau, 720, endpoint=False)

    def ring(disc: Disc, degrees: float, mirror: int) -> np.ndarray:
        """For each lens angle, the colours at this many degrees from the lens's axis."""
        radii = 2 * degrees / _LENSES[:, None]
        across, up = (mirror * radii * np.cos(bearings)).ravel(), (radii * np.sin(bearings)).ravel()
        return through_disc(small, disc, across, up).reshape(3, len(_LENSES), -1, 4).mean(axis=3)

    def errors(degrees: float) -> np.ndarray:
        """How the lenses differ on one circle, and how they would with one of them turned a little."""
        front, back = ring(discs[0], degrees, 1), ring(discs[1], 180 - degrees, -1)
        # Each lens has its own exposure.
        back *= ((front.mean(axis=(0, 2)) + 1) / (back.mean(axis=(0, 2)) + 1)).clip(0.8, 1.25)[:, None]
        return np.array([np.abs(front - np.roll(back, shift, axis=2)).mean(axis=(0, 2)) + 0.5 for shift in (0, 3)])

    # As ratios, so that blank rings are no match. The circles to each side count too, or a scene that is its
    # own mirror image would match at any angle.
    seam = errors(90)
    on_seam, near_seam = np.divide(*seam), np.divide(*(errors(88.5) + seam + errors(91.5)))
    best = (on_seam * near_seam).argmin()
    return float(_LENSES[best]) if on_seam[best] < 0.8 else None
