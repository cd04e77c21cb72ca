"""The files beside a model. A model may name any path, and gets only what is in its own folder or below."""

from __future__ import annotations

import io
import os
import posixpath
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from nbsky.sky import SkyError, limits


class Folder:
    """That of a model which came alone, as bytes."""

    def __init__(self) -> None:
        self._files: dict[object, bytes] = {}

    def _once(self, file: object, size: int, read: Callable[[], bytes]) -> bytes:
        """A file is read once, however often and however it is named, and not at all if that would be too much."""
        if file not in self._files:
            check_size("With its files it", size + sum(map(len, self._files.values())))
            self._files[file] = read()
        return self._files[file]

    def read(self, reference: str) -> bytes:
        """A file as a model names it, in any letter case and with either slash. A SkyError says why there is none."""
        if re.match(r"\s*([a-z][a-z0-9+.-]+:|//)", reference, re.IGNORECASE):
            raise SkyError(f"{reference} is an address, and nothing is fetched. Put the file beside the model.")
        path = posixpath.normpath(reference.strip().replace("\\", "/"))
        is_outside = re.match(r"/|[a-z]:|\.\.(/|$)", path, re.IGNORECASE)
        # Exporters often leave in a path from the artist's own disk.
        found = self._find(posixpath.basename(path) if is_outside else path)
        if found is None and is_outside:
            raise SkyError(f"{reference} is outside the model's folder, so it is not read. Copy it there.")
        if found is None:
            raise SkyError(f"{reference} was not found beside the model. Keep a model together with its files.")
        return found

    def _find(self, path: str) -> bytes | None:
        return None


class DiskFolder(Folder):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root.resolve()

    def _find(self, path: str) -> bytes | None:
        place = self._root
        try:
            for part in path.split("/"):
                alike = (other for other in sorted(os.listdir(place)) if other.lower() == part.lower())  # noqa: PTH208
                place /= part if (place / part).exists() else next(alike, part)
            if not place.resolve().is_relative_to(self._root):
                raise SkyError(
                    f"{path} is a link to outside the model's folder, so it is not read. Copy the file there."
                )
            return self._once(place.resolve(), place.stat().st_size, place.read_bytes) if place.is_file() else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValueError as error:
            if isinstance(error, SkyError):
                raise
            return None  # No file has such a name.
        except OSError as error:
            raise SkyError(f"{path} cannot be read: {error.strerror}.") from error


class ZipFolder(Folder):
    """Nothing is unpacked to disk. `inside` is the model's own folder in the zip."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__()
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise SkyError(f"{name} is damaged: its list of contents cannot be read. Get the file again.") from error
        members = self._archive.infolist()
        limits.check_entries(name, len(members))
        check_size(f"{name}, unpacked,", sum(member.file_size for member in members))
        self.members = {member.filename.replace("\\", "/"): member for member in members if not member.is_dir()}
        self.inside = ""

    def _find(self, path: str) -> bytes | None:
        wanted = posixpath.join(self.inside, path)
        names = (
            [wanted] if wanted in self.members else [each for each in self.members if each.lower() == wanted.lower()]
        )
        # Files that were chosen for an upload have lost their folders.
        if not names and not any("/" in each for each in self.members):
            names = [each for each in self.members if each.lower() == posixpath.basename(path).lower()]
        try:
            member = self.members[names[0]] if names else None
            return self._once(member, member.file_size, lambda: self._archive.read(member)) if member else None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise SkyError(f"{path} cannot be unpacked: {error}. Unpack the zip first.") from error


MAX_BYTES = 500 * 2**20


def check_size(name: str, count: int) -> None:
    if count > MAX_BYTES:
        raise SkyError(f"{name} is too large: {count:,} bytes, where a model's limit is {MAX_BYTES // 2**20} MiB.")


def read_file(path: Path) -> bytes:
    check_size(str(path), path.stat().st_size)
    return path.read_bytes()
