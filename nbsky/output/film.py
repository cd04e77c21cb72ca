"""Records a widget as a film or as numbered pictures."""

import base64
import html
import os
import re
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from numpy.typing import NDArray
from PIL import Image

from nbsky import files
from nbsky.media.sound import RATE
from nbsky.output import copies
from nbsky.output.errors import RenderError
from nbsky.output.progress import progress
from nbsky.widgets.base.picture import MAX_SECONDS, PictureWidget
from nbsky.widgets.base.traits import finite
from nbsky.widgets.transport.commands import Command

TYPES = {".mp4": "video/mp4", ".webm": "video/webm", ".gif": "image/gif", ".webp": "image/webp"}
#: A GIF counts in hundredths of a second, and browsers show a frame of one hundredth for ten.
_FASTEST_GIF = 50
#: A notebook holds a film of up to this many bytes, and links to a larger one.
_INLINE = 20_000_000
#: The `autoplay` attribute would take no notice of a reader who has asked for reduced motion.
_AUTOPLAY = "matchMedia('(prefers-reduced-motion: reduce)').matches || this.play()"
_SOUND_BATCH = 10 * RATE
_FRAME = re.compile(r"frame_\d{5,}\.png")

if TYPE_CHECKING:
    _LocalPath = Path
else:
    _LocalPath = type(Path())  # Path itself has no subclasses before Python 3.12.


class Film(_LocalPath):
    """A path that a notebook shows as the film that is there. A folder of pictures shows its first."""

    def _repr_html_(self) -> str | None:
        file = self / "frame_00000.png" if self.is_dir() else self
        kind = "image/png" if self.is_dir() else TYPES.get(file.suffix.lower())
        if not kind or not file.is_file():
            return None
        if file.stat().st_size <= _INLINE:
            source = f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
        else:
            source = quote(Path(os.path.relpath(file)).as_posix())
        shared = f'src="{source}" title="{html.escape(self.name)}" style="max-width: 100%"'
        if not kind.startswith("video"):
            return f'<img {shared} alt="{html.escape(self.name)}">'
        return f'<video {shared} controls loop muted playsinline onloadedmetadata="{_AUTOPLAY}"></video>'


class Timeline(NamedTuple):
    start: float
    seconds: float
    fps: float

    def times(self) -> list[float]:
        rate = finite("fps", self.fps, 1, 240)
        count = round(finite("seconds", self.seconds, 0, MAX_SECONDS) * rate)
        if not count:
            raise ValueError(f"{self.seconds} seconds at {rate:g} frames a second is no frame at all.")
        return [self.start + number / rate for number in range(count)]


OnFrame = Callable[[int, float], object]


def record(
    widget: PictureWidget, path: Path, timeline: Timeline, size: Any, overwrite: bool, on_frame: OnFrame | None
) -> Film:
    suffix = path.suffix.lower()
    is_folder = not suffix or (path.is_dir() and suffix not in TYPES)
    if not is_folder and suffix not in TYPES:
        raise ValueError(f"A film is {', '.join(TYPES)} or a folder for numbered PNGs, not {path.name}.")
    if not is_folder and not find_spec("av"):
        raise RenderError(
            f"Writing {path.name} needs PyAV, which has no wheel for this platform, so it was not installed. "
            "Record to a folder of PNGs, or get PyAV with `conda install -c conda-forge av`."
        )
    times, rate = timeline.times(), float(timeline.fps)
    if suffix == ".gif" and rate > _FASTEST_GIF:
        raise ValueError(f"A GIF plays at most {_FASTEST_GIF} frames a second. Lower fps, or record .mp4 or .webp.")

    paths = [path / f"frame_{number:05}.png" for number in range(len(times))] if is_folder else [path]
    earlier = {file for file in path.glob("frame_*.png") if _FRAME.fullmatch(file.name)} if is_folder else set()
    with ExitStack() as stack:
        temporaries = stack.enter_context(files.staged(paths, overwrite, sorted(earlier.difference(paths))))
        copy = stack.enter_context(copies.opened(copies.snapshot(widget), size))
        has_sound = TYPES.get(suffix, "").startswith("video")
        sound = _sound(copy, times[0], len(times) / rate, stack.enter_context(TemporaryFile())) if has_sound else None
        drawn = stack.enter_context(closing(_steered(widget, copy, times, on_frame))) if on_frame else None
        frames = stack.enter_context(progress(drawn or copy.frames(times, True), path.name, len(times), "frame"))
        if is_folder:
            for frame, temporary in zip(frames, temporaries, strict=True):
                Image.fromarray(frame).save(temporary, compress_level=3)
        else:
            from nbsky.output.encoders import encode

            encode(frames, temporaries[0], rate, sound)
    return Film(path)


def _sound(copy: copies.Copy, start: float, seconds: float, file: IO[bytes]) -> IO[bytes] | None:
    """All of it first, in a file: the browser hands over one thing at a time, and frames are asked for ahead."""
    first, end = round(start * RATE), round((start + seconds) * RATE)
    for at in range(first, end, _SOUND_BATCH):
        if (samples := copy.sound(at, min(_SOUND_BATCH, end - at))) is None:
            return None
        file.write(samples.tobytes())
    file.seek(0)
    return file


def _steered(
    widget: PictureWidget, copy: copies.Copy, times: list[float], on_frame: OnFrame
) -> Generator[NDArray[Any], None, None]:
    given: list[Command] = []
    widget._queue.listeners.append(given.append)
    try:
        for number, time in enumerate(times):
            on_frame(number, time)
            copy.follow(widget, [command for command in given if command.name != "capture"])
            given.clear()
            yield from copy.frames([time], True)
    finally:
        widget._queue.listeners.remove(given.append)
