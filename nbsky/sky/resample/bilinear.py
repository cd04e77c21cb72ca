"""Bilinear lookups: the inner loop of every conversion."""

from __future__ import annotations

import numpy as np

_EVEN_BYTES = np.uint64(0x00FF_00FF_00FF)


def bilinear(pixels: np.ndarray, u: np.ndarray, v: np.ndarray, layer: np.ndarray | None = None) -> np.ndarray:
    """Colours as float32 shaped (3, n), at n float32 positions between the first and last texel centres.

    `pixels` is contiguous, at least 2 x 2, and shaped (height, width, 3), or a stack of those with `layer`.
    """
    height, width = pixels.shape[-3:-1]
    column, across = _split(u, width)
    row, down = _split(v, height)
    if layer is not None:
        row += layer * height
    row *= width
    row += column
    first = row.astype(np.intp)
    blend = _blend_bytes if pixels.dtype == np.uint8 else _blend_floats
    return blend(pixels.reshape(-1), first, 3 * width, across, down)


def _split(position: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The texel before each position, which always has one after it, and the fraction of the way there."""
    whole = np.minimum(np.floor(position), count - 2)
    return whole.astype(np.int32), position - whole


def _blend_floats(
    values: np.ndarray, first: np.ndarray, stride: int, across: np.ndarray, down: np.ndarray
) -> np.ndarray:
    first *= 3
    colors = np.empty((3, len(first)), np.float32)
    left, up = 1 - across, 1 - down
    for channel in range(3):
        a, b, c, d = (values[channel + step :].take(first) for step in (0, 3, stride, stride + 3))
        # Not a + (b - a) * t, in which a sun would round its dim neighbour away.
        colors[channel] = (a * left + b * across) * up + (c * left + d * across) * down
    return colors


def _blend_bytes(
    values: np.ndarray, first: np.ndarray, stride: int, across: np.ndarray, down: np.ndarray
) -> np.ndarray:
    """Fetching is the main cost, so each fetch is an unaligned 64-bit word that holds two texels."""
    count = (len(values) - stride) // 3 - 1
    upper = np.ndarray(count, "<u8", values, 0, (3,))[first]
    # These words start two bytes early, so that the last one ends within the array.
    lower = np.ndarray(count, "<u8", values, stride - 2, (3,))[first]
    lower >>= 16

    # Weights of 8 bits, as a GPU has, let a word mix three 16-bit lanes in one multiplication.
    weight = (down * 256 + 0.5).astype(np.uint32).astype(np.uint64)
    rest = 256 - weight
    lanes = []
    for _ in ("even bytes", "odd bytes"):
        mixed = (upper & _EVEN_BYTES) * rest
        mixed += (lower & _EVEN_BYTES) * weight
        lanes.append(mixed.view("<u2").reshape(-1, 4))
        upper >>= 8
        lower >>= 8

    colors = np.empty((3, len(first)), np.float32)
    for channel, color in enumerate(colors):
        left, right = (lanes[byte % 2][:, byte // 2].astype(np.float32) for byte in (channel, channel + 3))
        right -= left
        right *= across
        np.add(left, right, out=color)
    colors *= 1 / 256
    return colors
