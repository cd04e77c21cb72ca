"""The lobe of the split sum's prefilter, and its split into pieces that each need less detail than the one before.

With the view along the normal, light from an angle t off it has the weight D cos t, where D is GGX's distribution
of normals at t / 2 (Karis, "Real Shading in Unreal Engine 4", 2013). At roughness 1, D is constant, which leaves
the cosine of a matte surface. Angles are given here as haversines, sin²(t / 2), which stay exact when t is small.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

_HORIZON = 0.5  # the haversine of 90 degrees
_STEPS = np.concatenate([[0], np.geomspace(1e-16, _HORIZON, 4096)])


def haversine(angle: float | np.ndarray) -> np.ndarray:
    return np.sin(np.divide(angle, 2)) ** 2


class Lobe(NamedTuple):
    """GGX's lobe with its peak rounded off within `inner` radians, less the same rounded off within `outer`.

    So lobes from 0 to a, from a to b and from b to infinity add up to the whole. None is negative anywhere, each is
    zero beyond its `outer`, and each has no detail much finer than its `inner`.
    """

    alpha: float
    inner: float = 0
    outer: float = math.inf

    @property
    def reach(self) -> float:
        """The angle beyond which the weight is zero."""
        return min(self.outer, math.pi / 2)

    def weights(self, haversines: np.ndarray) -> np.ndarray:
        """Not normalised: divide by the whole lobe's `integral`."""
        distribution = self._rounded(haversines, self.inner)
        if self.outer < math.inf:
            distribution -= self._rounded(haversines, self.outer)
        distribution *= np.maximum(1 - 2 * haversines, 0)
        return distribution

    def integral(self) -> float:
        """Of `weights` over the sphere."""
        return 4 * math.pi * float(np.trapezoid(self.weights(_STEPS), _STEPS))

    def slope(self) -> float:
        """How fast the normalised weight rises, a radian, from the horizon where it is cut off."""
        return float(self._rounded(np.array(_HORIZON), 0)) / self.integral()

    def _rounded(self, haversines: np.ndarray, within: float) -> np.ndarray:
        """D, but for a constant factor. Within the angle, it is continued by three terms of its Taylor series."""
        squared = self.alpha**2
        if not within:
            return 1 / (squared + (1 - squared) * haversines) ** 2
        outside = np.maximum(haversines, haversine(min(within, math.pi)))
        inverse = 1 / (squared + (1 - squared) * outside)
        step = (outside - haversines) * (1 - squared) * inverse
        return inverse * inverse * (1 + step * (2 + 3 * step))
