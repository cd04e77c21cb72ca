"""Seeded noise that keeps its large features at every resolution, and ways to lay it over a panorama."""

import numpy as np
from PIL import Image

F32 = np.float32


def uniform(seed: int, shape: tuple[int, ...]) -> np.ndarray:
    """Random numbers in [0, 1)."""
    return _hash(seed, np.arange(np.prod(shape)).reshape(shape))


def _hash(seed: int, keys: np.ndarray) -> np.ndarray:
    # Not numpy.random: it is slow to import, and its streams may change between releases.
    bits = keys.astype(np.uint64) + np.uint64(seed * 0x9E3779B97F4A7C15 % 2**64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's constants
        bits ^= bits >> np.uint64(30)
        bits *= np.uint64(multiplier)
    return (bits >> np.uint64(40)).astype(F32) / F32(2**24)


def tile(seed: int, size: int, low: float, slope: float, high: float = np.inf) -> np.ndarray:
    """A square of fractal noise that repeats, with a deviation near 1.

    Its waves run from about `low` to `high` cycles a tile, and weaken as frequency ** -slope.
    A wave's phase depends on its frequency alone, so a small tile is a blurred copy of a large one.
    """
    top = int(min(size // 2, 2.5 * high))
    ky, kx = np.arange(1 - top, top, dtype=F32)[:, None], np.arange(top, dtype=F32)

    def amplitude(k: np.ndarray) -> np.ndarray:
        k = np.maximum(k, 1e-3) / F32(low)
        return k ** F32(4 - slope) / (1 + np.square(k * k)) * np.exp(-((k * F32(low / high)) ** 2))

    rings = np.arange(1, 512)
    deviation = float(np.sqrt((2 * np.pi * rings * amplitude(rings) ** 2).sum()))
    phase = _hash(seed, (ky.astype(int) % 4096) * 4096 + kx.astype(int)) * F32(2 * np.pi)
    spectrum = np.zeros((size, top), np.complex64)
    spectrum[np.arange(1 - top, top)] = amplitude(np.hypot(kx, ky)) / deviation * (np.cos(phase) + 1j * np.sin(phase))
    return np.fft.irfft2(spectrum, (size, size), norm="forward").astype(F32)


def sample(tiles: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Interpolate `(..., n, n)` tiles, n a power of two, at coordinates that repeat with period 1."""
    size = tiles.shape[-1]
    planes = tiles.reshape(-1, size, size)
    again = np.arange(size + 1) % size
    padded = planes.take(again, axis=1).take(again, axis=2).reshape(len(planes), -1)
    result = np.empty((len(planes), *x.shape), F32)
    for rows in bands(*x.shape):
        u, v = x[rows] * F32(size), y[rows] * F32(size)
        left, top = np.floor(u), np.floor(v)
        u -= left
        v -= top
        corner = (top.astype(np.int32) & size - 1) * (size + 1) + (left.astype(np.int32) & size - 1)
        index = corner.astype(np.intp)
        for plane, out in zip(padded, result, strict=True):
            a, b, c, d = (plane[offset:].take(index, mode="clip") for offset in (0, 1, size + 1, size + 2))
            a += (b - a) * u
            c += (d - c) * u
            out[rows] = a + (c - a) * v
    return result.reshape(*tiles.shape[:-2], *x.shape)


def enlarge(
    plane: np.ndarray, height: int, width: int, resample: Image.Resampling = Image.Resampling.BICUBIC
) -> np.ndarray:
    """Resize a smooth field whose left and right edges meet."""
    rows, columns = plane.shape
    if (rows, columns) == (height, width):
        return plane
    margin = 3 + 2 * columns // width
    wrapped = Image.fromarray(_wrap(plane, margin))
    return np.asarray(wrapped.resize((width, height), resample, (margin, 0, margin + columns, rows)))


def stretch(plane: np.ndarray, height: int, width: int) -> np.ndarray:
    """Like `enlarge`, but linear: a cubic would draw dark rings round bright edges."""
    rows, columns = plane.shape
    if width == 2 * columns and height in (rows, 2 * rows):
        return _double(plane, height)
    return enlarge(plane, height, width, Image.Resampling.BILINEAR)


def _wrap(plane: np.ndarray, margin: int) -> np.ndarray:
    sides = plane.take(np.arange(-margin, margin), axis=1, mode="wrap")
    return np.concatenate([sides[:, :margin], plane, sides[:, margin:]], axis=1)


def _double(plane: np.ndarray, height: int) -> np.ndarray:
    """Twice the width, and perhaps twice the height, in under half the time that Pillow takes."""

    def split(quarters: tuple[np.ndarray, ...], first: np.ndarray, second: np.ndarray) -> None:
        before, here, after = quarters
        most = here * 3
        np.add(most, before, out=first)
        np.add(most, after, out=second)

    rows, columns = plane.shape
    wide = np.empty((rows + 2, 2 * columns), F32)
    for band in bands(rows, columns):
        padded, out = _wrap(plane[band] * 0.25, 1), wide[1:-1][band]
        split((padded[:, :-2], padded[:, 1:-1], padded[:, 2:]), out[:, ::2], out[:, 1::2])
    if height == rows:
        return wide[1:-1]
    wide[0], wide[-1] = wide[1], wide[-2]
    tall = np.empty((height, 2 * columns), F32)
    for band in bands(rows, 2 * columns):
        padded = wide[band.start : band.stop + 2] * 0.25
        split((padded[:-2], padded[1:-1], padded[2:]), tall[::2][band], tall[1::2][band])
    return tall


def bands(height: int, width: int) -> list[slice]:
    """Runs of rows small enough to stay in the processor's cache, where numpy is several times faster."""
    step = max(1, 32768 // width)
    return [slice(top, min(top + step, height)) for top in range(0, height, step)]


def yaws(width: int) -> np.ndarray:
    """The yaw of each column of a panorama, in radians."""
    return ((np.arange(width, dtype=F32) + 0.5) / width - 0.5) * F32(2 * np.pi)


def pitches(rows: int) -> np.ndarray:
    """The pitch of each row from the zenith to the horizon, in radians, as a column."""
    return ((rows - 0.5 - np.arange(rows, dtype=F32)) * F32(np.pi / 2 / rows))[:, None]


def smoothstep(start: float, end: float, x: np.ndarray | float) -> np.ndarray:
    """Ease from 0 at `start` to 1 at `end`."""
    t = np.clip((np.asarray(x, F32) - F32(start)) * F32(1 / (end - start)), 0, 1)
    return t * t * (3 - 2 * t)


def rgb(red: float, green: float, blue: float) -> np.ndarray:
    """A colour that broadcasts over `(3, height, width)` planes."""
    return np.array([red, green, blue], F32)[:, None, None]
