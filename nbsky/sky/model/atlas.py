"""A sky as it is stored: pictures, and the tiles of them that are its panorama or its faces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...digests import digest
from .bands import in_threads
from .raster import Raster
from .resizing import shrink
from .span import FULL_SPAN, Span, turned

UNTURNED = np.eye(3)
PREVIEW_ROUND = 1024


@dataclass(frozen=True)
class Tile:
    """Part of a picture. `np.rot90(crop, turns)` is the face as seen from inside, or the panorama."""

    picture: int
    box: tuple[int, int, int, int]  # x, y, width, height, in pixels from the top left
    turns: int = 0


def preview_factor(round_pixels: float, target: int = PREVIEW_ROUND) -> int:
    """The power of two that brings a sky this many pixels round closest to the target."""
    return 2 ** max(0, round(math.log2(round_pixels / target)))


def whole(raster: Raster, index: int = 0, turns: int = 0) -> Tile:
    return Tile(index, (0, 0, *raster.size), turns)


def cut(pixels: np.ndarray, tile: Tile, size: tuple[int, int]) -> np.ndarray:
    """A view of the tile in `pixels`, which may be a reduction of the picture of `size` it refers to."""

    margin = 0.5 if size[0] % pixels.shape[1] or size[1] % pixels.shape[0] else 0

    def inside(start: int, length: int, full: int, reduced: int) -> slice:
        # Rounded inwards, as a reduced pixel near a border mixes two tiles.
        first = min(math.ceil(start * reduced / full + margin), reduced - 1) if start else 0
        last = math.floor((start + length) * reduced / full - margin) if start + length < full else reduced
        return slice(first, max(first + 1, last))

    x, y, width, height = tile.box
    rows, columns = inside(y, height, size[1], pixels.shape[0]), inside(x, width, size[0], pixels.shape[1])
    return np.rot90(pixels[rows, columns], tile.turns)


class Atlas(NamedTuple):
    rasters: tuple[Raster, ...]
    tiles: tuple[Tile, ...]  # one panorama, or front, right, back, left, up and down
    layout: str
    span: Span = FULL_SPAN
    turn: np.ndarray = UNTURNED  # takes the sky's directions to the tiles', so rotating and mirroring lose nothing
    is_lossy: bool = False  # whether a photograph or a rendering, which JPEG does no harm
    is_levelled: bool = False  # whether `turn` undoes a tilt that the file states
    is_procedural: bool = False  # whether it is drawn on demand, and with other details at each size

    @classmethod
    def of(cls, rasters: Sequence[Raster], layout: str, span: Span = FULL_SPAN) -> Atlas:
        """An atlas in which each raster is one whole tile."""
        return cls(tuple(rasters), tuple(whole(r, index) for index, r in enumerate(rasters)), layout, span)

    @property
    def is_cube(self) -> bool:
        return len(self.tiles) == 6

    @property
    def is_hdr(self) -> bool:
        return self.rasters[0].is_hdr

    @property
    def is_turned(self) -> bool:
        return not np.allclose(self.turn, UNTURNED, rtol=0, atol=1e-9)

    @property
    def covered(self) -> Span:
        """What the tiles cover once they are turned."""
        return turned(self.span, self.turn) if self.is_turned else self.span

    @property
    def pixel_count(self) -> int:
        return sum(tile.box[2] * tile.box[3] for tile in self.tiles)

    @property
    def round(self) -> int:
        """Pixels around the horizon."""
        return max(map(self._round, self.tiles))

    def _round(self, tile: Tile) -> int:
        if self.is_cube:
            return 4 * max(tile.box[2:])
        return round(tile.box[2] * 360 / (self.span[1] - self.span[0]))

    def _preview_factor(self, tile: Tile) -> int:
        # A partial sky fills the screen all the same, so its own size counts and not the sphere's.
        width, height = tile.box[2:]
        return preview_factor(
            self._round(tile) if self.is_cube else max(width, 2 * height), PREVIEW_ROUND // (1 + self.is_procedural)
        )

    def key(self) -> str:
        return digest([raster.key() for raster in self.rasters], self.tiles, self.span, np.round(self.turn, 9) + 0.0)

    def parts(self) -> list[np.ndarray]:
        """The pixels of each tile."""
        pictures = in_threads(lambda raster: raster.pixels(), self.rasters)
        return [cut(pictures[tile.picture], tile, self.rasters[tile.picture].size) for tile in self.tiles]

    def small_parts(self) -> list[np.ndarray]:
        """The pixels of each tile at about the preview's size."""
        factors = {tile.picture: self._preview_factor(tile) for tile in self.tiles}
        pictures = in_threads(lambda index: self.rasters[index].reduced(factors[index]), sorted(factors))
        return [cut(pictures[tile.picture], tile, self.rasters[tile.picture].size) for tile in self.tiles]

    def with_parts(self, rasters: Sequence[Raster]) -> Atlas:
        """The same sky, with one whole raster in place of each tile."""
        return self._replace(rasters=tuple(rasters), tiles=Atlas.of(rasters, self.layout).tiles)

    def preview(self) -> Atlas:
        if max(map(self._preview_factor, self.tiles)) == 1:
            return self
        key = self.key()
        rasters = [Raster.holding("preview", part, digest(key, "preview")) for part in self.small_parts()]
        return self.with_parts(rasters)._replace(is_procedural=False)

    def coarse(self, round_pixels: int) -> Atlas:
        """The sky at about this many pixels round, with the same energy."""
        small = self.preview()
        factor = preview_factor(small.round, round_pixels)
        return self.with_parts([Raster.holding("coarse", shrink(part, factor)) for part in small.small_parts()])
