"""Rebuild an AVIF file from just its compressed pixels, as `stripping.py` does for other formats."""

from __future__ import annotations

import io
import struct

_KEPT = (b"ispe", b"pixi", b"av1C", b"colr")  # size, depth, codec and colour
_MOVING = (b"irot", b"imir", b"clap", b"lsel", b"a1op")  # what turns, crops or chooses among the pixels


def stripped(data: bytes, profile: bytes) -> bytes | None:
    """None unless the picture is one plain AV1 frame. `profile` is an ICC profile to put in, or empty."""
    try:
        meta = dict(_boxes(dict(_boxes(data))[b"meta"][4:]))
        item = int.from_bytes(meta[b"pitm"][4:])
        properties = _properties(meta[b"iprp"], item)
        pixels = b"".join(data[start : start + length] for start, length in _extents(meta[b"iloc"], item))
    except (KeyError, IndexError, struct.error):
        return None
    kinds = {kind for kind, _ in properties}
    if not pixels or b"av1C" not in kinds or not kinds.isdisjoint(_MOVING):
        return None
    kept = [(kind, body) for kind, body in properties if kind in _KEPT and (kind != b"colr" or body[:4] == b"nclx")]
    kept += [(b"colr", b"prof" + profile)] if profile else []
    # Each property's number, with the top bit set if it is essential.
    numbers = bytes(number | 0x80 * (kind == b"av1C") for number, (kind, _) in enumerate(kept, 1))

    def head(offset: int) -> bytes:
        return _box(b"ftyp", b"avif\0\0\0\0avifmif1miaf") + _box(
            b"meta",
            bytes(4),
            _box(b"hdlr", bytes(8), b"pict", bytes(13)),
            _box(b"pitm", struct.pack(">4xH", 1)),
            _box(b"iloc", struct.pack(">4xBxHHHHII", 0x44, 1, 1, 0, 1, offset, len(pixels))),
            _box(b"iinf", struct.pack(">4xH", 1), _box(b"infe", struct.pack(">B3xHH4sx", 2, 1, 0, b"av01"))),
            _box(
                b"iprp",
                _box(b"ipco", *(_box(*entry) for entry in kept)),
                _box(b"ipma", struct.pack(">4xIHB", 1, 1, len(kept)), numbers),
            ),
        )

    return head(len(head(0)) + 8) + _box(b"mdat", pixels)


def _box(kind: bytes, *parts: bytes) -> bytes:
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


def _boxes(data: bytes) -> list[tuple[bytes, bytes]]:
    boxes, position = [], 0
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if length < 8:  # the last box, or one of over 4 GB: either way not one that is needed
            break
        boxes.append((kind, data[position + 8 : position + length]))
        position += length
    return boxes


def _take(file: io.BytesIO, count: int) -> int:
    if len(part := file.read(count)) < count:
        raise IndexError("The box ends early.")
    return int.from_bytes(part)


def _properties(iprp: bytes, item: int) -> list[tuple[bytes, bytes]]:
    """The boxes that describe an item."""
    boxes = dict(_boxes(iprp))
    listed, file = _boxes(boxes[b"ipco"]), io.BytesIO(boxes[b"ipma"])
    version, width = _take(file, 1), 1 + _take(file, 3) % 2
    for _ in range(_take(file, 4)):
        owner = _take(file, 4 if version else 2)
        numbers = [_take(file, width) % 2 ** (8 * width - 1) for _ in range(_take(file, 1))]
        if owner == item:
            return [listed[number - 1] for number in numbers if number]
    return []


def _extents(iloc: bytes, item: int) -> list[tuple[int, int]]:
    """Where in the file an item's bytes start, and how many there are."""
    file = io.BytesIO(iloc)
    version, widths = _take(file, 4) >> 24, _take(file, 2)
    offset, length, base, index = (widths >> shift & 15 for shift in (12, 8, 4, 0))
    for _ in range(_take(file, 4 if version == 2 else 2)):
        owner = _take(file, 4 if version == 2 else 2)
        is_elsewhere = _take(file, 4 if version else 2)  # the construction method and the data reference
        start, extents = _take(file, base), []
        for _ in range(_take(file, 2)):
            _take(file, index if version else 0)
            extents.append((start + _take(file, offset), _take(file, length)))
        if owner == item:
            return [] if is_elsewhere else extents
    return []
