"""The DDS files that neither Pillow nor OpenImageIO handles: uncompressed floats, and cubes to write."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

import numpy as np

from ...errors import SkyError
from .mipmaps import with_alpha
from .signatures import damaged, stated_size

_HEADER, _DX10_HEADER = 128, 148  # bytes
_HALF_RGBA = 113
# A value's type and the number of channels, by D3DFORMAT number and, in a DX10 header, by DXGI_FORMAT number.
_D3D = {111: ("<f2", 1), _HALF_RGBA: ("<f2", 4), 114: ("<f4", 1), 116: ("<f4", 4)}
_DXGI = {2: ("<f4", 4), 6: ("<f4", 3), 10: ("<f2", 4), 41: ("<f4", 1), 54: ("<f2", 1)}


def float_format(data: bytes) -> tuple[str, int] | None:
    """The type and channel count of a file of uncompressed floats; None for any other."""
    if data[84:88] == b"DX10":
        return _DXGI.get(int.from_bytes(data[128:132], "little"))
    has_code = int.from_bytes(data[80:84], "little") & 4  # DDPF_FOURCC
    return _D3D.get(int.from_bytes(data[84:88], "little")) if has_code else None


def with_true_levels(name: str, data: bytes) -> bytes:
    """OpenImageIO goes through as many mipmaps as a header claims."""
    flags, height, width, _, _, levels = struct.unpack_from("<6I", data.ljust(32, b"\0"), 8)
    if levels <= 32:
        return data
    if flags & 0x20000:  # DDSD_MIPMAPCOUNT. Without it, the count may be anything.
        raise damaged(name, f"it claims {levels:,} mipmaps, and has room for {max(width, height).bit_length()}")
    return data[:28] + bytes(4) + data[32:]


def read_floats(name: str, data: bytes, kind: str, channels: int) -> tuple[np.ndarray, bool]:
    """The largest mipmap as float32, with a cube's faces in a column, and whether it is a cube."""
    if (size := stated_size("dds", data)) is None:
        raise damaged(name, "its header is cut short")
    height, width, depth, levels = struct.unpack_from("<2I4x2I", data, 12)
    if data[114] & 0x20 and depth > 1:  # DDSCAPS2_VOLUME
        raise SkyError(f"{name} holds volume data, not a picture. Export it as a flat picture or a cube.")
    # Each face is followed by its own mipmaps.
    texels = sum(max(1, width >> level) * max(1, height >> level) for level in range(max(levels, 1)))
    stride = texels * channels * np.dtype(kind).itemsize
    start, count = _DX10_HEADER if data[84:88] == b"DX10" else _HEADER, size[1] // height
    if len(data) < start + count * stride:
        raise damaged(name, "it is shorter than its header says")
    faces = [np.frombuffer(data, kind, width * height * channels, start + face * stride) for face in range(count)]
    return np.concatenate(faces, dtype=np.float32).reshape(-1, width, channels), count == 6


def encode_cube(levels: Sequence[np.ndarray]) -> Iterator[bytes | memoryview]:
    """The parts of a file of 8-bit BGRA, or of half floats for HDR. Each level is shaped (6, side, side, 3)."""
    side, is_hdr = levels[0].shape[1], levels[0].dtype != np.uint8
    flags = 0x1 | 0x2 | 0x4 | 0x8 | 0x1000 | 0x20000  # caps, height, width, pitch, pixel format, mipmap count
    yield b"DDS " + struct.pack("<7I44x", 124, flags, side, side, side * (8 if is_hdr else 4), 0, len(levels))
    if is_hdr:
        yield struct.pack("<3I20x", 32, 0x4, _HALF_RGBA)
    else:
        yield struct.pack("<8I", 32, 0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    yield struct.pack("<2I12x", 0x401008, 0xFE00)  # a complex texture with mipmaps; a cube with all faces
    for face in range(6):
        for level in levels:
            yield (with_alpha(level[face], "<f2") if is_hdr else with_alpha(level[face, ..., ::-1], "u1")).data
