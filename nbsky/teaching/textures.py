"""The pictures that the course's lessons lay on meshes. Each is a new array, top row first, for a shader's channel."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from nbsky.sky.procedural import noise

__all__ = ["boat", "brick_heights", "bricks", "chart", "dents", "normal_map", "tile"]

_BOAT = """
................
.......mrr......
.......mr...oo..
......wm...oooo.
......wmw..oooo.
.....wwmw...oo..
.....wwmww......
....wwwmww......
...wwwwmwww.....
..wwwwwmwwww....
.......m........
..rrrrrrrrrrr...
~~~rrrrrrrrr~~~~
~--~~~~~~~~~~--~
~~~~~---~~~~~~~~
~~~~~~~~~~--~~~~
"""
_BOAT_COLORS = {
    ".": (110, 185, 235),
    "~": (25, 85, 160),
    "-": (150, 210, 240),
    "w": (255, 250, 240),
    "m": (70, 45, 40),
    "r": (220, 60, 50),
    "o": (255, 205, 70),
}
_CREAM, _COBALT, _TEAL, _OCHRE, _GROUT = (246, 240, 224), (24, 56, 138), (48, 152, 176), (235, 165, 45), (150, 142, 130)
_SIDE = 256
#: How many bricks a texture has across, and how many rows.
_BRICKS = 3, 8


def _coordinates() -> tuple[np.ndarray, np.ndarray]:
    """u and v at the middle of each texel."""
    middles = (np.arange(_SIDE) + 0.5) / _SIDE
    return middles[None, :], middles[::-1, None]


def _bytes(levels: np.ndarray) -> np.ndarray:
    return levels.clip(0, 255).round().astype(np.uint8)


def chart() -> np.ndarray:
    """Sixteen named squares, from A1 at the bottom left. Red grows with u and green with v."""
    picture = Image.new("RGB", (512, 512), (24, 26, 40))
    pen = ImageDraw.Draw(picture)
    for column, row in np.ndindex(4, 4):
        left, top = 128 * column, 128 * (3 - row)
        color = (45 + 70 * column, 70 + 48 * row, 200 - 42 * column)
        pen.rectangle((left + 2, top + 2, left + 125, top + 125), color)
        ink = "white" if 2 * column + 4 * row < 10 else (24, 26, 40)
        pen.text((left + 64, top + 64), f"{'ABCD'[column]}{row + 1}", ink, anchor="mm", font_size=58)
    return np.array(picture)


def boat() -> np.ndarray:
    """A sailing boat of 16 x 16 texels."""
    return np.array([[_BOAT_COLORS[texel] for texel in row] for row in _BOAT.split()], np.uint8)


def tile() -> np.ndarray:
    """A painted floor tile, whose pattern runs on into its neighbours."""
    x, y = (np.abs(2 * each - 1) for each in _coordinates())
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    corner, around = np.hypot(1 - x, 1 - y), np.arctan2(1 - y, 1 - x)
    # Each shape is a signed distance, and is painted over those before it.
    shapes = [
        (corner - 0.56, _COBALT),
        (np.abs(corner - 0.63) - 0.014, _COBALT),
        (np.abs(corner - 0.48) - 0.012, _CREAM),
        (corner - 0.24 - 0.16 * np.abs(np.cos(4 * around)), _CREAM),
        (corner - 0.17, _OCHRE),
        (radius - 0.42 - 0.3 * np.abs(np.cos(2 * angle)) ** 6, _TEAL),
        (radius - 0.3 - 0.36 * np.abs(np.sin(2 * angle)) ** 3, _OCHRE),
        (radius - 0.25 - 0.17 * np.abs(np.cos(4 * angle)), _CREAM),
        (radius - 0.2 - 0.16 * np.abs(np.cos(4 * angle)), _COBALT),
        (radius - 0.12, _CREAM),
        (radius - 0.08, _OCHRE),
        (1 - np.maximum(x, y) + np.minimum(x, y) - 0.17, _COBALT),
        (0.985 - np.maximum(x, y), _GROUT),
    ]
    paint = np.full((_SIDE, _SIDE, 3), _CREAM, float)
    for distance, color in shapes:
        texels = distance / np.maximum(np.hypot(*np.gradient(distance)), 1e-6)
        paint += (0.5 - texels).clip(0, 1)[..., None] * (color - paint)
    return _bytes(paint)


def _wall() -> tuple[np.ndarray, np.ndarray]:
    """How far each texel is inside its brick, in the texture's widths, and a random number that is that brick's."""
    (u, v), (columns, rows) = _coordinates(), _BRICKS
    row, up = np.divmod(v * rows, 1)
    column, across = np.divmod(u * columns + 0.5 * row + 0.25, 1)
    edges = np.minimum(across, 1 - across) / columns, np.minimum(up, 1 - up) / rows
    rounded = 0.03 - np.hypot(*(np.maximum(0.03 - each, 0) for each in edges))
    chips = 0.0014 * noise.tile(3, _SIDE, 12, 1.6, 50)
    return rounded - 0.006 + chips, noise.uniform(5, _BRICKS)[column.astype(int) % columns, row.astype(int)]


def brick_heights() -> np.ndarray:
    """The heights of `bricks`, as floats from 0 in the mortar to 1."""
    inside, own = _wall()
    face = 0.75 + 0.15 * own + 0.035 * noise.tile(7, _SIDE, 8, 1.7, 70)
    return (noise.smoothstep(-0.002, 0.017, inside) * face).clip(0, 1).astype(np.float32)


def bricks() -> np.ndarray:
    """The colours of a brick wall that repeats, with no light or shade painted in."""
    inside, own = (each[..., None] for each in _wall())
    clay = (1 - own) * (165, 72, 52) + own * (220, 130, 85)
    paint = (190, 178, 162) + noise.smoothstep(0, 0.005, inside) * (clay - (190, 178, 162))
    return _bytes(paint * (1 + 0.04 * noise.tile(11, _SIDE, 6, 1.1, 90))[..., None])


def dents() -> np.ndarray:
    """The heights of hammered metal that repeats, as floats from 0 to 1."""
    (u, v), nearest = _coordinates(), np.ones((_SIDE, _SIDE))
    blows = (np.indices((6, 6)).transpose(1, 2, 0) + 0.7 * noise.uniform(2, (6, 6, 2))) / 6
    for x, y in blows.reshape(-1, 2):
        nearest = np.minimum(nearest, ((u - x + 0.5) % 1 - 0.5) ** 2 + ((v - y + 0.5) % 1 - 0.5) ** 2)
    return (nearest / nearest.max()).astype(np.float32)


def normal_map(heights: ArrayLike, depth: float = 0.02) -> np.ndarray:
    """The normal map of heights that repeat, with green upwards. A height of 1 is `depth` of the texture's width."""
    values = np.asarray(heights)
    if values.ndim != 2 or values.dtype.kind != "f" or not np.isfinite(values).all():
        raise ValueError("heights must be a 2D array of finite floats. For a picture, pass one channel over 255.")
    texels = values * depth * values.shape[1]
    rightward = (np.roll(texels, -1, axis=1) - np.roll(texels, 1, axis=1)) / 2
    upward = (np.roll(texels, 1, axis=0) - np.roll(texels, -1, axis=0)) / 2
    normals = np.stack([-rightward, -upward, np.ones_like(texels)], axis=-1)
    return _bytes(127.5 + 127.5 * normals / np.linalg.norm(normals, axis=-1, keepdims=True))
