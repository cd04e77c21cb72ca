"""What the browser gets: pictures, and where in them the sky is."""

from __future__ import annotations

import io
import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from .bands import map_bands
from .resizing import shrink
from .surfaces import FULL_SPAN, Span

MAX_HDR_PANORAMA = 8192
MAX_HDR_FACE = 2048
_MAX_HALF = 65504
_MAX_RAW_PIXELS = 512 * 256


@dataclass(frozen=True)
class Picture:
    """Pixels on the wire.

    "jpeg", "png", "webp" and "avif" are files. The browser applies their EXIF orientation, and their
    colour profile only if `managed`; `width` and `height` are after orientation. "rgb8", "rgba8",
    "rgb16f" and "rgba32f" are little-endian rows, top first, without padding. A true value is the
    stored one times `gain`.
    """

    data: bytes
    format: str
    width: int
    height: int
    managed: bool = False
    gain: float = 1.0
    oriented: bool = False  # whether the file has an EXIF orientation to apply

    def __repr__(self) -> str:
        return f"<Picture {self.format} {self.width} x {self.height}, {len(self.data):,} bytes>"


@dataclass(frozen=True)
class Tile:
    """Part of a picture. `np.rot90(crop, turns)` is the face as seen from inside, or the panorama."""

    picture: int
    box: tuple[int, int, int, int]  # x, y, width, height, in pixels from the top left
    turns: int = 0


@dataclass(frozen=True)
class Packed:
    """One tile is a panorama that covers `span`. Six are front, right, back, left, up and down."""

    pictures: tuple[Picture, ...]
    tiles: tuple[Tile, ...]
    span: Span = FULL_SPAN
    hdr: bool = False


def lossless(pixels: np.ndarray) -> Picture:
    """8-bit RGB or RGBA, as raw rows when small and a quick PNG when large."""
    height, width, channels = pixels.shape
    # Browsers may premultiply a PNG as they decode it, which loses the colour of faint pixels.
    if channels == 4 or width * height <= _MAX_RAW_PIXELS:
        return Picture(pixels.tobytes(), "rgba8" if channels == 4 else "rgb8", width, height)
    return _encode(pixels, "png", compress_level=1)


def fine_jpeg(pixels: np.ndarray) -> Picture:
    return _encode(pixels, "jpeg", quality=95, subsampling="4:4:4")


def small_jpeg(pixels: np.ndarray, budget: float = math.inf) -> Picture:
    """A JPEG within `budget` bytes, if a bearable quality allows it."""
    for quality in (85, 65, 45, 25):
        picture = _encode(pixels, "jpeg", quality=quality, optimize=True)
        if len(picture.data) <= budget:
            break
    return picture


def halves(parts: list[np.ndarray], max_width: int) -> list[Picture]:
    """Linear light as half floats, all with one gain."""
    parts = [shrink(part, max(1, max(part.shape[:2]) / max_width)) for part in parts]
    peak = max(float(part.max()) for part in parts)
    typical = float(np.median(np.concatenate([part[::8, ::8].ravel() for part in parts])))
    # Fit the peak, unless that would push the rest of the sky to where halves lose precision.
    needed = min(peak / _MAX_HALF, typical * 64 or math.inf)
    gain = 2.0 ** math.ceil(math.log2(max(needed, 1)))
    stored = (map_bands(lambda band: np.minimum(band / gain, _MAX_HALF), part, np.float16) for part in parts)
    return [Picture(part.tobytes(), "rgb16f", part.shape[1], part.shape[0], gain=gain) for part in stored]


def _encode(pixels: np.ndarray, format: str, **options: object) -> Picture:
    file = io.BytesIO()
    file.name = f"picture.{format}"  # Given a format instead, Pillow imports five plugins.
    Image.fromarray(pixels).save(file, None, **options)
    return Picture(file.getvalue(), format, pixels.shape[1], pixels.shape[0])
