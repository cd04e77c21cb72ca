"""Matches each student's answers to exercises, and has them marked."""

import io
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from PIL import Image

from nbsky.files import natural
from nbsky.glsl import CompileError
from nbsky.glsl.program import MAX_CHARACTERS
from nbsky.teaching.grading.collecting import Student
from nbsky.teaching.grading.reading import File
from nbsky.teaching.grading.syllabus import Syllabus
from nbsky.teaching.handin import Answer
from nbsky.teaching.marking import Mark, Markable, marks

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
    #: The answer's picture, very small, and the check that it is of.
    sketch: bytes = field(default=b"", repr=False)
    check: str = field(default="", repr=False)


Handed = list[tuple[Answer, File]]


def _why_unknown(name: str, answers: list[Answer], fitting: list[str]) -> str:
    if answers[0].key:
        names = textwrap.shorten(", ".join(each.name or "an exercise with no name" for each in answers), 200)
        return f"{name} answers {names}, which the course lacks. Give your own exercises with --exercises."
    if fitting:
        return f"{name} may answer {' or '.join(fitting)}. Leave only one of them in the file's name."
    return f"{name} does not say which exercise it answers. Put its number, such as 2.1, in the file's name."


def _sort(student: Student, syllabus: Syllabus) -> tuple[dict[str, tuple[Markable, Handed]], list[Row]]:
    """A student's answers by exercise, and a row for each thing that cannot be marked."""
    found: dict[str, tuple[Markable, Handed]] = {}
    rows = [Row(student.name, note=file.fault, file=str(file)) for file, _ in student.files if file.fault]
    for file, path in student.files:
        name, unknown, fitting = file.parts[-1], [], []
        for answer in file.answers:
            if len(answer.source) > MAX_CHARACTERS:
                note = f"{name} has code of over {MAX_CHARACTERS:,} characters."
                rows.append(Row(student.name, note=note, file=str(file)))
            elif len(fitting := syllabus.find(answer, path)) == 1:
                found.setdefault(fitting[0].key, (fitting[0], []))[1].append((answer, file))
            else:
                unknown.append(answer)
        if unknown:
            note = _why_unknown(name, unknown, [syllabus.label(each) for each in fitting])
            rows.append(Row(student.name, note=note, file=str(file), source=unknown[0].source))
    if not found and not rows:
        names = textwrap.shorten(", ".join(file.parts[-1] for file, _ in student.files), 200) or "the empty folder"
        rows.append(Row(student.name, note=f"There are no answers in {names}.", file=str(student.files[0][0])))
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
    verdict, picture, sketch = mark.verdict, io.BytesIO(), b""
    if mark.picture is not None:
        whole = Image.fromarray(mark.picture).convert("RGB")
        whole.save(picture, "JPEG", quality=85)
        sketch = whole.reduce(8, (0, 0, whole.width // 3, whole.height)).tobytes()
    note = "" if verdict["passed"] else verdict["feedback"]
    if verdict["errors"]:
        error = CompileError.from_page(verdict["errors"][0])
        note = f"It does not compile. Line {error.line}: {error.message[:300]}"
    return Row(
        "", "", verdict["score"], verdict["passed"], note, "", "", picture.getvalue(), sketch, str(verdict.get("check"))
    )


def mark_all(
    students: Sequence[Student], syllabus: Syllabus, progress: Callable[[int, int], object] | None = None
) -> list[Row]:
    """Rows by student and exercise. Equal answers are marked once. `progress` gets the count so far and of all."""
    rows: list[Row] = []
    exercises: dict[str, Markable] = {}
    work: dict[str, dict[str, tuple[Handed, str]]] = defaultdict(dict)
    for each in students:
        found, unmarked = _sort(each, syllabus)
        rows += unmarked
        for key, (exercise, handed) in found.items():
            exercises[key], work[key][each.name] = exercise, _tries(handed)

    sources = {
        key: list(dict.fromkeys(answer.source for tries, _ in each.values() for answer, _ in tries))
        for key, each in work.items()
    }
    done, total = 0, sum(map(len, sources.values()))
    for key, exercise in exercises.items():
        results = {}
        for source, mark in zip(sources[key], marks(exercise, sources[key], pictures=True, unseen=True), strict=True):
            results[source], done = _row(mark), done + 1
            if progress:
                progress(done, total)
        for student, (tries, which) in work[key].items():
            answer, file = max(tries, key=lambda each: results[each[0].source].score or 0)
            best = results[answer.source]
            is_untouched = answer.source.split() == exercise.starter.split() and not best.passed
            note = f"{'The starter, unchanged.' if is_untouched else best.note} {which}".strip()
            label = syllabus.label(exercise)
            rows.append(replace(best, student=student, exercise=label, note=note, file=str(file), source=answer.source))
    return sorted(rows, key=lambda row: (natural(row.student), row.student, not row.exercise, natural(row.exercise)))
