"""Choose the decoder for a picture, and settle whether the result is HDR."""

from __future__ import annotations

import io
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image

from ....digests import digest
from ...errors import SkyError
from ...limits import check_pixels
from ...model.bands import in_threads
from ...model.metadata import embedded
from ...model.raster import Raster
from ...model.tone import to_linear, tonemap
from . import pillow
from .arrays import check_array, make_finite, to_bytes, to_floats
from .levels import apparent_white, holds_levels, stored_white
from .profiles import srgb_converter
from .signatures import HEAD, WITHOUT_PILLOW, identify, stated_size

_BITS_PER_SAMPLE, _COMPRESSION, _PHOTOMETRIC = 258, 259, 262  # TIFF tags


class Loaded(NamedTuple):
    """One picture in memory, and what to call it in messages."""

    name: str
    content: bytes | Image.Image | np.ndarray


def sky_rasters(pictures: Sequence[Loaded], hdr: bool | None) -> list[Raster]:
    """The pictures of one sky, either all HDR and finite or all 8-bit."""
    parts = len(pictures)
    pictures = [_plain(picture, parts) for picture in pictures]
    # Faces are judged together, as one may be too dark to show what its numbers mean.
    alike: dict[str, list[np.ndarray]] = {}
    for _, content in pictures:
        if isinstance(content, np.ndarray):
            alike.setdefault(_kind(content), []).append(content)
    whites = {kind: apparent_white(pictures[0].name, arrays, hdr) for kind, arrays in alike.items()}

    def decode(picture: Loaded) -> Raster:
        name, content = picture
        if isinstance(content, np.ndarray):
            return Raster.holding(name, _convert(content, whites[_kind(content)], bool(hdr), False))
        return _decode(name, content, parts, hdr, False)

    rasters = in_threads(decode, pictures)
    for raster in rasters:
        if raster.is_hdr:
            make_finite(raster.pixels())
    if hdr is None:
        hdr = any(raster.is_hdr for raster in rasters)
    convert = to_linear if hdr else tonemap
    return [r if r.is_hdr == bool(hdr) else r.mapped(convert, hdr, convert.__name__) for r in rasters]


def flat_raster(picture: Loaded, as_data: bool = True) -> Raster:
    """A picture with its alpha. As data, an array's floats stay exactly as they are."""
    name, content = _plain(picture, 1)
    if not isinstance(content, np.ndarray):
        return _decode(name, content, 1, False, True)
    if as_data:
        white = None if content.dtype.kind == "f" else stored_white(name, [content])
    else:
        white = apparent_white(name, [content], False)
    return Raster.holding(name, _convert(content, white, False, True))


def _kind(array: np.ndarray) -> str:
    return "float" if array.dtype.kind == "f" else array.dtype.name


def _plain(picture: Loaded, parts: int) -> Loaded:
    """The picture with its size checked; a float PIL image counts as an array."""
    name, content = picture
    if isinstance(content, Image.Image):
        check_pixels(name, content.size, parts)
        return Loaded(name, pillow.image_array(name, content)) if content.mode == "F" else picture
    return Loaded(name, check_array(name, content, parts)) if isinstance(content, np.ndarray) else picture


def _convert(array: np.ndarray, white: float | None, deepen: bool, alpha: bool) -> np.ndarray:
    """Without a `white` the array is light. `deepen` asks for integers as light too, before low bits are lost."""
    return (to_floats if deepen or not white else to_bytes)(array, white or 1, alpha and array.shape[2] in (2, 4))


def _decode(name: str, content: bytes | Image.Image, parts: int, hdr: bool | None, alpha: bool) -> Raster:
    if isinstance(content, Image.Image):
        if hdr and content.mode.startswith("I"):
            array = pillow.image_array(name, content)
            return Raster.holding(name, _convert(array, stored_white(name, [array]), True, alpha))
        return pillow.image_raster(name, content, alpha)
    format = identify(name, content[:HEAD])
    if format == "zip":
        raise SkyError(f"{name} is a zip, where one picture is needed. Name a picture inside it.")
    if is_deep(name, content, format, bool(hdr)):
        raster = _deep_raster(name, content, format, parts, hdr, alpha)
    else:
        raster = pillow.file_raster(name, content, format, parts, alpha)
    raster.file_size = len(content)
    return raster


def is_deep(name: str, data: bytes, format: str, deepen: bool) -> bool:
    """Whether Pillow cannot read the file, or would lose bits that are needed."""
    if format != "tiff":
        return format in WITHOUT_PILLOW or (deepen and pillow.is_deep_png(data))
    with suppress(SkyError):
        image = pillow.open_header(name, io.BytesIO(data), format)
        tags = image.getexif()
        is_raw_ycbcr = (tags.get(_COMPRESSION, 1), tags.get(_PHOTOMETRIC)) == (1, 6)  # which Pillow 11 misreads
        return is_raw_ycbcr or (bool(np.max(tags.get(_BITS_PER_SAMPLE, 1)) > 8) and image.mode != "CMYK")
    return True


def _deep_raster(name: str, data: bytes, format: str, parts: int, hdr: bool | None, alpha: bool) -> Raster:
    if size := stated_size(format, data[: 2**16]):
        check_pixels(name, size, parts)
    from . import dds, ktx2, oiio

    data = dds.with_true_levels(name, data) if format == "dds" else data
    if format == "dds" and (floats := dds.float_format(data)):
        array, is_cube = dds.read_floats(name, data, *floats)
        declared, profile = "dds" if is_cube else "", None
    elif format == "ktx2":
        array, is_cube = ktx2.read(name, data, as_stored=alpha, deepen=bool(hdr))
        declared, profile = "ktx2" if is_cube else "", None
    else:
        array, declared, profile = oiio.read(name, data, format, parts, alpha)
    metadata = embedded(data)

    white = None if array.dtype.kind == "f" else stored_white(name, [array])
    is_foreign_tiff = format == "tiff" and b"nbsky:" not in metadata
    if is_foreign_tiff and not (white or hdr or alpha) and holds_levels(array):
        white = 255  # Science tools save `pixels.astype(float)` this way.
    if white and (to_srgb := srgb_converter(name, profile, "RGB" if array.shape[2] >= 3 else "L")):
        pixels = _convert(array, white, False, alpha)
        for top in range(0, len(pixels), 256):
            band = pixels[top : top + 256, :, :3]
            band[:] = to_srgb(Image.fromarray(band))
    elif not white and array.shape[2] == 3:
        pixels = np.ascontiguousarray(array)
    else:
        pixels = _convert(array, white, bool(hdr), alpha)
    raster = Raster.holding(name, pixels, digest(data, str(pixels.dtype)))
    raster.declared, raster.metadata = declared, metadata
    return raster
