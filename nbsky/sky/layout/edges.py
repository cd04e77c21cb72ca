"""Judge an arrangement of six tiles by how well the cube's 12 edges meet."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations, product

import numpy as np

from ..model.cube import SEAMS
from ..model.tone import tonemap

# For front, right, back, left, up and down: which tile it is, and its anticlockwise quarter turns.
Arrangement = Sequence[tuple[int, int]]

_SAMPLES = 32  # along an edge; means of several pixels forgive noise and a little misalignment


def visible(parts: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The parts as 8-bit levels, with HDR exposed so that its detail shows whatever its units."""
    if parts[0].dtype == np.uint8:
        return list(parts)
    light = np.concatenate([part[::4, ::4].ravel() for part in parts])
    typical = float(np.median(light[light > 0])) if light.any() else 1
    return [tonemap(part, float(np.log2(0.25 / typical))) for part in parts]


def line(pixels: np.ndarray) -> np.ndarray:
    """A row of any length as a fixed number of means."""
    total = np.concatenate([np.zeros((1, 3)), np.cumsum(pixels, axis=0, dtype=float)])
    marks = np.linspace(0, len(pixels), _SAMPLES + 1)
    sums = np.stack([np.interp(marks, np.arange(len(total)), channel) for channel in total.T], axis=-1)
    return np.diff(sums, axis=0) * (_SAMPLES / len(pixels))


class Edges:
    """Scores arrangements from 0, where every edge is invisible, to 12, where none meets."""

    def __init__(self, tiles: Sequence[np.ndarray], rim: int = 0) -> None:
        """`rim` is how many of a tile's outer pixels may have been mixed with its neighbour in a sheet."""
        tiles = [tile[rim : tile.shape[0] - rim, rim : tile.shape[1] - rim] for tile in tiles]
        turned = [np.rot90(tile, edge) for tile in tiles for edge in range(4)]
        outer = np.array([line(tile[0]) for tile in turned])
        inner = np.array([line(tile[min(1 + 2 * rim, len(tile) - 1)]) for tile in turned])
        # Two edges that meet both run clockwise, so in opposite directions.
        self.steps = np.abs(outer[:, None] - outer[None, :, ::-1]).mean(axis=(2, 3))
        # A step counts against the change from one row to the next within the tiles. Flat colours then
        # all fail to meet and noise always meets, so neither prefers one arrangement to another.
        grain = np.abs(outer - inner).mean(axis=(1, 2))
        allowed = 1.5 * (grain[:, None] + grain[None, :] + 1)
        self._misfits = self.steps**2 / (self.steps**2 + allowed**2)

    def misfit(self, arrangements: Arrangement | np.ndarray) -> np.ndarray:
        """The score of one arrangement, or of an array of them shaped (n, 6, 2)."""
        return self._total(self._misfits, np.asarray(arrangements))

    def step(self, arrangement: Arrangement) -> float:
        """The mean difference across the edges, in levels."""
        return float(self._total(self.steps, np.asarray(arrangement))) / len(SEAMS)

    @staticmethod
    def _total(table: np.ndarray, arrangements: np.ndarray) -> np.ndarray:
        def stored(face: int, edge: int) -> np.ndarray:
            return arrangements[..., face, 0] * 4 + (arrangements[..., face, 1] + edge) % 4

        return np.sum([table[stored(*one), stored(*other)] for one, other in SEAMS], axis=0)

    def best_upright(self, like: Arrangement) -> Arrangement:
        """The best arrangement whose four sides are upright; among equals, the closest to `like`."""
        options = _combine(list(permutations(range(6))), [(0, 0, 0, 0, *caps) for caps in product(range(4), repeat=2)])
        moved = (options != np.asarray(like)).any(axis=2)
        # Edges cannot tell which side is the front, so keep that above all.
        scores = self.misfit(options) + 0.1 * moved.sum(axis=1) + 0.6 * moved[:, 0]
        return [(int(tile), int(turns)) for tile, turns in options[scores.argmin()]]

    def least_misfit(self) -> float:
        """The best score with any tile on any side. One stays put, as turning the cube changes nothing."""
        orders = [(0, *rest) for rest in permutations(range(1, 6))]
        return float(self.misfit(_combine(orders, [(0, *rest) for rest in product(range(4), repeat=5)])).min())


def _combine(orders: Sequence[Sequence[int]], turns: Sequence[Sequence[int]]) -> np.ndarray:
    pairs = np.broadcast_arrays(np.array(orders, np.int8)[:, None], np.array(turns, np.int8)[None])
    return np.stack(pairs, axis=-1).reshape(-1, 6, 2)
