"""Bring linear light in any colour space to sRGB's primaries, and undo a Radiance file's exposure."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...model.bands import fill_bands

# The x and y of red, green, blue and white.
_D65, _ACES_WHITE = (0.3127, 0.329), (0.32168, 0.33767)
SRGB = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06, *_D65)
_XYZ = (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)
# The spaces that an OpenEXR file may name in its colorInteropID.
NAMED = {
    "lin_ap0_scene": (0.7347, 0.2653, 0, 1, 0.0001, -0.077, *_ACES_WHITE),
    "lin_ap1_scene": (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, *_ACES_WHITE),
    "lin_p3d65_scene": (0.68, 0.32, 0.265, 0.69, 0.15, 0.06, *_D65),
    "lin_rec2020_scene": (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, *_D65),
    "lin_adobergb_scene": (0.64, 0.33, 0.21, 0.71, 0.15, 0.06, *_D65),
    "lin_ciexyzd65_scene": _XYZ,
}
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def from_xyz(colorants: np.ndarray, adapt: bool = True) -> np.ndarray:
    """The matrix to linear sRGB, for a space whose red, green and blue have these columns of XYZ.

    With `adapt`, its white becomes sRGB's white, as the eye would have it.
    """
    srgb = _colorants(SRGB)
    if adapt:
        gains = (_BRADFORD @ srgb.sum(axis=1)) / (_BRADFORD @ colorants.sum(axis=1))
        colorants = np.linalg.solve(_BRADFORD, gains[:, None] * _BRADFORD @ colorants)
    return np.linalg.solve(srgb, colorants)


def from_chromaticities(chromaticities: Sequence[float] | None) -> np.ndarray:
    """The matrix to linear sRGB. Some programs write zeros, which like no values at all mean sRGB."""
    values = np.array(chromaticities or (), float)
    if len(values) != 8 or not np.isfinite(values).all() or values[7] <= 0:
        return np.eye(3)
    if abs(np.linalg.det(_columns(values)[:, :3])) < 1e-3:
        return np.eye(3)
    # XYZ is a measurement, with no white of its own.
    return from_xyz(_colorants(values), adapt=not np.allclose(values, _XYZ, atol=1e-3))


def from_radiance(data: bytes) -> np.ndarray:
    """The matrix from a Radiance file's pixels to the linear sRGB of the scene."""
    header = data[: data.find(b"\n\n") + 1]

    def numbers(name: bytes) -> list[list[float]]:
        # Indented lines are copied from the headers of other pictures, and do not count.
        lines = re.findall(rb"(?m)^%s *=(.*)" % name, header)
        return [[float(word) for word in re.findall(rb"[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?", line)] for line in lines]

    # Each says what the pixels have been multiplied by, in all or in each colour.
    gains = np.ones(3)
    for factors in numbers(b"EXPOSURE") + numbers(b"COLORCORR"):
        if len(factors) in (1, 3) and 1e-30 < min(factors) <= max(factors) < 1e30:
            gains *= factors
    is_xyz = re.search(rb"(?m)^FORMAT *= *32-bit_rle_xyze", header)
    return from_chromaticities(_XYZ if is_xyz else [(), *numbers(b"PRIMARIES")][-1]) / gains


def transform(light: np.ndarray, matrix: np.ndarray) -> None:
    """In place: multiply each pixel of float32 RGB or RGBA by a matrix. Grey takes its mean gain."""
    if np.allclose(matrix, np.eye(3), rtol=0, atol=1e-3):
        return
    color = light[..., :3] if light.shape[2] >= 3 else light[..., :1]
    single = (matrix if color.shape[2] == 3 else matrix.sum(keepdims=True) / 3).astype(np.float32)

    def band(rows: slice) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):
            mixed = color[rows] @ single.T
        # An infinite sun would come out as infinity minus infinity.
        return np.where(np.isfinite(mixed).all(axis=2, keepdims=True), mixed, color[rows])

    fill_bands(color, band, color.shape[1])


def _columns(chromaticities: Sequence[float] | np.ndarray) -> np.ndarray:
    x, y = np.reshape(chromaticities, (4, 2)).T
    return np.array([x, y, 1 - x - y])


def _colorants(chromaticities: Sequence[float] | np.ndarray) -> np.ndarray:
    """The XYZ of red, green and blue as columns, which add up to a white of luminance 1."""
    columns = _columns(chromaticities)
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3] / columns[1, 3])
