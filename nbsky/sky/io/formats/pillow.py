"""The formats that Pillow reads."""

from __future__ import annotations

import io
import re
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from PIL import Image

from ....digests import digest
from ...errors import SkyError
from ...limits import check_pixels
from ...model.bands import fill_bands
from ...model.metadata import embedded
from ...model.raster import Raster
from ...model.resizing import shrink
from ...model.wire import Picture
from . import stripping
from .arrays import check_array, to_bytes
from .levels import stored_white
from .profiles import only_color, srgb_converter
from .signatures import damaged

_ORIENTATION = 0x0112
# An AVIF's or a PNG's colour description, whose transfer function is 16 or 18.
_BROADCAST_HDR = re.compile(rb"(colrnclx\0.\0|\0\0\0\x04cICP.)[\x10\x12]", re.DOTALL)
# For each EXIF orientation: whether to transpose, then the steps along rows and columns.
_UPRIGHT = {
    2: (0, 1, -1),
    3: (0, -1, -1),
    4: (0, -1, 1),
    5: (1, 1, 1),
    6: (1, 1, -1),
    7: (1, -1, -1),
    8: (1, -1, 1),
}
_FAILURES = (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError, struct.error)
_HUGE_PIXELS = 2**25
_guard = threading.RLock()


@contextmanager
def _own_limit() -> Iterator[None]:
    """Pillow warns at sizes that are ordinary for a sky, and has only a global setting for it."""
    with _guard:
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = usual


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except SkyError:
        raise
    except Image.UnidentifiedImageError as error:
        raise damaged(name, "its header cannot be read") from error
    except _FAILURES as error:
        raise damaged(name, error) from error


def open_header(name: str, file: IO[bytes], format: str) -> Image.Image:
    """The image, not yet decoded."""
    with _reporting(name), _own_limit():
        return Image.open(file, formats=[format.upper()])


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """A view of stored pixels the way up that an EXIF orientation says."""
    transpose, rows, columns = _UPRIGHT.get(orientation, (0, 1, 1))
    return (pixels.swapaxes(0, 1) if transpose else pixels)[::rows, ::columns]


def upright_size(image: Image.Image) -> tuple[int, int]:
    return (image.height, image.width) if _orientation(image) > 4 else image.size


def _exif(image: Image.Image) -> Image.Exif:
    # Not getexif(), which decodes a whole PNG, and heeds an XMP orientation that browsers do not.
    exif = Image.Exif()
    try:
        exif.load(image.info.get("exif", b""))
    except _FAILURES:
        return Image.Exif()
    return exif


def _orientation(image: Image.Image) -> int:
    # Pillow turns a TIFF by itself. Android writes the invalid 0.
    value = 1 if image.format == "TIFF" else _exif(image).get(_ORIENTATION)
    return value if isinstance(value, int) and value in _UPRIGHT else 1


def xmp(image: Image.Image) -> bytes:
    found = image.info.get("xmp", b"")
    return found if isinstance(found, bytes) else str(found).encode()


def _load(name: str, image: Image.Image) -> None:
    with _reporting(name):
        if image.format == "TIFF":  # the one format that checks its size again
            with _own_limit():
                image.load()
        else:
            image.load()


def image_pixels(name: str, image: Image.Image, alpha: bool = False) -> np.ndarray:
    """Upright uint8 sRGB, with alpha if that is wanted and the image has any."""
    _load(name, image)
    alpha = alpha and image.has_transparency_data
    convert = srgb_converter(name, image.info.get("icc_profile"), image.mode)
    white = stored_white(name, [np.asarray(image)]) if image.mode == "I" else 65535

    def band(rows: slice) -> np.ndarray:
        part = image.crop((0, rows.start, image.width, rows.stop))
        if part.mode.startswith("I"):  # Pillow would clip these to 255, not scale them
            part = Image.fromarray(to_bytes(np.atleast_3d(np.asarray(part)), white))
        elif part.has_transparency_data:
            part = (part.convert("LA") if part.mode == "La" else part).convert("RGBA")
        color = convert(part) if convert else np.asarray(part if part.mode == "RGB" else part.convert("RGB"))
        return np.dstack([color, np.asarray(part.convert("RGBA"))[..., 3]]) if alpha else color

    # Bands go straight to their upright place: np.asarray(image) would hold two more copies.
    width, height = upright_size(image)
    pixels = np.empty((height, width, 3 + alpha), np.uint8)
    orientation = _orientation(image)
    with _reporting(name):
        fill_bands(upright(pixels, {6: 8, 8: 6}.get(orientation, orientation)), band, image.width // 4)
    return pixels


def _pixels_in_place(name: str, image: Image.Image) -> np.ndarray:
    """`image_pixels` for an upright RGB JPEG that is not yet decoded, in 4 bytes a pixel instead of 7.

    Pillow decodes into memory that an image already has, and keeps 4 bytes a pixel. Rows then close up to 3.
    """
    width, height = image.size
    memory = np.empty(4 * width * height, np.uint8)
    image.im = Image.frombuffer("RGBX", image.size, memory, "raw", "RGBX", 0, 1).im
    _load(name, image)
    convert = srgb_converter(name, image.info.get("icc_profile"), "RGB") or np.asarray
    for top in range(0, height, 16):
        band = convert(image.crop((0, top, width, min(top + 16, height))).convert("RGB"))
        memory[3 * width * top :][: band.size] = band.ravel()
    image.close()
    memory.resize((height, width, 3), refcheck=False)
    return memory


def image_array(name: str, image: Image.Image) -> np.ndarray:
    """The upright values of a float or 16-bit grey image, as they are."""
    _load(name, image)
    return upright(check_array(name, np.asarray(image)), _orientation(image))


def image_raster(name: str, image: Image.Image, alpha: bool = False, key: str | None = None) -> Raster:
    raster = Raster.holding(name, image_pixels(name, image, alpha), key)
    raster.metadata = xmp(image)
    return raster


def file_raster(name: str, data: bytes, format: str, parts: int, alpha: bool) -> Raster:
    """A JPEG stays compressed until its pixels are needed. Other formats have no cheap draft."""
    image = open_header(name, io.BytesIO(data), format)
    check_pixels(name, image.size, parts)
    if format in ("avif", "png") and _BROADCAST_HDR.search(data, 0, 4096):
        raise SkyError(f"{name} is HDR in the PQ or HLG encoding, which is not supported. Export it as OpenEXR.")
    managed = srgb_converter(name, image.info.get("icc_profile"), image.mode) is not None
    profile = only_color(image.info["icc_profile"]) if managed else b""
    if format == "jpeg":
        bare = stripping.jpeg(data, profile, _orientation(image))
        raster = _jpeg_raster(name, bare or data, image, is_bare=bool(bare))
        bare = bare if image.mode != "CMYK" else None
    else:
        raster = image_raster(name, image, alpha, digest(data))
        raster.metadata = raster.metadata or embedded(data)
        bare = _stripped(image, data, profile)
    if bare:
        raster.own = Picture(bare, format, *raster.size, managed)
    return raster


def _jpeg_raster(name: str, data: bytes, header: Image.Image, is_bare: bool) -> Raster:
    is_progressive = is_bare and header.info.get("progressive")

    def draft(factor: int) -> np.ndarray:
        content = stripping.first_passes(data) if is_progressive and factor >= 4 else data
        image = open_header(name, io.BytesIO(content), "jpeg")
        scale = min(factor, 8, *image.size)  # libjpeg scales as it decodes, by up to 8
        image.draft(None, (image.width // scale, image.height // scale))
        is_plain = image.mode == "RGB" and _orientation(image) == 1
        is_huge = is_plain and image.width * image.height >= _HUGE_PIXELS
        return shrink((_pixels_in_place if is_huge else image_pixels)(name, image), factor / scale)

    raster = Raster(name, upright_size(header), False, lambda: draft(1), lambda: digest(data), draft)
    raster.metadata = xmp(header)
    return raster


def is_deep_png(data: bytes) -> bool:
    return data.startswith(b"\x89PNG") and data[24:25] == b"\x10"


def _stripped(image: Image.Image, data: bytes, profile: bytes) -> bytes | None:
    """A file other than a JPEG for the browser; None if that would not decode it to the same pixels."""
    if image.format not in ("PNG", "WEBP", "AVIF") or is_deep_png(data) or getattr(image, "is_animated", False):
        return None
    if image.mode in ("RGBA", "LA"):
        is_opaque = image.getchannel("A").getextrema() == (255, 255)
    else:
        is_opaque = not image.has_transparency_data
    if not is_opaque or _orientation(image) != 1:
        return None
    if image.format == "AVIF":
        from . import avif

        return avif.stripped(data, profile)
    return stripping.png(data, profile) if image.format == "PNG" else stripping.webp(data, profile, image.size)
