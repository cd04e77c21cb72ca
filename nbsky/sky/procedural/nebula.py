"""Deep space: glowing gas, dust lanes and stars."""

import math

import numpy as np

from .film import develop
from .noise import F32, bands, enlarge, rgb, sample, smoothstep, stretch, tile, uniform, yaws

SIZE = 4096

_STARS = 16000
_OVERLAP = 0.3  # radians each side of the equator over which the two hemispheres' noise is blended


def panorama(width: int, seed: int) -> np.ndarray:
    """An equirectangular uint8 sRGB picture."""
    seed = int(seed) * 16
    height = width // 2
    # Gas is soft, so it is drawn at half size. Stars get every pixel.
    gas, clear = _gas(seed, int(np.clip(height if height <= 256 else height // 2, 32, 1024)))
    index, light = _stars(seed, clear, height, width)

    def with_stars(channel: int) -> np.ndarray:
        plane = stretch(gas[channel], height, width).copy()
        np.add.at(plane.reshape(-1), index, light[channel])
        return plane

    picture = np.empty((height, width, 3), np.uint8)
    develop(map(with_stars, range(3)), picture)
    return picture


def _pitches(height: int) -> np.ndarray:
    return (0.5 - (np.arange(height, dtype=F32) + 0.5) / height) * F32(math.pi)


def _on_sphere(tiles: np.ndarray, height: int, warp: np.ndarray | None = None) -> np.ndarray:
    """Lay tiles over each hemisphere stereographically, which neither pinches nor stretches them."""
    pitch, yaw = _pitches(height)[:, None], yaws(2 * height)
    result = np.zeros((len(tiles), height, 2 * height), F32)
    count = int((pitch > -_OVERLAP).sum())
    radius = 0.4 * np.tan(F32(math.pi / 4) - pitch[:count] / 2)
    # Weights whose squares sum to 1 keep the contrast of the blend.
    weight = np.sin(smoothstep(-_OVERLAP, _OVERLAP, pitch[:count]) * F32(math.pi / 2))
    for order, centre in ((1, 0.0), (-1, 0.5)):
        x, y = centre + radius * np.sin(yaw), centre + radius * np.cos(yaw)
        if warp is not None:
            x, y = x + warp[0, ::order][:count], y + warp[1, ::order][:count]
        result[:, ::order][:, :count] += sample(tiles, x, y) * weight
    return result


def _gas(seed: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    """The light of the gas, and the share of light that the dust lets through."""
    width = 2 * height
    size = 1024 if height > 512 else 512 if height > 256 else 256
    broad = [tile(seed + i, 128, *shape) for i, shape in enumerate([(5, 2.3), (5, 2.3), (3, 2.6), (3, 2.4)])]
    swirl_x, swirl_y, mass, hue = (
        enlarge(plane, height, width) for plane in _on_sphere(np.stack(broad), min(height, 256))
    )
    fine = np.stack([tile(seed + 4, size, low=6, slope=1.62), tile(seed + 5, size, low=5, slope=1.55)])
    cloud, dust = _on_sphere(fine, height, 0.0055 * np.stack([swirl_x, swirl_y]))

    # The gas gathers along a tilted great circle through yaw 0, so that the first view is a rich one.
    tilt = (0.3 + 0.4 * float(uniform(seed + 6, (1,))[0])) * (1 if seed % 32 else -1)
    pitch, yaw = _pitches(height)[:, None], yaws(width)
    light, clear = np.empty((3, height, width), F32), np.empty((height, width), F32)
    for rows in bands(height, width):
        up, level = np.sin(pitch[rows]), np.cos(pitch[rows])
        off_plane = up * math.cos(tilt) + level * np.sin(yaw) * math.sin(tilt) + 0.09 * swirl_x[rows]
        belt = 1 / (1 + 7 * off_plane * off_plane)
        glow = np.exp(2.5 * belt + 0.4 * mass[rows] + 0.42 * cloud[rows] + 0.3 * level * np.cos(yaw) - 3.5)
        violet = smoothstep(-1.3, 1.3, hue[rows] + 0.35 * cloud[rows])
        color = (rgb(0.07, 0.27, 1.0) + violet * rgb(0.25, -0.15, -0.05)) * glow
        color += (rgb(0.2, 0.55, 0.3) + violet * rgb(0.5, -0.25, -0.15)) * (glow * glow / (1 + glow))
        lanes = dust[rows] + 1.9 * belt * belt - 2.0 - 0.3 * cloud[rows]
        clear[rows] = 1 / (1 + 1.5 * np.square(np.maximum(lanes + 0.6, 0)))
        # Starlight wears at the dust and lights its edge.
        color += rgb(0.3, 0.15, 0.22) * (glow / (1 + 8 * np.square(lanes + 0.3)))
        light[:, rows] = color * (0.06 + 0.94 * clear[rows]) + rgb(0.006, 0.006, 0.016)
    return light, clear


def _stars(seed: int, clear: np.ndarray, height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The flat index of each pixel that a star touches, and the light that it adds there."""
    rise, turn, rarity, warmth = uniform(seed + 7, (4, _STARS)).astype(float)
    pitch, yaw = np.arcsin(2 * rise - 1), (turn - 0.5) * 2 * math.pi
    row, column = 0.5 - pitch / math.pi, turn
    behind = clear[(row * (len(clear) - 1)).astype(int), (column * clear.shape[1]).astype(int)]
    flux = 3.5e-7 * (rarity + 3e-4) ** -0.85 * np.where(rarity < 0.02, 1, behind)
    texel = math.pi / height
    spread = np.hypot(0.012 * flux**0.25, 0.55 * texel)
    reach = np.maximum(2.7 * spread, 2.2 * np.sqrt(flux))

    star, y = _runs(np.ceil(row * height - 0.5 - reach / texel), 2 * reach / texel + 1)
    inside = (y >= 0) & (y < height)
    star, y = star[inside], y[inside]
    row_pitch = _pitches(height)[y].astype(float)
    narrowing = np.cos(row_pitch) * np.cos(pitch[star])
    # Near a pole a round star spans many columns, or all of them.
    half = np.arcsin(np.minimum(reach[star] / 2 / np.sqrt(narrowing + 1e-12), 1)) * width / math.pi
    run, x = _runs(np.ceil(column[star] * width - 0.5 - half), np.minimum(2 * half + 1, width))
    star, x = star[run], x % width
    across = 2 * np.sin((yaws(width)[x] - yaw[star]) / 2)
    squared = (row_pitch[run] - pitch[star]) ** 2 + narrowing[run] * across**2
    core = np.exp(-squared / (2 * spread[star] ** 2)) / (2 * math.pi * spread[star] ** 2)
    halo = 0.05 * np.maximum(1 - squared / reach[star] ** 2, 0) ** 2 / (squared + 6 * spread[star] ** 2)
    color = np.stack([0.6 + 0.7 * warmth**2, 0.8 + 0.1 * warmth, 1.25 - 0.7 * warmth**2]) * flux
    return y[run] * width + x, (color[:, star] * (core + halo)).astype(F32)


def _runs(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the whole numbers in many ranges at once: which range each is from, and its value."""
    lengths = lengths.astype(int)
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts.astype(int) - lengths.cumsum() + lengths)[owner]
