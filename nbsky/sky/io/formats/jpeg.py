"""Cut parts out of a JPEG file without touching its compressed pixels."""

from __future__ import annotations

import re

from PIL import Image

_SCAN = 0xDA
_COMMENT = 0xFE
# Lossless, hierarchical and arithmetic-coded frames, which browsers do not read.
_EXOTIC = {0xC3, 0xC5, 0xC6, 0xC7, 0xC9, 0xCA, 0xCB, 0xCD, 0xCE, 0xCF}
# The application segments that bear on colour.
_NEEDED = (b"JFIF", b"ICC_PROFILE", b"Adobe")
_SEGMENT = re.compile(rb"\xff([^\0\xff])(..)", re.DOTALL)


def for_browser(data: bytes, orientation: int) -> bytes | None:
    """The file with no metadata but its colour profile and orientation; None if browsers cannot read it.

    Exported pages carry these bytes. Phones and drones record where a picture was taken, and append
    gain maps or video that some browsers would show and others not.
    """
    kept = []
    position = 2
    while (segment := _SEGMENT.search(data, position)) and (marker := segment[1][0]) != _SCAN:
        if marker in _EXOTIC:
            return None
        position = segment.start(2) + max(2, int.from_bytes(segment[2]))
        if not (0xE0 <= marker <= 0xEF or marker == _COMMENT) or data.startswith(_NEEDED, segment.end()):
            kept.append(data[segment.start() : position])
    end = data.find(b"\xff\xd9", position)
    if not segment or end < 0:
        return None
    if orientation != 1:
        exif = Image.Exif()
        exif[0x0112] = orientation
        body = exif.tobytes()
        kept.insert(0, b"\xff\xe1" + (len(body) + 2).to_bytes(2) + body)
    head = b"".join([data[:2], *kept])
    if len(head) == segment.start() and end + 2 == len(data) and data.startswith(head):
        return data
    return head + data[segment.start() : end + 2]


def first_passes(data: bytes, orientation: int) -> bytes:
    """A progressive JPEG without the scans that only add low bits: half the work, and as good for a draft."""
    data = for_browser(data, orientation) or data  # without the scans of an EXIF thumbnail
    if data.endswith(b"\xff\xd9"):  # or else the decoder must get to see that it is truncated
        for scan in re.finditer(rb"\xff\xda\0([\x08\x0a\x0c\x0e])", data):
            # The last byte of a scan's header starts with the bit position that earlier scans reached.
            refines = data[min(scan.start() + 1 + scan[1][0], len(data) - 1)] >> 4
            if refines and scan.start() > len(data) // 4:
                return data[: scan.start()] + b"\xff\xd9"
    return data
