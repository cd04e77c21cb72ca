"""Mountains round the horizon, with a wooded shore.

The terrain is a height field over yaw and the logarithm of distance. That map keeps angles, so plain noise
on it is undistorted on the ground, and each column of the panorama looks along one column of the field.
"""

import itertools
import math

import numpy as np

from .atmosphere import Atmosphere
from .noise import F32, bands, enlarge, rgb, smoothstep, stretch, uniform, yaws

HIGHEST = math.radians(20)
# Rows of trees: how many go round, the height of their ground and of the tallest in radians, where on the
# shore's noise the row starts, and how hazy it is.
_TREES = (
    (1130, 0.003, 0.014, -0.15, 0.06),
    (790, 0.02, 0.026, 0.55, 0.032),
    (670, 0.01, 0.03, 0.5, 0.022),
    (590, 0.002, 0.028, 0.45, 0.015),
)
_DEPTH = 1.75  # the logarithm of farthest over nearest
_SEED = 400


def paint(sky: np.ndarray, air: Atmosphere) -> None:
    """Draw over `sky`, which runs from the zenith to the horizon."""
    _, height, width = sky.shape
    texel = math.pi / 2 / height
    rows = math.ceil(HIGHEST / texel)
    band = sky[:, ::-1][:, :rows]
    haze = air.horizon(width)
    rise = _terrain(air, int(np.clip(width // 2, 384, 2048)))
    light, steepness = _lighting(rise, air)
    rise = stretch(rise, len(rise), width)
    skyline = np.stack(list(itertools.accumulate(rise, np.maximum)))

    # The ray of a pixel hits the first sample at which the skyline so far reaches it.
    reached = np.clip(np.arctan(skyline) / texel + 0.5, 0, rows).astype(np.intp) * width + np.arange(width)
    hit = np.bincount(reached.ravel(), minlength=(rows + 1) * width).reshape(-1, width)[:rows]
    for below, row in itertools.pairwise(hit):  # Several times faster than cumsum down the columns.
        row += below
    hit = np.minimum(hit, (skyline < skyline[-1]).sum(axis=0))
    coverage = np.clip(np.arctan(skyline[-1]) / texel - np.arange(rows, dtype=F32)[:, None], 0, 1)
    fields = [stretch(field, len(rise), width).ravel() for field in (light, steepness)]
    grain = enlarge(uniform(_SEED + 20, (80, 2048)) - 0.5, rows, width) if width > 1024 else 0 * coverage
    sunlight = air.sunlight / math.pi
    murk = (0.034 + 0.014 * air.turbidity) * (1 + 0.3 * np.cos(yaws(width) - air.yaw))

    for part in bands(rows, width):
        index = hit[part] * width + np.arange(width)
        lit, steep = (field.take(index) for field in fields)
        distance = np.exp(hit[part].astype(F32) * (_DEPTH / len(rise)))
        altitude = (np.arange(rows, dtype=F32)[part, None] + 0.5) * texel * distance
        rough = grain[part]
        rock = smoothstep(0.26, 0.42, altitude + 0.2 * (steep - 0.6) + 0.1 * rough)
        snow = smoothstep(0.5, 0.56, altitude - 0.34 * (steep - 0.7) + 0.1 * rough)
        meadow = smoothstep(0.2, 0.34, altitude - 0.3 * (steep - 0.5) + 0.15 * rough)
        albedo = rgb(0.044, 0.07, 0.024) + meadow * rgb(0.07, 0.07, 0.012)
        albedo += (rgb(0.165, 0.155, 0.14) - albedo) * rock
        albedo *= 1 + 0.7 * rough
        albedo += (0.9 - albedo) * snow
        color = albedo * (sunlight * lit + air.ambient * (0.9 + 0.6 * air.low) + sunlight * 0.13)
        # Haze is thickest near the water, which sets each ridge off from the one behind it.
        depth = (distance - 0.6) * murk * (0.55 + 1.5 * np.exp(-3.5 * altitude))
        color += (haze - color) * (1 - np.exp(-depth * rgb(0.66, 0.88, 1.15)))
        band[:, part] += (color - band[:, part]) * coverage[part]
    _paint_trees(band, air, haze, texel)


def _valley(air: Atmosphere, yaw: np.ndarray) -> np.ndarray:
    """The share of its height that the land keeps. It sinks beneath a low sun, so as never to hide it."""
    away = np.abs((yaw - air.yaw + math.pi) % (2 * math.pi) - math.pi)
    return 1 - smoothstep(0.85, 0.02, away) * smoothstep(HIGHEST + 0.05, 0.02, air.pitch)


def _terrain(air: Atmosphere, width: int) -> np.ndarray:
    """Height over distance, nearest row first."""
    rows = width // 6
    depth = np.linspace(0, 1, rows, dtype=F32)[:, None]

    def noise(seed: int, cells: int) -> np.ndarray:
        lattice = uniform(_SEED + seed, (max(3, round(cells * _DEPTH / (2 * math.pi))), cells))
        return enlarge(lattice * 2 - 1, rows, width)

    # Ridged noise: each octave is folded into crests, and is strongest on the crests of the one before.
    total, weight = np.zeros((rows, width), F32), np.ones((rows, width), F32)
    for octave, cells in enumerate((19, 41, 87, 181, 373, 761)):
        if cells * 2 > width:
            break
        ridge = 1 - np.abs(noise(octave, cells))
        ridge *= ridge
        total += (ridge - 0.45) * weight * 0.5**octave
        weight = 0.35 + 0.75 * ridge * np.minimum(weight + 0.2, 1)
    yaw = yaws(width)
    massif = 0.9 + 0.2 * np.cos(3 * yaw + 1.3) + 0.22 * noise(9, 11)
    envelope = np.interp(depth, (0, 0.12, 0.4, 0.72, 0.9, 1), (0, 0.036, 0.095, 0.17, 0.155, 0.07)).astype(F32)
    rise = envelope * massif * (0.95 + (1.05 - 0.45 * depth) * total)
    return np.minimum(rise, math.tan(HIGHEST)) * _valley(air, yaw)


def _lighting(rise: np.ndarray, air: Atmosphere) -> tuple[np.ndarray, np.ndarray]:
    """The cosine of the sun's angle to the ground, and the ground's slope."""
    rows, width = rise.shape
    outward = np.gradient(rise, axis=0) * (rows / _DEPTH) + rise
    rightward = (np.roll(rise, -1, axis=1) - np.roll(rise, 1, axis=1)) * (width / (4 * math.pi))
    bearing = air.yaw - yaws(width)
    squared = outward * outward + rightward * rightward
    sunward = (outward * np.cos(bearing) + rightward * np.sin(bearing)) * math.cos(air.pitch)
    light = np.maximum((math.sin(air.pitch) - 1.3 * sunward) / np.sqrt(1 + 1.7 * squared), 0)
    # Gullies are darker than crests, which keeps the relief when the sun is behind the eye.
    crest = rise - enlarge(enlarge(rise, rows // 12, width // 12), rows, width)
    return light * (0.3 + 0.85 * smoothstep(-0.005, 0.004, crest)), np.sqrt(squared)


def _paint_trees(band: np.ndarray, air: Atmosphere, haze: np.ndarray, texel: float) -> None:
    """Rows of conifers on spits of land, farthest first. `band` starts at the horizon and runs up."""
    width = band.shape[-1]
    yaw = yaws(width)
    sunlight = air.sunlight / math.pi * (0.55 - 0.25 * np.cos(yaw - air.yaw) * math.cos(air.pitch))
    spits = enlarge(uniform(_SEED + 31, (1, 15)), 1, width)[0]
    for layer, (count, ground, tallest, start, mist) in enumerate(_TREES):
        land = smoothstep(start, start + 0.35, spits) ** 0.6 * _valley(air, yaw)
        place = (yaw / (2 * math.pi) + 0.5) * count
        stature, offset, tint = uniform(_SEED + 35 + layer, (3, count))[:, place.astype(int) % count]
        across = place % 1 - 0.35 - 0.3 * offset
        # A tree narrower than a pixel is drawn at its mean height.
        sharp = float(smoothstep(1, 3, width / count))
        crown = sharp * (0.45 + 0.55 * stature) * (1 - 1.5 * np.abs(across)) + (1 - sharp) * 0.45
        top = land * (ground + tallest * crown) / texel
        rows = np.arange(min(math.ceil(top.max()), band.shape[1]), dtype=F32)[:, None]
        boughs = uniform(_SEED + 45 + layer, (len(rows), width)) - 0.5
        side = 1 + sharp * (1.5 * across * np.sin(air.yaw - yaw) + 0.6 * (tint - 0.5) + 0.7 * boughs)
        light = (sunlight * side + air.ambient) * (0.5 + 0.6 * rows / (top + 1))
        color = rgb(0.04, 0.072, 0.026) * light + haze * mist * (0.4 + air.turbidity / 6)
        part = band[:, : len(rows)]
        part += (color - part) * np.clip((top - rows) / (1 + sharp * (1 + 2 * boughs)), 0, 1)
    beach = np.clip(0.0022 * spits / texel - np.arange(3, dtype=F32)[:, None], 0, 1)[: band.shape[1]]
    part = band[:, : len(beach)]
    part += (rgb(0.17, 0.16, 0.125) * (sunlight + air.ambient) - part) * beach * _valley(air, yaw)
