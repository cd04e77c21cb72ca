"""Find the sun among a sky's texels."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])

_WIDEST = 14  # degrees of radius; a wider glare has no centre to speak of
_NIGHT = 0.02  # an 8-bit sky darker than this has a moon or lamps, not a sun
_SECTORS = 8


class Spot(NamedTuple):
    centre: np.ndarray
    radius: float  # degrees
    distances: np.ndarray  # of every texel from the centre, in degrees

    def ring(self, inner: float, outer: float) -> np.ndarray:
        """The texels between two multiples of the radius, as indices; the nearest if there are none."""
        found = np.flatnonzero((self.distances >= inner * self.radius) & (self.distances < outer * self.radius))
        return found if len(found) else np.abs(self.distances - outer * self.radius).argmin(keepdims=True)


class Texels(NamedTuple):
    directions: np.ndarray
    areas: np.ndarray
    light: np.ndarray  # linear RGB
    brightness: np.ndarray
    spacing: float  # radians

    def spot(self, centre: np.ndarray, radius: float) -> Spot:
        centre = centre / np.linalg.norm(centre)
        distances = _distances(self.directions, centre)
        return Spot(centre, max(radius, 2 * math.degrees(self.spacing)), distances)

    def mean_direction(self, indices: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        return (self.directions[indices] * (self.areas[indices] * weights)[:, None]).sum(axis=0)


def find_sun(texels: Texels) -> Spot | None:
    """In an HDR sky: a small light, far brighter than what is around it, that outshines all others."""
    bright = np.flatnonzero(texels.brightness > 4 * np.median(texels.brightness))
    lights: list[tuple[float, Spot]] = []
    glare = 0.0  # the light of windows and bright clouds that outshine every small light
    for _ in range(6):
        if not len(bright):
            break
        seed = bright[texels.brightness[bright].argmax()]
        peak = texels.brightness[seed]
        core = _blob(texels, bright[texels.brightness[bright] > 0.3 * peak], seed)
        spot = texels.spot(texels.mean_direction(core, texels.brightness[core]), 0)
        extent = float(spot.distances[core].max())
        spot = spot._replace(radius=max(3, extent + 1.5 * spot.radius))
        bright = bright[(spot.distances[bright] > 2 * spot.radius) & (bright != seed)]
        around = np.quantile(texels.brightness[spot.ring(1.3, 2)], 0.8)
        is_halo = any(_distances(other.centre[None], spot.centre) < spot.radius for _, other in lights)
        if extent < _WIDEST and peak > 4 * around and not is_halo:
            inside = spot.distances < spot.radius
            lights.append((np.maximum(texels.brightness[inside] - around, 0) @ texels.areas[inside], spot))
        elif not lights:
            glare += texels.brightness[core] @ texels.areas[core]
    flux, best = max(lights, key=lambda light: light[0], default=(0, None))
    total = (texels.brightness * texels.areas).sum()
    # Stars are too faint to count, and street lamps too evenly matched.
    return best if flux > 5e-4 * total and flux > 0.35 * (glare + sum(light[0] for light in lights)) else None


def find_clipped_sun(texels: Texels) -> Spot | None:
    """In an 8-bit sky, where clouds are as white as the sun: a lone disc, or a patch with a glow."""
    peak = texels.brightness.max()
    above = texels.brightness[texels.directions[:, 1] > 0]
    if peak < 0.7 or not len(above) or np.median(above) < _NIGHT:
        return None
    # The whitest texels part a sun from bright haze; a lower bar forgives the noise of a JPEG.
    return _white_sun(texels, peak, 0.99) or _white_sun(texels, peak, 0.95)


def _white_sun(texels: Texels, peak: float, bar: float) -> Spot | None:
    white = np.flatnonzero(texels.brightness > bar * peak)
    all_white = texels.areas[white].sum()
    blobs: list[np.ndarray] = []
    while len(white) and len(blobs) < 24:
        blobs.append(_blob(texels, white, white[texels.brightness[white].argmax()]))
        white = np.setdiff1d(white, blobs[-1], assume_unique=True)

    suns = []
    for blob in sorted(blobs, key=lambda blob: -texels.areas[blob].sum())[:8]:
        area = texels.areas[blob].sum()
        radius = math.degrees(math.sqrt(area / math.pi))
        if radius > _WIDEST:
            continue
        spot = texels.spot(texels.mean_direction(blob), radius)
        # 1 for a disc, and more for any other shape.
        spread = math.sqrt(2 * np.average(spot.distances[blob] ** 2, weights=texels.areas[blob])) / radius
        stands_out = np.quantile(texels.brightness[spot.ring(1.5, 2.5)], 0.9) < 0.8 * peak
        if spread < 1.08 and area > 0.7 * all_white and radius > 0.7 and stands_out:
            return spot
        if spread < 1.5 and spot.centre[1] > -0.02:
            # The main white patch may be half hidden by trees. One among many must be flawless.
            glow = _glow(texels, spot, peak)
            if glow >= 0.7 if area > 0.3 * all_white else glow == 1 and spread < 1.2:
                suns.append((glow, spot))
    return max(suns, key=lambda sun: sun[0], default=(0, None))[1]


def _distances(directions: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Chords in degrees: cheaper than angles, and the same near the centre."""
    return np.degrees(np.sqrt(np.maximum(2 - 2 * np.einsum("nc,c->n", directions, centre), 0)))


def _blob(texels: Texels, among: np.ndarray, seed: int) -> np.ndarray:
    """Those of `among` that are nearer to the seed than the first empty ring around it."""
    distances = _distances(texels.directions[among], texels.directions[seed])
    steps = np.sort(distances)
    gaps = np.flatnonzero(np.diff(steps) > 2 * math.degrees(texels.spacing))
    return among[distances <= steps[gaps[0] if len(gaps) else -1]]


def _glow(texels: Texels, spot: Spot, peak: float) -> float:
    """The share of the sky's directions from the spot in which the light starts bright and fades steadily."""
    borders = spot.radius + np.array([0, 1.5, 3.5, 7, 13]) * max(1, spot.radius / 5)
    near = np.flatnonzero((spot.distances > borders[0]) & (spot.distances < borders[-1]))
    across = np.cross(spot.centre, np.eye(3)[np.abs(spot.centre).argmin()])
    offsets = texels.directions[near]
    bearings = np.arctan2(offsets @ across, offsets @ np.cross(spot.centre, across))
    sectors = ((bearings / math.tau + 0.5) * _SECTORS).astype(int) % _SECTORS
    cells = sectors * 4 + np.searchsorted(borders, spot.distances[near]) - 1
    # White that runs on to both sides is a band of haze or cloud, and the spot only its whitest stretch.
    is_white = np.bincount(cells, texels.brightness[near] > 0.9 * peak, 4 * _SECTORS).reshape(-1, 4) > 0
    runs_on = (is_white | np.roll(is_white, 1, axis=0)).all(axis=1)
    if (runs_on & np.roll(runs_on, _SECTORS // 2)).any():
        return 0
    in_sky = offsets[:, 1] > 0
    near, cells = near[in_sky], cells[in_sky]
    counts = np.bincount(cells, minlength=4 * _SECTORS).reshape(-1, 4)
    sums = np.bincount(cells, texels.brightness[near], 4 * _SECTORS).reshape(-1, 4)
    seen = counts.all(axis=1)
    rings = sums[seen] / counts[seen]
    fades = (np.diff(rings) < 0).all(axis=1) & (rings[:, -1] < 0.85 * rings[:, 0]) & (rings[:, 0] > 0.4 * peak)
    return float(fades.mean()) if len(fades) >= 3 else 0
