"""The second half of the split sum: how much of a uniform white sky a GGX surface reflects (Karis, 2013)."""

import numpy as np

_SIDE = 64
#: Angles around the normal, and rings outwards from it, of the facets that are summed.
_AROUND, _OUTWARDS = 16, 32


def brdf_table() -> np.ndarray:
    """float32 (64, 64, 3), with the cosine of the view to the right and roughness upwards, each at a texel's middle.

    A surface reflects `F0 * red + green`. The masking is Smith's, with correlated heights, and alpha = roughness².
    """
    middles = (np.arange(_SIDE) + 0.5) / _SIDE
    return np.stack([_row(middles[:, None, None], roughness**2) for roughness in middles[::-1]]).astype(np.float32)


def _row(view: np.ndarray, alpha: float) -> np.ndarray:
    """Sums over the facets that the eye sees, whose weights all lie between 0 and 1 (Dupuy and Benyoub, 2023)."""
    turn = np.pi * (np.arange(_AROUND)[:, None] + 0.5) / _AROUND  # The other half is this one's mirror image.
    steps = (np.arange(_OUTWARDS) + 0.5) / _OUTWARDS
    # The rings crowd towards the lobe's tail, where the weights change quickly.
    share, spacing = 1 - steps**2, 2 * steps
    side = np.sqrt(1 - view**2)
    stretched = np.hypot(alpha * side, view)
    z = 1 - share * (1 + view / stretched)
    ring = np.sqrt(1 - z**2)
    facet = alpha * (ring * np.cos(turn) + alpha * side / stretched), alpha * ring * np.sin(turn), z + view / stretched
    length = np.sqrt(sum(each**2 for each in facet))
    facing = (facet[0] * side + facet[2] * view) / length
    light = np.maximum(2 * facing * facet[2] / length - view, 0)
    # The share of those facets that the light reaches too.
    lit = light * (view + stretched) / (light * stretched + view * np.sqrt(alpha**2 + (1 - alpha**2) * light**2))
    rim = (1 - facing) ** 5
    return np.stack([(each * lit * spacing).mean(axis=(1, 2)) for each in (1 - rim, rim, 0)], axis=-1)
