"""One stored picture, whose pixels may still be compressed or not yet drawn."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ...digests import digest
from .bands import map_bands
from .once import Once
from .resizing import resize, shrink
from .wire import Picture


class Raster:
    """Pixels shaped (height, width, channels): uint8 sRGB, or float32 linear light if `is_hdr`."""

    own: Picture | None = None  # the file itself, where a browser decodes it to the same pixels
    file_size: int | None = None
    metadata = b""  # as `metadata.py` reads it
    declared = ""  # the layout that the file's header states
    # If it was made by moving another's pixels: that one, and the same move for data, which mixes no values.
    moved: tuple[Raster, Callable[[np.ndarray], np.ndarray]] | None = None
    redraw: Callable[[np.ndarray], np.ndarray] | None = None  # and the move itself
    _held: np.ndarray | None = None

    def __init__(
        self,
        name: str,
        size: tuple[int, int],
        is_hdr: bool,
        pixels: Callable[[], np.ndarray],
        key: Callable[[], str],
        draft: Callable[[int], np.ndarray] | None = None,
    ) -> None:
        """`draft(factor)` makes the picture that many times smaller without making all of it first."""
        self.name = name
        self.size = size
        self.is_hdr = is_hdr
        self.pixels = pixels
        self.key = Once(key)
        self._draft = draft or (lambda factor: shrink(pixels(), factor))
        self._reduced: dict[int, Once[np.ndarray]] = {}

    @classmethod
    def holding(cls, name: str, pixels: np.ndarray, key: str | None = None) -> Raster:
        """A raster that takes over the array, which nobody may change afterwards."""
        size = pixels.shape[1], pixels.shape[0]
        raster = cls(name, size, pixels.dtype != np.uint8, lambda: pixels, lambda: key or digest(pixels))
        raster._held = pixels
        return raster

    def reduced(self, factor: int) -> np.ndarray:
        """The picture about `factor` times smaller each way, for a power of two. Cached."""
        draft = self._draft
        return self._reduced.setdefault(factor, Once(lambda: draft(factor)))()

    def sketch(self, factor: int) -> np.ndarray:
        """Like `reduced`, only to be judged and never shown: it may skip rows to save time."""
        if self._held is None:
            return self.reduced(factor)
        rows = self._held[min(factor, self.size[1]) // 2 :: factor]
        return resize(rows, (max(1, round(self.size[0] / factor)), len(rows)))

    def mapped(self, function: Callable[[np.ndarray], np.ndarray], is_hdr: bool, label: str) -> Raster:
        """This picture with a function, which `label` identifies, applied to each value on demand."""
        return self._derived(partial(map_bands, function, dtype=np.float32 if is_hdr else np.uint8), is_hdr, label)

    def redrawn(self, function: Callable[..., np.ndarray], label: str, size: tuple[int, int] | None = None) -> Raster:
        """This picture through a function that moves its pixels about, and does so alike at every size.

        Given `nearest=True`, the function must move any array without mixing its values. `size` is the result's.
        """
        result = self._derived(function, self.is_hdr, label)
        result.size = size or self.size
        result.moved, result.redraw = (self, partial(function, nearest=True)), function
        result.pixels, result.file_size = Once(result.pixels), self.file_size
        return result

    def _derived(self, convert: Callable[[np.ndarray], np.ndarray], is_hdr: bool, label: str) -> Raster:
        result = Raster(
            self.name,
            self.size,
            is_hdr,
            lambda: convert(self.pixels()),
            lambda: digest(self.key(), label),
            lambda factor: convert(self.reduced(factor)),
        )
        result.metadata, result.declared = self.metadata, self.declared
        return result

    def __str__(self) -> str:
        return f"{self.name} ({self.size[0]} x {self.size[1]})"
