"""Which frames a folder, a zip or a pattern holds, in natural order. No picture is decoded."""

from __future__ import annotations

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from nbsky.files import natural
from nbsky.media.files import MediaFile
from nbsky.sky import SkyError
from nbsky.sky.io.fields import NUMERIC
from nbsky.sky.io.finding.choosing import is_cube
from nbsky.sky.io.finding.entries import Entry, is_clutter, zip_entries
from nbsky.sky.io.finding.names import SUFFIXES, FaceSet, face_sets
from nbsky.sky.io.finding.previews import Candidate, without_previews
from nbsky.sky.io.finding.sources import Found, NamedBytes
from nbsky.sky.layout.shapes import fits, is_panorama_shaped, sheet_shape
from nbsky.sky.layout.table import NUMBERS, SHADERTOY_NAMES
from nbsky.sky.limits import check_bytes

MAX_FILES = 200_000
#: More files than this whose names differ only in their numbers are one film, and are taken to be alike.
_MANY = 60
_NUMBER = re.compile(r"(\d+)")
_ENDINGS = SUFFIXES + NUMERIC


class Listing(NamedTuple):
    #: Each frame's file within the folder. For six faces it is one of them.
    files: list[str]
    entry: Callable[[str], Entry]
    cubes: dict[str, FaceSet]
    #: Why each file that was left out cannot be read.
    faults: list[str]
    #: Whether it is one pack's faces, with only much smaller pictures beside them.
    is_one_pack: bool

    def source(self, index: int) -> Any:
        """For `Sky.open` or a layer."""
        file = self.files[index]
        if cube := self.cubes.get(file):
            return Found([self.entry(str(cube.paths[name])).load() for name in cube.names], cube.names)
        entry = self.entry(file)
        check_bytes(entry.name, entry.size)
        with entry.open() as stream:
            return NamedBytes(stream.read(), entry.name)

    def name(self, index: int) -> str:
        """Six faces are called by what their names share."""
        file = self.files[index]
        if cube := self.cubes.get(file):
            shared = os.path.commonprefix(list(map(str, cube.paths.values())))  # noqa: RUF071
            return shared.rstrip("/_-. ") or file
        return file


def is_pattern(text: str) -> bool:
    return bool(re.search(r"[*?[]|%0?\d*d", text)) and "://" not in text and not os.path.exists(text)  # noqa: PTH110


def _is_frame(name: str) -> bool:
    return name.lower().endswith(_ENDINGS) and not name.startswith(".")


def _on_disk(root: Path, shown: str) -> Callable[[str], Entry]:
    """`root` is resolved now, since the working folder may change."""

    def entry(file: str) -> Entry:
        path, name = root / file, str(Path(shown, file))
        try:
            return Entry(PurePosixPath(file), name, path.stat().st_size, lambda: path.open("rb"))
        except OSError as error:
            raise SkyError(f"{name} cannot be read: {error.strerror}.") from error

    return entry


def _check_count(place: str, count: int) -> None:
    if count > MAX_FILES:
        raise SkyError(f"{place} holds more than the limit of {MAX_FILES:,} files. Pass a part of it.")


def of_folder(folder: Path, any_shape: bool) -> Listing:
    files, seen = [], 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        _check_count(str(folder), seen := seen + len(folders) + len(names))
        within = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        files += [within + name for name in names if _is_frame(name)]
    return _listing(str(folder), files, _on_disk(folder.resolve(), str(folder)), any_shape)


def of_pattern(pattern: str, any_shape: bool) -> Listing:
    """With a shell's wildcards, or FFmpeg's %04d."""
    parts = Path(re.sub(r"%0?\d*d", "[0-9]*", pattern)).parts
    fixed = next(at for at, part in enumerate(parts) if re.search(r"[*?[]", part))
    root, files = Path(*parts[:fixed]), []
    for seen, file in enumerate(glob.iglob(str(Path(*parts[fixed:])), root_dir=root, recursive=True), 1):  # noqa: PTH207
        _check_count(pattern, seen)
        files += [file.replace(os.sep, "/")] if _is_frame(file) else []
    return _listing(pattern, files, _on_disk(root.resolve(), str(root)), any_shape)


def of_zip(file: MediaFile, any_shape: bool) -> Listing:
    entries = {str(each.path): each for each in zip_entries(file.name, file.open(), _ENDINGS)}
    return _listing(file.name, list(entries), entries.__getitem__, any_shape)


def _listing(place: str, files: list[str], entry: Callable[[str], Entry], any_shape: bool) -> Listing:
    alike = defaultdict(list)
    for file in files:
        alike[_NUMBER.sub("", file)].append(file)
    sizes: dict[str, tuple[int, int] | None] = {}
    few, faults = [], []
    for group in alike.values():
        if len(group) > _MANY:
            sizes |= dict.fromkeys(group, next(filter(None, (_size(entry, file) for file in group[:8])), None))
        else:
            sizes |= {file: _size(entry, file) for file in group}
            few += group
    for file in sorted(few, key=natural):
        if not sizes[file] and not file.lower().endswith(NUMERIC):
            faults.append(_fault(entry, file))
            del sizes[file]

    squares = {size for size in set(sizes.values()) if size and fits(size, (1, 1))}
    sets = face_sets(PurePosixPath(file) for file, size in sizes.items() if size in squares)
    # A few numbered squares are more likely frames than a cube that lacks some faces.
    sets = [each for each in sets if not (each.missing and each.names in (NUMBERS, SHADERTOY_NAMES))]
    sets = [each for each in sets if is_cube(each, [entry(str(path)) for path in each.paths.values()])]
    cubes = {str(min(each.paths.values())): each for each in sets if not each.missing}
    faults += [
        f"{entry(str(min(each.members))).name} lacks its {each.missing[0]!r} face." for each in sets if each.missing
    ]
    faces = {str(path) for each in sets for path in each.members}
    singles = [file for file in sizes if file not in faces]
    # Beside skies, what has no sky's shape is a photo or a screenshot. A square may be a fisheye or a stereo pair.
    shapes = {size for size in set(sizes.values()) if size and (is_panorama_shaped(size) or sheet_shape(size))}
    if not any_shape and (cubes or shapes):
        singles = [file for file in singles if sizes[file] in shapes]
    chosen, is_one_pack = [*cubes, *singles], False
    if len(few) == len(files):
        candidates = [Candidate(PurePosixPath(file), sizes[file] or (1, 1), file in cubes) for file in chosen]
        is_one_pack = len(without_previews(candidates, place)) == 1
        # Among several skies, a small one is no preview unless its name says so.
        chosen = list(map(str, without_previews([each._replace(is_face=False) for each in candidates], place)))
    return Listing(sorted(sorted(chosen), key=natural), entry, cubes, faults, is_one_pack)


def _size(entry: Callable[[str], Entry], file: str) -> tuple[int, int] | None:
    try:
        return entry(file).picture_size()
    except SkyError:
        return None


def _fault(entry: Callable[[str], Entry], file: str) -> str:
    try:
        entry(file).format()
    except SkyError as error:
        return str(error)
    return f"{entry(file).name} is truncated or damaged. Download or export it again."
