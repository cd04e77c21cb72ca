"""What the browser gets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    """Pixels on the wire.

    "jpeg", "png", "webp" and "avif" are files. The browser applies their EXIF orientation, and their
    colour profile only if `managed`; `width` and `height` are after orientation. "rgb8", "rgba8"
    and "rgba32f" are little-endian rows, top first, without padding. `io/packing.py` describes "halves".
    """

    data: bytes
    format: str
    width: int
    height: int
    managed: bool = False

    def __repr__(self) -> str:
        return f"<Picture {self.format} {self.width} x {self.height}, {len(self.data):,} bytes>"
