"""Flat pictures, for the reveal canvas and for shader channels. They are read as skies are."""

from __future__ import annotations

from typing import Any

import numpy as np

from .io.finding.sources import load_picture
from .io.formats.arrays import to_bytes, to_floats
from .io.formats.decoding import flat_raster
from .io.packing import lossless
from .model.once import Once
from .model.raster import Raster
from .model.resizing import resize
from .model.tone import tonemap
from .model.wire import Part, Picture

_DRAFT_WIDTH = 480


class FlatPicture:
    """An immutable picture, with its alpha."""

    def __init__(self, raster: Raster, is_light: bool) -> None:
        """Floats from a file are linear light. Those of an array are data, shown from 0 to 1."""
        self._raster = raster
        self._is_light = is_light
        self._packed = Once(lambda: _pack(raster))

    @property
    def size(self) -> tuple[int, int]:
        return self._raster.size

    @property
    def fingerprint(self) -> str:
        """Equal for pictures with the same content."""
        return self._raster.key()

    def pack(self) -> Picture:
        """The picture for the browser: its own file where possible, and never lossy."""
        return self._packed()

    def part(self) -> Part:
        return self.pack().part()

    def pixels(self) -> np.ndarray:
        """uint8, or float32 that keeps its values."""
        return self._raster.pixels()

    def thumbnail(self, width: int) -> np.ndarray:
        """uint8 RGBA of this width, in the picture's proportions."""
        factor = 1 << max(0, (self.size[0] // width).bit_length() - 1)
        pixels = self._raster.reduced(factor)
        shown = to_bytes(pixels, 1 if self._raster.is_hdr else 255, alpha=True)
        if self._raster.is_hdr and self._is_light:
            shown[..., :3] = tonemap(pixels[..., :3])
        return resize(shown, (width, max(1, round(width * self.size[1] / self.size[0]))))

    def __repr__(self) -> str:
        return f"<FlatPicture {self._raster}>"


def open_picture(source: Any, as_data: bool = True) -> FlatPicture:
    """Open a path, a URL, bytes, a file object, a PIL image or an array. Bad ones raise SkyError.

    As data, an array's floats keep their values. Otherwise it is a picture to look at, whose white is found
    as a sky's is.
    """
    if isinstance(source, FlatPicture):
        return source
    loaded = load_picture(source)
    picture = FlatPicture(flat_raster(loaded, as_data), isinstance(loaded.content, bytes))
    if isinstance(loaded.content, bytes):
        picture.thumbnail(min(_DRAFT_WIDTH, picture.size[0]))  # proves that a JPEG is whole
    return picture


def _pack(raster: Raster) -> Picture:
    if raster.is_hdr:
        return Picture(to_floats(raster.pixels(), 1, alpha=True).tobytes(), "rgba32f", *raster.size)
    if raster.own:
        return raster.own
    pixels = raster.pixels()
    return lossless(pixels[..., :3] if pixels[..., 3:].min(initial=255) == 255 else pixels)
