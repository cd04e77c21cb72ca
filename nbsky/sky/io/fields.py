"""From a source to data on the sphere.

Layouts are found as a sky's are, in an 8-bit likeness of the data. The values themselves are then cut the same way.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import MissingFileError, NotASkyError, SkyError
from ..layout.gpano import read_coverage
from ..layout.panoramas import Extent
from ..layout.record import read_record
from ..layout.shapes import is_two_to_one, sheet_shape
from ..layout.table import LAYOUTS, Layout
from ..limits import check_bytes
from ..model.atlas import Atlas, cut
from ..model.raster import Raster
from ..resample.field import Field
from .finding.sources import Found, NamedBytes, find_sky, load_picture
from .formats import numeric
from .formats.decoding import sky_rasters
from .formats.values import Values, read_values
from .opening import atlas_of, laid_out, layout_named

NUMERIC = (".npy", ".npz", ".pfm", ".pgm", ".ppm", ".pnm")


class Data(NamedTuple):
    field: Field
    layout: str
    stored: Values  # the first picture, less its array
    jpeg: bytes | None = None  # a photo's own file
    is_placed: bool = False  # whether it says for itself how it is turned or what it covers


def open_data(
    source: Any,
    layout_name: str,
    span: Extent,
    *,
    is_photo: bool,
    is_exact: bool,
    channel: str | int | None = None,
    any_shape: bool = False,
) -> Data | Atlas:
    """Data, or an ordinary sky's atlas. `is_exact` asks for data even from a picture in colour.

    With `any_shape`, one picture in no layout that can be told is a panorama, whose span the caller knows.
    """
    (source, channel), layout = _unpacked(source, channel), layout_named(layout_name)
    found = Found([load_picture(source)]) if is_photo else find_sky(source, layout)
    count, with_color = len(found.pictures), is_photo or is_exact or channel is not None
    stored = [read_values(picture, count, with_color, channel) for picture in found.pictures]
    if any(each.is_color for each in stored):
        if not with_color and any(each.array.shape[2] == 4 for each in stored):  # Only some faces have clear pixels.
            stored = [read_values(picture, count, True) for picture in found.pictures]
        elif not (with_color and stored[0].array.size):
            return atlas_of(found, source, layout, None, span)
    first = stored[0]._replace(array=np.empty(0))
    if is_photo:
        content = found.pictures[0].content
        jpeg = content if first.is_lossy and first.is_color and isinstance(content, bytes) else None
        is_light = first.is_color and stored[0].array.dtype.kind == "f"
        array = sky_rasters(found.pictures, False)[0].pixels() if is_light else _own(stored[0].array)
        return Data(Field(array, "photo"), "photo", first, jpeg)

    arrays = _alike([each.array for each in stored])
    rasters = [
        Raster.holding(picture.name, each) for picture, each in zip(found.pictures, _likeness(arrays), strict=True)
    ]
    for raster, each in zip(rasters, stored, strict=True):
        raster.metadata, raster.declared = each.metadata, each.declared
    try:
        atlas = _laid_out(rasters, found, source, layout, span)
    except NotASkyError:
        if not any_shape:
            raise
        atlas = _laid_out(rasters, found, source, LAYOUTS["equirect"], span)

    def values_of(raster: Raster) -> np.ndarray:
        return raster.moved[1](values_of(raster.moved[0])) if raster.moved else arrays[rasters.index(raster)]

    pictures = list(map(values_of, atlas.rasters))
    parts = [cut(pictures[tile.picture], tile, pictures[tile.picture].shape[1::-1]) for tile in atlas.tiles]
    field = Field.of_faces(parts) if atlas.is_cube else Field(_own(parts[0]), "panorama", atlas.span, atlas.turn)
    return Data(field, atlas.layout, first, is_placed=atlas.is_turned or span is not None)


def _unpacked(source: Any, channel: str | int | None) -> tuple[Any, str | int | None]:
    """What only data comes as: a masked array, or a file of plain numbers. And `channel`, unless that has used it."""
    if isinstance(source, np.ma.MaskedArray):
        return source.filled(np.nan if source.dtype.kind == "f" else 0), channel
    if isinstance(source, list | tuple | Mapping) and len(source) == 6:
        faces = [_unpacked(face, channel) for face in (source.values() if isinstance(source, Mapping) else source)]
        arrays = [face for face, _ in faces]
        return dict(zip(source, arrays, strict=True)) if isinstance(source, Mapping) else arrays, faces[0][1]
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in NUMERIC and "://" not in str(source):
        path = Path(source).expanduser()
        try:
            check_bytes(str(path), path.stat().st_size)
            return numeric.read(str(path), path.read_bytes(), channel) or (source, channel)
        except FileNotFoundError:
            raise MissingFileError(f"{source} was not found: no such file. Check the path.") from None
        except OSError as error:
            raise SkyError(f"{source} cannot be read: {error.strerror}.") from error
    if isinstance(source, bytes | bytearray | memoryview) or hasattr(source, "read"):
        name, content = load_picture(source)
        assert isinstance(content, bytes)
        return numeric.read(name, content, channel) or (NamedBytes(content, name), channel)
    return source, channel


def _own(array: np.ndarray) -> np.ndarray:
    """A copy in this machine's byte order, which later changes to the caller's array do not reach."""
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def _alike(arrays: list[np.ndarray]) -> list[np.ndarray]:
    counts = {array.shape[2] for array in arrays}
    if counts == {3, 4} and all(array.dtype == np.uint8 for array in arrays):  # Some faces have no clear pixel.
        return [np.pad(array, ((0, 0), (0, 0), (0, 4 - array.shape[2])), constant_values=255) for array in arrays]
    if len(counts) > 1:
        raise SkyError(f"The faces have {' and '.join(map(str, sorted(counts)))} channels. Give them all the same.")
    return [array.astype(np.result_type(*arrays), copy=False) for array in arrays]


def _likeness(arrays: list[np.ndarray]) -> list[np.ndarray]:
    """8-bit RGB in which equal values are equal, and missing ones black."""
    sample = np.concatenate([array[:: len(array) // 128 + 1, :: len(array) // 128 + 1].ravel() for array in arrays])
    known = sample[np.isfinite(sample)].astype(float)
    # Of the different values, since a marker for "far" may be in most of the pixels.
    low, high = np.percentile(np.unique(known), [0.5, 99.5], method="nearest") if len(known) else (0, 1)
    pictures = []
    for array in arrays:
        with np.errstate(over="ignore", invalid="ignore"):
            levels = (array[..., : 3 if array.shape[2] > 2 else 1] - np.float32(low)) * np.float32(
                255 / (high - low or 1)
            )
            pictures.append(np.broadcast_to(np.fmin(np.fmax(levels, 0), 255).astype(np.uint8), (*array.shape[:2], 3)))
    return pictures


def _laid_out(rasters: list[Raster], found: Found, source: Any, layout: Layout | None, span: Extent) -> Atlas:
    first = rasters[0]
    if layout is None and len(rasters) == 1 and span is None:
        is_stated = first.declared or read_record(first) or read_coverage(first.metadata, first.size)
        # What tells a photograph's stereo pair or fisheyes from a panorama means nothing in a mask.
        if not is_stated and is_two_to_one(first.size):
            layout = LAYOUTS["equirect"]
    try:
        atlas = laid_out(rasters, found.names, source, layout, span)
    except NotASkyError as error:
        raise NotASkyError(
            f"{first} is in no layout that can be told. Name one with layout=, give the degrees that it covers with "
            "span=, or place it as a camera's picture with fov=."
        ) from error
    if layout is None and span is None and not atlas.is_cube and sheet_shape(first.size) and not first.metadata:
        raise SkyError(
            f"{first} may be a strip of faces or a band. Pass a layout, such as layout='gl-strip' or 'band'."
        )
    return atlas
