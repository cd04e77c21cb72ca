"""Write a sky in any layout of the table."""

from __future__ import annotations

import io
import os
import struct
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..arguments import count
from ..errors import ExistingFileError, SkyError
from ..layout.gpano import write_xmp
from ..layout.table import Layout, find_layout
from ..limits import check_pixels
from ..model.atlas import Atlas
from ..model.resizing import stretch_edges
from ..model.span import FULL_SPAN, Span
from ..model.tone import to_linear, tonemap
from ..resample.conversions import to_equirect, to_faces
from ..resample.surfaces import Cube, Surface

_JPEG = {"format": "jpeg", "quality": 95, "subsampling": "4:4:4"}
_TIFF = {"format": "tiff", "compression": "tiff_adobe_deflate"}
_PILLOW: dict[str, dict[str, Any]] = {
    ".png": {"format": "png", "compress_level": 3},
    ".jpg": _JPEG,
    ".jpeg": _JPEG,
    ".webp": {"format": "webp", "quality": 95},
    ".avif": {"format": "avif", "quality": 90, "subsampling": "4:4:4", "speed": 8},
    ".tga": {"format": "tga"},
    ".bmp": {"format": "bmp"},
    ".tif": _TIFF,
    ".tiff": _TIFF,
}
_FLOAT = (".hdr", ".exr")
_WITH_XMP = (".jpg", ".jpeg", ".png", ".webp", ".avif")
_MAX_SIDE = {".webp": 16_383, ".jpg": 65_500, ".jpeg": 65_500, ".tga": 65_535}
SUFFIXES = (*_PILLOW, *_FLOAT, ".dds")


def default_suffix(is_hdr: bool, layout: Layout) -> str:
    """The format that loses nothing, for when none is named."""
    return layout.suffix or (".exr" if is_hdr else ".png")


def save(
    atlas: Atlas,
    surface: Callable[[], Surface],
    destination: str | os.PathLike[str],
    layout_name: str,
    size: Any,
    overwrite: bool,
) -> list[Path]:
    path = Path(destination).expanduser()
    layout = find_layout(layout_name)
    in_zip = bool(layout.names) and path.suffix.lower() == ".zip"
    if not layout.names:
        files = [path]
    elif path.suffix.lower() in SUFFIXES and not path.is_dir():
        files = [path.with_stem(f"{path.stem}_{name}") for name in layout.names]
    elif in_zip or not path.suffix[1:2].isalpha() or path.is_dir():
        files = [path / f"{name}{default_suffix(atlas.is_hdr, layout)}" for name in layout.names]
    else:
        files = [path]  # for the error about its suffix
    _check_format(files[0], layout)
    targets = [path] if in_zip else files
    _check_free(targets, overwrite)
    pictures, span = _pictures(atlas, surface(), layout, None if size is None else count("size", _side(size, layout)))

    folder = targets[0].parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Everything is written beside its target first, so that a failure leaves the old files whole.
        with tempfile.TemporaryDirectory(dir=folder, prefix=".nbsky-") as temporary:
            staged = [Path(temporary, file.name) for file in files]
            for file, pixels in zip(staged, pictures, strict=True):
                _write(file, pixels, layout, span)
            if in_zip:
                with zipfile.ZipFile(Path(temporary, path.name), "w") as archive:
                    for file in staged:
                        archive.write(file, file.name)
            _check_free(targets, overwrite)  # again, as converting takes a while
            for target in targets:
                # Through a link, not over it.
                Path(temporary, target.name).replace(target.resolve())
    except SkyError:
        raise
    except OSError as error:
        raise SkyError(f"{path} cannot be written: {error.strerror or error}. Choose another place.") from error
    return targets


def _check_format(file: Path, layout: Layout) -> None:
    allowed = [suffix for suffix in SUFFIXES if suffix != ".dds"]
    if layout.suffix or layout.name == "photosphere":
        allowed = [layout.suffix] if layout.suffix else list(_WITH_XMP)
    if file.suffix.lower() not in allowed:
        hint = ", or pass layout='dds'" if file.suffix.lower() == ".dds" else ""
        raise SkyError(
            f"The {layout.name} layout cannot be saved as {file.name!r}. End the name in {', '.join(allowed)}{hint}."
        )


def _check_free(targets: list[Path], overwrite: bool) -> None:
    for target in targets:
        if target.is_dir():
            raise SkyError(f"{target} is a folder. Name a file.")
        if not overwrite and (target.exists() or target.is_symlink()):
            raise ExistingFileError(f"{target} already exists. Pass overwrite=True to replace it.")


def _side(size: Any, layout: Layout) -> int | None:
    """A panorama's width or a face's side, from that number or from a file's (width, height)."""
    if np.shape(size) != (2,):
        return size
    columns, rows = (
        (1, 1) if layout.names or layout.name in ("stereo", "dds") else layout.shape if layout.is_cube else (2, 1)
    )
    if size[0] * rows != size[1] * columns:
        raise SkyError(f"The {layout.name} layout is {columns}:{rows}, which size={size!r} is not. Pass one number.")
    return size[0] // columns if layout.is_cube else size[0]


def _pictures(atlas: Atlas, surface: Surface, layout: Layout, size: int | None) -> tuple[list[np.ndarray], Span | None]:
    """The pixels of each file, and the span to state in a panorama's metadata."""
    if not layout.is_cube:
        panorama = to_equirect(atlas, surface, size)
        if layout.name == "stereo":
            return [np.concatenate([panorama, panorama])], None
        if layout.name == "equirect":
            return [panorama], FULL_SPAN
        left, right, top, bottom = FULL_SPAN if atlas.is_turned else atlas.span
        if layout.name == "band":
            left, right, top, bottom = -180, 180, max(top, -bottom), min(-top, bottom)
        part, span = _crop(panorama, (left, right, top, bottom))
        return [part], span

    faces = to_faces(atlas, surface, size)
    side = len(faces[0])
    if layout.on_edges:
        faces = [stretch_edges(face, True) for face in Cube(faces, side, faces[0].dtype).pixels]
    cells = {cell: np.rot90(face, -turns) for face, (cell, turns) in zip(faces, layout.places, strict=True)}
    if layout.names:
        return [cells[index] for index in range(6)], None
    columns, rows = layout.shape
    check_pixels("The sheet", (columns * side, rows * side))
    sheet = np.zeros((rows, side, columns, side, 3), faces[0].dtype)
    for cell, tile in cells.items():
        sheet[cell // columns, :, cell % columns] = tile
    return [sheet.reshape(rows * side, columns * side, 3)], None


def _crop(panorama: np.ndarray, span: Span) -> tuple[np.ndarray, Span]:
    """The whole pixels of a full panorama that cover a span, and what exactly they cover."""
    height, width = panorama.shape[:2]
    left, right = (round((yaw + 180) / 360 * width) for yaw in span[:2])
    top, bottom = (round((90 - pitch) / 180 * height) for pitch in span[2:])
    top = min(top, height - 1)
    right, bottom = max(right, left + 1), max(bottom, top + 1)
    covered = (
        left / width * 360 - 180,
        right / width * 360 - 180,
        90 - top / height * 180,
        90 - bottom / height * 180,
    )
    return panorama[top:bottom].take(np.arange(left, right) % width, axis=1), covered


def _write(path: Path, pixels: np.ndarray, layout: Layout, span: Span | None) -> None:
    suffix = path.suffix.lower()
    size = pixels.shape[1], pixels.shape[0]
    if max(size) > _MAX_SIDE.get(suffix, max(size)):
        raise SkyError(f"{suffix} holds at most {_MAX_SIDE[suffix]:,} pixels each way. Use .png or a smaller size.")
    if suffix in _FLOAT:
        from .formats import oiio

        light = to_linear(pixels) if pixels.dtype == np.uint8 else pixels
        oiio.write(path, np.ascontiguousarray(light), cube=layout.on_edges)
    elif suffix == ".dds":
        path.write_bytes(_dds_cube(tonemap(pixels)))
    else:
        options = dict(_PILLOW[suffix])
        if span and suffix == ".png":
            from PIL.PngImagePlugin import PngInfo

            options["pnginfo"] = PngInfo()
            options["pnginfo"].add_itxt("XML:com.adobe.xmp", write_xmp(span, size))
        elif span and suffix in _WITH_XMP:
            options["xmp"] = write_xmp(span, size)
        Image.fromarray(tonemap(pixels)).save(path, **options)


def _dds_cube(column: np.ndarray) -> bytearray:
    """Neither library writes DDS cubes, but one is a flat DDS of the six faces with three fields changed."""
    file = io.BytesIO()
    Image.fromarray(column).convert("RGBA").save(file, "dds")
    data = bytearray(file.getbuffer())
    struct.pack_into("<I", data, 12, column.shape[1])  # dwHeight: that of one face
    struct.pack_into("<II", data, 108, 0x1008, 0xFE00)  # dwCaps: complex texture; dwCaps2: cube, all faces
    return data
