"""A sky's light gathered into the cells of a whole panorama, with none lost and none moved.

A grid is float32, shaped (height, 2 * height, 4): each cell's flux in red, green and blue, and the solid angle that
the flux came from. A texel's light is shared among the nearest cells, so that its centre stays where it was.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..model.atlas import Atlas
from ..model.bands import BAND_PIXELS
from ..model.cube import FACE_CAMERAS
from ..model.directions import angles
from ..model.span import FULL_SPAN, Span
from ..model.tone import to_linear
from ..resample.surfaces import face_areas

_BLOCK = 4  # cells for each product of matrices; more would multiply mostly zeros


def gather(atlas: Atlas, width: int) -> np.ndarray:
    """The grid of the atlas's tiles, before its turn."""
    parts = atlas.parts()
    return _from_faces(parts, width) if atlas.is_cube else _from_panorama(parts[0], atlas.span, width)


def coarser(grid: np.ndarray, width: int) -> np.ndarray:
    if grid.shape[1] == width:
        return grid
    return _shared_out(lambda rows: grid[rows], grid.shape, FULL_SPAN, width)


def radiance(pixels: np.ndarray) -> np.ndarray:
    return to_linear(pixels) if pixels.dtype == np.uint8 else pixels


def _from_panorama(pixels: np.ndarray, span: Span, width: int) -> np.ndarray:
    left, right, top, bottom = map(math.radians, span)
    areas = -np.diff(np.sin(np.linspace(top, bottom, len(pixels) + 1)))[:, None, None]
    texels = (areas * (right - left) / pixels.shape[1]).astype(np.float32)
    flux = _shared_out(lambda rows: radiance(pixels[rows]) * texels[rows], pixels.shape, span, width)
    if span != FULL_SPAN:  # What the picture leaves out is black, and counts as much as the rest.
        areas = -np.diff(np.sin(np.linspace(math.pi / 2, -math.pi / 2, max(2 * width, len(pixels)) + 1)))[:, None, None]
    rings = _along_axis(lambda rows: areas[rows], np.linspace(0, width // 2, len(areas) + 1), width // 2)
    rings[[1, -2]] += rings[[0, -1]]
    return np.concatenate([flux, np.broadcast_to(rings[1:-1] * (math.tau / width), (*flux.shape[:2], 1))], axis=2)


def _shared_out(read: Callable[[slice], np.ndarray], shape: tuple[int, ...], span: Span, width: int) -> np.ndarray:
    """The flux of a panorama, whose rows `read` gives, in the cells of a whole one of another width."""
    left, right, top, bottom = (degrees * width / 360 for degrees in span)
    rows = _along_axis(read, width / 4 - np.linspace(top, bottom, shape[0] + 1), width // 2)
    edges = width / 2 + np.linspace(left, right, shape[1] + 1)
    columns = _along_axis(lambda part: rows[:, part].swapaxes(0, 1), edges, math.ceil(edges[-1] - 1e-6))
    grid = np.zeros((len(rows), width, shape[2]), np.float32)
    grid[:, -1] = columns[0]
    for start in range(1, len(columns), width):
        turn = columns[start : start + width]
        grid[:, : len(turn)] += turn.swapaxes(0, 1)
    return _over_poles(grid)


def _over_poles(grid: np.ndarray) -> np.ndarray:
    """Without the row beyond each pole, whose light belongs to the row before it, half a turn on."""
    grid[1] += np.roll(grid[0], grid.shape[1] // 2, axis=0)
    grid[-2] += np.roll(grid[-1], grid.shape[1] // 2, axis=0)
    return grid[1:-1]


def _along_axis(read: Callable[[slice], np.ndarray], edges: np.ndarray, count: int) -> np.ndarray:
    """Share texels with these edges among `count` cells of width 1, and one more before and after them."""
    out = np.zeros((count + 2, *read(slice(1)).shape[1:]), np.float32)
    is_aligned = np.allclose(edges, np.rint(edges), rtol=0, atol=1e-6)
    for start in range(0, count + 2, _BLOCK):
        centres = np.arange(start, min(start + _BLOCK, count + 2)) - 0.5
        first, last = np.searchsorted(edges, [centres[0] - 1, centres[-1] + 1]).tolist()
        first, last = max(first - 1, 0), min(last, len(edges) - 1)
        step = max(1, 16 * BAND_PIXELS // out[0].size)
        for low in range(first, last, step):
            near = edges[low : min(low + step, last) + 1]
            offsets = (near - centres[:, None]).clip(-1, 1)
            # The integral of a box where texels are whole cells, since that blurs nothing, and else of a tent.
            below = offsets.clip(-0.5, 0.5) if is_aligned else offsets * (1 - np.abs(offsets) / 2)
            shares = (np.diff(below).clip(0) / np.diff(near)).astype(np.float32)
            texels = read(slice(low, low + len(near) - 1))
            # Not a BLAS product, whose threads cost more than they save at this size.
            sums = np.einsum("ct,tn->cn", shares, texels.reshape(len(texels), -1))
            out[start : start + _BLOCK] += sums.reshape(-1, *texels.shape[1:])
    return out


def _from_faces(faces: list[np.ndarray], width: int) -> np.ndarray:
    grid = np.zeros((width // 2 + 2, width, 4), np.float32)
    for face, camera in zip(faces, FACE_CAMERAS, strict=True):
        (rows, down), (columns, across) = (_patches(count, width) for count in face.shape[:2])
        x = (across[1:] + across[:-1]) / 2
        step = max(1, BAND_PIXELS // len(x) // 2)
        for top in range(0, len(down) - 1, step):
            edges, starts = down[top : top + step + 1], rows[top : top + step + 1]
            light = _means(radiance(face[starts[0] : starts[-1] + 1]), starts - starts[0])
            light = _means(light.swapaxes(0, 1), columns).swapaxes(0, 1)
            areas = face_areas(across, edges)[..., None]
            y = (edges[1:] + edges[:-1]) / -2
            rays = x[:, None] * camera[:, 0] + y[:, None, None] * camera[:, 1] - camera[:, 2]
            _scatter(grid, rays.reshape(-1, 3), np.concatenate([light * areas, areas], axis=2).reshape(-1, 4))
    return _over_poles(grid)


def _patches(count: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Cut a face's side into patches that leave no cell empty, but are not needlessly many.

    Gives their edges twice: as the texel that each lies in, and from -1 to 1.
    """
    cells = width / (math.pi * count)  # that the widest texel covers
    parts, merged = math.ceil(cells / 0.7), max(1, int(1 / (3 * cells)))
    edges = np.append(np.arange(0, count * parts, merged), count * parts)
    return edges // parts, edges * (2 / (count * parts)) - 1


def _means(light: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The mean of the rows between each two edges, or the one row that both lie in."""
    counts = np.maximum(np.diff(edges), 1)
    total = light[edges[:-1]]
    for offset in range(1, counts.max()):
        longer = np.count_nonzero(counts > offset)  # Only the last may be short.
        total[:longer] += light[edges[:longer] + offset]
    return total / counts[:, None, None].astype(np.float32)


def _scatter(grid: np.ndarray, rays: np.ndarray, flux: np.ndarray) -> None:
    """Add each point's flux to its four nearest cells, in a grid that has a row beyond each pole."""
    width = grid.shape[1]
    yaw, pitch = angles(rays)
    column, across = np.divmod((yaw + 180) * (width / 360) - 0.5, 1)
    row, down = np.divmod((90 - pitch) * (width / 360) + 0.5, 1)
    top, bottom = int(row.min()), int(row.max()) + 2
    columns = (column.astype(np.intp) + np.array([[0], [1]])) % width
    cells = ((row.astype(np.intp) - top + np.array([[[0]], [[1]]])) * width + columns).ravel()
    shares = np.array([1 - down, down])[:, None] * np.array([1 - across, across])
    for channel in range(4):
        sums = np.bincount(cells, (shares * flux[:, channel]).ravel(), (bottom - top) * width)
        grid[top:bottom, :, channel] += sums.reshape(-1, width)
