"""Finds the answers in a folder, and whose they are. Files are only read: nothing in them is run or unpacked."""

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from nbsky.teaching import handin
from nbsky.teaching.handin import Answer

_ANSWERS = (".ipynb", ".json", ".glsl", ".frag", ".fs", ".vert")
#: What may be unpacked from one zip with all the zips in it, and how deep those may lie.
MAX_UNPACKED = 1_000_000_000
MAX_DEPTH = 3
_MAX_NAME = 100


@dataclass
class File:
    """`parts` is its path under the folder, through any zips. It has answers, or a `fault`, or is none of ours."""

    parts: tuple[str, ...]
    answers: list[Answer] = field(default_factory=list)
    student: str = ""
    fault: str = ""
    is_stray: bool = False

    def __str__(self) -> str:
        return "/".join(self.parts)


def _tidy(name: str) -> str:
    printable = "".join(" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in name[:1000])
    return " ".join(unicodedata.normalize("NFC", printable).split())[:_MAX_NAME]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _stem(name: str) -> str:
    while _suffix(name) in (*_ANSWERS, ".zip", ".nbsky", ".txt"):
        name = name[: -len(_suffix(name))]
    return name


def _words(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def _distinct(names: set[str]) -> list[str]:
    """Those that are not another with something added, as "answer (1)" and "answer-Copy1" are."""
    return [name for name in names if not any(re.match(rf"{re.escape(other)}[\W_]", name) for other in names)]


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name in ("__MACOSX", "__pycache__", "node_modules")


class _Reader:
    """Reads one file of the folder, and all that is in it."""

    def __init__(self) -> None:
        self._left = MAX_UNPACKED

    def files(self, parts: tuple[str, ...], opener: Callable[[], IO[bytes]], depth: int = 0) -> Iterator[File]:
        name = parts[-1]
        if _suffix(name) not in (*_ANSWERS, ".zip", ".txt"):
            yield File(parts, is_stray=True)
            return
        try:
            with opener() as stream:
                if _suffix(name) == ".zip":
                    yield from self._zip(parts, io.BytesIO(self._read(stream, name)) if depth else stream, depth)
                else:
                    yield self._file(parts, self._read(stream, name))
        except ValueError as error:
            yield File(parts, fault=str(error))
        except Exception as error:  # Each of a zip's compressions has errors of its own.
            yield File(parts, fault=f"{name} is damaged or locked, and cannot be read: {error}")

    def _read(self, stream: IO[bytes], name: str) -> bytes:
        data = stream.read(max(min(handin.MAX_BYTES, self._left), 0) + 1)
        self._left -= len(data)
        if self._left < 0 or len(data) > handin.MAX_BYTES:
            raise ValueError(f"{name} is too large to be read.")
        return data

    def _file(self, parts: tuple[str, ...], data: bytes) -> File:
        name = parts[-1]
        # Windows and mail programs add .txt, but most text files are no answers.
        if _suffix(name) == ".txt" and b"nbsky" not in data and b"mainImage" not in data:
            return File(parts, is_stray=True)
        handed = handin.parse(data, name)
        is_other = not handed.answers and _suffix(name) != ".ipynb"
        return File(parts, handed.answers, _tidy(handed.student), is_stray=is_other)

    def _zip(self, parts: tuple[str, ...], stream: IO[bytes], depth: int) -> Iterator[File]:
        if depth >= MAX_DEPTH:
            raise ValueError(f"{parts[-1]} is inside too many other zips.")
        with zipfile.ZipFile(stream) as archive:
            if not archive.infolist():
                raise ValueError(f"{parts[-1]} is empty.")
            for member in archive.infolist():
                name = member.filename
                if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
                    with suppress(UnicodeError):
                        name = name.encode("cp437").decode()
                inner = tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))
                if inner and not member.is_dir() and not any(map(_is_hidden, inner)):
                    yield from self.files((*parts, *inner), lambda: archive.open(member), depth + 1)  # noqa: B023


def _walk(path: Path, parts: tuple[str, ...]) -> Iterator[File]:
    if path.is_symlink() and len(parts) > 1:
        yield File(parts, fault=f"{path.name} is a link, which is not followed.")
    elif path.is_dir():
        try:
            children = sorted(each for each in path.iterdir() if not _is_hidden(each.name))
        except OSError as error:
            yield File((*parts, ""), fault=f"{path.name} cannot be read: {error.strerror}.")
            return
        if parts and not children:
            yield File((*parts, ""), is_stray=True)
        for child in children:
            yield from _walk(child, (*parts, child.name))
    elif path.is_file():
        yield from _Reader().files(parts or (path.name,), lambda: path.open("rb"))


def _holds_a_class(files: list[File], level: int) -> bool:
    """Whether a folder or a zip is several students' and not one's: it has several names, or an exercise many times."""
    if len(_distinct({file.student.casefold() for file in files if file.student})) > 1:
        return True
    holders: dict[tuple[str, str], set[str]] = defaultdict(set)
    for file in files:
        if len(file.parts) > level:
            kind = "folder" if len(file.parts) > level + 1 else _suffix(file.parts[level])
            for answer in file.answers:
                holders[answer.key or file.parts[-1], kind].add(_stem(file.parts[level]).casefold())
    for (_, kind), names in holders.items():
        if kind == "folder" and len(names) > 1:
            return True
        if len(_distinct(names)) >= (2 if _suffix(files[0].parts[level - 1]) == ".zip" else 4):
            return True
    return False


def _has_class_inside(files: list[File], level: int) -> bool:
    """Looks through folders that only wrap another."""
    while len({file.parts[level : level + 1] for file in files if not file.is_stray}) == 1:
        if not all(len(file.parts) > level + 1 for file in files if not file.is_stray):
            break
        level += 1
    return _holds_a_class([file for file in files if not file.is_stray] or files, level)


def _groups(files: list[File], level: int) -> Iterator[tuple[str, str, list[File]]]:
    """Each student's name, the name of the folder or file that it came in, and their files."""
    children: dict[tuple[str, bool], list[File]] = defaultdict(list)
    for file in files:
        children[file.parts[level], len(file.parts) > level + 1].append(file)
    for (child, is_holder), inside in children.items():
        if is_holder and _has_class_inside(inside, level + 1):
            yield from _groups(inside, level + 1)
        elif is_holder or not inside[0].is_stray:
            stem = _tidy(_stem(child)) or "?"
            name = max((file.student for file in inside), key=len) or stem
            # A hand-in is named after its student, however often it is downloaded.
            is_named = not is_holder and _words(stem).startswith(_words(name))
            yield name, name if is_named else stem, inside


def collect(folder: Path) -> tuple[dict[str, list[File]], list[File]]:
    """Each student's files, and the files that are nobody's. A student is the name given, else the folder or file."""
    files = list(_walk(folder, ()))
    groups = list(_groups(files, 0))
    # Two students may have one name, and a copied notebook has its first owner's. They then answer the same exercise.
    places: dict[tuple[str, str], set[str]] = defaultdict(set)
    for name, place, inside in groups:
        for answer in (answer for file in inside for answer in file.answers):
            places[name.casefold(), answer.key].add(place.casefold())
    shared = {name for (name, _), each in places.items() if len(_distinct(each)) > 1}
    spellings: dict[str, str] = {}
    students: dict[str, list[File]] = defaultdict(list)
    for name, place, inside in groups:
        label = f"{name} ({place})" if name.casefold() in shared and place.casefold() != name.casefold() else name
        students[spellings.setdefault(label.casefold(), label)] += inside
    owned = {id(file) for inside in students.values() for file in inside}
    return students, [file for file in files if id(file) not in owned]
