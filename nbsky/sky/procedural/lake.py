"""A clear lake, seen from just above a shoal. The eye is at height 1."""

import math

import numpy as np

from .atmosphere import Atmosphere
from .noise import F32, bands, enlarge, pitches, rgb, sample, smoothstep, stretch, tile, uniform, yaws

_SEED = 70
_ABSORPTION = rgb(0.62, 0.15, 0.13)


def lake(sky: np.ndarray, air: Atmosphere) -> np.ndarray:
    """The view from the horizon to the nadir, under `sky`, which runs from the zenith to the horizon."""
    _, height, width = sky.shape
    size = 512 if width > 1024 else 256 if width > 512 else 128 if width > 256 else 64
    dip, yaw = pitches(height)[::-1], yaws(width)
    east, north = np.sin(yaw), np.cos(yaw)
    radius = 1 / np.tan(dip)
    tilt_out, tilt_right = _ripples(dip, width, size)

    # Snell's law, and Schlick's approximation of the share reflected.
    refracted = np.cos(dip) / 1.33
    slant = 1 / np.sqrt(1 - refracted**2)
    shoal = sample(tile(_SEED + 5, 64, low=3, slope=2.4), radius * east / 17, radius * north / 17)
    depth = np.minimum(0.36 + 0.42 * radius**1.6 * np.exp(0.3 * shoal), 30)
    near = slice(int(np.searchsorted(dip[:, 0], 0.14)), None)
    reach = radius[near] + 0.4 * (refracted * slant)[near] + 0.35 * tilt_out[near]
    x = reach * east + 0.35 * tilt_right[near] * north
    y = reach * north - 0.35 * tilt_right[near] * east
    bed = sample(_stones(size), x / 3.1 + 0.03 * shoal[near], y / 3.1)
    sunlit = air.sunlight * (max(math.sin(air.pitch), 0) ** 0.7 / math.pi)
    caustics = sample(_caustics(size // 2), (0.8 * x + 0.6 * y) / 2.6, (0.8 * y - 0.6 * x) / 2.6)
    contrast = smoothstep(0.14, 0.55, dip[near])
    skylight = 0.6 * air.ambient + 0.6 * air.ambient.mean()
    water = np.empty_like(sky)
    water[:] = deep = rgb(0.006, 0.07, 0.095) * (sunlit + skylight)
    shallows, depth, slant = water[:, near], depth[near], slant[near]
    for rows in bands(*depth.shape):
        floor = bed[:, rows] * (skylight + sunlit * (1 + (caustics[rows] - 1) * 0.6 * contrast[rows]))
        seen = np.exp(-_ABSORPTION * (depth[rows] * (1.2 + slant[rows]))) * smoothstep(0.14, 0.3, dip[near][rows])
        shallows[:, rows] += (floor - deep) * seen

    texel = math.pi / 2 / height
    planes = sky.reshape(3, -1)
    sparks = stretch(uniform(_SEED + 6, (height, width // 2)) - 0.5, height, width)
    for rows in bands(height, width):
        pitch = np.abs(dip[rows] - 2 * tilt_out[rows])
        turn = 2 * tilt_right[rows] * np.sin(dip[rows])
        row = np.clip(height - pitch / texel, 0, height - 1).astype(np.intp)
        column = (np.arange(width, dtype=F32) + 0.5 + width + turn / texel).astype(np.intp) % width
        mirrored = planes.take(row * width + column, axis=1)
        # Ripples too small to draw tilt further, and spread the sun's image into a path of sparks.
        steeper = air.cosine(pitch - 5 * tilt_out[rows] + 0.3 * sparks[rows], yaw + 7 * turn)
        mirrored += air.sunlight * 3 * np.exp(np.maximum(1500 * (steeper - 1), -30)) * (0.5 + sparks[rows])
        grazing = 1 - np.sin(np.abs(dip[rows] - tilt_out[rows]))
        fresnel = 0.025 + 0.85 * np.square(grazing * grazing)
        water[:, rows] += (mirrored - water[:, rows]) * fresnel
    return water


def _ripples(dip: np.ndarray, width: int, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The slope of the surface away from the eye and to the right."""
    yaw, radius = yaws(width), 1 / np.tan(dip)
    east, north = np.sin(yaw), np.cos(yaw)
    waves = tile(_SEED, size, low=10, slope=2.3, high=90)
    slopes = np.stack([np.roll(waves, -1, axis) - np.roll(waves, 1, axis) for axis in (1, 0)]) * (size / 19000)
    dx, dy = sample(slopes, radius * east / 13, radius * north / 8)
    # Far ripples are smaller than a pixel: there, only long level streaks show.
    resolved = smoothstep(0.03, 0.3, dip)
    streaks = enlarge(uniform(_SEED + 1, (400, 130)) - 0.5, len(dip), width) * 0.03
    far = streaks * (1 - resolved) * smoothstep(-0.01, 0.12, dip)
    return (dx * east + dy * north) * resolved + far, (dx * north - dy * east) * resolved


def _caustics(size: int) -> np.ndarray:
    """Sunlight focused by ripples, with mean 1: rays are bent by the surface and counted where they land."""
    fine = size * 3
    waves = tile(_SEED + 2, fine, low=8, slope=2.5, high=13)
    row, column = (
        ((np.roll(waves, -1, axis) - np.roll(waves, 1, axis)) * (fine * size / 9000) + start / 3 + size).astype(int)
        % size
        for axis, start in enumerate(np.ogrid[:fine, :fine])
    )
    counts = np.bincount((row * size + column).ravel(), minlength=size * size).reshape(size, size)
    return counts.astype(F32) / 9


def _stones(size: int) -> np.ndarray:
    """The colours of a tile of pebbles on sand: one ellipsoid to a cell, in grids of three sizes."""
    color = np.empty((3, size, size), F32)
    color[:] = rgb(0.44, 0.4, 0.3) * (1 + 0.08 * tile(_SEED + 3, size, low=6, slope=0.9))
    for layer, (cells, share) in enumerate(((64, 0.85), (32, 0.75), (32, 0.5), (16, 0.45), (16, 0.3), (8, 0.2))):
        span = size // cells
        if span < 2:
            color *= 0.96  # Too small to draw: only their shade shows.
            continue
        values = uniform(_SEED + 10 + layer, (7, cells, 1, cells, 1))
        present, girth, angle, shift_x, shift_y, shade, warmth = values
        girth = 0.24 + 0.16 * girth
        axis = (np.arange(span, dtype=F32) + 0.5) / span - 0.5
        x = axis - (shift_x - 0.5) * (0.8 - 2 * girth)
        y = axis[:, None, None] - (shift_y - 0.5) * (0.8 - 2 * girth)
        cos, sin = np.cos(angle * 7) / girth, np.sin(angle * 7) / girth
        squared = (x * cos + y * sin) ** 2 + 1.7 * (y * cos - x * sin) ** 2 + 9 * (present > share)
        inside = np.clip((1 - squared) * (span * 0.2) + 0.5, 0, 1)
        dome = 0.5 + 0.55 * np.sqrt(np.maximum(1 - squared, 0)) + 0.35 * y
        stone = (0.2 + 0.42 * shade**2) * (1 + warmth * np.array([0.3, 0, -0.3], F32).reshape(3, 1, 1, 1, 1))
        blocks = color.reshape(3, cells, span, cells, span)
        blocks *= (1 - 0.5 * smoothstep(1.6, 0.8, squared)) * (1 - inside)
        blocks += stone * (dome * inside)
        # Shift the tile, so that no two grids line up.
        color = np.roll(color, (size * 7 // 64, size * 19 // 64), axis=(1, 2))
    return color
