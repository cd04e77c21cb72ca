"""KTX 2.0 textures, by Khronos's specification: cube maps and flat pictures to read, and cube maps to write."""

from __future__ import annotations

import io
import struct
import sys
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import SkyError
from ...limits import check_bytes
from ...model.bands import map_bands
from ...model.tone import to_linear, to_srgb
from . import primaries, vulkan
from .mipmaps import with_alpha
from .signatures import KTX2, damaged

_HEADER = struct.Struct("<12s13I16x")
_LEVEL = struct.Struct("<3Q")  # offset, length, and length once inflated
_BASIS, _ZSTD, _ZLIB = 1, 2, 3  # schemes of supercompression
_UNSTATED, _LINEAR, _SRGB = 0, 1, 2  # transfer functions
_PRIMARIES = {
    4: "lin_rec2020_scene",
    5: "lin_ciexyzd65_scene",
    6: "lin_ap0_scene",
    7: "lin_ap1_scene",
    10: "lin_p3d65_scene",
    11: "lin_adobergb_scene",
}
_EXTRACT = "Export it uncompressed, or take its faces out with Khronos's `ktx extract --all`."


class Header(NamedTuple):
    identifier: bytes
    format: int
    type_size: int
    width: int
    height: int
    depth: int
    layers: int
    faces: int
    levels: int
    scheme: int
    descriptor_offset: int
    descriptor_length: int
    keys_offset: int
    keys_length: int


def read(name: str, data: bytes, as_stored: bool, deepen: bool) -> tuple[np.ndarray, bool]:
    """The largest level, with a cube's faces in a column, and whether it is a cube.

    Floats are linear light and integers are sRGB, unless they are wanted `as_stored`. `deepen` asks for floats
    wherever integers have to be converted.
    """
    header = _header(name, data)
    format = vulkan.FORMATS[header.format]
    size = header.width * header.height * header.faces * format.texel_bytes
    check_bytes(f"{name}, unpacked,", size)
    keys = dict(_keys(data[header.keys_offset : header.keys_offset + header.keys_length]))
    faces = format.read(_level(name, data, header, size), header.width).reshape(
        header.faces, header.height, header.width, -1
    )
    # It says which way the columns and the rows run: right or left, then down or up.
    orientation = keys.get(b"KTXorientation", b"rd")
    faces = faces[:, :: -1 if orientation[1:2] == b"u" else 1, :: -1 if orientation[:1] == b"l" else 1]
    array = _swizzled(faces.reshape(-1, *faces.shape[2:]), keys.get(b"KTXswizzle", b"rgba"))
    if not as_stored:
        gamut, transfer = data[header.descriptor_offset + 13 : header.descriptor_offset + 15]
        array = _as_color(name, array[..., :3], gamut, _SRGB if format.is_srgb else transfer, deepen)
    return array, header.faces == 6


def _header(name: str, data: bytes) -> Header:
    if len(data) < _HEADER.size + _LEVEL.size:
        raise damaged(name, "its header is cut short")
    header = Header(*_HEADER.unpack_from(data))
    if header.scheme == _BASIS or header.format == 0:
        raise SkyError(
            f"{name} is compressed with Basis Universal (ETC1S or UASTC), which is not supported. "
            "Unpack it with Khronos's `ktx transcode --target rgba8`."
        )
    if header.format not in vulkan.FORMATS:
        raise SkyError(f"{name} is {vulkan.unread(header.format)}, which is not supported. {_EXTRACT}")
    if header.scheme not in (0, _ZSTD, _ZLIB):
        raise SkyError(f"{name} has supercompression scheme {header.scheme}, which is not supported. {_EXTRACT}")
    if header.depth > 1 or header.layers > 1:
        held = f"a volume of {header.depth:,} slices" if header.depth > 1 else f"an array of {header.layers:,} layers"
        raise SkyError(f"{name} holds {held}, not one picture or cube. Take one out with Khronos's `ktx extract`.")
    if header.faces != 1 and (header.faces != 6 or header.width != header.height):
        raise damaged(name, f"it claims {header.faces:,} faces of {header.width:,} x {header.height:,}")
    if header.descriptor_length < 16 or header.descriptor_offset + header.descriptor_length > len(data):
        raise damaged(name, "its description of the colours is missing")
    return header


def _keys(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = 0
    while (length := int.from_bytes(block[start : start + 4], "little")) > 0:
        key, _, value = block[start + 4 : start + 4 + length].partition(b"\0")
        yield key, value.rstrip(b"\0")
        start += 4 + length + -length % 4


def _level(name: str, data: bytes, header: Header, size: int) -> bytes | memoryview:
    offset, length, _ = _LEVEL.unpack_from(data, _HEADER.size)
    if offset + length > len(data):
        raise damaged(name, "it is shorter than its header says")
    level: bytes | memoryview = memoryview(data)[offset : offset + length]
    # One byte more than is needed shows that there is too much, without inflating it all.
    if header.scheme == _ZSTD:
        level = _from_zstd(name, level, size + 1)
    elif header.scheme == _ZLIB:
        try:
            level = zlib.decompressobj().decompress(level, size + 1)
        except zlib.error as error:
            raise damaged(name, error) from error
    if len(level) != size:
        raise damaged(name, f"its texels do not take the {size:,} bytes that its size and format need")
    return level


def _from_zstd(name: str, level: bytes | memoryview, limit: int) -> bytes:
    try:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
    except ImportError as error:
        raise SkyError(
            f"{name} is compressed with Zstandard, which needs Python 3.14 or the package backports.zstd. {_EXTRACT}"
        ) from error
    try:
        return zstd.ZstdFile(io.BytesIO(level)).read(limit)
    except (zstd.ZstdError, EOFError) as error:
        raise damaged(name, error) from error


def _swizzled(array: np.ndarray, swizzle: bytes) -> np.ndarray:
    """`swizzle` names the source of red, green, blue and alpha: one of those, 0 or 1."""
    if swizzle == b"rgba" or len(swizzle) != 4 or swizzle.strip(b"rgba01"):
        return array
    sources = np.zeros((*array.shape[:2], 6), array.dtype)
    sources[..., [3, 5]] = 1 if array.dtype.kind == "f" else np.iinfo(array.dtype).max
    sources[..., : array.shape[2]] = array
    return sources[..., [b"rgba01".index(letter) for letter in swizzle]]


def _as_color(name: str, array: np.ndarray, gamut: int, transfer: int, deepen: bool) -> np.ndarray:
    if transfer not in (_UNSTATED, _LINEAR, _SRGB):
        raise SkyError(f"{name} has transfer function {transfer}, which is not supported. Export it as linear or sRGB.")
    is_float = array.dtype.kind == "f"
    is_encoded = transfer == _SRGB or (transfer == _UNSTATED and not is_float)
    if is_encoded and not is_float and gamut not in _PRIMARIES:
        return array
    light = array if is_float else array / np.float32(np.iinfo(array.dtype).max)
    light = map_bands(to_linear, light, np.float32) if is_encoded else light
    primaries.transform(light, primaries.from_chromaticities(primaries.NAMED.get(_PRIMARIES.get(gamut, ""))))
    return light if is_float or deepen else map_bands(to_srgb, light, np.uint8)


def encode_cube(levels: Sequence[np.ndarray], number: int) -> Iterator[bytes | memoryview]:
    """The parts of a file in one of the formats of RGBA. Each level is shaped (6, side, side, 3), the largest first."""
    format, side = vulkan.FORMATS[number], levels[0].shape[1]
    descriptor = _descriptor(format)
    keys = _key(b"KTXorientation", b"rd") + _key(b"KTXwriter", b"nbsky")
    descriptor_at = _HEADER.size + len(levels) * _LEVEL.size
    keys_at = descriptor_at + len(descriptor)
    padding = -(keys_at + len(keys)) % format.texel_bytes
    lengths = [level.size // 3 * format.texel_bytes for level in levels]

    shape = side, side, 0, 0, 6, len(levels)
    places = descriptor_at, len(descriptor), keys_at, len(keys)
    yield _HEADER.pack(KTX2, number, format.texel_bytes // 4, *shape, 0, *places)
    # The index starts with the largest level, and the texels with the smallest.
    for index, length in enumerate(lengths):
        yield _LEVEL.pack(keys_at + len(keys) + padding + sum(lengths[index + 1 :]), length, length)
    yield descriptor + keys + bytes(padding)
    for level in reversed(levels):
        yield from (with_alpha(face, format.kind).data for face in level)


def _key(key: bytes, value: bytes) -> bytes:
    pair = key + b"\0" + value + b"\0"
    return struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4)


def _descriptor(format: vulkan.Format) -> bytes:
    """The basic block of the Khronos Data Format, version 2: RGBA, with sRGB's primaries and straight alpha."""
    bits, samples = 2 * format.texel_bytes, b""
    for index, channel in enumerate((0, 1, 2, 15)):
        if format.is_srgb:  # Its alpha is marked as linear.
            kind, limits = channel | (0x10 if channel == 15 else 0), struct.pack("<2I", 0, 255)
        else:  # signed floats
            kind, limits = channel | 0xC0, struct.pack("<2f", -1, 1)
        samples += struct.pack("<H2B4x", index * bits, bits - 1, kind) + limits
    size, transfer = 24 + len(samples), _SRGB if format.is_srgb else _LINEAR
    return struct.pack("<2I2H4B4xB7x", 4 + size, 0, 2, size, 1, 1, transfer, 0, format.texel_bytes) + samples
