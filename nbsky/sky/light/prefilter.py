"""What a rough surface reflects of a sky: the prefilter of the split sum, at one roughness or as a chain of mipmaps.

The lobe has a narrow peak and a long tail. The peak is applied to a fine grid, where it covers few rows, and each
further piece to a grid of half the width. This is multilevel summation, as used for forces between molecules.
"""

from __future__ import annotations

import math

import numpy as np

from ..model.atlas import Atlas
from ..model.bands import each_band, fill_bands, map_bands
from ..model.cube import FACE_CAMERAS
from ..model.raster import Raster
from ..model.resizing import shrink
from ..model.tone import to_linear, to_srgb
from ..resample import rendering
from ..resample.conversions import to_faces
from ..resample.surfaces import Panorama, centres, face_areas, surface_of
from .convolution import add_convolved
from .flux import coarser, gather
from .lobe import Lobe

USUAL_SIDE = 256  # of a chain's first level
SIDES = (2, 4096)  # the least that has two levels, and the most: its file takes 1 GB
_WIDTHS = (256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096)  # of grids; they have quick Fourier transforms
_CELLS_AN_ALPHA = 4  # Sharing light among cells then lowers the lobe's peak by at most 3%.
_CELLS_A_PIECE = 14  # A grid takes the lobe from this many cells outwards, where the same raises it by 2%.
_SMALLEST_ALPHA = 1e-6
_BRIGHT = 16  # times the mean radiance


def blurred(atlas: Atlas, roughness: float) -> Atlas:
    """The sky through the lobe of a roughness above 0, as a whole panorama. It is 8-bit if the sky is."""
    alpha = max(roughness**2, _SMALLEST_ALPHA)
    width = _peak_width(atlas, alpha)
    # A lobe within one texel is applied to the texels as they are. Cutting them up would show them as squares.
    grid = gather(atlas, width if _is_within_a_texel(atlas, alpha) else max(width, 1024))
    light = _convolved(grid, alpha, width)
    pixels = light if atlas.is_hdr else map_bands(to_srgb, light, np.uint8)
    return Atlas.of([Raster.holding("blurred", pixels)], "equirect")._replace(turn=atlas.turn)


def level_count(side: int) -> int:
    """A chain ends at faces of 8 texels, or 4 if it is short. Fewer could not show which way the light comes from."""
    return max(2, side.bit_length() - (3 if side >= 128 else 2))


def chain(atlas: Atlas, side: int, levels: int) -> list[np.ndarray]:
    """Each level's faces as linear light, shaped (6, side, side, 3). Level i has roughness i / (levels - 1)."""
    alphas = [(level / (levels - 1)) ** 2 for level in range(1, levels)]
    grid = gather(atlas, max(_peak_width(atlas, alphas[0]), 512))
    if not atlas.is_hdr:
        most = atlas.round // (8 * side)
        atlas = atlas.with_parts([Raster.holding("light", _as_light(part, most)) for part in atlas.parts()])
    faces = [_with_flux(np.stack(to_faces(atlas, surface_of(atlas), side)), grid.sum(axis=(0, 1), dtype=float)[:3])]
    for level, alpha in enumerate(alphas, 1):
        source = coarser(grid, min(grid.shape[1], max(_peak_width(atlas, alpha), 512)))
        x, y = np.meshgrid(centres(side >> level), -centres(side >> level))
        rays = np.stack([x, y, -np.ones_like(x)], axis=-1)
        directions = np.stack([rays @ (atlas.turn @ camera).T for camera in FACE_CAMERAS])
        faces.append(rendering.sample(Panorama(_convolved(source, alpha, _peak_width(atlas, alpha))), directions))
    return faces


def _as_light(pixels: np.ndarray, most: int) -> np.ndarray:
    """8-bit pixels as linear light. To save memory, they are averaged in blocks of up to `most` each way."""
    height, width = pixels.shape[:2]
    block = max(size for size in range(1, max(most, 1) + 1) if height % size == width % size == 0)

    def band(rows: slice) -> np.ndarray:
        return shrink(to_linear(pixels[rows.start * block : rows.stop * block]), block)

    return fill_bands(np.empty((height // block, width // block, 3), np.float32), band, width * block)


def _with_flux(faces: np.ndarray, flux: np.ndarray) -> np.ndarray:
    """Lookups weigh a sun of a few texels too much or too little. The brightest texels make up the difference."""
    areas = face_areas(*[np.linspace(-1, 1, faces.shape[1] + 1)] * 2)
    excess = np.maximum(faces - (_BRIGHT * flux / (4 * math.pi)).astype(np.float32), 0)
    found, bright = (np.einsum("fyxc,yx->c", light, areas) for light in (faces, excess))
    # The small part of the flux keeps a few faint stars from making up for the rounding of all the rest.
    excess *= np.maximum((flux - found) / (bright + 1e-3 * flux + 1e-30), -1).astype(np.float32)
    return faces + excess


def _at_least(width: float) -> int:
    return next((usual for usual in _WIDTHS if usual >= width), _WIDTHS[-1])


def _is_within_a_texel(atlas: Atlas, alpha: float) -> bool:
    return alpha < math.tau / atlas.round / 4


def _peak_width(atlas: Atlas, alpha: float) -> int:
    """The width of a grid that shows the lobe's peak, as far as the sky has detail for it to show."""
    if _is_within_a_texel(atlas, alpha):
        return min(atlas.round * math.ceil(16 / atlas.round) + 1, _WIDTHS[-1]) // 2 * 2
    return _at_least(min(math.tau * _CELLS_AN_ALPHA / alpha, max(2 * atlas.round, 1024)))


def _horizon_width(grid: np.ndarray, alpha: float) -> int:
    """The width of a grid that shows where a bright light's lobe ends, within 2% of the dimmest result.

    The lobe has a crease there, which a grid rounds off by about a third of a cell.
    """
    small = coarser(grid, 32)
    dimmest = np.zeros((16, 32, 3), np.float32)
    add_convolved(dimmest, small, Lobe(alpha), 1)
    # One light may be shared among four cells.
    pairs = small[1:, :, :3] + small[:-1, :, :3]
    brightest = (pairs + np.roll(pairs, 1, axis=1)).max(axis=(0, 1)).astype(float)
    contrast = (brightest / np.maximum(dimmest.min(axis=(0, 1)), 1e-30)).max()
    return min(_at_least(math.tau * contrast * Lobe(alpha).slope() / (3 * 0.02)), grid.shape[1], 1024)


def _convolved(grid: np.ndarray, alpha: float, peak_width: int) -> np.ndarray:
    """Radiance as a panorama, which is at least `peak_width` wide, and no wider than the grid."""
    last = _horizon_width(grid, alpha)
    grids = [coarser(grid, max(peak_width, last))]
    while grids[-1].shape[1] > last:
        grids.append(coarser(grids[-1], max(_at_least(grids[-1].shape[1] / 2), last)))
    cell = math.pi / len(grids[0])
    borders = [cell if alpha < cell else 0, *(_CELLS_A_PIECE * math.pi / len(g) for g in grids[1:]), math.inf]
    whole = Lobe(alpha).integral()

    light = np.zeros((*grids[-1].shape[:2], 3), np.float32)
    for index in reversed(range(len(grids))):
        piece = Lobe(alpha, borders[index], borders[index + 1])
        light = _enlarged(light, len(grids[index]))
        add_convolved(light, grids[index], piece, piece.integral() / whole)
    if borders[0]:
        # A peak narrower than a cell gets its true share, but spreads enough to mix the slivers around a pole.
        add_convolved(light, grids[0], Lobe(max(alpha, cell / 4), 0, cell), Lobe(alpha, 0, cell).integral() / whole)
    return light


def _enlarged(light: np.ndarray, height: int) -> np.ndarray:
    """A whole panorama at a greater height, bilinearly, also across its seam and its poles."""
    old = len(light)
    if old == height:
        return light
    beyond = np.roll(light[[0, -1]], old, axis=1)
    padded = np.pad(np.concatenate([beyond[:1], light, beyond[1:]]), ((0, 0), (1, 1), (0, 0)), "wrap")
    before, share = np.divmod((np.arange(2 * height) + 0.5) * (old / height) + 0.5, 1)
    before, share = before.astype(int), share.astype(np.float32)[:, None]
    out = np.empty((height, 2 * height, 3), np.float32)

    def fill(rows: slice) -> None:
        lines = padded[before[rows]] * (1 - share[rows, None]) + padded[before[rows] + 1] * share[rows, None]
        out[rows] = lines.take(before, axis=1) * (1 - share) + lines.take(before + 1, axis=1) * share

    each_band(height, fill, 2 * height)
    return out
