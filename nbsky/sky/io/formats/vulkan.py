"""The formats of texels that a KTX2 file names by Vulkan's numbers, and how to unpack them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.bands import fill_bands

RGBA_SRGB, RGBA_HALF, RGBA_FLOAT = 43, 97, 109


class Format(NamedTuple):
    kind: str  # numpy's name for one stored value
    channels: str  # in the order stored
    unpack: Callable[[np.ndarray], np.ndarray] | None = None  # from one value that holds all the channels
    is_srgb: bool = False

    @property
    def texel_bytes(self) -> int:
        return np.dtype(self.kind).itemsize * (1 if self.unpack else len(self.channels))

    def read(self, data: bytes | memoryview, width: int) -> np.ndarray:
        """Rows of grey, RGB or RGBA, as float32 or as the unsigned integers that are stored."""
        values = np.frombuffer(data, self.kind).reshape(-1, width, 1 if self.unpack else len(self.channels))
        if unpack := self.unpack:
            out = np.empty((len(values), width, 3), np.float32)
            return fill_bands(out, lambda rows: unpack(values[rows]), width)
        if self.channels.startswith("bgr"):
            return values[..., [2, 1, 0, 3][: len(self.channels)]]
        return values.astype(np.float32 if values.dtype.kind == "f" else values.dtype)


def _shared_exponent(words: np.ndarray) -> np.ndarray:
    """Three mantissas of 9 bits with no hidden one, under an exponent of 5 bits with a bias of 15."""
    mantissas = (words >> np.array([0, 9, 18], np.uint32)) & 511
    return np.ldexp(mantissas.astype(np.float32), (words >> 27).astype(np.int32) - 15 - 9)


def _small_floats(words: np.ndarray) -> np.ndarray:
    """Floats of 11, 11 and 10 bits are half floats without the sign and the last bits."""
    halves = [(words & 0x7FF) << 4, (words >> 11 & 0x7FF) << 4, (words >> 22) << 5]
    return np.concatenate(halves, axis=-1).astype(np.uint16).view(np.float16)


FORMATS = {
    9: Format("u1", "r"),
    15: Format("u1", "r", is_srgb=True),
    23: Format("u1", "rgb"),
    29: Format("u1", "rgb", is_srgb=True),
    30: Format("u1", "bgr"),
    36: Format("u1", "bgr", is_srgb=True),
    37: Format("u1", "rgba"),
    RGBA_SRGB: Format("u1", "rgba", is_srgb=True),
    44: Format("u1", "bgra"),
    50: Format("u1", "bgra", is_srgb=True),
    70: Format("<u2", "r"),
    76: Format("<f2", "r"),
    84: Format("<u2", "rgb"),
    90: Format("<f2", "rgb"),
    91: Format("<u2", "rgba"),
    RGBA_HALF: Format("<f2", "rgba"),
    100: Format("<f4", "r"),
    106: Format("<f4", "rgb"),
    RGBA_FLOAT: Format("<f4", "rgba"),
    122: Format("<u4", "rgb", _small_floats),  # B10G11R11_UFLOAT_PACK32
    123: Format("<u4", "rgb", _shared_exponent),  # E5B9G9R9_UFLOAT_PACK32
}


def unread(number: int) -> str:
    """What to call a format that is not in the table."""
    families = {"BC": range(131, 147), "ETC2": range(147, 157), "ASTC": range(157, 185)}
    families["ASTC HDR"] = range(1_000_066_000, 1_000_066_014)
    named = next((name for name, numbers in families.items() if number in numbers), None)
    return f"compressed as {named}" if named else f"in Vulkan's format {number}"
