"""Sound, as pieces of FLAC: every browser decodes those to the same samples, and they join without a click."""

from __future__ import annotations

import io
import math
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from nbsky.media.files import MediaFile
from nbsky.media.reel import Reel, Timing
from nbsky.sky import SkyError
from nbsky.sky.io.formats.signatures import damaged
from nbsky.sky.model.wire import Part

#: Samples a second, and seconds in a piece, as in `frontend/assets/sound.ts`.
RATE, PIECE = 44_100, 2
MAX_SECONDS = 10 * 3600


def pieces_during(start: float, end: float) -> list[str]:
    return [f"sound {number}" for number in range(int(start / PIECE), max(math.ceil(end / PIECE), 1))]


class SoundTrack:
    """The first sound in a file. `origin` is the time on the file's clock that counts as 0, if not its own start."""

    def __init__(self, file: MediaFile, origin: float | None = None) -> None:
        self._file, self._origin = file, origin
        self._lock = threading.Lock()
        self._pieces: Iterator[np.ndarray] = iter(())
        self._next: int | None = None

    @staticmethod
    def is_in(container: Any) -> bool:
        return any(stream.codec_context for stream in container.streams.audio[:1])

    def piece(self, number: int) -> Part:
        import av

        with self._lock, self._file.reading():
            if number != self._next:
                self._pieces = _pieces_from(self._file, self._origin, number)
            self._next = None
            samples = next(self._pieces)
            self._next = number + 1
        result = io.BytesIO()
        with av.open(result, "w", "flac") as target:
            stream: Any = target.add_stream("flac", RATE, {"compression_level": "2"}, layout="stereo")
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s16", "stereo")
            frame.sample_rate, frame.pts = RATE, 0
            target.mux([*stream.encode(frame), *stream.encode(None)])
        return Part({}, result.getvalue())


def _runs(file: MediaFile, origin: float | None, start: float) -> Iterator[tuple[int, np.ndarray]]:
    """From somewhat before a time: runs of int16 pairs, each after the number of its first sample."""
    import av

    with file.container() as container:
        stream = container.streams.audio[0]
        origin = float((stream.start_time or 0) * stream.time_base) if origin is None else origin
        # Decoders need a run-up. Only these containers say exactly where a seek has landed.
        if origin + start > 1 and container.format.name.startswith(("mov", "wav", "flac", "aiff", "matroska")):
            container.seek(int((origin + start - 1) / stream.time_base), stream=stream)
        is_mono = stream.codec_context.layout.nb_channels == 1
        resampler = av.AudioResampler("s16", "mono" if is_mono else "stereo", RATE)
        at = None
        for frame in _frames(container, stream):
            at = round(((frame.time or 0) - origin) * RATE) if at is None else at
            for each in resampler.resample(frame):
                samples = each.to_ndarray().reshape(each.samples, -1)
                yield at, samples
                at += len(samples)


def _frames(container: Any, stream: Any) -> Iterator[Any]:
    """Songs often have tags or other litter among their packets. Then None, which ends the resampling."""
    import av

    is_empty = True
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            continue
        is_empty &= not frames
        yield from frames
    if not is_empty:
        yield None


def _pieces_from(file: MediaFile, origin: float | None, number: int) -> Iterator[np.ndarray]:
    """Endless: silence follows the sound."""
    length = RATE * PIECE
    start, piece = number * length, np.zeros((length, 2), np.int16)
    for at, samples in _runs(file, origin, number * PIECE):
        while at + len(samples) > start:
            first, last = max(at, start), min(at + len(samples), start + length)
            piece[first - start : max(first, last) - start] = samples[first - at : max(first, last) - at]
            if last < start + length:
                break
            yield piece
            start, piece = start + length, np.zeros_like(piece)
    while True:
        yield piece
        piece = np.zeros_like(piece)


class Sound(Reel):
    """A sound file. Its frames are its samples."""

    def __init__(self, file: MediaFile) -> None:
        self.name, self.fingerprint = file.name, file.fingerprint
        with file.reading(), file.container() as container:
            if not SoundTrack.is_in(container):
                raise SkyError(f"{file.name} has neither video nor sound that can be decoded.")
            stream = container.streams.audio[0]
            # A header may only guess at the length, as in an MP3 whose bit rate varies.
            ends = (packet.pts + (packet.duration or 0) for packet in container.demux(stream) if packet.pts is not None)
            seconds = float((max(ends, default=0) - (stream.start_time or 0)) * stream.time_base)
        if seconds <= 0:
            raise damaged(file.name, "it has no samples")
        if seconds > MAX_SECONDS:
            raise SkyError(f"{file.name} is longer than the limit of {MAX_SECONDS // 3600} hours. Cut it into parts.")
        self.timing = Timing(math.ceil(seconds * RATE), RATE)
        self._track = SoundTrack(file)

    def info(self) -> dict[str, Any]:
        return super().info() | {"sound": True}

    def _part(self, kind: str, number: int) -> Part:
        return self._track.piece(number)

    def parts_from(self, index: int) -> Iterator[str]:
        yield from pieces_during(0, self.timing.duration)
