"""What lies directly in one folder or zip, and the signs that a folder holds several students' work and not one's."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from nbsky.teaching.grading.platforms import Submission, submissions
from nbsky.teaching.grading.reading import ANSWERS, File, suffix, tidy

#: From the path of some plain GLSL to the exercise that it names, or "".
Identify = Callable[[Sequence[str]], str]

#: One student seldom has this many files or folders that answer one exercise.
CROWD = 4
#: What a teacher or a platform keeps beside the hand-ins.
_PAPERWORK = (".txt", ".md", ".csv", ".tsv", ".xls", ".xlsx", ".ods")
#: What browsers, Jupyter and file managers add to the name of a copy.
_COPY = re.compile(r"( ?\(\d+\)|[- ]*copy ?\d*)+$", re.IGNORECASE)


def stem(name: str) -> str:
    while suffix(name) in (*ANSWERS, ".zip", ".nbsky", ".txt"):
        name = name[: -len(suffix(name))]
    return tidy(name) or "?"


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def agree(first: str, second: str) -> bool:
    """Whether one name may be short for the other, as "Ada L" for "lovelace-ada". That never joins two entries."""
    short, full = sorted((words(first), words(second)), key=lambda each: len("".join(each)))
    return all(any(word.startswith(start) for word in full) for start in short)


@dataclass
class Entry:
    """A file, folder or zip. It is the part at `level` of its files' paths."""

    name: str
    level: int
    files: list[File]
    submission: Submission | None
    identify: Identify

    def __str__(self) -> str:
        return "/".join(self.files[0].parts[: self.level + 1])

    @property
    def is_holder(self) -> bool:
        return len(self.files[0].parts) > self.level + 1

    @property
    def is_ours(self) -> bool:
        """Whether it may be a hand-in by its kind alone."""
        kinds = (".ipynb", ".zip")
        return self.is_holder or suffix(self.name) in kinds or any(file.answers or file.fault for file in self.files)

    @cached_property
    def typed(self) -> list[str]:
        """The names typed at Hand in, the longest first."""
        return sorted({file.student for file in self.files} - {""}, key=lambda name: (-len(name), name))

    @property
    def own_name(self) -> str:
        """The typed name that agrees with its own, if there is one."""
        return next((name for name in self.typed if agree(name, stem(self.name))), "")

    @property
    def has_several_names(self) -> bool:
        return not all(agree(name, self.typed[0]) for name in self.typed)

    @cached_property
    def exercises(self) -> set[str]:
        return {answer.key or self.identify(file.parts) for file in self.files for answer in file.answers}

    @cached_property
    def inside(self) -> list["Entry"]:
        """Its entries, seen through any folders that only wrap another."""
        found = entries_of(self.files, self.level + 1, self.identify) if self.is_holder else []
        return found[0].inside if is_wrapper(found) else found

    @property
    def crowd(self) -> int:
        """The most entries inside it that answer one exercise."""
        return max(Counter(exercise for each in self.inside for exercise in each.exercises).values(), default=0)

    @cached_property
    def rivals(self) -> set[tuple[str, frozenset[str]]]:
        """Each exercise that it answers under several names, with those names. A copy has its original's name."""
        names = defaultdict(set)
        for each in self.inside:
            for exercise in each.exercises:
                names[exercise].add(_COPY.sub("", stem(each.name)).casefold())
        return {(exercise, frozenset(found)) for exercise, found in names.items() if len(found) > 1}


def is_wrapper(entries: Sequence[Entry]) -> bool:
    return len(entries) == 1 and entries[0].is_holder and not entries[0].submission


def entries_of(files: Iterable[File], level: int, identify: Identify) -> list[Entry]:
    """Those that somebody may have handed in. Among loose hand-ins, so is a file of another kind, such as bob.pdf."""
    children = defaultdict(list)
    for file in files:
        children[file.parts[level], len(file.parts) > level + 1].append(file)
    given = submissions(name for name, _ in children)
    found = [Entry(name, level, own, given.get(name), identify) for (name, _), own in children.items() if name]
    are_loose = any(each.is_ours and not each.is_holder and not each.submission for each in found)
    return [
        each for each in found if each.submission or each.is_ours or (are_loose and suffix(each.name) not in _PAPERWORK)
    ]


def doubtful(holders: Sequence[Entry]) -> Entry | None:
    """One of some folders and zips that may hold several students, such as a group's or a week's.

    Typed names say so. Several answers to one exercise do only if most of the folders have them, since a student may
    keep a backup. Names under which other folders answer the same exercise, such as course and backup, are no people.
    """
    unnamed = [each for each in holders if not each.own_name]
    shared = Counter(rivals for each in holders for rivals in each.rivals)
    crowded = [each for each in unnamed if each.crowd >= CROWD or any(shared[rivals] == 1 for rivals in each.rivals)]
    mixed = [each for each in unnamed if each.has_several_names]
    return next(iter(mixed or (crowded if 2 * len(crowded) > len(holders) else [])), None)
