"""Moodle's grading worksheet or Canvas's gradebook export, with one column filled in. Students are known by id."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import charset_normalizer

from nbsky.teaching.grading.collecting import Student
from nbsky.teaching.grading.spreadsheets import without_formula
from nbsky.teaching.grading.totals import Total

#: A thousand students with a thousand columns have a tenth of this.
MAX_BYTES = 50_000_000
#: What spreadsheets save in. Only ids and numbers are read, and those are the same in any code page.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
#: Moodle puts a word before the id, which is "Participant" in English.
_PARTICIPANT = re.compile(r"\D+?(\d+)")
_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)")


def _plain(cell: str) -> str:
    return " ".join(cell.split()).casefold()


def _number(cell: str) -> float | None:
    """With a decimal point or comma, after any marks between thousands."""
    found = re.fullmatch(r"(\d{1,3}(?:[., ']\d{3})+|\d+)(?:[.,](\d+))?", _plain(cell))
    return float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def _rows(path: Path) -> list[list[str]]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a list of students.")
    text = charset_normalizer.from_bytes(path.read_bytes(), threshold=1, cp_isolation=_ENCODINGS).best()
    if text is None or "\0" in str(text):
        raise ValueError(f"{path} is no CSV file. Use the platform's own download, or save it as CSV UTF-8.")
    content = re.sub(r"\Asep=.\s*\n", "", str(text)).lstrip()
    separator = max(",;\t", key=lambda each: len(next(csv.reader(content.splitlines()[:1], delimiter=each), [])))
    limit = csv.field_size_limit(MAX_BYTES)  # Moodle's worksheet holds what students typed.
    try:
        rows = [row for row in csv.reader(io.StringIO(content, newline=""), delimiter=separator) if any(row)]
    finally:
        csv.field_size_limit(limit)
    if len(rows) < 2:
        raise ValueError(f"{path} lists no students.")
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows]


class Roster:
    """Raises ValueError for a file that is neither platform's, or whose column or maximum is not certain."""

    def __init__(self, path: Path, column: str | None) -> None:
        self._path, self._rows = path, _rows(path)
        self._heads = heads = list(map(_plain, self._rows[0]))
        #: For each student's row: their id, their name and the most that they can get.
        self._students: dict[int, tuple[str, str, float]] = {}
        if {"student", "id"} <= set(heads):
            self.platform, self._column = "Canvas", self._read_canvas(column)
        elif all(_PARTICIPANT.fullmatch(row[self._at("identifier")].strip()) for row in self._rows[1:]):
            self.platform, self._column = "Moodle", self._read_moodle(column)
        else:
            raise ValueError(
                f"{path} is neither Canvas's gradebook export, which has the columns Student and ID, nor the grading "
                "worksheet of a Moodle assignment, whose rows start as in Participant 123."
            )
        counts = Counter(id for id, _, _ in self._students.values())
        if twice := [id for id, count in counts.items() if count > 1]:
            raise ValueError(f"{path} has two rows with the id {twice[0]}. Download it again.")

    def _at(self, head: str, otherwise: int = 0) -> int:
        return self._heads.index(head) if head in self._heads else otherwise

    def _choose(self, column: str | None, fitting: list[int], offered: Sequence[int]) -> int:
        if len(fitting) != 1:
            names = "; ".join(self._rows[0][at] for at in (fitting or offered))
            fault = (
                "Say which column to fill" if column is None or fitting else f"It has no column {column!r}. Name one"
            )
            raise ValueError(f"{self._path}: {fault}, with --column: {names or 'it has no assignment to fill'}.")
        return fitting[0]

    def _maximum(self, cell: str, column: int) -> float:
        if not (most := _number(cell)):
            raise ValueError(f"{self._path} gives {self._rows[0][column]} a maximum of {cell!r}. It needs some points.")
        return most

    def _read_canvas(self, column: str | None) -> int:
        name, id = self._at("student"), self._at("id")
        possible = next((row for row in self._rows if _plain(row[name]) == "points possible"), None)
        if possible is None:
            raise ValueError(f"{self._path} has lost its row of Points Possible. Export the gradebook again.")
        assignments = {at: found for at, head in enumerate(self._heads) if (found := _ASSIGNMENT.fullmatch(head))}
        fitting = [at for at, found in assignments.items() if column is None or _plain(column) in (found[0], found[1])]
        chosen = self._choose(column, fitting, list(assignments))
        most = self._maximum(possible[chosen], chosen)
        for at, row in enumerate(self._rows):
            if at and row[id].strip():
                if not (found := re.fullmatch(r"(\d+|\d{1,3}(?:[., ']\d{3})+)(?:[.,]00?)?", _plain(row[id]))):
                    raise ValueError(f"A spreadsheet has turned an ID in {self._path} into {row[id]}. Export it again.")
                row[id] = re.sub(r"\D", "", found[1])
                self._students[at] = row[id], row[name], most
        return chosen

    def _read_moodle(self, column: str | None) -> int:
        """In every language the maximum follows the grade."""
        fitting = [at for at, head in enumerate(self._heads[:-1]) if head == _plain(column or "grade")]
        chosen = self._choose(column, fitting, range(1, len(self._heads) - 1))
        most, id = self._at("maximum grade", chosen + 1), self._at("identifier")
        for at, row in enumerate(self._rows[1:], 1):
            name = row[self._at("full name", id)]
            self._students[at] = re.findall(r"\d+", row[id])[0], name, self._maximum(row[most], chosen)
        return chosen

    def _id_of(self, student: Student) -> str | None:
        given = student.submission
        return given.id if given and given.platform == self.platform else None

    def check(self, students: Sequence[Student]) -> None:
        if not {id for id, _, _ in self._students.values()} & set(map(self._id_of, students)):
            raise ValueError(
                f"No student's files have an id that is in {self._path}. Mark {self.platform}'s download of the "
                "submissions, with its files' names as they came, and the list from the same assignment."
            )

    def _for_upload(self, row: list[str]) -> list[str]:
        """Moodle's last column is the teacher's own feedback, which it takes back as it is."""
        end = len(row) - (self.platform == "Moodle")
        return [without_formula(re.sub(r"^(-?\d+),(\d\d?)$", r"\1.\2", cell)) for cell in row[:end]] + row[end:]

    def filled(self, totals: Sequence[Total], maximum: float) -> tuple[bytes, list[str]]:
        """The file, as the platforms take it by default, and a note on each student whose cell is left empty."""
        by_id: dict[str | None, list[Total]] = defaultdict(list)
        for each in totals:
            by_id[self._id_of(each.student)].append(each)
        rows, notes = list(map(self._for_upload, self._rows)), []
        for at, (id, name, most) in self._students.items():
            own = by_id.pop(id, [])
            if len(own) == 1 and own[0].points is not None:
                rows[at][self._column] = f"{own[0].points / maximum * most:.2f}"
                continue
            if not own and self.platform == "Canvas" and _plain(rows[at][self._column]) == "ex":
                continue  # They are excused.
            why = ("handed in nothing", "handed in nothing that could be marked", "has the id of several hand-ins")
            had, rows[at][self._column] = self._rows[at][self._column].strip(), ""
            notes.append(
                f"{name} ({id}) {why[min(len(own), 2)]}, and is left empty{f' in place of {had}' * bool(had)}."
            )
        for other, own in by_id.items():
            why_not = (
                f"has the id {other}, which is not in" if other else f"has no {self.platform} id, so has no place in"
            )
            notes += [f"{each.student.name} {why_not} {self._path.name}. Enter the mark by hand." for each in own]
        file = io.StringIO()
        csv.writer(file).writerows(rows)
        return file.getvalue().encode("utf-8-sig"), notes
