"""Rebuild a JPEG, PNG or WebP file from just its compressed pixels and what a browser needs to show them.

Exported pages carry these bytes. Phones and drones record where a picture was taken, in many places and under
many names, and append thumbnails, gain maps and video. So nothing is searched for: what is not listed here
is left behind. `profile` is an ICC profile to put in, or empty.
"""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterator

from PIL import Image

_SCAN, _END = 0xDA, 0xD9
# The frames that browsers read, their Huffman and quantisation tables, the restart interval, and scans.
_JPEG_KEPT = {0xC0, 0xC1, 0xC2, 0xC4, 0xDB, 0xDD, _SCAN}
# Lossless, hierarchical and arithmetic-coded frames, which browsers do not read.
_JPEG_EXOTIC = {0xC3, 0xC5, 0xC6, 0xC7, 0xC9, 0xCA, 0xCB, 0xCD, 0xCE, 0xCF}
# Within a scan, 0xFF is followed by a zero, by more padding or by the number of a restart.
_MARKER = re.compile(rb"\xff([^\0\xff\xd0-\xd7])")
_PROFILE_PART = 65_519  # bytes that fit one segment


def jpeg(data: bytes, profile: bytes, orientation: int) -> bytes | None:
    """None if browsers cannot read the file, or it has no end."""
    view = memoryview(data)
    jfif, kept = b"", []
    found = _MARKER.search(data, 2)
    while found and (marker := found[1][0]) != _END:
        start, body = found.start(), data[found.end() + 2 : found.end() + 14]
        end = found.end() + max(2, int.from_bytes(data[found.end() : found.end() + 2]))
        found = _MARKER.search(data, end)
        if marker in _JPEG_EXOTIC:
            return None
        if marker in _JPEG_KEPT:
            kept.append(view[start : found.start() if found and marker == _SCAN else end])
        # These two say whether the channels are YCbCr or RGB.
        elif marker == 0xE0 and body.startswith(b"JFIF\0"):
            jfif = _segment(marker, body + b"\0\0")  # and no thumbnail
        elif marker == 0xEE and body.startswith(b"Adobe"):
            kept.append(memoryview(_segment(marker, body)))
    if not found:
        return None

    head = [b"\xff\xd8", jfif]
    if orientation != 1:
        exif = Image.Exif()
        exif[0x0112] = orientation
        head.append(_segment(0xE1, exif.tobytes()))
    parts = [profile[start : start + _PROFILE_PART] for start in range(0, len(profile), _PROFILE_PART)]
    head += [_segment(0xE2, b"ICC_PROFILE\0" + bytes([i, len(parts)]) + part) for i, part in enumerate(parts, 1)]
    return b"".join([*head, *kept, b"\xff\xd9"])


def _segment(marker: int, body: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(body) + 2).to_bytes(2) + body


def first_passes(bare: bytes) -> bytes:
    """A stripped progressive JPEG without the scans that only add low bits: half the work, and as good for a draft."""
    for scan in re.finditer(rb"\xff\xda\0([\x08\x0a\x0c\x0e])", bare):
        # The last byte of a scan's header starts with the bit position that earlier scans reached.
        refines = bare[min(scan.start() + 1 + scan[1][0], len(bare) - 1)] >> 4
        if refines and scan.start() > len(bare) // 4:
            return bare[: scan.start()] + b"\xff\xd9"
    return bare


def png(data: bytes, profile: bytes) -> bytes:
    view, position = memoryview(data), 8
    kept = [view[:position]]
    while (kind := data[position + 4 : position + 8]) not in (b"IEND", b""):
        end = position + 12 + int.from_bytes(data[position : position + 4])
        if kind in (b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"acTL", b"fcTL", b"fdAT"):
            kept.append(view[position:end])
        if kind == b"IHDR" and profile:
            kept.append(memoryview(_png_chunk(b"iCCP", b"ICC\0\0" + zlib.compress(profile))))
        position = end
    return b"".join([*kept, _png_chunk(b"IEND", b"")])


def _png_chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def webp(data: bytes, profile: bytes, size: tuple[int, int]) -> bytes | None:
    """For a still picture with no transparency. None if its pixels are in a frame of an animation."""
    for kind, pixels in _riff_chunks(data):
        if kind in (b"VP8 ", b"VP8L"):
            body = _riff_chunk(kind, pixels)
            if profile:
                canvas = b"".join((side - 1).to_bytes(3, "little") for side in size)
                body = _riff_chunk(b"VP8X", b"\x20\0\0\0" + canvas) + _riff_chunk(b"ICCP", profile) + body
            return _riff_chunk(b"RIFF", b"WEBP" + body)
    return None


def whole_webp(data: bytes, profile: bytes) -> bytes:
    """With any transparency and animation."""
    kept = []
    for kind, body in _riff_chunks(data):
        if kind == b"VP8X":  # Its first byte says which chunks there are: 0x12 for those two, and 0x20 for a profile.
            kept.append(_riff_chunk(kind, bytes([body[0] & 0x12 | 0x20 * bool(profile)]) + body[1:]))
            kept += [_riff_chunk(b"ICCP", profile)] * bool(profile)
        elif kind in (b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF"):
            kept.append(_riff_chunk(kind, body))
    return _riff_chunk(b"RIFF", b"".join([b"WEBP", *kept]))


def _riff_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = 12
    while position + 8 <= len(data):
        kind, length = struct.unpack_from("<4sI", data, position)
        yield kind, data[position + 8 : position + 8 + length]
        position += 8 + length + length % 2


def _riff_chunk(kind: bytes, body: bytes) -> bytes:
    return kind + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)
