"""A video's frames by their numbers, as upright sRGB pixels."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nbsky.media.files import MediaFile
from nbsky.media.reel import MAX_FRAMES, Timing
from nbsky.sky import SkyError
from nbsky.sky.io.formats.signatures import damaged
from nbsky.sky.limits import check_pixels
from nbsky.sky.model.bands import map_bands
from nbsky.sky.model.tone import to_srgb

#: FFmpeg's numbers for the transfer curves of broadcast HDR.
_PQ, _HLG = 16, 18
#: For each of FFmpeg's colour matrices that is not BT.601, swscale's number. A file that names none has BT.601, since
#: that is what FFmpeg writes when it is not told; cameras say what they use.
_MATRICES = {1: 1, 4: 4, 7: 7, 9: 9, 10: 9}
_BT2020_TO_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], "f4")
#: Nits of a white sheet of paper in broadcast HDR (ITU-R BT.2408).
_PAPER = 203


def picture_stream(container: Any) -> Any:
    """None if there is only sound. A song's cover is no video."""
    from av.stream import Disposition

    return next((each for each in container.streams.video if not each.disposition & Disposition.attached_pic), None)


class Index(NamedTuple):
    """What a video's packets say of it, without decoding any."""

    #: Each frame's time in the stream's own units, and its bytes, in the order that they show.
    stamps: np.ndarray
    sizes: np.ndarray
    #: The frames that decoding can start from, and those of them that no later packet looks back past.
    keys: np.ndarray
    cuts: np.ndarray
    timing: Timing
    #: Seconds on the file's clock at the first frame.
    origin: float
    #: Whether the stamps are in the order of decoding, so that a frame is known only by counting.
    is_counted: bool


def read_index(name: str, container: Any, stream: Any) -> Index:
    rows, is_trimmed = array("q"), False
    for packet in container.demux(stream):
        stamp = packet.dts if packet.pts is None else packet.pts
        is_trimmed |= packet.is_discard
        if packet.size and stamp is not None and not packet.is_discard:
            rows.extend((stamp, packet.duration or 0, packet.size, packet.is_keyframe))
        if len(rows) > 4 * MAX_FRAMES:
            raise SkyError(f"{name} has more than the limit of {MAX_FRAMES:,} frames. Cut it into parts.")
    if not rows:
        raise damaged(name, "it has no frames")
    stamps, lengths, sizes, is_key = np.frombuffer(rows, np.int64).reshape(-1, 4).T
    order = np.argsort(stamps, kind="stable")
    is_closed = np.minimum.accumulate(stamps[::-1])[::-1] == stamps
    # AVI does not say when frames show. FFmpeg works that out for older codecs only.
    is_counted = container.format.name == "avi" and stream.codec_context.codec.canonical_name in ("h264", "hevc")
    # A trimmed film starts with packets that are decoded and not shown, which a browser would show.
    cuts = np.flatnonzero((is_key * is_closed * (not is_trimmed and not is_counted))[order])
    tick, rate = float(stream.time_base), float(stream.guessed_rate or stream.average_rate or 25)
    starts = (stamps[order] - stamps.min()) * tick
    # WebM rounds times to milliseconds.
    is_even = np.abs(starts - np.arange(len(starts)) / rate).max() <= min(max(tick, 0.001), 0.25 / rate)
    end = starts[-1] + (lengths[order[-1]] * tick or 1 / rate)
    timing = Timing(len(starts), rate) if is_even else Timing.of(starts, end)
    keys, origin = np.flatnonzero(is_key[order]), float(stamps.min()) * tick
    return Index(stamps[order], sizes[order], keys, cuts, timing, origin, is_counted)


class Decoder:
    """It stays where it was, so that frames in order cost one decoding each."""

    def __init__(self, file: MediaFile, index: Index) -> None:
        self._file, self._index = file, index
        self._lock = threading.Lock()
        self._frames: Iterator[tuple[int, Any]] = iter(())
        self._latest: tuple[int, Any] | None = None

    def frame(self, number: int) -> Any:
        """PyAV's. If it is lost to damage, the next stands in."""
        stamps, keys = self._index.stamps, self._index.keys
        with self._lock, self._file.reading():
            self._file.check()
            if self._latest and self._latest[0] == number:
                return self._latest[1]
            earlier = keys[keys <= number]
            start = int(earlier[-1]) if len(earlier) else 0
            if not (self._latest and start - 1 <= self._latest[0] < number):
                self._frames = self._decode_from(start)
            self._latest = None
            for count, frame in self._frames:
                stamp = frame.dts if frame.pts is None else frame.pts
                if count >= number if self._index.is_counted else stamp >= stamps[number]:
                    self._latest = number, frame
                    return frame
            raise damaged(self._file.name, f"frame {number} cannot be decoded")

    def _decode_from(self, key: int) -> Iterator[tuple[int, Any]]:
        return enumerate(_decoded(self._file, int(self._index.stamps[key]) if key else None), key)


def _decoded(file: MediaFile, stamp: int | None) -> Iterator[Any]:
    with file.container() as container:
        stream = picture_stream(container)
        check_pixels(file.name, (stream.codec_context.width or 1, stream.codec_context.height or 1))
        stream.thread_type = "AUTO"
        if stamp is not None:
            container.seek(stamp, stream=stream)
        yield from container.decode(stream)


def quarter_turns(frame: Any) -> int:
    """Anticlockwise, to bring a phone's picture upright."""
    return round(frame.rotation / 90) % 4


def is_hdr(stream: Any) -> bool:
    return stream.codec_context.color_trc in (_PQ, _HLG)


def pixels_of(frame: Any, curve: int) -> np.ndarray:
    """uint8 RGB, or RGBA if the video has an alpha. `curve` is the stream's transfer curve."""
    has_alpha = any(component.is_alpha for component in frame.format.components)
    # Not "rgb24", which on ARM is two levels too dark in PyAV 16.
    layout = "rgb48le" if curve in (_PQ, _HLG) else "rgba"
    pixels = frame.to_ndarray(
        format=layout, src_colorspace=_MATRICES.get(frame.colorspace, 5), src_color_range=frame.color_range
    )
    if layout == "rgb48le":
        light = _light_table(curve)
        pixels = map_bands(lambda band: _for_a_screen(light[band >> 4]), pixels, dtype=np.uint8)
    return np.rot90(pixels if has_alpha else pixels[..., :3], quarter_turns(frame))


def _light_table(curve: int) -> np.ndarray:
    """For each 12-bit signal, its light as a share of paper white, by ITU-R BT.2100."""
    signal = np.linspace(0, 1, 4096)
    if curve == _PQ:
        power = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    return (nits / _PAPER).astype(np.float32)


def _for_a_screen(light: np.ndarray) -> np.ndarray:
    """Middle tones stay as they are, and highlights roll off."""
    light = np.maximum(light @ _BT2020_TO_709.T, 0)
    return to_srgb(light / np.sqrt(np.sqrt(1 + np.square(np.square(light)))))
