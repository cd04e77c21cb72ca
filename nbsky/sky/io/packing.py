"""Encode pixels for the browser. `frontend/assets/decode.ts` reads them."""

from __future__ import annotations

import io
import math
import zlib

import numpy as np
from PIL import Image

from ..model.wire import Picture

_MAX_HALF = 65504
#: A sky that is dimmer than this is scaled up.
_DIM = 2**-6
MAX_RAW_PIXELS = 512 * 256
#: Bytes a pixel up to which a better encoding is worth its weight. Smooth skies and flat art stay under it.
_LIGHT = 0.25
#: About how much more a JPEG weighs at quality 95 than at 90.
_FINER = 1.4
#: Radiance files have no more than 7 bits after the leading one, and a half float has 10.
_SPARE_BITS = 3


def lossless(pixels: np.ndarray) -> Picture:
    """8-bit RGB or RGBA, as raw rows when small and a quick PNG when large."""
    height, width, channels = pixels.shape
    # Browsers may premultiply a PNG as they decode it, which loses the colour of faint pixels.
    if channels == 4 or width * height <= MAX_RAW_PIXELS:
        return Picture(pixels.tobytes(), "rgba8" if channels == 4 else "rgb8", width, height)
    return png(pixels)


def deflated(pixels: np.ndarray) -> Picture:
    """8-bit RGBA, for flat art."""
    return Picture(zlib.compress(pixels.tobytes(), 1), "deflated", pixels.shape[1], pixels.shape[0])


def png(pixels: np.ndarray) -> Picture:
    return _encode(pixels, "png", compress_level=1)


def jpeg(pixels: np.ndarray) -> Picture:
    """Finely where it is smooth, since blocks would show there. Grain hides them."""
    usual = _encode(pixels, "jpeg", quality=90, subsampling="4:4:4")
    return _encode(pixels, "jpeg", quality=95, subsampling="4:4:4") if _is_light(usual, _FINER) else usual


def png_or_jpeg(pixels: np.ndarray) -> Picture:
    """Lossless for flat art, and not for a photograph."""
    exact = png(pixels)
    return exact if _is_light(exact) else jpeg(pixels)


def gain_for(parts: list[np.ndarray]) -> float:
    """The power of two to divide some light by, so that half floats hold it."""
    peak = max(float(part.max()) for part in parts)
    sparse = (part[:: len(part) // 64 + 1, :: len(part) // 64 + 1] for part in parts)
    typical = float(np.median(np.concatenate([part.ravel() for part in sparse])))
    # Fit the peak, unless that would push the rest of the sky to where halves lose precision.
    needed = min(peak / _MAX_HALF, typical * 512 or math.inf)
    usual = typical or peak or 1
    return 2.0 ** math.ceil(math.log2(max(needed, usual if usual < _DIM else 1)))


def halves(light: np.ndarray, gain: float, exact: bool) -> Picture:
    """Half floats, deflated. Unless `exact` they are rounded by up to 0.4%, as in a Radiance file, or 0.8% in grain.

    A half's bits count up as its logarithm does, so neighbours differ by small whole numbers at any brightness. The
    first byte is how many low bits were dropped. Then come each value's difference from the one before, as planes of
    green, red less green and blue less green, with the sign in the lowest bit: all low bytes, then all high bytes.
    """
    bits = np.minimum(light / gain, _MAX_HALF).astype(np.float16).view(np.uint16) & 0x7FFF
    is_grainy = np.percentile(np.abs(np.diff(bits[::16, :, 1].astype(int))), 25) >= 2 ** (_SPARE_BITS - 1)
    # The smallest halves have no leading one, and so no bits to spare.
    is_faint = np.mean(bits - np.uint16(1) < 0x3FF) > 0.01
    spare = 0 if exact or is_faint else _SPARE_BITS + int(is_grainy)
    # Ties go to the even one, or the whole sky would gain a little light.
    rounded = (bits + (2**spare - 1 + (bits >> spare & 1)) // 2) >> spare
    red, green, blue = np.minimum(rounded, 0x7BFF >> spare).reshape(-1, 3).T
    steps = np.diff(np.stack([green, red - green, blue - green]), prepend=np.uint16(0)).view(np.int16)
    planes = (steps << 1 ^ steps >> 15).astype("<i2").view(np.uint8).reshape(-1, 2).T
    packer = zlib.compressobj(strategy=zlib.Z_RLE)  # Grain has no repeats worth a search.
    data = packer.compress(bytes([spare]) + planes.tobytes()) + packer.flush()
    return Picture(data, "halves", light.shape[1], light.shape[0])


def _is_light(picture: Picture, growth: float = 1) -> bool:
    return growth * len(picture.data) <= _LIGHT * picture.width * picture.height


def _encode(pixels: np.ndarray, format: str, **options: object) -> Picture:
    file = io.BytesIO()
    file.name = f"picture.{format}"  # Given a format instead, Pillow imports five plugins.
    Image.fromarray(pixels).save(file, None, **options)
    return Picture(file.getvalue(), format, pixels.shape[1], pixels.shape[0])
