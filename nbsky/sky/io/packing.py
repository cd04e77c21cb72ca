"""Encode a sky for the browser."""

from __future__ import annotations

import io
import math
from collections.abc import Callable

import numpy as np
from PIL import Image

from ..model.atlas import UNTURNED, Atlas
from ..model.bands import in_threads, map_bands
from ..model.raster import Raster
from ..model.resizing import shrink
from ..model.wire import Packed, Picture, Tile
from ..resample.conversions import to_crop, to_faces
from ..resample.surfaces import Surface

MAX_HDR_PANORAMA = 8192
MAX_HDR_FACE = 2048
_MAX_HALF = 65504
_MAX_JPEG_SIDE = 65_500
_MAX_RAW_PIXELS = 512 * 256


def pack(atlas: Atlas, surface: Callable[[], Surface]) -> Packed:
    """The sky for the browser: its own files where they serve, and resampled if it is turned."""
    if atlas.is_turned:
        span = atlas.covered
        parts = to_faces(atlas, surface()) if atlas.is_cube else [to_crop(atlas, surface(), span)]
        atlas = atlas.with_parts([Raster.holding("turned", part) for part in parts])._replace(span=span, turn=UNTURNED)
    files = [raster.own for raster in atlas.rasters]
    if all(files):
        return Packed(tuple(filter(None, files)), atlas.tiles, atlas.span)
    turns = [0] * len(atlas.tiles)
    if atlas.is_hdr:
        pictures = _halves(atlas.parts(), MAX_HDR_FACE if atlas.is_cube else MAX_HDR_PANORAMA)
    else:
        # Among six files, those that a browser can read still go as they are.
        own = [files[tile.picture] for tile in atlas.tiles]
        turns = [tile.turns if file else 0 for tile, file in zip(atlas.tiles, own, strict=True)]
        jobs = zip(own, atlas.parts(), strict=True)
        pictures = in_threads(lambda job: job[0] or _eight_bit(job[1], atlas), jobs)
    tiles = (Tile(i, (0, 0, p.width, p.height), turns[i]) for i, p in enumerate(pictures))
    return Packed(tuple(pictures), tuple(tiles), atlas.span, atlas.is_hdr)


def lossless(pixels: np.ndarray) -> Picture:
    """8-bit RGB or RGBA, as raw rows when small and a quick PNG when large."""
    height, width, channels = pixels.shape
    # Browsers may premultiply a PNG as they decode it, which loses the colour of faint pixels.
    if channels == 4 or width * height <= _MAX_RAW_PIXELS:
        return Picture(pixels.tobytes(), "rgba8" if channels == 4 else "rgb8", width, height)
    return _encode(pixels, "png", compress_level=1)


def _eight_bit(pixels: np.ndarray, atlas: Atlas) -> Picture:
    if atlas.fidelity == "exact" or max(pixels.shape) > _MAX_JPEG_SIDE:
        return lossless(pixels)
    if atlas.fidelity == "fine":
        return _encode(pixels, "jpeg", quality=95, subsampling="4:4:4")
    for quality in (85, 65, 45, 25):
        picture = _encode(pixels, "jpeg", quality=quality, optimize=True)
        if len(picture.data) <= atlas.budget / len(atlas.tiles):
            break
    return picture


def _halves(parts: list[np.ndarray], max_width: int) -> list[Picture]:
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
