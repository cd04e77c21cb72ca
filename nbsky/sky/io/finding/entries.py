"""The picture files of a folder or a zip, behind one interface."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ...errors import SkyError
from ...limits import check_bytes, check_entries
from ..formats import pillow
from ..formats.decoding import Loaded
from ..formats.signatures import HEAD, WITHOUT_PILLOW, damaged, identify, stated_size
from .names import SUFFIXES


class Entry(NamedTuple):
    path: PurePosixPath  # within the folder or zip
    name: str  # for messages
    size: int
    opener: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as file:
                yield file
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise damaged(self.name, error) from error
        except RuntimeError as error:  # how zipfile reports a password or an unknown compression
            raise SkyError(f"{self.name} cannot be unpacked: {error}. Unpack the zip first.") from error
        except OSError as error:
            raise SkyError(f"{self.name} cannot be read: {error.strerror or error}.") from error

    def format(self) -> str:
        with self.open() as file:
            return identify(self.name, file.read(HEAD))

    def load(self) -> Loaded:
        check_bytes(self.name, self.size)
        self.format()  # refuses what is no picture before reading all of it
        with self.open() as file:
            return Loaded(self.name, file.read(self.size))

    def picture_size(self) -> tuple[int, int] | None:
        """Width and height from the header alone; None if that cannot be read."""
        try:
            format = self.format()
            with self.open() as file:
                if format in WITHOUT_PILLOW:
                    return stated_size(format, file.read(2**16))
                return None if format == "zip" else pillow.upright_size(pillow.open_header(self.name, file, format))
        except SkyError:
            return None


def file_entry(path: Path, root: Path) -> Entry:
    relative = PurePosixPath(path.relative_to(root).as_posix())
    return Entry(relative, str(path), path.stat().st_size, lambda: path.open("rb"))


def folder_entries(folder: Path) -> list[Entry]:
    entries, seen = [], 0
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        seen += len(folders) + len(files)
        check_entries(str(folder), seen)
        paths = (Path(parent, name) for name in files if _is_picture(PurePosixPath(name)))
        entries += [file_entry(path, folder) for path in paths if path.is_file()]
    return sorted(entries)


def neighbours(path: Path, is_related: Callable[[str], bool]) -> list[Entry]:
    """The pictures beside a file whose stems pass a test."""
    try:
        related = [other for other in path.parent.iterdir() if is_related(other.stem)]
    except PermissionError:  # a folder may let its files be read without being listed
        return []
    pictures = (other for other in related if _is_picture(PurePosixPath(other.name)) and other.is_file())
    return [file_entry(other, path.parent) for other in sorted(pictures)]


def zip_entries(name: str, file: IO[bytes], suffixes: tuple[str, ...] = SUFFIXES) -> list[Entry]:
    """Nothing is unpacked to disk, so the paths in a zip are only ever labels."""
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged(name, "its list of contents cannot be read") from error
    check_entries(name, len(archive.infolist()))
    # Some Windows tools write backslashes.
    members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
    entries = [
        Entry(path, f"{name}/{path}", info.file_size, partial(archive.open, info))
        for path, info in sorted(members.items())
        if _is_picture(path, suffixes) and not info.is_dir()
    ]
    check_bytes(f"{name}, unpacked,", sum(entry.size for entry in entries))
    return entries


def _is_picture(path: PurePosixPath, suffixes: tuple[str, ...] = SUFFIXES) -> bool:
    return path.suffix.lower() in suffixes and not any(map(is_clutter, path.parts))


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.upper() == "__MACOSX"
