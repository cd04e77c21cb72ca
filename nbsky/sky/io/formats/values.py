"""A picture's numbers exactly as they are stored, for data that is not colour."""

from __future__ import annotations

import io
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...errors import SkyError
from ...limits import check_pixels
from ...model.metadata import embedded
from . import pillow
from .arrays import check_array
from .decoding import Loaded, is_deep
from .signatures import HEAD, identify


class Values(NamedTuple):
    array: np.ndarray  # upright, shaped (height, width, 1 to 4)
    is_color: bool = False  # opaque colour, which a Sky holds better
    is_lossy: bool = False
    palette: np.ndarray | None = None  # the file's own RGBA for each value
    metadata: bytes = b""
    declared: str = ""


def read_values(picture: Loaded, parts: int, with_color: bool) -> Values:
    """Unless `with_color`, a file that is plainly opaque colour is not decoded, and its array is empty."""
    name, content = picture
    if isinstance(content, np.ndarray):
        array = check_array(name, content, parts)
        return Values(array, is_color=array.shape[2] == 3 and array.dtype == np.uint8)
    if isinstance(content, Image.Image):
        return _from_image(name, content, parts)
    format = identify(name, content[:HEAD])
    if format == "zip":
        raise SkyError(f"{name} is a zip, where one picture is needed. Name a picture inside it.")
    image = None if format in ("hdr", "exr", "dds") else _header(name, content, format)
    if format == "dds" or (not with_color and image and image.mode == "RGB" and not image.has_transparency_data):
        return Values(np.empty((0, 0, 3)), is_color=True)
    if image and (len(image.getbands()) == 1 or not is_deep(name, content, format, False)):
        values = _from_image(name, image, parts)
        return values._replace(metadata=values.metadata or embedded(content))

    from . import oiio

    array, declared, _ = oiio.read(name, content, format, parts, alpha=True)
    if array.shape[2] == 4 and array.dtype.kind == "f" and (array[..., 3] == 1).all():
        array = array[..., :3]
    if array.shape[2] == 3 and np.array_equal(array[..., :2], array[..., 1:], equal_nan=True):
        array = array[..., :1]  # Renderers write depth three times over.
    return Values(array, array.shape[2] == 3 and bool(array.min() >= 0), metadata=embedded(content), declared=declared)


def _header(name: str, content: bytes, format: str) -> Image.Image | None:
    try:
        return pillow.open_header(name, io.BytesIO(content), format)
    except SkyError:
        if format == "tiff":  # of a kind that only OpenImageIO reads
            return None
        raise


def _from_image(name: str, image: Image.Image, parts: int) -> Values:
    check_pixels(name, image.size, parts)
    metadata, is_lossy = pillow.xmp(image), image.format == "JPEG"
    if len(image.getbands()) > 1:
        array = pillow.image_pixels(name, image, alpha=True)
        is_opaque = array[..., 3:].min(initial=255) == 255
        return Values(array[..., :3] if is_opaque else array, bool(is_opaque), is_lossy, metadata=metadata)
    array, palette = pillow.image_array(name, image), None
    if image.mode == "P":
        swatch = image.resize((256, 1), Image.Resampling.NEAREST)
        swatch.putdata(range(256))
        palette = np.asarray(swatch.convert("RGBA"))[0]
    return Values(array, False, is_lossy, palette, metadata)
