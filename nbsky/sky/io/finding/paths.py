"""Sources that are files, folders or zips."""

from __future__ import annotations

import io
import os
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ...errors import MissingFileError, SkyError
from ...layout.table import Layout
from ..formats.decoding import Loaded
from .choosing import Choice, choose_around, choose_from
from .entries import Entry, file_entry, folder_entries, neighbours, zip_entries
from .names import Names, face_sets, kin_of


def load_path(source: str | os.PathLike[str]) -> Loaded:
    """One picture, which may lie in a zip."""
    path = _path(source)
    if path.is_dir():
        raise SkyError(f"{path} is a folder, where one picture is needed. Name a file inside it.")
    if path.exists():
        return file_entry(path, path.parent).load()
    archive, inner = _split_at_zip(path)
    with archive.open("rb") as file:
        return _member(path, zip_entries(str(archive), file), inner).load()


def find_in_zip(name: str, content: bytes, layout: Layout | None) -> tuple[list[Loaded], Names]:
    return _load(choose_from(name, zip_entries(name, io.BytesIO(content)), layout))


def files_read(source: str) -> list[Path]:
    """The files on disk that opening a path may read, found without decoding any."""
    path = Path(source).expanduser()
    with suppress(SkyError, OSError):
        if path.is_dir():
            return [Path(entry.name) for entry in folder_entries(path)]
        if path.is_file():
            sets = face_sets(entry.path for entry in neighbours(path, kin_of(path.stem)))
            own = [found for found in sets if PurePosixPath(path.name) in found.members and not found.missing]
            return [path, *(path.parent / member for found in own for member in found.members)]
        return [_split_at_zip(path)[0]]
    return []


def _path(source: str | os.PathLike[str]) -> Path:
    text = os.fspath(source)
    if not text.strip():
        raise SkyError("The path is empty. Name a file, a folder or a zip.")
    if scheme := re.match(r"([a-z][a-z0-9+]+)://|(data):", text, re.IGNORECASE):
        raise SkyError(f"{scheme[0]} addresses are not supported. Pass a path, an http(s) URL, or the bytes.")
    path = Path(text).expanduser()
    try:
        path.exists()
    except OSError as error:
        raise SkyError(f"{text[:200]} cannot be read: {error.strerror}.") from error
    return path


def find_at(source: str | os.PathLike[str], layout: Layout | None) -> tuple[list[Loaded], Names]:
    """The pictures of the sky that a path leads to, and the names of its faces if it has six."""
    path = _path(source)
    if path.is_dir():
        return _load(choose_from(str(path), folder_entries(path), layout))
    alone = layout is not None and not layout.names
    if path.exists() and (entry := file_entry(path, path.parent)).format() != "zip":
        return _load(choose_around(entry, [] if alone else neighbours(path, kin_of(path.stem)), layout))
    archive, inner = _split_at_zip(path)
    with archive.open("rb") as file:
        entries = zip_entries(str(archive), file)
        below = [entry for entry in entries if not inner.parts or inner in entry.path.parents]
        if below or not inner.parts:
            return _load(choose_from(str(path), below, layout))
        entry = _member(path, entries, inner)
        return _load(choose_around(entry, [] if alone else entries, layout))


def _split_at_zip(path: Path) -> tuple[Path, PurePosixPath]:
    """A path may lead into a zip, as in pack.zip/day/sky_up.png."""
    for archive in (path, *path.parents):
        if archive.is_file() and file_entry(archive, archive.parent).format() == "zip":
            return archive, PurePosixPath(path.relative_to(archive).as_posix())
    where = "" if path.is_absolute() else f" in {Path.cwd()}"
    raise MissingFileError(f"{path} was not found: no such file or folder{where}. Check the path.")


def _member(path: Path, entries: list[Entry], inner: PurePosixPath) -> Entry:
    for entry in entries:
        if entry.path == inner:
            return entry
    raise MissingFileError(f"{path} was not found: the zip has no such picture. Open the zip to list its skies.")


def _load(choice: Choice) -> tuple[list[Loaded], Names]:
    return [entry.load() for entry in choice.entries], choice.names
