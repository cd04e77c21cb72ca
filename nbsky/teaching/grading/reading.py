"""Finds the answers in a folder and in its zips. Files are only read: nothing in them is run or unpacked."""

import io
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from nbsky.teaching import handin
from nbsky.teaching.handin import Answer

ANSWERS = (".ipynb", ".json", ".glsl", ".frag", ".fs", ".vert")
#: Honest files unpack to under this many times their room on the disk. They are always read, whatever else a zip holds.
HONEST_GROWTH = 100
#: The bytes beyond that which one zip may unpack to, with all the zips in it, and how deep those may lie.
MAX_EXCESS = 1_000_000_000
MAX_DEPTH = 3
_MAX_NAME = 100
_CLUTTER = ("__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini")


@dataclass
class File:
    """`parts` is its path under the folder, through any zips. An empty folder is a file whose name is ""."""

    parts: tuple[str, ...]
    answers: list[Answer] = field(default_factory=list)
    #: The name that was typed at Hand in.
    student: str = ""
    #: Why it could not be read.
    fault: str = ""

    def __str__(self) -> str:
        return "/".join(self.parts)


def tidy(name: str) -> str:
    printable = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in name[:1000])
    return " ".join(unicodedata.normalize("NFC", printable).split())[:_MAX_NAME]


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _file(parts: tuple[str, ...], data: bytes) -> File:
    # Windows and mail programs add .txt, but most text files are no answers.
    if suffix(parts[-1]) == ".txt" and b"nbsky" not in data and b"mainImage" not in data:
        return File(parts)
    handed = handin.parse(data, parts[-1])
    return File(parts, handed.answers, tidy(handed.student))


def _path_of(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


class _Reader:
    """Reads one file of the folder, and all that is in it."""

    def __init__(self) -> None:
        self._excess = 0.0

    def files(
        self, parts: tuple[str, ...], opener: Callable[[], IO[bytes]], size: int, room: float, depth: int = 0
    ) -> Iterator[File]:
        """`room` is the bytes that it takes on the disk, and `depth` the number of zips around it."""
        name = parts[-1]
        if suffix(name) not in (*ANSWERS, ".zip", ".txt"):
            yield File(parts)
            return
        try:
            if depth or suffix(name) != ".zip":
                self._admit(name, size, room)
            with opener() as stream:
                if suffix(name) != ".zip":
                    yield _file(parts, stream.read(size))
                elif depth < MAX_DEPTH:
                    whole = io.BytesIO(stream.read(size)) if depth else stream
                    yield from self._zip(parts, whole, room / max(size, 1), depth + 1)
                else:
                    raise ValueError(f"{name} is inside too many other zips.")
        except ValueError as error:
            yield File(parts, fault=str(error))
        except Exception as error:  # Each of a zip's compressions has errors of its own.
            yield File(parts, fault=f"{name} is damaged or locked, and cannot be read: {error}")

    def _admit(self, name: str, size: int, room: float) -> None:
        excess = max(size - HONEST_GROWTH * room, 0)
        if size > handin.MAX_BYTES or self._excess + excess > MAX_EXCESS:
            raise ValueError(f"{name} is too large to be read.")
        self._excess += excess

    def _zip(self, parts: tuple[str, ...], stream: IO[bytes], density: float, depth: int) -> Iterator[File]:
        length = stream.seek(0, io.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            paths = {member: _path_of(member) for member in archive.infolist()}
            paths = {member: path for member, path in paths.items() if path and not any(map(_is_hidden, path))}
            if not paths:
                raise ValueError(f"{parts[-1]} is empty.")
            if sum(member.compress_size for member in paths) > length:
                raise zipfile.BadZipFile("its files overlap")
            filled = {path[:end] for path in paths.values() for end in range(1, len(path))}
            for member, path in paths.items():
                if not member.is_dir():
                    opener = partial(archive.open, member)
                    yield from self.files(parts + path, opener, member.file_size, member.compress_size * density, depth)
                elif path not in filled:
                    yield File((*parts, *path, ""))


def files_in(path: Path, parts: tuple[str, ...] = ()) -> Iterator[File]:
    """All the files under a folder or in a zip, but for hidden ones."""
    if path.is_symlink() and len(parts) > 1:
        yield File(parts, fault=f"{path.name} is a link, which is not followed.")
    elif path.is_dir():
        try:
            children = sorted(each for each in path.iterdir() if not _is_hidden(each.name))
        except OSError as error:
            yield File((*parts, ""), fault=f"{path.name} cannot be read: {error.strerror}.")
            return
        if parts and not children:
            yield File((*parts, ""))
        for child in children:
            yield from files_in(child, (*parts, child.name))
    elif path.is_file():
        size = path.stat().st_size
        yield from _Reader().files(parts or (path.name,), lambda: path.open("rb"), size, size)
