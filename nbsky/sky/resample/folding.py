"""A panorama's six faces in half the time, by symmetry.

Turning by quarters and mirroring top to bottom map both grids of pixels onto themselves. So the panorama is
folded to an eighth of the sphere, with the eight matching texels side by side, and one lookup serves eight
pixels.
"""

from __future__ import annotations

import math

import numpy as np

from ..model.bands import each_band
from ..model.span import FULL_SPAN
from .surfaces import Panorama, Surface, centres

_MAX_WIDTH = 12_288  # beyond this, the memory of the folded copy matters more than the time


def can_fold(surface: Surface, size: int) -> bool:
    if not isinstance(surface, Panorama) or surface.span != FULL_SPAN:
        return False
    height, width = surface.pixels.shape[:2]
    return width % 4 == height % 2 == size % 2 == 0 and width <= _MAX_WIDTH


def folded_faces(pixels: np.ndarray, size: int) -> list[np.ndarray]:
    """Front, right, back, left, up and down, bilinearly."""
    half = size // 2
    faces = [np.empty((size, size, 3), pixels.dtype) for _ in range(6)]
    x = centres(size).astype(np.float32)
    positive = x[half:]

    # The top half of the front, from its top row down.
    _fill(
        pixels,
        -1 / 8,
        np.broadcast_to(np.arctan(x), (half, size)),
        positive[::-1, None] / np.hypot(x, 1),
        [side[::step][:half] for step in (1, -1) for side in faces[:4]],
    )
    # The quarter of the up face from the front's middle to the right's; down is its mirror image.
    _fill(
        pixels,
        0,
        np.arctan(positive / positive[:, None]),
        1 / np.hypot(positive, positive[:, None]),
        [np.rot90(cap, -turns)[half:, half:] for cap in (faces[4], faces[5][::-1]) for turns in range(4)],
    )
    return faces


def _fill(pixels: np.ndarray, start: float, yaw: np.ndarray, slope: np.ndarray, targets: list[np.ndarray]) -> None:
    """Draw eight targets: four quarter turns of some directions above the horizon, then their mirror images.

    `yaw` is in radians, within a quarter turn from `start` turns. `slope` is the tangent of the pitch.
    """
    height, width = pixels.shape[:2]

    def row_at(slope: np.ndarray) -> np.ndarray:
        v = np.arctan(1 / slope) * (height / math.pi) - 0.5
        return np.where(v < 0, 2 * v, v)  # row -1 is the pole, which is only half a texel away

    top, bottom = (math.floor(row_at(extreme)) for extreme in (slope.max(), slope.min()))
    top = max(top - 1, -1)
    left = math.floor((0.5 + start) * width) - 2
    folded = _fold(pixels, range(top, min(bottom + 3, height)), left)
    stride = folded.shape[1]
    texels = folded.reshape(-1, 24)

    def draw(rows: slice) -> None:
        u = yaw[rows] * (width / math.tau) + (width / 2 - 0.5 - left)
        v = row_at(slope[rows]) - top
        column, row = np.floor(u), np.floor(v)
        first = row.astype(np.intp) * stride + column.astype(np.intp)
        across, down = (u - column)[..., None], (v - row)[..., None]
        colors = texels.take(first, axis=0) * ((1 - across) * (1 - down))
        colors += texels[1:].take(first, axis=0) * (across * (1 - down))
        colors += texels[stride:].take(first, axis=0) * ((1 - across) * down)
        colors += texels[stride + 1 :].take(first, axis=0) * (across * down)
        if pixels.dtype == np.uint8:
            colors = (colors + 0.5).astype(np.uint8)
        for index, target in enumerate(targets):
            for channel in range(3):  # numpy copies long strided rows far faster than many triples
                target[rows, :, channel] = colors[..., 3 * index + channel]

    each_band(len(yaw), draw, 4 * yaw.shape[1])


def _fold(pixels: np.ndarray, rows: range, left: int) -> np.ndarray:
    """A quarter turn of some rows, from column `left` with a margin, shaped (rows, columns, 24)."""
    width = pixels.shape[1]
    columns = (left + np.arange(width // 4 + 5)[:, None] + np.arange(4) * (width // 4)) % width
    folded = np.empty((len(rows), len(columns), 2, 4, 3), pixels.dtype)
    hemispheres = pixels, pixels[::-1]

    def copy(band: slice) -> None:
        wanted = np.maximum(rows[band], 0)
        for side, hemisphere in enumerate(hemispheres):
            folded[band, :, side] = hemisphere[wanted].take(columns, axis=1)

    each_band(len(rows), copy, width // 2)
    if rows.start < 0:
        poles = pixels[[0, -1]].mean(axis=1, dtype=float)[:, None]
        folded[0] = np.rint(poles) if pixels.dtype == np.uint8 else poles
    return folded.reshape(len(rows), len(columns), 24)
