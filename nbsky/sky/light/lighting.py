"""The light that a sky gives: its sun, and the rest as spherical harmonics."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..model.atlas import Atlas
from ..model.directions import angles, direction
from ..model.resizing import resize
from ..model.tone import to_linear
from ..resample.surfaces import Panorama, Surface, surface_of
from .sun import LUMINANCE, Texels, find_clipped_sun, find_sun

_ROUND = 512  # texels 0.7 degrees wide place a sun to within half a degree
_NEAR_POLE = math.sin(math.radians(70))
#: Each harmonic's share in the light on a surface that faces up (Ramamoorthi and Hanrahan, 2001). The first is
#: also the mean over all ways that it may face.
_FACING_UP = np.array([0.886227, 1.023327, 0, 0, 0, 0, -0.247708, 0, -0.429043])


class Sun(NamedTuple):
    """A sky's sun, in the direction `yaw` and `pitch`.

    `color * irradiance` falls on a surface that faces the sun. `color` is linear RGB, at most 1.
    """

    yaw: float
    pitch: float
    color: tuple[float, float, float]
    irradiance: float


class Lighting(NamedTuple):
    """`ambient` is the harmonics without the sun, so that its light is not counted twice.

    The sun took the radiance above `sun_ceiling` within `sun_radius` degrees of it. Both are 0 without a
    sun, and for 8-bit skies, whose clipped disc holds next to none of its light.
    """

    sun: Sun | None
    ambient: np.ndarray
    sun_radius: float = 0.0
    sun_ceiling: float = 0.0

    def described(self) -> dict[str, Any]:
        """The `Lighting` in `frontend/assets/sky.ts`."""
        sun, ambient, radius, ceiling = self
        return {
            "ambient": (_FACING_UP[0] * ambient[0]).tolist(),
            "overhead": max(0.0, float((_FACING_UP @ ambient).mean())),
            "sun": sun and {**sun._asdict(), "radius": float(radius), "ceiling": float(ceiling)},
        }


class Disc(NamedTuple):
    """Where the sun is in the tiles, before the atlas's turn."""

    centre: np.ndarray
    radius: float  # degrees


class Light(NamedTuple):
    lighting: Lighting
    harmonics: np.ndarray
    disc: Disc | None = None


def basis(directions: np.ndarray) -> np.ndarray:
    """The nine real spherical harmonics of bands 0 to 2, shaped (9, n), for unit vectors shaped (n, 3)."""
    x, y, z = directions.T
    terms = np.array([np.ones_like(x), y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y])
    return terms * np.sqrt(np.array([1, 3, 3, 3, 15, 15, 5 / 4, 15, 15 / 4]) / (4 * math.pi))[:, None]


def _project(directions: np.ndarray, flux: np.ndarray) -> np.ndarray:
    coefficients = np.einsum("kn,cn->kc", basis(directions), np.ascontiguousarray(flux.T))
    coefficients.flags.writeable = False
    return coefficients


def measure(atlas: Atlas, preview: Atlas, known: Sun | None, search: bool) -> Light:
    """The light of a sky. Without `search` the sun is `known`, before the atlas's turn, or known to be absent."""
    surface = surface_of(preview.coarse(_ROUND))
    light = _measure(surface, atlas.turn, known, search)
    if search and atlas.is_hdr and not atlas.is_cube and light.disc and abs(light.disc.centre[1]) > _NEAR_POLE:
        # The preview's plain means of rows misjudge a small sun there, where one row is far larger than the next.
        pixels, size = atlas.parts()[0], (surface.pixels.shape[1], surface.pixels.shape[0])
        areas = -np.diff(np.sin(np.radians(np.linspace(*atlas.span[2:], len(pixels) + 1))))
        weights = areas.astype(np.float32)[:, None, None]
        means = resize(pixels * weights, size) / resize(weights, (1, size[1]))
        return _measure(Panorama(means, atlas.span), atlas.turn, known, search)
    return light


def _measure(surface: Surface, turn: np.ndarray, known: Sun | None, search: bool) -> Light:
    directions, areas, colors = surface.texels()
    is_hdr = colors.dtype != np.uint8
    light = (colors if is_hdr else to_linear(colors)).astype(float)
    texels = Texels(directions, areas, light, np.einsum("nc,c->n", light, LUMINANCE), 1 / surface.density)
    world = np.einsum("nc,cd->nd", directions, turn)
    harmonics = _project(world, light * areas[:, None])

    if search:
        spot = find_sun(texels) if is_hdr else find_clipped_sun(texels)
    else:
        spot = known and texels.spot(direction(known.yaw, known.pitch), 3)
    if spot is None:
        return Light(Lighting(None, harmonics), harmonics)

    lighting = Lighting(None, harmonics)
    if is_hdr:
        inside = np.flatnonzero(spot.distances < spot.radius)
        ceiling = float(np.median(light[spot.ring(1, 1.4)].max(axis=1)))
        taken = np.maximum(light[inside] - ceiling, 0) * areas[inside, None]
        lighting = Lighting(None, harmonics - _project(world[inside], taken), spot.radius, ceiling)
        flux = taken.sum(axis=0)
    else:
        # The disc is clipped, so its tint comes from the glow and its strength from what suns usually
        # are: twice the light of the sky when high, and weaker through the thick air near the horizon.
        glow = light[spot.ring(1, 1.6)].mean(axis=0)
        tint = np.minimum.accumulate(glow / max(glow[0], 1e-6))  # a blue glow is the sky's, not the sun's
        sky = np.average(texels.brightness, weights=areas * np.maximum(directions[:, 1], 1e-9))
        flux = np.maximum(tint, 0.05) * math.pi * max(sky, 0.1) * (1 + 2 * math.sqrt(max(spot.centre[1], 0))) * 2 / 3
    if known:
        flux = np.array(known.color) * known.irradiance
    if flux.max() <= 0:
        return Light(Lighting(None, harmonics), harmonics)
    yaw, pitch = (round(float(angle), 6) + 0.0 for angle in angles(spot.centre @ turn))
    red, green, blue = map(float, flux / flux.max())
    lighting.ambient.flags.writeable = False
    disc = Disc(spot.centre, spot.radius)
    return Light(lighting._replace(sun=Sun(yaw, pitch, (red, green, blue), float(flux.max()))), harmonics, disc)
