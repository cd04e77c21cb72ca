"""A sky with its sun taken out."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..model.atlas import Atlas
from ..model.bands import BAND_PIXELS
from ..model.cube import FACE_CAMERAS
from ..model.directions import direction
from ..model.raster import Raster
from ..model.tone import to_srgb
from ..resample.surfaces import centres
from .lighting import Disc


def without(atlas: Atlas, disc: Disc) -> Atlas:
    """The same tiles, with the texels in the disc no brighter than the sky around it."""
    ceiling = disc.surround.astype(np.float32) if atlas.is_hdr else to_srgb(disc.surround)
    least = math.cos(math.radians(disc.radius))
    rasters = []
    for index, part in enumerate(atlas.parts()):
        height, width = part.shape[:2]
        rays = partial(_face_rays, FACE_CAMERAS[index]) if atlas.is_cube else partial(_panorama_rays, atlas)
        x, y, step, pixels = centres(width), -centres(height), max(1, BAND_PIXELS // width), part.copy()
        for top in range(0, height, step):
            band = pixels[top : top + step]
            # Only what is too bright can change, and that is often a small part of the sky.
            rows, columns = np.nonzero((band > ceiling).any(axis=2))
            inside = rays(x[columns], y[top + rows]) @ disc.centre > least
            at = rows[inside], columns[inside]
            band[at] = np.minimum(band[at], ceiling)
        rasters.append(Raster.holding("sunless", pixels))
    return atlas.with_parts(rasters)._replace(is_procedural=False)


def _face_rays(camera: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (np.stack([x, y, -np.ones_like(x)], axis=-1) / np.sqrt(x * x + y * y + 1)[:, None]) @ camera.T


def _panorama_rays(atlas: Atlas, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    left, right, top, bottom = atlas.span
    return direction((left + right + x * (right - left)) / 2, (top + bottom + y * (top - bottom)) / 2)
