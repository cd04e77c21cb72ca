"""From stored values to the screen. The skybox's shader mirrors `tonemap`."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .bands import map_bands

#: For colours as rows. The first is from ITU-R BT.2407, the second takes them towards grey, and the
#: third takes them part of the way back.
_TO_REC2020 = np.array([[0.6274, 0.0691, 0.0164], [0.3293, 0.9195, 0.0880], [0.0433, 0.0113, 0.8956]])
_AGX_INSET = np.array([[0.856627, 0.137319, 0.111898], [0.095121, 0.761242, 0.076799], [0.048252, 0.101439, 0.811302]])
_AGX_OUTSET = np.array(
    [[1.1271, -0.14133, -0.14133], [-0.110607, 1.157824, -0.110607], [-0.016494, -0.016494, 1.251936]]
)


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


def tonemap(pixels: np.ndarray, exposure: float = 0, tone_map: str = "aces") -> np.ndarray:
    """What the screen shows, as uint8, for uint8 sRGB or float linear light. Exposure is in stops.

    `tone_map` is one of `TONE_MAPS`. It is for light: uint8 pixels have been through a camera's curve already.
    """
    pixels = np.asarray(pixels)
    gain = 2.0 ** min(exposure, 127)  # the largest power that float32 holds
    if pixels.dtype == np.uint8:
        if exposure == 0:
            return pixels
        return to_srgb(to_linear(np.arange(256, dtype=np.uint8)) * gain)[pixels]
    curve = TONE_MAPS[tone_map]
    return map_bands(lambda band: to_srgb(curve(_exposed(band, gain))), pixels, np.uint8)


def _exposed(linear: np.ndarray, gain: float) -> np.ndarray:
    """Finite and not negative. Every curve is white long before the cap."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.fmin(np.fmax(linear.astype(np.float32) * gain, 0), 1e6)


def _filmic(light: np.ndarray) -> np.ndarray:
    """Krzysztof Narkowicz's fit of the ACES curve, which is white from x = 7.3 on."""
    x = light * 0.72
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)


def _agx(light: np.ndarray) -> np.ndarray:
    """Troy Sobotka's AgX, with the matrices and the polynomial that Filament and three.js use."""
    stops = np.log2(np.maximum(light @ _TO_REC2020 @ _AGX_INSET, 1e-10) / 0.18)
    contrast = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], np.clip((stops + 10) / 16.5, 0, 1))
    return np.maximum(contrast @ _AGX_OUTSET, 0) ** 2.2 @ np.linalg.inv(_TO_REC2020)


def _neutral(light: np.ndarray) -> np.ndarray:
    """Khronos PBR Neutral. It takes off the 4% that every surface mirrors, and bends only what is near white."""
    least = light.min(axis=-1, keepdims=True)
    light = light - np.where(least < 0.08, least - 6.25 * least**2, 0.04)
    peak = np.maximum(light.max(axis=-1, keepdims=True), 0.76)
    bent = 1 - 0.24**2 / (peak - 0.52)
    whitening = 1 - 1 / (0.15 * (peak - bent) + 1)
    return light * (bent / peak) * (1 - whitening) + bent * whitening


TONE_MAPS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "aces": _filmic,
    "agx": _agx,
    "neutral": _neutral,
    "linear": np.asarray,
}
