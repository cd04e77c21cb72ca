"""A video file, for a channel or a skybox."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from nbsky.digests import digest
from nbsky.media import decoding
from nbsky.media.files import MediaFile
from nbsky.media.reel import Reel
from nbsky.media.sound import SoundTrack, pieces_during
from nbsky.sky import SkyError
from nbsky.sky.io import packing
from nbsky.sky.limits import check_pixels
from nbsky.sky.model.resizing import resize
from nbsky.sky.model.wire import Part

#: A frame with more pixels goes to the headless browser as a JPEG.
_MAX_LOSSLESS = 1920 * 1080


class Video(Reel):
    """A page plays its segments. The headless browser takes "frame" parts, so it needs no codec and no seeking."""

    def __init__(self, file: MediaFile) -> None:
        self.file, self.name, self.fingerprint = file, file.name, file.fingerprint
        with file.reading(), file.container() as container:
            from nbsky.media import segments

            stream = decoding.picture_stream(container)
            if stream is None or stream.codec_context is None:
                raise SkyError(f"{file.name} has no video that can be decoded. Save it as MP4 with H.264.")
            self._index = index = decoding.read_index(file.name, container, stream)
            self._curve = stream.codec_context.color_trc
            self.timing = index.timing
            self._decoder = decoding.Decoder(file, index)
            first = self._decoder.frame(0)
            own = None if decoding.quarter_turns(first) else segments.own_rendition(stream, index)
            stretch = stream.sample_aspect_ratio or 1
            self._sound = SoundTrack(file, index.origin) if SoundTrack.is_in(container) else None
        #: What the file says of its frames' geometry, by FFmpeg's names for it.
        found = {name: first.side_data.get(name) for name in ("SPHERICAL", "STEREO3D")}
        self.side_data = {name: bytes(data) for name, data in found.items() if data is not None}
        size = max(1, round(first.width * stretch)), first.height
        check_pixels(file.name, size)
        self.size: tuple[int, int] = size[::-1] if decoding.quarter_turns(first) % 2 else size
        #: Those of the file's that it has.
        self._frames = range(self.timing.length)
        self._renditions = [*filter(None, [own] if stretch == 1 else []), *segments.converted_renditions(self.timing)]
        self._redraw: Callable[[np.ndarray], np.ndarray] | None = None
        self._more: dict[str, Any] = {}

    def as_sky(self, flat: dict[str, Any], redraw: Callable[[np.ndarray], np.ndarray] | None) -> Video:
        """The same film, with the way that it lies on the sphere. `redraw` is for one that a page cannot lay there."""
        result = copy(self)
        result.fingerprint, result._more, result._redraw = digest(self.fingerprint, flat), {"flat": flat}, redraw
        result._renditions = [each for each in self._renditions if not (redraw and each.name == "own")]
        return result

    def clip(self, part: slice) -> Video:
        """Some of its frames, with their sound if they follow each other. It is encoded again for a page."""
        from nbsky.media import segments

        result, whole = copy(self), self._index.timing
        result._frames = frames = self._frames[part]
        result.fingerprint, result.timing = digest(self.fingerprint, frames), whole.part(frames)
        result._renditions = segments.converted_renditions(result.timing)
        origin = self._index.origin + whole.start(frames[0])
        result._sound = SoundTrack(self.file, origin) if self._sound and frames.step == 1 else None
        return result

    def pixels(self, index: int) -> np.ndarray:
        """A recording of a call or a screen may change its size part way. Its frames all get the first's."""
        pixels = decoding.pixels_of(self._decoder.frame(self._frames[index]), self._curve)
        return pixels if pixels.shape[1::-1] == self.size else resize(np.ascontiguousarray(pixels), self.size)

    def _shown(self, index: int) -> np.ndarray:
        pixels = np.ascontiguousarray(self.pixels(index)[..., :3])
        return self._redraw(pixels) if self._redraw else pixels

    def info(self) -> dict[str, Any]:
        renditions = [each.info() for each in self._renditions]
        facts = {"renditions": renditions, "sound": self._sound is not None, "size": self.size}
        return super().info() | facts | self._more

    def _part(self, kind: str, number: int) -> Part:
        from nbsky.media import segments

        if kind == "sound" and self._sound:
            return self._sound.piece(number)
        if kind == "frame":
            pixels = self._shown(number)
            return (packing.lossless if pixels[..., 0].size <= _MAX_LOSSLESS else packing.jpeg)(pixels).part()
        (rendition,) = (each for each in self._renditions if each.name == kind)
        frames = range(*[*rendition.cuts, self.timing.length][number : number + 2])
        if kind == "own":
            return Part({}, segments.repackaged(self.file, self._index, frames))
        with self.file.reading():
            return Part({}, segments.converted(map(self._shown, frames), kind, self.timing, frames))

    def parts_at(self, index: int) -> list[str]:
        """In the rendition that most browsers play. A decoder wants to see a little of the next segment."""
        name, _, cuts = next(each for each in self._renditions if each.codec in ("h264", "vp9"))
        at = bisect_right(cuts, index) - 1
        sound = pieces_during(self.timing.start(index), self.timing.start(index + 1)) if self._sound else []
        return [*(f"{name} {number}" for number in range(at, min(at + 2, len(cuts)))), *sound]
