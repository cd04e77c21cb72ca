"""An animated GIF, WebP or PNG. Its frames keep their exact colours and their alpha."""

from __future__ import annotations

import threading

import numpy as np
from PIL import Image

from nbsky.media.files import MediaFile
from nbsky.media.reel import Reel, Timing
from nbsky.sky import SkyError
from nbsky.sky.io import packing
from nbsky.sky.io.finding.sources import NamedBytes
from nbsky.sky.io.formats.signatures import damaged
from nbsky.sky.limits import check_bytes
from nbsky.sky.model.wire import Part

#: In all its frames together. They must all be decoded to learn how long each lasts.
MAX_PIXELS = 2**31
_FAULTS = (OSError, ValueError, EOFError, SyntaxError, IndexError, Image.DecompressionBombError)


class Animation(Reel):
    def __init__(self, file: MediaFile, image: Image.Image, length: int) -> None:
        self.name, self.fingerprint, self._image = file.name, file.fingerprint, image
        self._lock = threading.Lock()
        if image.width * image.height * length > MAX_PIXELS:
            raise SkyError(f"{file.name} has over the limit of {MAX_PIXELS:,} pixels in all. Save it as a video.")
        # Browsers show a frame of up to 10 ms for 100.
        lengths = [self._load(index).info.get("duration", 0) / 1000 for index in range(length)]
        ends = np.cumsum([each if each > 0.01 else 0.1 for each in lengths])
        self.timing = Timing.of(np.r_[0, ends[:-1]], float(ends[-1]))

    @classmethod
    def open(cls, file: MediaFile) -> Animation | None:
        """None for a still, and for a file whose fault is better told by whatever opens stills."""
        with file.open() as stream:
            check_bytes(file.name, stream.seek(0, 2))
            stream.seek(0)
            content = NamedBytes(stream.read(), file.name)
        try:
            image = Image.open(content, formats=["GIF", "WEBP", "PNG"])
            length = getattr(image, "n_frames", 1)
        except _FAULTS:
            return None
        return cls(file, image, length) if length > 1 else None

    def _load(self, index: int) -> Image.Image:
        try:
            self._image.seek(index)
            self._image.load()
        except _FAULTS as error:
            raise damaged(self.name, error) from error
        return self._image

    def pixels(self, index: int) -> np.ndarray:
        with self._lock:
            return np.asarray(self._load(index).convert("RGBA"))

    def _part(self, kind: str, number: int) -> Part:
        pixels = self.pixels(number)
        is_opaque = pixels[..., 3].min() == 255
        return (packing.png(pixels[..., :3]) if is_opaque else packing.deflated(pixels)).part()
