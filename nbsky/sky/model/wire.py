"""What the browser gets."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Part(NamedTuple):
    """Some bytes, and the JSON that says how to read them."""

    note: Any
    data: bytes


@dataclass(frozen=True)
class Picture:
    """Pixels on the wire.

    "jpeg", "png", "webp" and "avif" are files. The browser applies their EXIF orientation, and their
    colour profile only if `managed`; `width` and `height` are after orientation. "rgb8", "rgba8"
    and "rgba32f" are little-endian rows, top first, without padding, and "deflated" is "rgba8" through zlib.
    `io/packing.py` describes "halves".
    """

    data: bytes
    format: str
    width: int
    height: int
    managed: bool = False

    def part(self, **more: Any) -> Part:
        note = {"format": self.format, "width": self.width, "height": self.height, "managed": self.managed}
        return Part(note | more, self.data)

    def __repr__(self) -> str:
        return f"<Picture {self.format} {self.width} x {self.height}, {len(self.data):,} bytes>"
