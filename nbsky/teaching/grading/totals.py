"""One mark for each student: their scores, weighted by the exercises' points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbsky.teaching.grading.collecting import Student
from nbsky.teaching.grading.gradebook import Row
from nbsky.teaching.grading.spreadsheets import as_table, as_text


@dataclass(frozen=True)
class Total:
    student: Student
    #: By exercise, for those that count and were answered.
    earned: dict[str, float]
    #: Whether any of their work could be marked. A PDF is for the teacher to read, and is no 0.
    is_marked: bool

    @property
    def points(self) -> float | None:
        return sum(self.earned.values()) if self.is_marked else None


def totals_of(students: Sequence[Student], rows: Sequence[Row], points: Mapping[str, float]) -> list[Total]:
    """In the order of the rows. `points` are those of the exercises that count."""
    scores: dict[str, dict[str, float]] = {row.student: {} for row in rows}
    for row in rows:
        if row.score is not None:
            scores[row.student][row.exercise] = row.score
    named = {student.name: student for student in students}
    return [
        Total(named[name], {label: score * points[label] for label, score in own.items() if label in points}, bool(own))
        for name, own in scores.items()
    ]


def as_csv(totals: Sequence[Total], points: Mapping[str, float]) -> bytes:
    def rounded(value: float | None) -> float | None:
        return None if value is None else round(value, 4)

    rows = [
        [
            as_text(each.student.name),
            as_text(each.student.submission.id) if each.student.submission else "",
            *map(rounded, [each.points, sum(points.values()), *map(each.earned.get, points)]),
        ]
        for each in totals
    ]
    headings = [f"Exercise {label}" if label[0].isdigit() else as_text(label) for label in points]
    return as_table([["student", "id", "total", "maximum", *headings], *rows])
