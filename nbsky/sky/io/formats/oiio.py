"""What Pillow cannot do: Radiance, OpenEXR, DDS cubes, and float or 16-bit colour."""

from __future__ import annotations

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import SkyError
from ...limits import check_pixels
from . import primaries
from .channels import choose
from .pillow import upright
from .profiles import primaries_matrix
from .signatures import damaged

_ENVMAPS = {"CubeFace Environment": "openexr", "LatLong Environment": "equirect"}


class Decoded(NamedTuple):
    array: np.ndarray  # upright, shaped (height, width, 1 to 4); float32, uint16 or uint8
    declared: str = ""
    profile: bytes | None = None


def _library(job: str) -> Any:
    try:
        import OpenImageIO
    except ImportError as error:
        raise SkyError(
            f"{job} needs OpenImageIO, which this Python lacks. Install it with `pip install OpenImageIO`; "
            "where it is not available, such as in a browser, use JPEG or PNG."
        ) from error
    return OpenImageIO


@contextmanager
def _opened(name: str, data: bytes, format: str) -> Iterator[tuple[Any, Path]]:
    oiio = _library(f"Reading {name}")
    # The Python binding reads only from paths.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"picture.{format}")
        try:
            path.write_bytes(data)
        except OSError as error:
            raise SkyError(f"{name} cannot be read without room in {path.parent.parent}: {error.strerror}.") from error
        settings = oiio.ImageSpec()
        settings["oiio:UnassociatedAlpha"] = 1
        file = oiio.ImageInput.open(str(path), settings)
        if file is None:
            cause = _cause(oiio, path)
            if format == "dds" and cause.startswith("Unsupported"):
                raise SkyError(
                    f"{name} is a DDS in a pixel format that is not supported ({cause}). "
                    "Convert it to BC1 to BC7 or RGBA; `texconv -f R16G16B16A16_FLOAT` keeps HDR."
                )
            raise damaged(name, cause)
        try:
            yield file, path
        finally:
            file.close()


def read(name: str, data: bytes, format: str, parts: int, alpha: bool) -> Decoded:
    """Floats come as the scene's light, in sRGB's primaries."""
    matrix = None
    if format == "hdr":
        matrix = primaries.from_radiance(data)
        data = data.replace(b"=32-bit_rle_xyze\n", b"=32-bit_rle_rgbe\n", 1)  # the same bytes, which it would refuse
    with _opened(name, data, format) as (file, path):
        decoded = _read(name, file, parts, alpha, matrix)
        if decoded is None:
            raise damaged(name, _cause(file, path))
        return decoded


def read_data(name: str, data: bytes, format: str, parts: int, channel: str | int | None) -> tuple[Decoded, list[str]]:
    """A channel's own numbers, or else the colour's or the first few. Also the names of the channels left out."""
    with _opened(name, data, format) as (file, path):
        specs = [file.spec(0, 0)]
        while format == "exr" and file.seek_subimage(len(specs), 0):
            specs.append(file.spec(len(specs), 0))
        # Of a file in several parts, each has a name that its channels may lack.
        titles = [spec.get_string_attribute("oiio:subimagename") * (len(specs) > 1) for spec in specs]
        places = [(part, at) for part, spec in enumerate(specs) for at in range(spec.nchannels)]
        own = [(titles[part], specs[part].channelnames[at]) for part, at in places]
        names = [each if each.startswith(title) else f"{title}.{each}" for title, each in own]
        first, count = _color_channels(list(specs[0].channelnames), True)
        chosen = list(range(first, first + count)) if channel is None else choose(name, names, channel)
        part = places[chosen[0]][0]
        spec, wanted = specs[part], [at for where, at in map(places.__getitem__, chosen) if where == part]
        _check(name, spec, parts)
        stored = {str(spec.channelformat(at)) for at in wanted}
        kind = "float" if len(stored) > 1 or stored == {"half"} else stored.pop()
        array = file.read_image(part, 0, wanted[0], wanted[-1] + 1, kind)
        if array is None:
            raise damaged(name, _cause(file, path))
        array = array if array.shape[2] == len(wanted) else array[..., np.subtract(wanted, wanted[0])]
        left = [each for at, each in enumerate(names) if at not in chosen and each.rpartition(".")[2].upper() != "A"]
        return _placed(name, format, array, spec, parts), left


def _cause(reporter: Any, path: Path) -> str:
    try:
        return reporter.geterror().replace(str(path), "it").partition("\n")[0]
    except UnicodeDecodeError:  # the message quotes the damaged bytes
        return "its header cannot be read"


def _check(name: str, spec: Any, parts: int) -> None:
    check_pixels(name, (spec.width, spec.height), parts)
    if spec.deep or spec.depth > 1:
        raise SkyError(f"{name} holds deep or volume data, not a picture. Export it as a flat picture.")


def _placed(name: str, format: str, array: np.ndarray, spec: Any, parts: int) -> Decoded:
    declared = _ENVMAPS.get(spec.get_string_attribute("textureformat"), "")
    if format in ("exr", "openexr") and declared != "openexr":
        array = _in_display_window(name, array, spec, parts)
    return Decoded(
        upright(array, spec.get_int_attribute("Orientation", 1)), "dds" if format == "dds" and declared else declared
    )


def _read(name: str, file: Any, parts: int, alpha: bool, matrix: np.ndarray | None) -> Decoded | None:
    spec = file.spec()
    _check(name, spec, parts)
    kind = {"uint8": "uint8", "uint16": "uint16", "uint": "uint16"}.get(str(spec.format), "float")
    first, count = _color_channels(list(spec.channelnames), alpha)
    array = file.read_image(0, 0, first, first + count, kind)
    if array is None:
        return None
    profile = None if (icc := spec.getattribute("ICCProfile")) is None else bytes(icc)
    if kind == "float":
        stated = spec.getattribute("chromaticities") or primaries.NAMED.get(spec.get_string_attribute("colorInteropID"))
        if matrix is None:
            matrix = primaries.from_chromaticities(stated) if stated else primaries_matrix(profile)
        primaries.transform(array, matrix)
    return _placed(name, file.format_name(), array, spec, parts)._replace(profile=profile)


def _color_channels(names: list[str], alpha: bool) -> tuple[int, int]:
    """Where colour starts, and how many channels to read. Renders have layers, as in `Combined.R`."""
    ends = [name.rpartition(".")[2].upper() for name in names]
    starts = [index for index in range(len(names)) if ends[index : index + 3] == ["R", "G", "B"]]
    if starts:
        first = min(starts, key=lambda index: ("." in names[index], "combined" not in names[index].lower()))
        return first, 4 if alpha and ends[first + 3 : first + 4] == ["A"] else 3
    return 0, 3 if len(names) >= 3 else len(names) if alpha else 1


def _in_display_window(name: str, array: np.ndarray, spec: Any, parts: int) -> np.ndarray:
    """OpenEXR may store less than the picture, or more."""
    if spec.roi == spec.roi_full:
        return array
    check_pixels(name, (spec.full_width, spec.full_height), parts)
    picture = np.zeros((spec.full_height, spec.full_width, array.shape[2]), array.dtype)
    x, y = spec.x - spec.full_x, spec.y - spec.full_y
    target = picture[max(y, 0) : max(y + spec.height, 0), max(x, 0) : max(x + spec.width, 0)]
    target[:] = array[max(-y, 0) :, max(-x, 0) :][: target.shape[0], : target.shape[1]]
    return picture


def write(path: Path, light: np.ndarray, metadata: list[str], cube: bool) -> None:
    """Write linear light as Radiance, OpenEXR or TIFF, by the path's suffix."""
    suffix = path.suffix.lower()
    oiio = _library(f"Writing HDR as {suffix}")
    spec = oiio.ImageSpec(light.shape[1], light.shape[0], 3, "float")
    spec["ImageDescription"] = " ".join(metadata)
    if cube:
        spec["textureformat"] = "CubeFace Environment"
        spec["openexr:levelmode"] = 0  # an environment map would otherwise promise mipmaps
        spec.tile_width = spec.tile_height = 64
    file = oiio.ImageOutput.create(suffix[1:])
    # With tiles, write_image carries on after a failed write, and can then hang.
    put = partial(file.write_tiles, 0, spec.width, 0, spec.height, 0, 1) if cube else file.write_image
    is_written = file.open(str(path), spec) and put(np.ascontiguousarray(light))
    if not (file.close() and is_written):
        raise OSError(errno.EIO, _cause(file, path) or "the encoder failed")
    if suffix == ".hdr":  # It writes no comments there.
        first_line, _, rest = path.read_bytes().partition(b"\n")
        with path.open("wb") as whole:
            whole.writelines([first_line, *(f"\n# {line}".encode() for line in metadata), b"\n", rest])
