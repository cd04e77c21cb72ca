"""Bring arrays of any type and channel count to the two kinds that a raster holds."""

from __future__ import annotations

import numpy as np

from ...errors import SkyError
from ...limits import check_pixels
from ...model.bands import fill_bands
from ...model.tone import to_linear

_WHITE = 16  # the tone map shows this as white
_BRIGHTEST = 1e30  # sums of many such values still fit float32


def check_array(name: str, array: np.ndarray, parts: int = 1) -> np.ndarray:
    """A view of the array shaped (height, width, 1 to 4)."""
    if array.dtype.kind not in "buif":
        raise SkyError(f"{name} holds {array.dtype} values. A picture holds integers or floats.")
    if array.ndim == 4 and len(array) == 1:  # a batch of one
        array = array[0]
    if array.ndim == 3 and array.shape[2] > 4 >= len(array):  # channels first, as tensors have them
        array = np.moveaxis(array, 0, -1)
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise SkyError(
            f"{name} has shape {array.shape}. A picture is (height, width), with 1 to 4 channels first or last."
        )
    check_pixels(name, (array.shape[1], array.shape[0]), parts)
    return np.atleast_3d(array)


def to_bytes(array: np.ndarray, white: float, alpha: bool = False) -> np.ndarray:
    """A new uint8 array, RGB or, with `alpha`, RGBA."""
    if array.dtype == np.uint8:
        return np.array(_channels(array, alpha, 255), order="C")

    def band(rows: slice) -> np.ndarray:
        values = _channels(array[rows], alpha, white).astype(np.float32)
        return np.fmin(np.fmax(values, 0), white) * (255 / white) + 0.5

    return fill_bands(np.empty((*array.shape[:2], 3 + alpha), np.uint8), band, array.shape[1])


def to_floats(array: np.ndarray, white: float, alpha: bool = False) -> np.ndarray:
    """A new float32 array. Floats keep their values; integers are taken as sRGB and made linear."""

    def band(rows: slice) -> np.ndarray:
        values = _channels(array[rows], alpha, white)
        if array.dtype.kind != "f":
            return to_linear(values if array.dtype == np.uint8 else values / white)
        with np.errstate(over="ignore"):
            return values.astype(np.float32)

    return fill_bands(np.empty((*array.shape[:2], 3 + alpha), np.float32), band, array.shape[1])


def make_finite(light: np.ndarray) -> np.ndarray:
    """In place: NaN and negative values become 0, and infinity the brightest finite value."""
    # Not np.fmax, which lets signalling NaNs through on some CPUs.
    fill_bands(light, lambda rows: np.where(light[rows] > 0, light[rows], 0), light.shape[1])
    if light.max() > _BRIGHTEST:
        peak = max(float(row.max(initial=_WHITE, where=np.isfinite(row))) for row in light)
        np.minimum(light, min(peak, _BRIGHTEST), out=light)
    return light


def _channels(array: np.ndarray, alpha: bool, white: float) -> np.ndarray:
    count = array.shape[2]
    color = array[..., :3] if count >= 3 else np.broadcast_to(array[..., :1], (*array.shape[:2], 3))
    if not alpha:
        return color
    opacity = array[..., -1:] if count in (2, 4) else np.full((*array.shape[:2], 1), white, array.dtype)
    return np.concatenate([color, opacity], axis=-1)
