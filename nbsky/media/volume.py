"""3D textures, from arrays or from Shadertoy's files."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

from nbsky.digests import digest
from nbsky.media.files import MediaFile
from nbsky.sky import SkyError
from nbsky.sky.io.formats.levels import stored_white
from nbsky.sky.io.formats.signatures import damaged
from nbsky.sky.model.wire import Part

#: Texels on a side, which every WebGL 2 has up to 256 and desktops up to this, and bytes on the GPU.
MAX_SIDE, MAX_BYTES = 2048, 2**28
#: A signature, the width, height and depth, the channels, the layout and the number format.
_HEADER = struct.Struct("<4s3IBBH")
_NUMBERS: dict[int, np.dtype] = {0: np.dtype("u1"), 10: np.dtype("<f4")}


def is_volume(source: Any) -> bool:
    """Whether an array's shape is no picture's."""
    shape: tuple[int, ...] = getattr(source, "shape", ())
    return (len(shape) == 4 and shape[0] > 1 and shape[3] <= 4) or (len(shape) == 3 and min(shape[0], shape[2]) > 4)


class Volume:
    """`values[z, y, x]` is the texel at (x, y, z). Channels that it lacks read as 0, and a lacking alpha as 1."""

    def __init__(self, values: Any, name: str = "The array") -> None:
        values = np.asarray(values)
        if values.dtype.kind not in "buif":
            raise SkyError(f"{name} holds {values.dtype} values. A 3D texture holds integers or floats.")
        values = values.reshape(*values.shape[:3], -1)
        _check_size(name, values.shape, 1 if values.dtype == np.uint8 else 4)
        if values.dtype != np.uint8:
            values = (values / stored_white(name, [values])).astype("<f4")
        if values.shape[3] == 3:  # GPUs make no mipmaps of three floats.
            values = np.pad(values, [(0, 0)] * 3 + [(0, 1)], constant_values=255 if values.dtype == np.uint8 else 1)
        self._values = np.array(values, order="C")
        self.fingerprint = digest(self._values)

    @classmethod
    def open(cls, file: MediaFile) -> Volume:
        with file.open() as stream:
            header = stream.read(_HEADER.size).ljust(_HEADER.size, b"\0")
            _, width, height, depth, channels, _, number = _HEADER.unpack(header)
            if number not in _NUMBERS or not 1 <= channels <= 4:
                raise damaged(file.name, "its header is not that of a 3D texture from Shadertoy")
            shape, dtype = (depth, height, width, channels), _NUMBERS[number]
            _check_size(file.name, shape, dtype.itemsize)
            data = stream.read(size := depth * height * width * channels * dtype.itemsize)
        if len(data) < size:
            raise damaged(file.name, "it ends early")
        return cls(np.frombuffer(data, dtype).reshape(shape), file.name)

    def part(self) -> Part:
        depth, height, width, channels = self._values.shape
        note = {"width": width, "height": height, "depth": depth, "channels": channels}
        return Part(note | {"format": self._values.dtype.str[1:]}, self._values.tobytes())

    def __repr__(self) -> str:
        return f"<3D texture {self._values.shape}>"


def _check_size(name: str, shape: tuple[int, ...], item: int) -> None:
    depth, height, width, channels = shape
    if min(shape) < 1 or max(shape) > MAX_SIDE or depth * height * width * channels * item > MAX_BYTES:
        raise SkyError(
            f"{name} is a 3D texture of {width} x {height} x {depth}. The limits are 1 to {MAX_SIDE} texels a side, "
            f"and {MAX_BYTES >> 20} MiB."
        )
