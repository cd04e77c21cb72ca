"""Records a widget as a film or as numbered pictures."""

import base64
import html
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from PIL import Image
from tqdm import tqdm

from nbsky import files
from nbsky.output import copies
from nbsky.output.errors import RenderError
from nbsky.widgets.base.picture import MAX_SECONDS, PictureWidget
from nbsky.widgets.base.traits import finite

TYPES = {".mp4": "video/mp4", ".webm": "video/webm", ".gif": "image/gif", ".webp": "image/webp"}
#: A GIF counts in hundredths of a second, and browsers show a frame of one hundredth for ten.
_FASTEST_GIF = 50
#: A notebook holds a film of up to this many bytes, and links to a larger one.
_INLINE = 20_000_000
#: The `autoplay` attribute would take no notice of a reader who has asked for reduced motion.
_AUTOPLAY = "matchMedia('(prefers-reduced-motion: reduce)').matches || this.play()"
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


def record(widget: PictureWidget, path: Path, seconds: float, fps: float, size: Any, overwrite: bool) -> Film:
    is_folder = not path.suffix or (path.is_dir() and path.suffix.lower() not in TYPES)
    if not is_folder and path.suffix.lower() not in TYPES:
        raise ValueError(f"A film is {', '.join(TYPES)} or a folder for numbered PNGs, not {path.name}.")
    if not is_folder and not find_spec("av"):
        raise RenderError(
            f"Writing {path.name} needs PyAV, which has no wheel for this platform, so it was not installed. "
            "Record to a folder of PNGs, or get PyAV with `conda install -c conda-forge av`."
        )
    rate = finite("fps", fps, 1, 240)
    if path.suffix.lower() == ".gif" and rate > _FASTEST_GIF:
        raise ValueError(f"A GIF plays at most {_FASTEST_GIF} frames a second. Lower fps, or record .mp4 or .webp.")
    count = round(finite("seconds", seconds, 0, MAX_SECONDS) * rate)
    if not count:
        raise ValueError(f"{seconds} seconds at {rate:g} frames a second is no frame at all.")

    paths = [path / f"frame_{number:05}.png" for number in range(count)] if is_folder else [path]
    earlier = {file for file in path.glob("frame_*.png") if _FRAME.fullmatch(file.name)} if is_folder else set()
    # A notebook paints whatever goes to stderr red.
    output = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    with (
        files.staged(paths, overwrite, sorted(earlier.difference(paths))) as temporaries,
        copies.opened(copies.snapshot(widget), size) as copy,
        tqdm(
            copy.frames([n / rate for n in range(count)], True), path.name, count, False, output, unit="frame"
        ) as frames,
    ):
        if is_folder:
            for frame, temporary in zip(frames, temporaries, strict=True):
                Image.fromarray(frame).save(temporary, compress_level=3)
        else:
            from nbsky.output.encoders import encode

            encode(frames, temporaries[0], rate)
    return Film(path)
