"""The DDS files that neither Pillow nor OpenImageIO handles: uncompressed floats, and cubes to write."""

from __future__ import annotations

import struct
from collections.abc import Iterator

import numpy as np

from ...errors import SkyError
from ...model.resizing import resize
from .signatures import damaged, stated_size

_HEADER, _DX10_HEADER = 128, 148  # bytes
_MAX_HALF = 65504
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


def encode_cube(column: np.ndarray) -> bytearray:
    """Six faces in a column, with all their mipmaps: as 8-bit BGRA, or as half floats if they are HDR."""
    side, is_hdr = column.shape[1], column.dtype != np.uint8
    flags = 0x1 | 0x2 | 0x4 | 0x8 | 0x1000 | 0x20000  # caps, height, width, pitch, pixel format, mipmap count
    data = bytearray(b"DDS ")
    data += struct.pack("<7I44x", 124, flags, side, side, side * (8 if is_hdr else 4), 0, side.bit_length())
    if is_hdr:
        data += struct.pack("<3I20x", 32, 0x4, _HALF_RGBA)
    else:
        data += struct.pack("<8I", 32, 0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    data += struct.pack("<2I12x", 0x401008, 0xFE00)  # a complex texture with mipmaps; a cube with all faces
    for face in np.split(column, 6):
        for level in _mipmaps(_within_halves(face) if is_hdr else face):
            texels = np.full((*level.shape[:2], 4), 1 if is_hdr else 255, "<f2" if is_hdr else np.uint8)
            texels[..., :3] = level if is_hdr else level[..., ::-1]
            data += texels.data
    return data


def _mipmaps(face: np.ndarray) -> Iterator[np.ndarray]:
    yield face
    while len(face) > 1:
        yield (face := resize(face, (len(face) // 2,) * 2))


def _within_halves(face: np.ndarray) -> np.ndarray:
    """A sun too bright for half floats is widened until it fits, so that it gives as much light as before."""
    if face.max() <= _MAX_HALF:
        return face
    side = len(face)
    row, column = np.unravel_index(face.sum(axis=2).argmax(), (side, side))
    distances = np.hypot(*np.ogrid[-row : side - row, -column : side - column])
    nearest = np.argsort(distances, axis=None)[: max(64, side * side // 100)]
    kept = np.minimum(face, _MAX_HALF).reshape(-1, 3)
    excess = (face.reshape(-1, 3) - kept).sum(axis=0, dtype=float)
    room = _MAX_HALF - kept[nearest].astype(float)
    if (room.sum(axis=0) < excess).any():
        raise SkyError("This sky is too bright for a DDS's half floats, which end at 65,504. Save it as .exr.")
    kept[nearest] += (excess - (room.cumsum(axis=0) - room)).clip(0, room)
    return kept.reshape(face.shape)
