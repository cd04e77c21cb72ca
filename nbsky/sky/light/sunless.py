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
from ..resample import rendering
from ..resample.surfaces import Surface, centres
from .flux import radiance
from .lighting import Disc

_RIM = 48  # points


def without(atlas: Atlas, surface: Surface, disc: Disc) -> Atlas:
    """The same tiles, with the light in the disc brought down to that of its rim."""
    rim = _rim(disc)
    colors = radiance(rendering.sample(surface, rim))
    # Trees and lamps on the rim say nothing of the sky behind the sun.
    usual = np.median(colors, axis=0)
    colors = colors.clip(usual, 3 * usual)
    darkest, least = usual if atlas.is_hdr else to_srgb(usual), math.cos(math.radians(disc.radius))

    rasters = []
    for index, part in enumerate(atlas.parts()):
        height, width = part.shape[:2]
        rays_at = partial(_face_rays, FACE_CAMERAS[index]) if atlas.is_cube else partial(_panorama_rays, atlas)
        x, y, step, pixels = centres(width), -centres(height), max(1, BAND_PIXELS // width), part.copy()
        for top in range(0, height, step):
            band = pixels[top : top + step]
            # Only what is too bright can change, and that is often a small part of the sky.
            rows, columns = np.nonzero((band > darkest).any(axis=2))
            rays = rays_at(x[columns], y[top + rows])
            inside = rays @ disc.centre > least
            at = rows[inside], columns[inside]
            # Weights that fall with the square of the distance make a smooth patch that meets its rim.
            weights = 1 / np.maximum(1 - rays[inside] @ rim.T, 1e-12)
            light = _dimmed(radiance(band[at]), weights @ colors / weights.sum(axis=1, keepdims=True))
            band[at] = light if atlas.is_hdr else to_srgb(light)
        rasters.append(Raster.holding("sunless", pixels))
    return atlas.with_parts(rasters)._replace(is_procedural=False)


def _rim(disc: Disc) -> np.ndarray:
    across = np.cross(disc.centre, np.eye(3)[np.abs(disc.centre).argmin()])
    across /= np.linalg.norm(across)
    turn, radius = centres(_RIM)[:, None] * math.pi, math.radians(disc.radius)
    sideways = np.cos(turn) * across + np.sin(turn) * np.cross(disc.centre, across)
    return math.cos(radius) * disc.centre + math.sin(radius) * sideways


def _dimmed(light: np.ndarray, patch: np.ndarray) -> np.ndarray:
    """What is darker than the patch stays. What is far brighter takes its colour too: a red sun may have no blue."""
    dimmed = np.minimum(light, patch)
    glare = (light.max(axis=1) / np.maximum(patch.max(axis=1), 1e-30) - 1).clip(0, 1)
    return dimmed + (patch - dimmed) * glare[:, None]


def _face_rays(camera: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (np.stack([x, y, -np.ones_like(x)], axis=-1) / np.sqrt(x * x + y * y + 1)[:, None]) @ camera.T


def _panorama_rays(atlas: Atlas, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    left, right, top, bottom = atlas.span
    return direction((left + right + x * (right - left)) / 2, (top + bottom + y * (top - bottom)) / 2)
