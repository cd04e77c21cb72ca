"""Find the sun among a sky's texels."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


class Spot(NamedTuple):
    centre: np.ndarray
    radius: float  # degrees
    distances: np.ndarray  # of every texel from the centre, in degrees

    def ring(self, inner: float, outer: float) -> np.ndarray:
        """The indices of the texels between two multiples of the radius; the nearest one if there are none."""
        found = np.flatnonzero(
            (self.distances >= inner * self.radius) & (self.distances < outer * self.radius)
        )
        return found if len(found) else np.abs(self.distances - outer * self.radius).argmin(keepdims=True)


class Texels(NamedTuple):
    directions: np.ndarray
    areas: np.ndarray
    light: np.ndarray  # linear RGB
    brightness: np.ndarray
    spacing: float  # radians

    def spot(self, centre: np.ndarray, radius: float) -> Spot:
        centre = centre / np.linalg.norm(centre)
        cosines = np.einsum("nc,c->n", self.directions, centre)
        distances = np.degrees(np.sqrt(np.maximum(2 - 2 * cosines, 0)))  # the chord: close enough nearby
        return Spot(centre, max(radius, 2 * math.degrees(self.spacing)), distances)

    def mean_direction(self, indices: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        return (self.directions[indices] * (self.areas[indices] * weights)[:, None]).sum(axis=0)


def find_sun(texels: Texels) -> Spot | None:
    return None


def find_clipped_sun(texels: Texels) -> Spot | None:
    return None
