"""Frames to a film's file, one at a time, through PyAV."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import IO, Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray
from PIL import Image

from nbsky.media.segments import SRGB
from nbsky.media.sound import RATE
from nbsky.widgets.reveal.layers import PAPER

Frames = Iterable[NDArray[np.uint8]]


@dataclass(frozen=True)
class Format:
    codec: str
    pixels: str
    options: dict[str, str] = field(default_factory=dict)
    container: dict[str, str] = field(default_factory=dict)


FORMATS = {
    # Slide software and phones play only H.264 at 4:2:0. The index goes first, so that it starts while it loads.
    ".mp4": Format("libx264", "yuv420p", {"crf": "17", "preset": "veryfast"}, {"movflags": "+faststart"}),
    ".webm": Format("libvpx-vp9", "yuv420p", {"crf": "24", "b": "0", "cpu-used": "5", "row-mt": "1"}),
    ".gif": Format("gif", "pal8", container={"loop": "0"}),
    # Not libwebp_anim, which holds the whole film until its end.
    ".webp": Format("libwebp", "bgra", {"quality": "82"}, {"loop": "0"}),
}
#: Each format's codec for sound, and its samples a second.
_SOUND = {".mp4": ("aac", RATE), ".webm": ("libopus", 48_000)}


def on_paper(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if frame.shape[2] == 3:
        return frame
    picture = Image.fromarray(frame)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, PAPER), picture).convert("RGB"))


def _even(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """H.264 at 4:2:0 has no odd sizes, so the last row or column is repeated."""
    rows, columns = (side % 2 for side in frame.shape[:2])
    return np.pad(frame, ((0, rows), (0, columns), (0, 0)), "edge") if rows or columns else frame


def _dithered(frames: Iterable[av.VideoFrame]) -> Iterator[Any]:
    """Each frame gets the 256 colours that suit it. One palette for all would need the whole film first."""
    graph = None
    for frame in frames:
        if graph is None:
            graph = av.filter.Graph()
            source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=frame.time_base)
            split, choose = graph.add("split"), graph.add("palettegen", "stats_mode=single")
            use = graph.add("paletteuse", "new=1:dither=sierra2_4a")
            graph.link_nodes(source, split, use, graph.add("buffersink"))
            split.link_to(choose, 1, 0)
            choose.link_to(use, 0, 1)
            graph.configure()
        graph.push(frame)
        yield from _pulled(graph)
    if graph:
        graph.push(None)
        yield from _pulled(graph)


def _pulled(graph: av.filter.Graph) -> Iterator[Any]:
    try:
        while True:
            yield graph.pull()
    except (av.BlockingIOError, av.EOFError):
        return


def encode(frames: Frames, file: Path, fps: float, sound: IO[bytes] | None = None) -> None:
    """Write RGB or RGBA frames in the format that the file's suffix names. Only WebM keeps the alpha.

    `sound` is pairs of float32 samples, for MP4 or WebM.
    """
    try:
        _encode(frames, file, fps, sound)
    except av.FFmpegError as error:  # It looks like an OSError, but cannot be changed as one.
        raise OSError(error.errno, error.strerror) from error


class _Soundtrack:
    def __init__(self, container: Any, suffix: str, samples: IO[bytes]) -> None:
        codec, rate = _SOUND[suffix]
        self._container, self._samples, self._count = container, samples, 0
        self._stream = container.add_stream(codec, rate, {"b": "192k"}, layout="stereo")

    def write_until(self, seconds: float) -> None:
        """It keeps pace with the pictures, or the file would have to be held in memory to mix the two."""
        if data := self._samples.read(8 * max(0, round(seconds * RATE) - self._count)):
            frame = av.AudioFrame.from_ndarray(np.frombuffer(data, "<f4").clip(-1, 1)[None], "flt", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, self._count, Fraction(1, RATE)
            self._count += frame.samples
            self._container.mux(self._stream.encode(frame))

    def end(self) -> None:
        self._container.mux(self._stream.encode(None))


def _encode(frames: Frames, file: Path, fps: float, sound: IO[bytes] | None) -> None:
    suffix = file.suffix.lower()
    format, rate = FORMATS[suffix], Fraction(fps).limit_denominator(1001)
    arrays = iter(frames if suffix == ".webm" else map(on_paper, frames))
    arrays = map(_even, arrays) if suffix == ".mp4" else arrays
    first = next(arrays)
    height, width, channels = first.shape
    pixels = "yuva420p" if channels == 4 else format.pixels

    def converted(number: int, array: NDArray[np.uint8]) -> av.VideoFrame:
        frame = av.VideoFrame.from_ndarray(array, "rgba" if channels == 4 else "rgb24")
        if pixels.startswith("yuv"):
            # Going straight to half-size colour, PyAV 15 spoils the last column of an odd width.
            first_step = pixels.replace("420", "444") if width % 2 else pixels
            frame = frame.reformat(format=first_step, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)
            frame = frame.reformat(format=pixels)
        frame.pts, frame.time_base = number, 1 / rate
        return frame

    pictures = (converted(*each) for each in enumerate(chain([first], arrays)))
    with av.open(str(file), "w", suffix[1:], format.container) as container:
        stream: Any = container.add_stream(format.codec, rate, format.options)
        settings = {"width": width, "height": height, "pix_fmt": pixels} | (SRGB if pixels.startswith("yuv") else {})
        for name, value in settings.items():
            setattr(stream.codec_context, name, value)
        soundtrack = _Soundtrack(container, suffix, sound) if sound else None
        for count, picture in enumerate(chain(_dithered(pictures) if suffix == ".gif" else pictures, [None]), 1):
            for packet in stream.encode(picture):
                packet.duration = round(1 / rate / packet.time_base)  # Or the last frame would have none.
                container.mux(packet)
            if soundtrack:
                soundtrack.write_until(count / fps)
        if soundtrack:
            soundtrack.end()
