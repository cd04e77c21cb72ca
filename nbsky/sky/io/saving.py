"""Write a sky in any layout of the table."""

from __future__ import annotations

import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...files import staged
from ..arguments import count, number, width_of
from ..errors import ExistingFileError, SkyError
from ..layout.storing import Stored, default_layout, store
from ..layout.table import Layout, find_layout
from ..light import prefilter
from ..model.atlas import Atlas
from ..resample.surfaces import Surface
from .finding import names
from .formats.cubemaps import CUBE_SUFFIXES, write_cube
from .formats.encoding import SUFFIXES, write_picture


def default_suffix(is_hdr: bool, layout: Layout) -> str:
    """The format that loses nothing, for when none is named."""
    return layout.suffix or (".exr" if is_hdr else ".png")


def named_layout(name: str | None, suffix: str) -> Layout | None:
    """The layout that is asked for: by its name, or by a suffix whose format holds no other."""
    if name is None and suffix.lower() not in CUBE_SUFFIXES:
        return None
    return find_layout(suffix[1:] if name is None else name)


def save(
    atlas: Atlas,
    surface: Callable[[], Surface],
    destination: str | os.PathLike[str],
    layout_name: str | None,
    size: Any,
    overwrite: bool,
    quality: int | None,
    prefiltered: bool,
) -> list[Path]:
    path = Path(destination).expanduser()
    layout = named_layout(layout_name, path.suffix) or default_layout(atlas, size)
    side = None if size is None else _side(size, layout)
    if prefiltered:
        side = _chain_side(side, layout, path)
    quality = None if quality is None else count("quality", number("quality", quality, 1, 100))
    files = picture_paths(path, layout, atlas.is_hdr)
    in_folder = files[0].parent == path
    in_zip = in_folder and path.suffix.lower() == ".zip" and not path.is_dir()
    targets = [path] if in_zip else files
    try:
        with staged(targets, overwrite, _older_set(files) if in_folder else []) as temporaries:
            if prefiltered and side:
                order = np.argsort([cell for cell, _ in layout.places])
                faces, *smaller = (level[order] for level in prefilter.chain(atlas, side, prefilter.level_count(side)))
                write_cube(temporaries[0], faces, smaller)
            elif in_zip:
                _write_zip(temporaries[0], [file.name for file in files], store(atlas, surface(), layout, side))
            else:
                for temporary, picture in zip(temporaries, store(atlas, surface(), layout, side), strict=True):
                    write_picture(temporary, *picture, quality, cube=bool(layout.suffix))
    except FileExistsError as error:
        raise ExistingFileError(error) from None
    except OSError as error:
        advice = (
            f"{path} cannot be written: {error.strerror}. Nothing was changed. Free some space or choose another place."
        )
        raise SkyError(advice if error.errno else error) from error
    return targets


def picture_paths(path: Path, layout: Layout, is_hdr: bool) -> list[Path]:
    """Where a layout's pictures go. `path` is a file or, for six, a name to add to, a folder or a zip."""
    if not layout.names:
        files = [path]
    elif path.suffix.lower() in SUFFIXES and not path.is_dir():
        files = [path.with_stem(_joined(path.stem, name)) for name in layout.names]
    elif path.suffix.lower() == ".zip" or not path.suffix[1:2].isalpha() or path.is_dir():
        stem = "" if all(layout.names) else "sky"
        files = [path / (_joined(stem, name) + default_suffix(is_hdr, layout)) for name in layout.names]
    else:
        files = [path]  # for the error about its suffix
    allowed = [layout.suffix] if layout.suffix else [suffix for suffix in SUFFIXES if suffix not in CUBE_SUFFIXES]
    if files[0].suffix.lower() not in allowed:
        cubes = "" if layout.suffix else f", or for a cube map in {' or '.join(CUBE_SUFFIXES)}"
        hint = ", or leave the layout out" if files[0].suffix.lower() in CUBE_SUFFIXES else cubes
        raise SkyError(
            f"The {layout.name} layout cannot be saved as {files[0].name!r}. "
            f"End the name in {', '.join(allowed)}{hint}."
        )
    return files


def _joined(*words: str) -> str:
    return "_".join(filter(None, words))


def _older_set(files: list[Path]) -> list[Path]:
    """The folder's six faces of the same names in other formats. They are the sky that is being replaced."""
    stems = {file.stem for file in files}
    if not files[0].parent.is_dir():
        return []
    same = [
        old for old in files[0].parent.iterdir() if old.stem.lower() in stems and old.suffix.lower() in names.SUFFIXES
    ]
    if {old.stem.lower() for old in same} != stems:
        return []
    return sorted(old for old in same if not any(file.exists() and old.samefile(file) for file in files))


def _side(size: Any, layout: Layout) -> int:
    """A panorama's width or a face's side, from that number or from a file's (width, height)."""
    is_square = layout.names or layout.name == "stereo" or layout.suffix in CUBE_SUFFIXES
    shape = (1, 1) if is_square else layout.shape if layout.is_cube else (2, 1)
    width = width_of(size, shape, f"The {layout.name} layout")
    return width // shape[0] if layout.is_cube and np.ndim(size) else width


def _chain_side(side: int | None, layout: Layout, path: Path) -> int:
    if layout.suffix not in CUBE_SUFFIXES:
        raise SkyError(
            f"A prefiltered sky is a cube map with mipmaps, which {path.name!r} cannot hold in the {layout.name} "
            "layout. End the name in .ktx2 or .dds, and leave the layout out."
        )
    side = side or prefilter.USUAL_SIDE
    if not prefilter.SIDES[0] <= side <= prefilter.SIDES[1]:
        raise SkyError(
            "A prefiltered sky has faces of {} to {:,} texels, not {:,}. Engines usually take 256.".format(
                *prefilter.SIDES, side
            )
        )
    return side


def _write_zip(path: Path, members: list[str], pictures: list[Stored]) -> None:
    with (
        tempfile.TemporaryDirectory(dir=path.parent, prefix=".nbsky-") as folder,
        zipfile.ZipFile(path, "w") as archive,
    ):
        for name, picture in zip(members, pictures, strict=True):
            member = Path(folder, name)
            with staged([member]) as (temporary,):
                write_picture(temporary, *picture)
            archive.write(member, name)
            member.unlink()
