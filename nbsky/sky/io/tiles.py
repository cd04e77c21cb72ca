"""A sky as the browser gets it: a cube at several sizes, cut into tiles that are made only when they are needed."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..model.atlas import Atlas, cut, whole
from ..model.bands import in_threads
from ..model.cube import FACE_CAMERAS
from ..model.once import Once
from ..model.span import FULL_SPAN, distance
from ..model.wire import Picture
from ..resample import rendering
from ..resample.surfaces import Cube, Panorama, Rays, Surface, surface_of
from . import packing

#: The most texels across a tile, a face of the preview, and a face of a sky that is too small to need one.
TILE, _PREVIEW, _WITHOUT_PREVIEW = 512, 256, 400
_MAX_SIDE = 2**16
#: A small panorama gets a larger cube than it has pixels for, so that its poles stay round.
_ROUND_POLES = 384
#: Where GL's +X, -X, +Y, -Y, +Z and -Z are among front, right, back, left, up and down.
_GL_FACES = [1, 3, 4, 5, 0, 2]
_CAMERAS = FACE_CAMERAS[_GL_FACES]
_KEPT_BYTES = 32e6


class Place(NamedTuple):
    """Which tile. Level 0 is the preview, faces are in GL's order, and rows count from the top."""

    level: int
    face: int
    column: int
    row: int

    def __str__(self) -> str:
        return ",".join(map(str, self))


def across(side: int) -> int:
    """How many tiles span a face. It is a power of two, so that each level's tiles divide those of the one before."""
    return 1 << (math.ceil(side / TILE) - 1).bit_length()


def _crowding(cells: np.ndarray, count: int) -> np.ndarray:
    """How much finer texels are than in the middle of the face, for the tiles at columns and rows shaped (..., 2)."""
    return np.sqrt(1 + (((2 * cells + 1) / count - 1) ** 2).sum(axis=-1))


class Tiles:
    """Each tile has a border of one texel, so that filtering crosses into its neighbours.

    With `exact`, a lossless source stays lossless however heavy that is. The other half is `frontend/assets/tiles.ts`.
    """

    def __init__(self, atlas: Atlas, surface: Callable[[], Surface], exact: bool) -> None:
        self._atlas = atlas
        self._exact = exact
        # A cube is coarsest in the middle of a face, at side / 2 texels a radian.
        sides = [atlas.round // 4 if atlas.is_cube else math.ceil(atlas.round / math.pi)]
        if not atlas.is_cube:
            sides = [max(sides[0], min(_ROUND_POLES, 4 * atlas.round))]
        while sides[0] > _WITHOUT_PREVIEW:
            sides.insert(0, (sides[0] + 1) // 2)
        if len(sides) > 1:
            sides[0] = min(sides[0], _PREVIEW)
        #: The side of a face at each level.
        self.sides = [side for side in sides if side <= _MAX_SIDE]
        self._surfaces = [Once(partial(_halved, atlas, surface, times)) for times in reversed(range(len(sides)))]
        if len(sides) > 1:
            self._surfaces[0] = Once(lambda: surface_of(atlas.preview()))
        self.is_hdr = atlas.is_hdr
        #: Texels a radian that hold detail, for each texel of a side. A stored face's crowd towards its corners.
        self.density = 0.75 if atlas.is_cube else 0.5
        left, right, top, bottom = np.radians(atlas.span)
        #: How much of the sphere the picture covers.
        self.share = float((right - left) * (np.sin(top) - np.sin(bottom)) / (4 * math.pi))
        #: A texel's light is what is sent, times this.
        self.gain = packing.gain_for(atlas.parts()) if atlas.is_hdr else 1.0
        self._kept: dict[Place, Picture] = {}

    def level(self, side: float) -> int:
        """The first level after the preview that is at least this large, or else the last."""
        return min(max(int(np.searchsorted(self.sides, side)), 1), len(self.sides) - 1)

    def place(self, name: str) -> Place:
        """The tile that a page names."""
        place = Place(*map(int, name.split(",")))
        is_known = min(place) >= 0 and place.level < len(self.sides) and place.face < 6
        if not is_known or max(place.column, place.row) >= across(self.sides[place.level]):
            raise ValueError(f"This sky has no tile {name}.")
        return place

    def whole(self, level: int) -> list[Place]:
        """Round the horizon first, then down and up."""
        count = across(self.sides[level])
        return [Place(level, face, *index) for face in (4, 0, 1, 5, 3, 2) for index in np.ndindex(count, count)]

    def finer(self, level: int, side: float) -> list[Place]:
        """The tiles above a level that make the picture, which need not fill the sphere, as fine as such a face."""
        found: list[Place] = []
        places = self.whole(level)
        for coarse, fine in pairwise(self.sides[level:]):
            count, parts = across(coarse), across(fine) // across(coarse)
            lacking = [each for each in places if coarse * _crowding(np.array(each[2:]), count) < side]
            places = [
                Place(each.level + 1, each.face, parts * each.column + x, parts * each.row + y)
                for each in lacking
                for x, y in np.ndindex(parts, parts)
            ]
            places = list(filter(self._shows_picture, places))
            found += places
        return found

    def _shows_picture(self, place: Place) -> bool:
        if self._atlas.span == FULL_SPAN:
            return True
        count = across(self.sides[place.level])
        local = [(2 * place.column + 1) / count - 1, 1 - (2 * place.row + 1) / count, -1]
        middle = self._atlas.turn @ _CAMERAS[place.face] @ local
        return bool(distance(self._atlas.span, middle) < math.degrees(math.sqrt(2) / count))

    def along(self, directions: np.ndarray, side: float, least: int) -> list[Place]:
        """For each direction in turn, the tile of at least level `least` that is as fine as a face of this side."""
        local = np.einsum("fji,nj->nfi", _CAMERAS, directions)
        faces = local[..., 2].argmin(axis=1)
        local = local[np.arange(len(faces)), faces]
        spots = (local[:, :2] / local[:, 2:] * [-0.5, 0.5] + 0.5).clip(0, 1 - 1e-9)
        found = np.zeros((len(faces), 4), int)
        for level in reversed(range(least, len(self.sides))):
            count = across(self.sides[level])
            cells = np.floor(spots * count)
            will_do = (self.sides[level] * _crowding(cells, count) >= side) | (level == len(self.sides) - 1)
            found[will_do] = np.column_stack([np.full(len(faces), level), faces, cells])[will_do]
        return [Place(*each) for each in dict.fromkeys(map(tuple, found.tolist()))]

    def pictures(self, places: Iterable[Place]) -> list[Picture]:
        """The latest are kept, for the next widget or export."""
        places = list(places)
        for level in {place.level for place in places if place not in self._kept}:
            self._surfaces[level]()  # Here it can use every thread, and its memory is not left in a worker's heap.
        pictures = in_threads(lambda place: self._kept.get(place) or self._encode(place), places)
        self._kept.update(zip(places, pictures, strict=True))
        if sum(len(picture.data) for picture in list(self._kept.values())) > _KEPT_BYTES:
            self._kept = {}
        return pictures

    def _encode(self, place: Place) -> Picture:
        pixels, atlas = self._pixels(place), self._atlas
        if atlas.is_hdr:
            return packing.halves(pixels, self.gain, self._exact)
        if atlas.is_lossy:
            return packing.jpeg(pixels)
        is_small = self.sides[-1] <= TILE
        return packing.png(pixels) if self._exact or is_small else packing.png_or_jpeg(pixels)

    def _pixels(self, place: Place) -> np.ndarray:
        side, surface = self.sides[place.level], self._surfaces[place.level]()
        count = across(side)
        (left, right), (top, bottom) = (
            (int(index * side / count + 0.5) - 1, int((index + 1) * side / count + 0.5) + 1)
            for index in (place.column, place.row)
        )
        camera = self._atlas.turn @ _CAMERAS[place.face]
        if isinstance(surface, Cube) and surface.size == side:
            for stored, stored_camera in zip(surface.pixels, FACE_CAMERAS, strict=True):
                if np.allclose(camera, stored_camera, rtol=0, atol=1e-9):
                    return stored[top + 1 : bottom + 1, left + 1 : right + 1]

        face, (width, height) = rendering.lens(camera, 90, 1, "perspective"), (right - left, bottom - top)

        def lens(x: np.ndarray, y: np.ndarray) -> Rays:
            return face((left + right + x * width) / side - 1, 1 - (top + bottom - y * height) / side)

        pixels = rendering.render(surface, lens, (width, height))
        if self._atlas.is_hdr and pixels.max() > 200 * pixels[::4, ::4].mean():
            # One lookup a texel weighs a small sun unevenly, most of all near the poles.
            pixels = rendering.render(surface, lens, (width, height), samples=4)
        return pixels


def _halved(atlas: Atlas, surface: Callable[[], Surface], times: int) -> Surface:
    """A JPEG is decoded no larger than this needs. A sheet is cut up first, or its faces would bleed together."""
    rasters = [atlas.rasters[tile.picture] for tile in atlas.tiles]
    is_sheet = any(tile.box != whole(raster).box for tile, raster in zip(atlas.tiles, rasters, strict=True))
    if not times or is_sheet or atlas.is_procedural:
        return surface().level(times)
    pictures = in_threads(lambda raster: raster.reduced(2**times), rasters)
    parts = [
        cut(picture, tile, raster.size) for picture, tile, raster in zip(pictures, atlas.tiles, rasters, strict=True)
    ]
    if atlas.is_cube:
        return Cube(parts, math.ceil(atlas.round // 4 / 2**times), parts[0].dtype)
    return Panorama(parts[0], atlas.span)
