"""The two shapes that pixels take around the viewer, and the colour that each has in a direction.

Pixel centres are at half texels, as on a GPU. Directions come as three float32 arrays (x, y, z) of any
length, because numpy is several times faster on those than on one array of triples.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from ..model.atlas import Atlas
from ..model.cube import FACE_CAMERAS, SEAMS
from ..model.directions import direction
from ..model.once import Once
from ..model.resizing import resize, shrink
from ..model.span import FULL_SPAN, Span
from .bilinear import bilinear

Rays = tuple[np.ndarray, np.ndarray, np.ndarray]

# A least-squares fit of atan(t) / t in powers of t squared, highest first; within 1e-7 on -1 to 1.
_ARCTAN = (
    -0.0039601275,
    0.0215088002,
    -0.0553810654,
    0.096016118,
    -0.138920245,
    0.19943078,
    -0.333295378,
    0.999999249,
)


def centres(count: int) -> np.ndarray:
    """Where the centres of `count` pixels lie between -1 and 1."""
    return (np.arange(count) * 2 + 1) / count - 1


def face_areas(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The solid angles of a face's texels, whose edges are at these rising places between -1 and 1."""
    # The solid angle from a face's centre to (a, b) is atan(ab / sqrt(a² + b² + 1)).
    a, b = x, y[:, None]
    return np.diff(np.diff(np.arctan(a * b / np.sqrt(a * a + b * b + 1)), axis=0), axis=1)


class Surface(ABC):
    pixels: np.ndarray
    density: float  # texels a radian
    span = FULL_SPAN

    def __init__(self) -> None:
        self.halved = Once(self._halve)

    def level(self, index: int) -> Surface:
        """The surface with 2**index times fewer texels each way."""
        return self.halved().level(index - 1) if index else self

    @abstractmethod
    def _halve(self) -> Surface: ...

    @abstractmethod
    def look(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        """Bilinear colours for n directions, as float32 shaped (3, n), in the units of `pixels`."""

    @abstractmethod
    def texels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every texel's unit direction (n, 3), solid angle (n,) and colour (n, 3)."""


class Panorama(Surface):
    """An equirectangular picture that covers `span`; the rest is black."""

    def __init__(self, pixels: np.ndarray, span: Span = FULL_SPAN) -> None:
        super().__init__()
        if min(pixels.shape[:2]) < 2:
            pixels = pixels.repeat(2, axis=0).repeat(2, axis=1)
        self.pixels = np.ascontiguousarray(pixels)
        self._seam = self.pixels.take([-1, 0], axis=1)
        self.span = span
        left, right, top, bottom = map(math.radians, span)
        self.density = max(pixels.shape[1] / (right - left), pixels.shape[0] / (top - bottom))
        self._poles = self.pixels[[0, -1]].mean(axis=1, dtype=float).astype(np.float32)

    def _halve(self) -> Surface:
        return Panorama(shrink(self.pixels, 2), self.span)

    def look(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        height, width = self.pixels.shape[:2]
        left, right, top, bottom = self.span
        closed = right - left >= 360
        yaw, pitch = _angles(x, y, z)
        yaw -= left
        if left != -180:
            yaw %= 360
        u = yaw * (width / (right - left)) - 0.5
        v = (top - pitch) * (height / (top - bottom)) - 0.5

        rows = np.clip(v, 0, height - 1)
        colors = bilinear(self.pixels, np.clip(u, 0, width - 1), rows)
        if closed and (u.min() < 0 or u.max() > width - 1):
            near = np.flatnonzero((u < 0) | (u > width - 1))
            colors[:, near] = bilinear(self._seam, (u[near] + 1) % width, rows[near])

        # Every column meets at a pole, so the last half texel fades to their mean.
        for pole, reached, past in zip(self._poles, (top, -bottom), (-v, v - (height - 1)), strict=True):
            if reached < 90:
                colors[:, past > 0.5] = 0
            elif closed and past.max() > 0:
                near = np.flatnonzero(past > 0)
                colors[:, near] += (pole[:, None] - colors[:, near]) * np.minimum(2 * past[near], 1)
        if not closed:
            colors[:, u > width - 0.5] = 0
        return colors

    def texels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        height, width = self.pixels.shape[:2]
        left, right, top, bottom = self.span
        yaw = left + (centres(width) + 1) / 2 * (right - left)
        borders = np.linspace(top, bottom, height + 1)
        areas = -np.diff(np.sin(np.radians(borders))) * math.radians(right - left) / width
        directions = direction(yaw, (borders[1:] + borders[:-1])[:, None] / 2)
        return directions.reshape(-1, 3), np.repeat(areas, width), self.pixels.reshape(-1, 3)


class Cube(Surface):
    """Six faces, each with a border copied from its neighbours so that filtering crosses the edges."""

    def __init__(self, faces: Iterable[np.ndarray], size: int, dtype: type | np.dtype) -> None:
        super().__init__()
        self.size = size
        self.density = 4 * size / math.tau
        self.pixels = np.empty((6, size + 2, size + 2, 3), dtype)
        self.faces = self.pixels[:, 1:-1, 1:-1]
        for slot, face in zip(self.faces, faces, strict=True):
            slot[:] = resize(face, (size, size))
        self._fill_borders()

    def _fill_borders(self) -> None:
        pixels = self.pixels
        # Each edge as a row that runs clockwise: top, right, bottom, left.
        turned = [[np.rot90(face, edge) for edge in range(4)] for face in pixels]
        for (face, edge), (other, other_edge) in SEAMS:
            turned[face][edge][0, 1:-1] = turned[other][other_edge][1, -2:0:-1]
            turned[other][other_edge][0, 1:-1] = turned[face][edge][1, -2:0:-1]
        for corner in (view for views in turned for view in views):
            # Three texels meet at a corner, not four. With their mean as the fourth, all faces agree there.
            mean = corner[[0, 1, 1], [1, 0, 1]].mean(axis=0, dtype=float)
            corner[0, 0] = np.rint(mean) if pixels.dtype == np.uint8 else mean

    def _halve(self) -> Surface:
        return Cube(self.faces, (self.size + 1) // 2, self.pixels.dtype)

    def look(self, x: np.ndarray, y: np.ndarray, z: np.ndarray) -> np.ndarray:
        wide, tall, deep = np.abs(x), np.abs(y), np.abs(z)
        sideways = wide > deep
        level = np.maximum(wide, deep)
        cap = tall > level
        sign = np.sign(np.where(cap, y, np.where(sideways, x, -z)))
        face = np.where(cap, 4.5 - sign / 2, (1 - sign) + sideways)
        scale = (self.size / 2) / np.maximum(level, tall)
        middle = self.size / 2 + 0.5
        u = np.where(cap, x, np.where(sideways, z, x) * sign) * scale + middle
        v = middle - np.where(cap, z * sign, y) * scale
        return bilinear(self.pixels, u, v, face.astype(np.int32))

    def texels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        x, y = np.meshgrid(centres(self.size), -centres(self.size))
        local = np.stack([x, y, -np.ones_like(x)], axis=-1).reshape(-1, 3)
        local /= np.linalg.norm(local, axis=-1, keepdims=True)
        areas = face_areas(*[np.linspace(-1, 1, self.size + 1)] * 2)
        directions = np.concatenate([local @ camera.T for camera in FACE_CAMERAS])
        return directions, np.tile(areas.ravel(), 6), self.faces.reshape(-1, 3)


def surface_of(atlas: Atlas) -> Surface:
    """The atlas's pixels around the viewer, before its turn."""
    parts = atlas.parts()
    if atlas.is_cube:
        return Cube(parts, atlas.round // 4, parts[0].dtype)
    return Panorama(parts[0], atlas.span)


def _angles(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`directions.angles` in a quarter of the time: on most CPUs np.arctan2 takes one value at a time."""
    squared = x * x + z * z
    level = np.sqrt(squared)
    # atan2(b, a) = 2 atan(b / (hypot(a, b) + a)), whose argument is within -1 to 1 when a >= 0.
    pitch = _twice_arctan(y / (np.sqrt(squared + y * y) + level))
    off_axis = _twice_arctan(np.abs(x) / (level + np.abs(z) + 1e-30))
    return np.copysign(90 + np.copysign(90 - off_axis, z), x), pitch


def _twice_arctan(t: np.ndarray) -> np.ndarray:
    squared = t * t
    total = squared * _ARCTAN[0]
    for coefficient in _ARCTAN[1:-1]:
        total += coefficient
        total *= squared
    total += _ARCTAN[-1]
    total *= t
    total *= 360 / math.pi
    return total
