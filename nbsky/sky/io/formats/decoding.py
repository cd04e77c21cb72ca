"""Choose the decoder for a picture, and settle whether the result is HDR."""

from __future__ import annotations

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...errors import SkyError
from ...limits import check_pixels
from ...model.bands import in_threads
from ...model.raster import Raster, digest
from ...model.tone import to_linear, tonemap
from . import pillow
from .arrays import check_array, exceeds_white, make_finite, to_bytes, to_floats, white_level
from .profiles import srgb_converter
from .signatures import HEAD, identify, stated_size

_BITS_PER_SAMPLE = 258  # a TIFF tag


class Loaded(NamedTuple):
    """One picture in memory, and what to call it in messages."""

    name: str
    content: bytes | Image.Image | np.ndarray


def sky_rasters(pictures: Sequence[Loaded], hdr: bool | None) -> list[Raster]:
    """The pictures of one sky, either all HDR and finite or all 8-bit."""
    parts = len(pictures)
    pictures = [_plain(picture, parts) for picture in pictures]
    arrays = (picture.content for picture in pictures if isinstance(picture.content, np.ndarray))
    keep_floats = any(map(exceeds_white, arrays)) if hdr is None else hdr
    rasters = in_threads(lambda picture: _decode(picture, parts, keep_floats, bool(hdr), False), pictures)
    for raster in rasters:
        if raster.is_hdr:
            make_finite(raster.pixels())
    if hdr is None:
        hdr = any(raster.is_hdr for raster in rasters)
    convert = to_linear if hdr else tonemap
    return [r if r.is_hdr == bool(hdr) else r.mapped(convert, hdr, convert.__name__) for r in rasters]


def flat_raster(picture: Loaded) -> Raster:
    """A picture with its alpha, and floats exactly as they are."""
    return _decode(_plain(picture, 1), 1, True, False, True)


def _plain(picture: Loaded, parts: int) -> Loaded:
    """The picture with its size checked; a float PIL image counts as an array."""
    name, content = picture
    if isinstance(content, Image.Image):
        check_pixels(name, content.size, parts)
        return Loaded(name, pillow.image_array(name, content)) if content.mode == "F" else picture
    return Loaded(name, check_array(name, content, parts)) if isinstance(content, np.ndarray) else picture


def _decode(picture: Loaded, parts: int, keep_floats: bool, deepen: bool, alpha: bool) -> Raster:
    """`deepen` asks for 16-bit pictures as linear light, before their low bits are lost."""
    name, content = picture
    if isinstance(content, Image.Image) and deepen and content.mode.startswith("I"):
        content = pillow.image_array(name, content)
    if isinstance(content, Image.Image):
        return pillow.image_raster(name, content, alpha)
    if isinstance(content, np.ndarray):
        as_floats = keep_floats if content.dtype.kind == "f" else deepen
        return Raster.holding(name, _convert(name, content, as_floats, alpha))
    format = identify(name, content[:HEAD])
    if format == "zip":
        raise SkyError(f"{name} is a zip, where one picture is needed. Name a picture inside it.")
    if _needs_oiio(name, content, format, deepen):
        raster = _oiio_raster(name, content, format, parts, deepen, alpha)
    else:
        raster = pillow.file_raster(name, content, format, parts, alpha)
    raster.file_size = len(content)
    return raster


def _convert(name: str, array: np.ndarray, as_floats: bool, alpha: bool) -> np.ndarray:
    convert = to_floats if as_floats else to_bytes
    return convert(array, white_level(name, array), alpha and array.shape[2] in (2, 4))


def _needs_oiio(name: str, data: bytes, format: str, deepen: bool) -> bool:
    if format != "tiff":
        return format in ("hdr", "exr", "dds") or (deepen and pillow.is_deep_png(data))
    with suppress(SkyError):
        image = pillow.open_header(name, io.BytesIO(data), format)
        bits = np.max(image.getexif().get(_BITS_PER_SAMPLE, 1))
        return bool(bits > 8) and image.mode != "CMYK"
    return True


def _oiio_raster(name: str, data: bytes, format: str, parts: int, deepen: bool, alpha: bool) -> Raster:
    if size := stated_size(format, data[: 2**16]):
        check_pixels(name, size, parts)
    from . import oiio

    array, declared, profile = oiio.read(name, data, format, parts, alpha)
    mode = "RGB" if array.shape[2] >= 3 else "L"
    if array.dtype.kind != "f" and (to_srgb := srgb_converter(profile, mode)):
        pixels = _convert(name, array, False, alpha)
        for top in range(0, len(pixels), 256):
            band = pixels[top : top + 256, :, :3]
            band[:] = to_srgb(Image.fromarray(band))
    elif array.dtype.kind == "f" and array.shape[2] == 3:
        pixels = np.ascontiguousarray(array)
    else:
        pixels = _convert(name, array, array.dtype.kind == "f" or deepen, alpha)
    raster = Raster.holding(name, pixels, digest(data, str(pixels.dtype)))
    raster.declared = declared
    return raster
