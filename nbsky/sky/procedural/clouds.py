"""Cumulus clouds, marched through as a stack of level slices. The cloud base is at height 1.

The noise is laid out once by distance and yaw. A ray keeps its yaw, so every slice as seen from the ground is
then a choice of whole rows, which is far cheaper than a texture look-up for each step of each ray.
"""

import math

import numpy as np

from .atmosphere import Atmosphere
from .noise import F32, bands, pitches, sample, smoothstep, stretch, tile, yaws

_THICKNESS = 0.55
_FARTHEST = 26.0
_KNEE = 0.5  # Rows are evenly spaced out to this distance, and in proportion to distance beyond it.
_BILLOWS = 5  # independent layers of small-scale noise through the thickness
_SEED = 11


def cloudy_sky(air: Atmosphere, height: int, width: int) -> np.ndarray:
    """The sky with its clouds, from the zenith to the horizon."""
    pitch, yaw = pitches(height), yaws(width)
    through, direct, diffuse = _march(air, pitch, width)
    sky = air.sky(height, width)
    # High up, clouds keep the sun for a few degrees after it sets.
    sunlight = (
        air.light_at(0.3 + 0.3 * air.low) * smoothstep(-9, 1, math.degrees(air.pitch)) ** 2 * (0.33 + 0.05 * air.low**2)
    )
    ambient = 0.75 * air.ambient + 0.33 * air.ambient.mean() + 0.025 * sunlight
    clarity = np.exp(-(0.035 + 0.011 * air.turbidity) / np.tan(pitch)) * smoothstep(0.03, 0.09, pitch)
    for rows in bands(height, width):
        cosine = air.cosine(pitch[rows], yaw)
        silver_lining = 1 + 0.9 * np.exp(7 * (cosine - 1)) * (0.3 + 2 * through[rows])
        color = sunlight * (direct[rows] * silver_lining) + ambient * diffuse[rows]
        sky[:, rows] += (color - sky[:, rows] * (1 - through[rows])) * clarity[rows]
    return sky


def _march(air: Atmosphere, pitch: np.ndarray, width: int) -> np.ndarray:
    """For each pixel: the share of sky that shows through, and the sunlight and skylight scattered."""
    count = max(width * 3 // 8, 96)
    spacing = math.asinh(_FARTHEST / _KNEE) / count
    shape, sunward, billows = _fields(air, _KNEE * np.sinh(np.arange(count + 1, dtype=F32) * spacing), width)
    slices = int(np.clip(width // 64, 8, 18))
    levels = (np.arange(slices) + 0.5) / slices
    distance = (1 + _THICKNESS * levels.astype(F32))[:, None] / np.tan(pitch[:, 0])
    rows_at = np.minimum(np.arcsinh(distance / _KNEE) / spacing + 0.5, count).astype(int)
    step = (9 / slices / np.sqrt(np.sin(pitch) + 0.02)).astype(F32)
    rise = 0.22 * math.sin(air.pitch) - 0.03 * air.low
    yaw = yaws(width)
    wisps = _wisps(pitch, width)

    def billow(near: np.ndarray, level: float) -> np.ndarray:
        # Turning the noise about the zenith gives an unrelated layer for free.
        layer, blend = divmod(level * _BILLOWS, 1)
        a, b = (int((layer + i) * 0.382 % 1 * width) for i in (0, 1))
        norm = math.hypot(blend, 1 - blend)
        return near[:, a : a + width] * ((1 - blend) / norm) + near[:, b : b + width] * (blend / norm)

    result = np.zeros((3, len(pitch), width), F32)
    result[0] = 1
    for band in bands(len(pitch), width):
        through, direct, diffuse = result[:, band]
        # No cloud may hide the sun, since the scene's light and shadows come from it.
        clearing = 2.2 * np.exp(70 * (air.cosine(pitch[band], yaw) - 1))
        edges = wisps[band] - clearing
        # The difference from the row above lights each wisp from overhead.
        relief = wisps.take(np.arange(band.start, band.stop) - max(width // 1000, 1), axis=0, mode="clip")
        relief = 0.65 * relief - 0.4 * wisps[band] - clearing + 0.5
        for level, rows in zip(levels.tolist(), rows_at[:, band], strict=True):
            near = billows[rows]
            density = np.clip(shape[rows] + billow(near, level) + edges - _threshold(level), 0, 0.9)
            above = sunward[rows] + billow(near, level + 0.1) + relief - _threshold(level + rise)
            shade = np.clip(above, 0, 9)
            density *= step[band]
            density *= 1 + density
            scattered = through * density / (1 + density)
            through -= scattered
            direct += scattered / (1 + 3.2 * shade * shade)
            diffuse += scattered * (0.72 + 0.5 * level)
    return result


def _threshold(level: float) -> float:
    """How strong the noise must be for cloud at a level from 0 to 1: flat bases and domed tops."""
    return 0.62 + 2.3 * max(level - 0.12, 0) ** 1.8 + 3.0 * max(0.12 - level, 0)


def _fields(air: Atmosphere, distance: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By distance and yaw: the cover, the cover a step towards the sun, and two turns of the billows."""
    size = 256 if width > 512 else 128
    radius = distance[:, None]
    half = yaws(max(width // 2, 1))
    x, y = radius * np.sin(half), radius * np.cos(half)
    cover = tile(_SEED, size, low=7, slope=1.9, high=70)
    reach = 0.2 * math.cos(air.pitch)
    shape, sunward = (
        stretch(sample(cover, (x + dx) / 22, (y + dy) / 22), len(radius), width)
        for dx, dy in ((0, 0), (reach * math.sin(air.yaw), reach * math.cos(air.yaw)))
    )
    # Folding the noise makes round lumps with creases between them.
    lumps = np.abs(tile(_SEED + 1, size, low=7, slope=1.5, high=20)) - 0.8
    billows = stretch(sample(lumps, x / 5.5 + 0.3, y / 5.5) * (0.5 / (1 + radius / 14)), len(radius), width)
    return shape, sunward, np.concatenate([billows, billows], axis=1)


def _wisps(pitch: np.ndarray, width: int) -> np.ndarray:
    """Detail finer than the slices, which they would smear. It lies on a dome, the same for all of them."""
    if width < 512:
        return np.zeros((len(pitch), width), F32)
    radius, yaw = np.tan(F32(math.pi / 4) - pitch / 2) * 1.6, yaws(width)
    noise = tile(_SEED + 2, 512 if width > 1024 else 256, low=12, slope=1.45, high=170)
    return 0.115 * sample(noise, radius * np.sin(yaw), radius * np.cos(yaw))
