"""Whose each file is: by a platform's id, else by its folder or zip, else it is a student's only file.

Nothing in a file, and no likeness of names, ever joins it to another's. docs/teaching/marking.md has the rules.
"""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from nbsky.teaching.grading.entries import CROWD, Entry, Identify, doubtful, entries_of, is_wrapper, stem, words
from nbsky.teaching.grading.platforms import Submission
from nbsky.teaching.grading.reading import File, files_in, tidy

By = Literal["folder", "file"] | None
_FOLDER, _FILE = "their folder or zip", "their file"


@dataclass
class Student:
    #: As the gradebook has it. No two have the same.
    name: str
    #: What tells them from others, in words.
    rule: str
    #: Their id or their entry's name, and their entry's whole path. These tell namesakes apart.
    places: tuple[str, str]
    #: Each file, with those parts of its path that the student has named.
    files: list[tuple[File, tuple[str, ...]]] = field(default_factory=list)
    #: What a platform has said of them, if one has.
    submission: Submission | None = None


@dataclass
class Class:
    students: list[Student]
    #: The files that are nobody's.
    left_out: list[File]
    #: The names that several students have, who were kept apart.
    namesakes: list[str]

    @property
    def summary(self) -> str:
        counts = Counter(student.rule for student in self.students)
        rules = ", ".join(f"{f'{count} ' * (len(counts) > 1)}by {rule}" for rule, count in counts.most_common())
        return f"{len(self.students)} student{'s' * (len(self.students) != 1)}, told apart {rules}."

    def notes(self) -> Iterator[str]:
        """Each joining of files, and each name that was not taken for one student's."""
        for student in self.students:
            joined = [str(file) for file, _ in student.files if file.answers or file.fault]
            if len(joined) > 1:
                yield f"{student.name}: {len(joined)} files count as one student's: {_listed(joined)}"
        for name in self.namesakes:
            yield f"Several students are called {name}, and were kept apart. If they are one, give them one folder."


def _listed(names: Sequence[str]) -> str:
    return textwrap.shorten(", ".join(names), 300, placeholder=" ...")


def _ambiguous(entry: Entry) -> ValueError:
    names = entry.typed if entry.has_several_names else [tidy(each.name) for each in entry.inside]
    return ValueError(
        f"{tidy(str(entry))} may be one student's work or several students': it has {_listed(names)}. "
        "Pass --by folder if each folder or zip is one student, or --by file if each file is. "
        "If it holds a folder for each student, mark it by itself."
    )


def _holds_the_class(only: Entry, by: By) -> bool:
    """Whether the only folder or zip is a whole class, and not one student."""
    inside = only.inside
    if any(each.submission for each in inside):
        return True
    if len(inside) < 2 or (only.own_name and not only.has_several_names):
        return False
    if only.crowd >= CROWD or (only.has_several_names and not only.own_name):
        return True
    holders = sum(each.is_holder for each in inside)
    has_one_name = sum(bool(each.typed) for each in inside) > 1 and not only.has_several_names
    if only.crowd > 1 and (holders or only.name.lower().endswith(".zip")) and not has_one_name:
        return not by or len(inside) > 2  # Two may be a student's work and its backup, if the teacher says so.
    if not by and (only.crowd > 1 or holders > 1):
        raise _ambiguous(only)
    return False


def _is_download(entry: Entry) -> bool:
    return not entry.submission and bool(entry.inside) and all(each.submission for each in entry.inside)


def _student(entries: list[Entry]) -> Student:
    entry, given = entries[0], entries[0].submission
    if given:
        # Anyone can type any name, so a typed one only spells the platform's, as Ada Lovelace does lovelaceada.
        letters = sorted("".join(words(given.name)))
        spellings = (name for each in entries for name in each.typed if sorted("".join(words(name))) == letters)
        name = next(spellings, given.name) if given.platform == "Canvas" else given.name
        student = Student(tidy(name) or given.id, f"{given.platform}'s id", (given.id, str(entry)), submission=given)
    else:
        name = entry.own_name or next(iter(entry.typed), stem(entry.name))
        student = Student(name, _FOLDER if entry.is_holder else _FILE, (stem(entry.name), str(entry)))
    for each in entries:
        own = (each.submission.own,) if each.submission else () if each.is_holder else each.files[0].parts
        student.files += [(file, own + file.parts[each.level + 1 :]) for file in each.files]
    return student


def _by_rule(entries: list[Entry], by: By) -> list[list[Entry]]:
    """Each student's entries."""
    if is_wrapper(entries) and _holds_the_class(entries[0], by):
        entries = entries[0].inside
    downloads = [_is_download(each) and not by for each in entries]
    folders = [each for each, is_one in zip(entries, downloads, strict=True) if each.is_holder and not is_one]
    if not by and len(entries) > 1 and (doubt := doubtful([each for each in folders if not each.submission])):
        raise _ambiguous(doubt)
    owners: dict[object, list[Entry]] = defaultdict(list)
    are_all_downloads = all(downloads)
    for at, (outer, is_download) in enumerate(zip(entries, downloads, strict=True)):
        # Beside other folders, one with ids may be a student's own, and must not reach another's work.
        scope = at if is_download and not are_all_downloads else None
        for each in outer.inside if is_download else [outer]:
            owners[(scope, each.submission.platform, each.submission.id) if each.submission else at].append(each)
    return list(owners.values())


def _by_file(files: list[File], identify: Identify) -> list[list[Entry]]:
    folders = defaultdict(list)
    for file in files:
        folders[file.parts[:-1]].append(file)
    found = [each for path, own in folders.items() for each in entries_of(own, len(path), identify)]
    return [[Entry(each.name, each.level, each.files, None, identify)] for each in found]


def _tell_apart(students: list[Student]) -> list[str]:
    """Add their place to the names that several have. Returns those names."""
    counts = Counter(student.name.casefold() for student in students)
    namesakes = {each.name.casefold(): each.name for each in students if counts[each.name.casefold()] > 1}
    plain = [student.name for student in students]
    for attempt in range(3):
        for at, (name, student) in enumerate(zip(plain, students, strict=True)):
            place = (*student.places, f"number {at + 1}")[attempt]
            if counts[student.name.casefold()] > 1 and (attempt or place.casefold() != name.casefold()):
                student.name = f"{name} ({place})"
        counts = Counter(student.name.casefold() for student in students)
    return list(namesakes.values())


def collect(folder: Path, by: By, identify: Identify, own: Collection[Path] = ()) -> Class:
    """Raises ValueError, which names --by, if a folder may be one student's or several students'.

    `own` are files of the teacher's that may lie among them.
    """
    root, skipped = folder.resolve(), {path.resolve() for path in own}
    files = [file for file in files_in(folder) if root / str(file) not in skipped]
    entries = entries_of(files, 0, identify)
    if by and folder.is_file() and is_wrapper(entries):
        entries = entries[0].inside
    groups = _by_file(files, identify) if by == "file" else _by_rule(entries, by)
    students = [_student(entries) for entries in groups]
    owned = {id(file) for student in students for file, _ in student.files}
    return Class(students, [file for file in files if id(file) not in owned], _tell_apart(students))
