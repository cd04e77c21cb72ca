"""Write one picture, with its metadata, in the format of a path's suffix."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin

from ...errors import SkyError
from ...model.metadata import Fields, as_lines, as_xmp
from ...model.tone import to_linear, tonemap
from . import oiio
from .cubemaps import CUBE_SUFFIXES, write_cube

_JPEG = {"format": "jpeg", "quality": 95, "subsampling": "4:4:4"}
_TIFF = {"format": "tiff", "compression": "tiff_adobe_deflate"}
_PILLOW: dict[str, dict[str, Any]] = {
    ".png": {"format": "png", "compress_level": 3},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": {"format": "webp", "quality": 95},
    ".avif": {"format": "avif", "quality": 90, "subsampling": "4:4:4", "speed": 8},
    ".tga": {"format": "tga"},
    ".bmp": {"format": "bmp"},
    ".tif": _TIFF,
    ".tiff": _TIFF,
}
SUFFIXES = (*_PILLOW, ".hdr", ".exr", *CUBE_SUFFIXES)
_MAX_SIDE = {".webp": 16_383, ".avif": 32_768, ".jpg": 65_500, ".jpeg": 65_500, ".tga": 65_535}
_XMP_TAG = 700  # of a TIFF
_TGA_FOOTER = 26  # bytes, which must stay last


def write_picture(
    path: Path, pixels: np.ndarray, fields: Fields, quality: int | None = None, cube: bool = False
) -> None:
    """With `cube`, the picture is a column of six faces, in a format that has cube maps."""
    suffix = path.suffix.lower()
    is_hdr = pixels.dtype != np.uint8
    if max(pixels.shape[:2]) > _MAX_SIDE.get(suffix, np.inf):
        raise SkyError(f"{suffix} holds at most {_MAX_SIDE[suffix]:,} pixels each way. Use .png or a smaller size.")
    if suffix in CUBE_SUFFIXES:
        write_cube(path, pixels.reshape(6, -1, *pixels.shape[1:]))
    elif suffix not in _PILLOW or (is_hdr and _PILLOW[suffix] is _TIFF):
        oiio.write(path, pixels if is_hdr else to_linear(pixels), as_lines(fields), cube)
    else:
        path.write_bytes(_encode(tonemap(pixels), dict(_PILLOW[suffix]), fields, quality))


def _encode(pixels: np.ndarray, options: dict[str, Any], fields: Fields, quality: int | None) -> memoryview:
    format, xmp = options["format"], as_xmp(fields)
    if quality and "quality" in options:
        options["quality"] = quality
    if format == "png":
        options["pnginfo"] = PngImagePlugin.PngInfo()
        options["pnginfo"].add_itxt("XML:com.adobe.xmp", xmp)
    elif format == "tiff":
        options["tiffinfo"] = {_XMP_TAG: xmp}
    # In memory, because Pillow's own writing to a file takes a short write for a whole one.
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, xmp=xmp, **options)
    if format in ("bmp", "tga"):
        # These have no place for metadata, but their readers stop at the end of the pixels.
        end = file.seek(-_TGA_FOOTER if format == "tga" else 0, io.SEEK_END)
        footer = file.read()
        file.seek(end)
        file.write(xmp + footer)
    if format == "bmp":
        file.getbuffer()[2:6] = file.tell().to_bytes(4, "little")  # the file's size
    return file.getbuffer()
