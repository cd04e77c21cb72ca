"""Draw a surface through a lens: the one resampler behind views, faces and panoramas."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from ..model.bands import each_band, fill_bands
from ..model.projections import rays
from ..model.span import FULL_SPAN, Span, centred, distance
from .surfaces import Rays, Surface, centres

# From a row of x and a column of y, both -1 to 1 with y up, to directions in the surface's own frame.
Lens = Callable[[np.ndarray, np.ndarray], Rays]

# While a pixel covers at most this many texels, one bilinear lookup still gives weight to all of them.
_ONE_LOOKUP = 1.45
_PROBES = 48


def lens(camera: np.ndarray, fov: float, aspect: float, projection: str) -> Lens:
    """The lens of `projections.rays`, turned by a 3x3 camera matrix."""
    half = math.radians(fov / 2)

    def perspective(x: np.ndarray, y: np.ndarray) -> Rays:
        x, y = x * (aspect * math.tan(half)), y * math.tan(half)
        a, b, c = (_single(row[0] * x) + _single(row[1] * y - row[2]) for row in camera)
        return a, b, c

    def radial(x: np.ndarray, y: np.ndarray) -> Rays:
        local = rays(x * aspect, y, fov, projection)
        a, b, c = (_single(sum(row[axis] * local[..., axis] for axis in range(3))) for row in camera)
        return a, b, c

    # These two split into a row and a column, which spares a picture's worth of trigonometry.
    if projection == "equirect":
        return panorama_lens(camera, centred(fov * aspect, fov))
    return perspective if projection == "perspective" else radial


def panorama_lens(camera: np.ndarray, span: Span, cylindrical: bool = False) -> Lens:
    """The lens that fills the picture with a span. Rows are evenly spaced in pitch, or up a cylinder."""
    left, right, top, bottom = map(math.radians, span)
    if cylindrical:
        top, bottom = math.tan(top), math.tan(bottom)

    def through(x: np.ndarray, y: np.ndarray) -> Rays:
        yaw, rise = (left + right + x * (right - left)) / 2, (top + bottom + y * (top - bottom)) / 2
        pitch = np.arctan(rise) if cylindrical else rise
        a, b, c = (
            _single(row[0] * np.sin(yaw) - row[2] * np.cos(yaw)) * _single(np.cos(pitch))
            + _single(row[1] * np.sin(pitch))
            for row in camera
        )
        return a, b, c

    return through


def render(surface: Surface, through: Lens, size: tuple[int, int], samples: int | None = None) -> np.ndarray:
    """The picture, in the surface's dtype.

    Where it shrinks the surface, each pixel is the mean of 2 x 2 lookups, in the finest level whose
    texels those lookups do not skip; or one lookup, if a level's texels happen to match the pixels.
    `samples` sets the lookups each way instead.
    """
    width, height = size
    seen = None if surface.span == FULL_SPAN else _near_picture(surface.span, through)
    out = (np.empty if seen is None else np.zeros)((height, width, 3), surface.pixels.dtype)
    match = None if samples else matching_level(surface, through, size)
    if match is None:
        fine, footprints = samples or 2, _pixel_angles(through, size) * surface.density
        levels = np.ceil(np.log2(np.maximum(footprints / fine, 1)) - 0.1).astype(int)
    else:
        fine, levels = 1, np.full((_PROBES, _PROBES), match)
    x, y = centres(width * fine), -centres(height * fine)
    probe_x, probe_y = (((axis + 1) / 2 * _PROBES).astype(int) for axis in (x, y))

    def draw(rows: slice) -> None:
        lines = slice(rows.start * fine, rows.stop * fine)
        first, last = 0, width
        if seen is not None:
            columns = np.flatnonzero(seen[probe_y[lines]].any(axis=0)[probe_x]) // fine
            if not len(columns):
                return
            first, last = int(columns[0]), int(columns[-1]) + 1
        points = slice(first * fine, last * fine)
        directions = [axis.ravel() for axis in through(x[points], y[lines, None])]
        nearby = levels[probe_y[lines]]
        if nearby.min() == nearby.max():
            colors = _look(surface.level(nearby.min()), directions)
        else:
            wanted = nearby[:, probe_x[points]].ravel()
            colors = np.empty((3, len(wanted)), np.float32)
            for level in np.unique(wanted):
                chosen = np.flatnonzero(wanted == level)
                colors[:, chosen] = _look(surface.level(level), [axis[chosen] for axis in directions])
        colors = colors.reshape(3, -1, (last - first) * fine)
        if fine > 1:
            colors = reduce(np.add, (colors[:, row::fine] for row in range(fine)))
            colors = reduce(np.add, (colors[..., column::fine] for column in range(fine))) / fine**2
        out[rows, first:last] = _interleave(colors, out.dtype)

    each_band(height, draw, width * fine * fine)
    return out


def _near_picture(span: Span, through: Lens) -> np.ndarray:
    """Which cells of the coarse grid may show any of the span. The rest stay black, and cost nothing."""
    probes = np.stack(through(centres(_PROBES), centres(_PROBES)[:, None]), axis=-1)
    cell = math.degrees(_pixel_angles(through, (_PROBES, _PROBES)).max())
    return ~(distance(span, probes) > 1.5 * cell)  # NaN, on the rim of a fisheye, counts as near


def matching_level(surface: Surface, through: Lens, size: tuple[int, int]) -> int | None:
    """The level in which one lookup a pixel neither aliases nor blurs, if there is one."""
    footprints = _pixel_angles(through, size) * surface.density
    level = max(0, math.floor(math.log2(footprints.max() + 0.01)))
    if footprints.max() > _ONE_LOOKUP * 2**level:
        return None
    # Single lookups weigh texels unevenly, which only an HDR sun makes visible.
    is_even = surface.pixels.dtype == np.uint8 and footprints.max() < 2.2 * footprints.min()
    return level if level == 0 or is_even else None


def sample(surface: Surface, directions: np.ndarray) -> np.ndarray:
    """Bilinear colours for directions shaped (..., 3), in the surface's dtype."""
    flat = directions.reshape(-1, 3)
    out = np.empty(flat.shape, surface.pixels.dtype)
    fill_bands(out, lambda rows: _interleave(_look(surface, list(map(_single, flat[rows].T))), out.dtype), 1)
    return out.reshape(directions.shape)


def _look(surface: Surface, directions: list[np.ndarray]) -> np.ndarray:
    """Colours shaped (3, n); black where the direction is NaN."""
    missing = np.isnan(directions[0])
    if not missing.any():
        return surface.look(*directions)
    return surface.look(*(np.where(missing, 1, axis) for axis in directions)) * ~missing


def _interleave(colors: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if dtype == np.uint8:
        colors = (colors + 0.5).astype(np.uint8)
    return np.stack(list(colors), axis=-1)


def _pixel_angles(through: Lens, size: tuple[int, int]) -> np.ndarray:
    """The angle in radians that a pixel covers the longer way, on a coarse grid from the bottom left."""
    x, y = centres(_PROBES), centres(_PROBES)[:, None]
    nudge = 1 / _PROBES / 2

    def unit(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        vectors = np.array(through(x, y), float)
        return vectors / np.linalg.norm(vectors, axis=0)

    here = unit(x, y)
    across = np.linalg.norm(unit(x + nudge, y) - here, axis=0) / size[0]
    up = np.linalg.norm(unit(x, y + nudge) - here, axis=0) / size[1]
    angles = np.maximum(across, up) * (2 / nudge)
    # Cells on the rim of a fisheye take the coarsest value of the rest.
    return np.where(np.isnan(angles), np.nan_to_num(angles).max(), angles)


def _single(values: object) -> np.ndarray:
    return np.asarray(values, np.float32, order="C")
