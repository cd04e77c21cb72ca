"""ICC colour profiles."""

from __future__ import annotations

import io
import struct
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image

from ...errors import SkyError
from ...model.tone import to_srgb
from .primaries import from_xyz

Converter = Callable[[Image.Image], np.ndarray]  # to uint8 sRGB

_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
_COLORANTS, _CURVES, _TABLES = (b"rXYZ", b"gXYZ", b"bXYZ"), (b"rTRC", b"gTRC", b"bTRC"), (b"A2B0", b"A2B1", b"A2B2")
_FOR_COLOR = (*_COLORANTS, *_CURVES, *_TABLES, b"kTRC", b"wtpt", b"chad")
_BROKEN = (KeyError, ValueError, IndexError, struct.error)
_STEPS = 2**14  # of linear light; fine enough for sRGB's darkest levels


def srgb_converter(name: str, profile: bytes | None, mode: str) -> Converter | None:
    """What brings a picture in this mode to sRGB; None if it is there already, or the profile is no use."""
    space = "CMYK" if mode == "CMYK" else "L" if Image.getmodebase(mode) == "L" else "RGB"
    if not profile or _MODES.get(profile[16:20]) != space:
        return None
    try:
        return _converter(profile, space)
    except ImportError:
        raise SkyError(
            f"{name} has a colour profile that needs PIL.ImageCms, which this Python lacks. Convert it to sRGB first."
        ) from None


def primaries_matrix(profile: bytes | None) -> np.ndarray:
    """From linear light in a profile's primaries to linear sRGB."""
    try:
        return _matrix(_tags(profile or b""))
    except _BROKEN:
        return np.eye(3)


def only_color(profile: bytes) -> bytes:
    """The profile without its names, dates, devices and any other text."""
    tags = {tag: body for tag, body in _tags(profile).items() if tag in _FOR_COLOR}
    start, table, bodies = 132 + 12 * len(tags), b"", b""
    for tag, body in tags.items():
        table += struct.pack(">4sII", tag, start + len(bodies), len(body))
        bodies += body + bytes(-len(body) % 4)
    # The version, class and spaces; the signature; the intent and illuminant.
    header = struct.pack(">I4x16s12x4s24x16s48x", start + len(bodies), profile[8:24], b"acsp", profile[64:80])
    return header + struct.pack(">I", len(tags)) + table + bodies


@lru_cache(maxsize=8)
def _converter(profile: bytes, space: str) -> Converter | None:
    try:
        tags = _tags(profile)
        # Phones and cameras write curves and a matrix, which then work also where Pillow lacks ImageCms.
        convert = _by_tables(profile, space) if tags.keys() & _TABLES else _by_curves(tags, space)
    except (*_BROKEN, OSError):
        return None  # browsers ignore a broken profile too
    # Most profiles are one of the many spellings of sRGB, and converting would only add rounding.
    probe = Image.fromarray((np.indices((6, 6, 6)).T.reshape(6, 36, 3) * 51).astype(np.uint8)).convert(space)
    change = convert(probe).astype(int) - np.asarray(probe.convert("RGB"))
    return convert if np.abs(change).mean() > 0.5 else None


def _by_tables(profile: bytes, space: str) -> Converter:
    from PIL import ImageCms

    source, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
    try:
        # Bands are converted in threads, which must not share the transform's one-pixel cache.
        transform = ImageCms.buildTransform(source, srgb, space, "RGB", flags=ImageCms.Flags.NOCACHE)
    except ImageCms.PyCMSError as error:
        raise ValueError(error) from error
    return lambda image: np.asarray(transform.apply(image.convert(space)))


def _by_curves(tags: dict[bytes, bytes], space: str) -> Converter:
    is_grey = space == "L"
    curves = [_curve(tags[b"kTRC" if is_grey else tag]) for tag in _CURVES]
    matrix = ((np.eye(3) if is_grey else _matrix(tags)) * _STEPS).astype(np.float32)
    levels = to_srgb((np.arange(_STEPS) + 0.5) / _STEPS)

    def convert(image: Image.Image) -> np.ndarray:
        planes = image.convert("RGB").split()
        red, green, blue = (curve.take(np.asarray(plane)) for curve, plane in zip(curves, planes, strict=True))
        mixed = ((red * r + green * g + blue * b).astype(np.intp) for r, g, b in matrix)
        return np.stack([levels.take(plane, mode="clip") for plane in mixed], axis=-1)

    return convert


def _tags(profile: bytes) -> dict[bytes, bytes]:
    (count,) = struct.unpack_from(">I", profile, 128)
    places = struct.iter_unpack(">4sII", profile[132 : 132 + 12 * min(count, 100)])
    return {tag: profile[start : start + length] for tag, start, length in places}


def _matrix(tags: dict[bytes, bytes]) -> np.ndarray:
    colorants = np.array([struct.unpack_from(">3i", tags[tag], 8) for tag in _COLORANTS]).T / 2**16
    if abs(np.linalg.det(colorants)) < 1e-3:
        raise ValueError("The primaries span no colours.")
    return from_xyz(colorants)


def _curve(tag: bytes) -> np.ndarray:
    """The linear light of each 8-bit level, from an ICC curveType or parametricCurveType."""
    x = np.arange(256) / 255
    if tag[:4] == b"curv":
        points = np.frombuffer(tag, ">u2", int.from_bytes(tag[8:12]), 12)
        gamma = points[0] / 256 if len(points) == 1 else 1
        light = np.interp(x, np.linspace(0, 1, len(points)), points / 65535) if len(points) > 1 else x**gamma
    else:
        kind = int.from_bytes(tag[8:10])
        given = np.frombuffer(tag, ">i4", (1, 3, 4, 5, 7)[kind], 12) / 2**16
        g, a, b, c, d, e, f = np.append(given, [1, 1, 0, 0, 0, 0, 0][len(given) :])
        with np.errstate(all="ignore"):
            power = np.maximum(a * x + b, 0) ** g
        light = power + c if kind < 3 else np.where(x >= d, power + e, c * x + f)
    return np.nan_to_num(light).clip(0, 1).astype(np.float32)
