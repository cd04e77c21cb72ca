"""Weigh a grid of flux by a lobe around each of its cells, exactly.

Between two rows of a panorama, a lobe's weight depends only on the difference in yaw. So each pair of rows is a
circular convolution, which is a product after a Fourier transform. Nothing is sampled at random or cut short.
"""

from __future__ import annotations

import math

import numpy as np

from ..model.bands import BAND_PIXELS, in_threads
from .lobe import Lobe, haversine

_BAND = 64  # the fewest rows that share one transform of the grid
_WEIGHTS = 4 * BAND_PIXELS  # held at once by a thread


def add_convolved(out: np.ndarray, grid: np.ndarray, lobe: Lobe, share: float) -> None:
    """Add `share` of the mean radiance that the lobe weighs around each cell to `out`, shaped (height, width, 3)."""
    north = range((len(grid) + 1) // 2)
    # A narrow lobe reaches few rows, so short bands repeat little work, and need less memory.
    step = max(_BAND, 2 * _reach(lobe, len(grid)))
    for top in north[::step]:
        _add_band(out, grid, lobe, share, north[top : top + step])


def _reach(lobe: Lobe, height: int) -> int:
    return math.ceil(lobe.reach / math.pi * height)


def _add_band(out: np.ndarray, grid: np.ndarray, lobe: Lobe, share: float, band: range) -> None:
    """Some rows in the north, and their mirror images in the south."""
    height, width = grid.shape[:2]
    reach = _reach(lobe, height)

    def near(rows: range) -> range:
        return range(max(0, rows.start - reach), min(height, rows.stop + reach))

    spectra, first = _spectra(grid, near(band)), near(band).start

    def convolve(rows: range) -> None:
        seen = near(rows)
        products = _lobe_spectra(lobe, rows, seen, height) @ spectra[:, seen.start - first : seen.stop - first]
        sums = np.fft.irfft(products.view(complex), width, axis=0).reshape(width, len(rows), 2, 4).T
        # Rounding in the transforms leaves about 1e-16 of the brightest light, of either sign.
        means = np.maximum(sums[:3] * (share / sums[3]), 0).transpose(1, 2, 3, 0)
        out[rows.start : rows.stop] += means[0]
        south = range(rows.start, min(rows.stop, height // 2))  # An odd height has its middle row only once.
        out[::-1][south.start : south.stop] += means[1, : len(south)]

    step = max(4, _WEIGHTS // (min(height, 2 * reach + 1) * height))
    in_threads(convolve, [band[start : start + step] for start in range(0, len(band), step)])


def _spectra(grid: np.ndarray, rows: range) -> np.ndarray:
    """Some rows and their mirror images in the south, which get the same weights, shaped (frequencies, rows, 16).

    They are doubles, or the rounding of a sun would drown the shadows in its row.
    """
    spectra = np.empty((grid.shape[1] // 2 + 1, len(rows), 2, 4), complex)
    for start in range(0, len(rows), 16):
        part = rows[start : start + 16]
        for side, hemisphere in enumerate((grid, grid[::-1])):
            transformed = np.fft.rfft(hemisphere[part.start : part.stop].astype(float), axis=1)
            spectra[:, start : start + 16, side] = transformed.swapaxes(0, 1)
    return spectra.view(float).reshape(len(spectra), len(rows), 16)


def _lobe_spectra(lobe: Lobe, rows: range, sources: range, height: int) -> np.ndarray:
    """The transform of the weights that each row gives each source row, shaped (frequencies, rows, sources)."""
    cell = math.pi / height
    here, there = (np.array(rows)[:, None] + 0.5) * cell, (np.array(sources) + 0.5) * cell
    apart, girth = haversine(here - there).reshape(-1, 1), (np.sin(here) * np.sin(there)).reshape(-1, 1)
    turns = haversine(np.arange(height + 1) * cell)
    widths = np.searchsorted(turns, (haversine(lobe.reach) - apart) / girth)
    # A few pairs of rows at a time stay in the CPU's cache, which makes this three times as fast.
    step = max(8, BAND_PIXELS // 2 // height)
    spectra = np.zeros((height + 1, len(apart)))
    for start in range(0, len(apart), step):
        pairs = slice(start, start + step)
        if width := widths[pairs].max():
            weights = np.zeros((len(apart[pairs]), height + 1), complex)
            weights.real[:, :width] = lobe.weights(apart[pairs] + girth[pairs] * turns[:width])
            # The weights are the same to the left and right, so half of them give the transform, and it is real.
            spectra[:, pairs] = np.fft.irfft(weights)[:, : height + 1].T
    return spectra.reshape(-1, len(rows), len(sources))
