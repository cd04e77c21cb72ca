"""From stored values to the screen. The skybox's shader mirrors `tonemap`."""

from __future__ import annotations

import numpy as np

from .bands import map_bands


def to_linear(pixels: np.ndarray) -> np.ndarray:
    """Linear light, as float32, from sRGB given as uint8 or as floats from 0 to 1."""
    pixels = np.asarray(pixels)
    if pixels.dtype == np.uint8:
        return to_linear(np.arange(256) / 255)[pixels]
    curve = ((np.maximum(pixels, 0) + 0.055) / 1.055) ** 2.4
    return np.where(pixels <= 0.04045, pixels / 12.92, curve).astype(np.float32)


def to_srgb(linear: np.ndarray) -> np.ndarray:
    """uint8 sRGB from linear light, clipped to 0 to 1."""
    linear = np.clip(linear, 0, 1)
    encoded = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return (encoded * 255 + 0.5).astype(np.uint8)


def tonemap(pixels: np.ndarray, exposure: float = 0) -> np.ndarray:
    """What the screen shows, as uint8, for uint8 sRGB or float linear light. Exposure is in stops."""
    pixels = np.asarray(pixels)
    gain = 2.0 ** min(exposure, 127)  # the largest power that float32 holds
    if pixels.dtype == np.uint8:
        if exposure == 0:
            return pixels
        return to_srgb(to_linear(np.arange(256, dtype=np.uint8)) * gain)[pixels]
    return map_bands(lambda band: to_srgb(_filmic(band, gain)), pixels, np.uint8)


def _filmic(linear: np.ndarray, gain: float) -> np.ndarray:
    """Krzysztof Narkowicz's fit of the ACES curve, which is white from x = 7.3 on."""
    with np.errstate(over="ignore", invalid="ignore"):
        x = np.fmin(np.fmax(linear.astype(np.float32) * (gain * 0.72), 0), 16)
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)
