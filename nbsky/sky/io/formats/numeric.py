"""Files that hold only numbers: numpy's .npy and .npz, and Netpbm's PFM, PGM and PPM."""

from __future__ import annotations

import io
import math
import re
import zipfile
import zlib

import numpy as np

from ...errors import SkyError
from ...limits import check_bytes, check_pixels
from .channels import choose
from .signatures import damaged

_GAP = rb"(?:\s|#.*\n)+"
#: The kind, the width, the height, and the largest value. For floats that is a scale, whose sign is the byte order.
_NETPBM = re.compile(rb"P([56fF])%b(\d{1,9})%b(\d{1,9})%b([-+.\deE]+)(?:\r\n|\s)" % (_GAP, _GAP, _GAP))


def _netpbm(name: str, data: bytes, header: re.Match[bytes]) -> np.ndarray:
    kind, width, height, most = header[1], int(header[2]), int(header[3]), float(header[4])
    check_pixels(name, (width, height))
    dtype = np.dtype(("<f4" if most < 0 else ">f4") if kind in b"fF" else ">u2" if most > 255 else "u1")
    shape = height, width, 3 if kind in b"6F" else 1
    # A header that ends in \r is followed by data, which may begin with \n.
    start = min(header.end(), max(len(data) - math.prod(shape) * dtype.itemsize, header.end() - 1))
    array = np.frombuffer(data, dtype, math.prod(shape), start).reshape(shape)
    return array[::-1] if kind in b"fF" else array


def _npy(name: str, file: io.BufferedIOBase | zipfile.ZipExtFile, size: int) -> np.ndarray:
    """numpy makes room for what the header claims before it reads."""
    version = np.lib.format.read_magic(file)
    shape, _, dtype = (
        np.lib.format.read_array_header_1_0 if version == (1, 0) else np.lib.format.read_array_header_2_0
    )(file)
    check_bytes(name, math.prod(shape) * dtype.itemsize)
    if math.prod(shape) * dtype.itemsize > size:
        raise ValueError("it is shorter than its header says")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)


def _npz(name: str, data: bytes, channel: str | int | None) -> np.ndarray | None:
    """None for a zip of something else."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if not members or not all(member.filename.endswith(".npy") for member in members):
            return None
        names = [member.filename.removesuffix(".npy") for member in members]
        if channel is None and len(names) > 1:
            raise SkyError(
                f"{name} holds several arrays: {', '.join(names[:20])}. Choose one, as in channel={names[0]!r}."
            )
        member = members[0 if channel is None else choose(name, names, channel)[0]]
        with archive.open(member) as file:
            return _npy(name, file, member.file_size)  # type: ignore[arg-type]


def read(name: str, data: bytes, channel: str | int | None) -> tuple[np.ndarray, str | int | None] | None:
    """The array, and `channel` if that has yet to be chosen from it. None for a file of another kind."""
    try:
        if header := _NETPBM.match(data):
            return _netpbm(name, data, header), channel
        if data.startswith(b"\x93NUMPY"):
            return _npy(name, io.BytesIO(data), len(data)), channel
        array = _npz(name, data, channel) if data.startswith(b"PK") else None
    except SkyError:
        raise
    except (ValueError, EOFError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged(name, error) from error
    return None if array is None else (array, None)
