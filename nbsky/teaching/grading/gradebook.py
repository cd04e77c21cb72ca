"""Matches each student's answers to exercises, and has them marked."""

import io
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from PIL import Image

from nbsky.glsl import CompileError
from nbsky.glsl.program import MAX_CHARACTERS
from nbsky.output.notebooks import natural
from nbsky.teaching import course
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.grading.collecting import File
from nbsky.teaching.handin import Answer
from nbsky.teaching.marking import Mark, marks

_NUMBER = re.compile(r"(?<![\d.])(\d{1,2})[._-](\d)(?!\d)")
#: Different answers to one exercise that are marked for one student.
_MAX_TRIES = 5


@dataclass
class Row:
    """One student's answer to one exercise. A file that could not be marked has a note, and no score."""

    student: str
    exercise: str = ""
    score: float | None = None
    passed: bool | None = None
    note: str = ""
    file: str = ""
    source: str = ""
    #: A JPEG of the answer, the target and their difference.
    picture: bytes = field(default=b"", repr=False)


class Syllabus:
    """A teacher's own exercises, and then the course's."""

    def __init__(self, own: Sequence[Exercise]) -> None:
        self._own = list({each._key: each for each in own}.values())
        #: Some make a sky, so each waits until it is needed.
        self._from_course = cache(Exercise.from_course)
        self._labels: dict[str, str] = {}

    def find(self, answer: Answer, file: str) -> Exercise | None:
        words = answer.name if answer.key else file
        numbers = [number for number in map(".".join, _NUMBER.findall(words)) if number in course.numbers()]
        if not answer.key:
            return self._named_by(file) or (self._from_course(numbers[0]) if numbers else None)
        for wanted in (numbers, course.numbers() if answer.code else []):
            candidates = [*self._own, *map(self._from_course, wanted)]
            best = max(candidates, key=lambda each: answer.kinship(each._origin), default=None)
            if best and answer.kinship(best._origin):
                return best
        return None

    def _named_by(self, file: str) -> Exercise | None:
        """Plain GLSL says nothing of its exercise, but its file's name may."""

        def words(text: str) -> str:
            return "-".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])

        named = [each for each in self._own if each.name and words(each.name) in words(file)]
        only = self._own[0] if len(self._own) == 1 and not _NUMBER.search(file) else None
        return max(named, key=lambda each: len(each.name), default=only)

    def label(self, exercise: Exercise) -> str:
        """The course's number, or else the name, or else the start of the prompt. No two have the same."""
        if exercise._key not in self._labels:
            number = re.match(r"Exercise (\d+\.\d+):", exercise.name)
            label = number[1] if number else exercise.name or textwrap.shorten(exercise.prompt, 50, placeholder="...")
            is_taken = not label or label in self._labels.values()
            self._labels[exercise._key] = f"{label} ({exercise._key[:6]})".strip() if is_taken else label
        return self._labels[exercise._key]


Handed = list[tuple[Answer, File]]


def _sort(student: str, files: list[File], syllabus: Syllabus) -> tuple[dict[str, tuple[Exercise, Handed]], list[Row]]:
    """A student's answers by exercise, and a row for each thing that cannot be marked."""
    found: dict[str, tuple[Exercise, Handed]] = {}
    rows = [Row(student, note=file.fault, file=str(file)) for file in files if file.fault]
    for file in files:
        name, unknown = file.parts[-1], []
        for answer in file.answers:
            if len(answer.source) > MAX_CHARACTERS:
                rows.append(
                    Row(student, note=f"{name} has code of over {MAX_CHARACTERS:,} characters.", file=str(file))
                )
            elif exercise := syllabus.find(answer, name):
                found.setdefault(exercise._key, (exercise, []))[1].append((answer, file))
            else:
                unknown.append(answer)
        if unknown:
            names = textwrap.shorten(", ".join(each.name or "an exercise with no name" for each in unknown), 200)
            note = f"{name} answers {names}, which the course lacks. Give your own exercises with --exercises."
            plain = f"{name} does not say which exercise it answers. Put its number, such as 2.1, in the file's name."
            rows.append(Row(student, note=note if unknown[0].key else plain, file=str(file), source=unknown[0].source))
    if not found and not rows:
        names = textwrap.shorten(", ".join(file.parts[-1] for file in files), 200) or "the empty folder"
        rows.append(Row(student, note=f"There are no answers in {names}.", file=str(files[0])))
    return found, rows


def _tries(handed: Handed) -> tuple[Handed, str]:
    """Of several answers to one exercise, the latest. If they do not all say when, the best will count."""
    distinct = list(
        {answer.source: (answer, file) for answer, file in sorted(handed, key=lambda x: x[0].time)}.values()
    )
    if len(distinct) == 1:
        return distinct, ""
    names = textwrap.shorten(", ".join(dict.fromkeys(file.parts[-1] for _, file in distinct)), 200)
    if all(answer.time for answer, _ in distinct):
        return [max(distinct, key=lambda each: each[0].time)], f"The latest of {len(distinct)} answers, in {names}."
    return distinct[-_MAX_TRIES:], f"The best of {min(len(distinct), _MAX_TRIES)} answers, in {names}."


def _row(mark: Mark) -> Row:
    verdict, picture = mark.verdict, io.BytesIO()
    if mark.picture is not None:
        Image.fromarray(mark.picture).convert("RGB").save(picture, "JPEG", quality=85)
    note = "" if verdict["passed"] else verdict["feedback"]
    if verdict["errors"]:
        error = CompileError.from_page(verdict["errors"][0])
        note = f"It does not compile. Line {error.line}: {error.message[:300]}"
    return Row("", "", verdict["score"], verdict["passed"], note, picture=picture.getvalue())


def mark_all(
    students: Mapping[str, list[File]], syllabus: Syllabus, progress: Callable[[int, int], object] | None = None
) -> list[Row]:
    """Rows by student and exercise. Equal answers are marked once. `progress` gets the count so far and of all."""
    rows: list[Row] = []
    exercises: dict[str, Exercise] = {}
    work: dict[str, dict[str, tuple[Handed, str]]] = defaultdict(dict)
    for student, files in students.items():
        found, unmarked = _sort(student, files, syllabus)
        rows += unmarked
        for key, (exercise, handed) in found.items():
            exercises[key], work[key][student] = exercise, _tries(handed)

    sources = {
        key: list(dict.fromkeys(answer.source for tries, _ in each.values() for answer, _ in tries))
        for key, each in work.items()
    }
    done, total = 0, sum(map(len, sources.values()))
    for key, exercise in exercises.items():
        results = {}
        for source, mark in zip(sources[key], marks(exercise, sources[key], pictures=True), strict=True):
            results[source], done = _row(mark), done + 1
            if progress:
                progress(done, total)
        for student, (tries, which) in work[key].items():
            answer, file = max(tries, key=lambda each: results[each[0].source].score or 0)
            best = results[answer.source]
            is_untouched = answer.source.split() == exercise.starter.split() and not best.passed
            note = f"{'The starter, unchanged.' if is_untouched else best.note} {which}".strip()
            label = syllabus.label(exercise)
            rows.append(Row(student, label, best.score, best.passed, note, str(file), answer.source, best.picture))
    return sorted(rows, key=lambda row: (natural(row.student), row.student, not row.exercise, natural(row.exercise)))
