"""What the browser gets: pictures, and where in them the sky is."""

from dataclasses import dataclass

from .span import FULL_SPAN, Span


@dataclass(frozen=True)
class Picture:
    """Pixels on the wire.

    "jpeg", "png", "webp" and "avif" are files. The browser applies their EXIF orientation, and their
    colour profile only if `managed`; `width` and `height` are after orientation. "rgb8", "rgba8",
    "rgb16f" and "rgba32f" are little-endian rows, top first, without padding. A true value is the
    stored one times `gain`.
    """

    data: bytes
    format: str
    width: int
    height: int
    managed: bool = False
    gain: float = 1.0
    oriented: bool = False  # whether the file has an EXIF orientation to apply

    def __repr__(self) -> str:
        return f"<Picture {self.format} {self.width} x {self.height}, {len(self.data):,} bytes>"


@dataclass(frozen=True)
class Tile:
    """Part of a picture. `np.rot90(crop, turns)` is the face as seen from inside, or the panorama."""

    picture: int
    box: tuple[int, int, int, int]  # x, y, width, height, in pixels from the top left
    turns: int = 0


@dataclass(frozen=True)
class Packed:
    """One tile is a panorama that covers `span`. Six are front, right, back, left, up and down."""

    pictures: tuple[Picture, ...]
    tiles: tuple[Tile, ...]
    span: Span = FULL_SPAN
    hdr: bool = False
