"""Cylinders and fisheye discs as equirectangular pictures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..model.bands import fill_bands
from ..model.span import Span
from .bilinear import bilinear
from .surfaces import centres

_BLEND = math.radians(2)  # each side of the circle where two lenses meet


class Disc(NamedTuple):
    """A fisheye's circle, in units of the picture's height from its top left. Its picture is turned anticlockwise."""

    x: float
    y: float
    radius: float
    turn: float = 0  # radians

    def place(self, across: np.ndarray, up: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where points of the lens's own picture are, whose rim is at distance 1."""
        cos, sin = self.radius * math.cos(self.turn), self.radius * math.sin(self.turn)
        return self.x + across * cos - up * sin, self.y - across * sin - up * cos


def from_cylinder(pixels: np.ndarray, span: Span, nearest: bool = False) -> np.ndarray:
    """The columns stay, and each row becomes the mean of the cylinder's rows between its two pitches."""
    height, width, _ = pixels.shape
    heights = np.tan(np.radians(np.linspace(span[2], span[3], height + 1)))
    borders = (heights[0] - heights) / (heights[0] - heights[-1]) * height
    if nearest:
        return pixels[((borders[1:] + borders[:-1]) / 2).astype(int)]

    def band(rows: slice) -> np.ndarray:
        tops, bottoms = borders[rows], borders[1:][rows]
        total = np.zeros((len(tops), width, 3), np.float32)
        for step in range(math.ceil((bottoms - tops).max()) + 1):
            row = np.floor(tops) + step
            share = (np.minimum(row + 1, bottoms) - np.maximum(row, tops)).clip(0) / (bottoms - tops)
            total += pixels.take(row.astype(int), axis=0, mode="clip") * share.astype(np.float32)[:, None, None]
        return total + 0.5 if pixels.dtype == np.uint8 else total

    return fill_bands(np.empty_like(pixels, order="C"), band, width)


def through_disc(pixels: np.ndarray, disc: Disc, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Colours shaped (3, n) at n points of a disc, whose rim is at distance 1."""
    height, width, _ = pixels.shape
    # A lens fades to black within a pixel or two of its rim.
    inside = max(1 - 1.5 / (disc.radius * height), 0.5)
    scale = inside / np.maximum(np.hypot(across, up), inside)
    x, y = disc.place(across * scale, up * scale)
    u, v = (x * height - 0.5).clip(0, width - 1), (y * height - 0.5).clip(0, height - 1)
    return bilinear(pixels, u.astype(np.float32), v.astype(np.float32))


def _nearest_in_disc(values: np.ndarray, disc: Disc, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    height, width, _ = values.shape
    x, y = disc.place(across, up)
    return values[(y * height).astype(int).clip(0, height - 1), (x * height).astype(int).clip(0, width - 1)]


def from_dome(pixels: np.ndarray, disc: Disc, shape: tuple[float, float], nearest: bool = False) -> np.ndarray:
    """From the zenith to the rim of an equidistant disc. `shape` is the result's, in heights of the picture."""
    pixels = np.ascontiguousarray(pixels)
    width, height = (max(1, round(side * len(pixels))) for side in shape)
    yaw, out = centres(width) * math.pi, (centres(height)[:, None] + 1) / 2

    def band(rows: slice) -> np.ndarray:
        across, up = (out[rows] * np.sin(yaw)).ravel(), (out[rows] * -np.cos(yaw)).ravel()
        if nearest:
            return _nearest_in_disc(pixels, disc, across, up).reshape(-1, width, pixels.shape[2])
        colors = through_disc(pixels, disc, across, up)
        return (colors + 0.5 if pixels.dtype == np.uint8 else colors).T.reshape(-1, width, 3)

    return fill_bands(np.empty((height, width, pixels.shape[2]), pixels.dtype), band, width)


def from_fisheyes(pixels: np.ndarray, discs: Sequence[Disc], lens_degrees: float, nearest: bool = False) -> np.ndarray:
    """The whole sphere from two equidistant discs, front then back."""
    pixels = np.ascontiguousarray(pixels)
    height, width, _ = pixels.shape
    rim = math.radians(lens_degrees / 2)
    blend = min(max(rim - math.pi / 2, 1e-4), _BLEND)
    yaw = (centres(width) * math.pi).astype(np.float32)
    pitch = (centres(height) * -math.pi / 2).astype(np.float32)[:, None]

    def band(rows: slice) -> np.ndarray:
        level = np.cos(pitch[rows])
        right, ahead = (np.sin(yaw) * level).ravel(), (np.cos(yaw) * level).ravel()
        up = np.sin(pitch[rows]).repeat(width)
        sideways = np.maximum(np.hypot(right, up), 1e-12)
        off_front = np.arctan2(sideways, ahead)
        if nearest:
            is_front = off_front <= math.pi / 2
            scale = np.where(is_front, off_front, math.pi - off_front) / (rim * sideways)
            front, back = (
                _nearest_in_disc(pixels, disc, sign * right * scale, up * scale)
                for disc, sign in zip(discs, (1, -1), strict=True)
            )
            return np.where(is_front[:, None], front, back).reshape(-1, *pixels.shape[1:])
        colors = np.zeros((3, len(up)), np.float32)
        for disc, sign, off_axis in zip(discs, (1, -1), (off_front, math.pi - off_front), strict=True):
            weight = np.minimum((math.pi / 2 - off_axis) / (2 * blend) + 0.5, 1)
            seen = np.flatnonzero(weight > 0)
            scale = off_axis[seen] / (rim * sideways[seen])
            colors[:, seen] += through_disc(pixels, disc, sign * right[seen] * scale, up[seen] * scale) * weight[seen]
        return (colors + 0.5 if pixels.dtype == np.uint8 else colors).T.reshape(-1, width, 3)

    return fill_bands(np.empty_like(pixels), band, width)
