"""A mountain lake under cumulus clouds, lit by a sun anywhere in the sky."""

import math

import numpy as np

from . import mountains
from .atmosphere import Atmosphere
from .clouds import cloudy_sky
from .film import develop
from .lake import lake
from .noise import F32, pitches, stretch, yaws

# Twice the real sun's radius, which keeps its radiance within the range of the GPU's half floats.
_SUN_RADIUS = math.radians(0.55)
_GLARE_RADIUS = math.radians(14)
# Without a tone map, sunlight and skylight together must stay near 1 on a white surface.
_BRIGHTEST_8_BIT = 2.1


def sun(sun_pitch: float, turbidity: float, hdr: bool) -> tuple[tuple[float, float, float], float]:
    """The sun's linear colour, with maximum 1, and its irradiance on a facing surface (0 once it has set)."""
    air = Atmosphere(0, sun_pitch, turbidity)
    red, green, blue = (air.sun_color / air.sun_color.max()).ravel().tolist()
    irradiance = float(air.sunlight.max())
    return (red, green, blue), irradiance if hdr else _BRIGHTEST_8_BIT * math.tanh(irradiance / 3)


def panorama(width: int, sun_yaw: float, sun_pitch: float, turbidity: float, hdr: bool) -> np.ndarray:
    """An equirectangular picture: uint8 sRGB, or float32 linear light if `hdr`."""
    air = Atmosphere(sun_yaw, sun_pitch, turbidity)
    height = width // 2
    above = (height + 1) // 2
    # Clouds and water are soft, so they are drawn at half size. Mountains and the sun get every pixel.
    soft_rows = int(np.clip(width // 8, 16, 512))
    soft = cloudy_sky(air, soft_rows, soft_rows * 4)
    sky = np.empty((3, above, width), F32)
    for small, large in zip(soft, sky, strict=True):
        large[:] = stretch(small, above, width)
    mountains.paint(sky, air)
    land = math.ceil(soft_rows * mountains.HIGHEST / (math.pi / 2))
    for small, large in zip(soft, sky, strict=True):
        small[-land:] = stretch(large[-max(1, round(land * above / soft_rows)) :], land, soft_rows * 4)
    water = (stretch(plane, above, width)[: height - above] for plane in lake(soft, air))
    _paint_sun(sky, air)

    picture = np.empty((height, width, 3), F32 if hdr else np.uint8)
    develop(sky, picture[:above])
    develop(water, picture[above:])
    return picture


def _paint_sun(sky: np.ndarray, air: Atmosphere) -> None:
    """Add the sun's glare, and a disc that holds the sun's whole irradiance whatever the pixel size."""
    _, height, width = sky.shape
    texel = math.pi / 2 / height
    pitch, yaw = pitches(height), yaws(width)
    rows = np.flatnonzero(np.abs(pitch - air.pitch) < _GLARE_RADIUS + texel)
    if not air.sunlight.any():
        return
    columns = np.flatnonzero(air.cosine(pitch[rows], yaw).max(axis=0) > math.cos(_GLARE_RADIUS + 2 * texel))
    pitch = pitch[rows].astype(float)
    angle = np.arccos(np.minimum(air.cosine(pitch, yaw[columns].astype(float)), 1))
    disc = np.clip((max(_SUN_RADIUS, angle.min()) - angle) / texel + 0.5, 0, 1)
    disc /= (disc * np.cos(pitch)).sum() * texel * 2 * math.pi / width
    glare = np.maximum(1 - angle / _GLARE_RADIUS, 0) ** 2 * 3 / (1 + (angle / 0.014) ** 2)
    sky[:, rows[:, None], columns] += air.sunlight * (disc + glare)
