"""Every kind of source, brought into memory."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ... import limits
from ...errors import MissingFileError, SkyError
from ...layout.table import WORDS, Layout
from ..formats.decoding import Loaded
from ..formats.signatures import HEAD, identify
from .choosing import Choice, choose_around, choose_from
from .entries import Entry, file_entry, folder_entries, neighbours, zip_entries
from .names import Names, face_sets, kin_of, named_face


class Found(NamedTuple):
    pictures: list[Loaded]  # one or six
    names: Names = ()  # if the six were found by their file names, those, as a layout spells them


def find_sky(source: Any, layout: Layout | None) -> Found:
    if isinstance(source, Mapping):
        return Found([load_picture(face, f"The '{name}' face") for name, face in _by_face(source).items()])
    if isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim == 4):
        if len(source) != 6:
            raise SkyError(f"A list of faces needs six ({', '.join(WORDS)}), but this one has {len(source)}.")
        return Found([load_picture(face, f"Face {index + 1} of 6") for index, face in enumerate(source)])
    if _is_path(source):
        return _find_at(_path(source), layout)
    loaded = load_picture(source)
    if isinstance(loaded.content, bytes) and identify(loaded.name, loaded.content[:HEAD]) == "zip":
        return _load(choose_from(loaded.name, zip_entries(loaded.name, io.BytesIO(loaded.content)), layout))
    return Found([loaded])


def listed_by_name(source: Any) -> tuple[Names, list[int]] | None:
    """If a list holds six paths named as faces: the names, and where in the list each is."""
    if not isinstance(source, list | tuple) or not all(isinstance(face, str | os.PathLike) for face in source):
        return None
    paths = [PurePosixPath(Path(face).name) for face in source]
    for found in face_sets(paths):
        if not found.missing:
            return found.names, [paths.index(found.paths[name]) for name in found.names]
    return None


def load_picture(source: Any, name: str = "") -> Loaded:
    """One picture. `name` is what to call it if it has no name of its own."""
    if _is_path(source):
        path = _path(source)
        if path.is_dir():
            raise SkyError(f"{path} is a folder, where one picture is needed. Name a file inside it.")
        if path.exists():
            return file_entry(path, path.parent).load()
        archive, inner = _split_at_zip(path)
        with archive.open("rb") as file:
            return _member(path, zip_entries(str(archive), file), inner).load()
    if isinstance(source, str):
        from .download import download

        return Loaded(*download(source.strip()))
    if isinstance(source, Image.Image):
        return Loaded(name or "The image", source)
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_bytes(name or "The data", memoryview(source).nbytes)
        return Loaded(name or "The data", bytes(source))
    if hasattr(source, "read"):
        return _read_file(source, name)
    if hasattr(source, "__array__"):
        return Loaded(name or "The array", np.asarray(source))
    raise SkyError(
        f"{name or 'The source'} is of type {type(source).__name__}, which is not a picture. "
        "Pass a path, a URL, bytes, a binary file, a PIL image or an array."
    )


def _is_path(source: object) -> bool:
    is_url = isinstance(source, str) and re.match(r"\s*https?://", source, re.IGNORECASE)
    return isinstance(source, str | os.PathLike) and not is_url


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


def _find_at(path: Path, layout: Layout | None) -> Found:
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


def _load(choice: Choice) -> Found:
    return Found([entry.load() for entry in choice.entries], choice.names)


def _read_file(file: Any, name: str) -> Loaded:
    own_name = getattr(file, "name", None)
    name = own_name if isinstance(own_name, str) else name or "The file"
    if isinstance(file, io.TextIOBase):
        raise SkyError(f"{name} is open as text. Open it with mode 'rb'.")
    content = io.BytesIO()
    try:
        # A buffer that has just been written, or read once already, stands at its end.
        if getattr(file, "seekable", bool)():
            start = file.tell()
            file.seek(0, os.SEEK_END)
            limits.check_bytes(name, file.tell())
            file.seek(0 if start == file.tell() else start)
        while chunk := file.read(2**24):
            content.write(chunk)
            limits.check_bytes(name, content.tell())
    except SkyError:
        raise
    except (OSError, ValueError) as error:
        raise SkyError(f"{name} cannot be read: {error}. Pass a file that is open with mode 'rb'.") from error
    return Loaded(name, content.getvalue())


def _by_face(source: Mapping[Any, Any]) -> dict[str, Any]:
    faces = {named_face(key): value for key, value in source.items()}
    keys = ", ".join(map(str, source)) or "no keys"
    if missing := [name for name in WORDS if name not in faces]:
        raise SkyError(
            f"No {' or '.join(map(repr, missing))} face in the dict: found {keys}. Its keys must be {', '.join(WORDS)}."
        )
    if len(source) != 6:
        raise SkyError(f"The dict has more than the six faces: found {keys}. Keep only {', '.join(WORDS)}.")
    return {name: faces[name] for name in WORDS}
