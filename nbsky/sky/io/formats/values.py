"""A picture's numbers exactly as they are stored, for data that is not colour."""

from __future__ import annotations

import io
import warnings
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...errors import SkyError
from ...limits import check_pixels
from ...model.metadata import embedded
from . import pillow
from .arrays import check_array
from .channels import choose, listed
from .decoding import Loaded, is_deep
from .signatures import HEAD, WITHOUT_PILLOW, identify


class Values(NamedTuple):
    array: np.ndarray  # upright, shaped (height, width, 1 to 4)
    is_color: bool = False  # opaque colour, which a Sky holds better
    is_lossy: bool = False
    palette: np.ndarray | None = None  # the file's own RGBA for each value
    metadata: bytes = b""
    declared: str = ""


def read_values(picture: Loaded, parts: int, with_color: bool, channel: str | int | None = None) -> Values:
    """Unless `with_color`, a file that is plainly opaque colour is not decoded, and its array is empty."""
    name, content = picture
    if isinstance(content, np.ndarray):
        array = check_array(name, content, parts)
        return _one(name, Values(array, is_color=array.shape[2] == 3 and array.dtype == np.uint8), channel)
    if isinstance(content, Image.Image):
        return _one(name, _from_image(name, content, parts), channel)
    format = identify(name, content[:HEAD])
    if format == "zip":
        raise SkyError(f"{name} is a zip, where one picture is needed. Name a picture inside it.")
    image = None if format in WITHOUT_PILLOW else _header(name, content, format)
    is_plain = image is not None and (image.mode in ("I;16", "I;16B", "F") or not is_deep(name, content, format, True))
    if format in ("dds", "ktx2") or (
        not with_color and is_plain and image and image.mode == "RGB" and not image.has_transparency_data
    ):
        return Values(np.empty((0, 0, 3)), is_color=True)
    if image and is_plain:
        values = _one(name, _from_image(name, image, parts), channel)
        return values._replace(metadata=values.metadata or embedded(content))

    from . import oiio

    left: list[str] = []
    if format == "hdr":  # It holds only light, and may say how to read that.
        decoded = oiio.read(name, content, format, parts, alpha=True)
        array = _one(name, Values(decoded.array), channel).array
    else:
        decoded, left = oiio.read_data(name, content, format, parts, channel)
        array = decoded.array
    if left and channel is None:
        warnings.warn(f"{name} also has {listed(left)}. To show one, pass channel={left[0]!r}.", stacklevel=4)
    if (
        array.shape[2] in (2, 4)
        and (array[..., -1] == (1 if array.dtype.kind == "f" else np.iinfo(array.dtype).max)).all()
    ):
        array = array[..., :-1]
    if array.shape[2] == 3 and np.array_equal(array[..., :2], array[..., 1:], equal_nan=True):
        array = array[..., :1]  # Renderers write depth three times over.
    is_color = array.shape[2] == 3 and channel is None and array.dtype.itemsize <= (4 if array.dtype.kind == "f" else 2)
    return Values(array, is_color and bool(array.min() >= 0), metadata=embedded(content), declared=decoded.declared)


def _one(name: str, values: Values, channel: str | int | None) -> Values:
    """The chosen channel of a picture whose channels have no names but the usual ones."""
    if channel is None:
        return values
    names = ["Y", "YA", "RGB", "RGBA"][values.array.shape[2] - 1]
    return values._replace(array=values.array[..., choose(name, list(names), channel)], is_color=False)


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
