"""Totals, the platforms' lists of students, and the class's commonest wrong pictures. Nothing is marked here."""

import csv
import io

import pytest

from nbsky.teaching.grading import totals
from nbsky.teaching.grading.collecting import Student
from nbsky.teaching.grading.gradebook import Row
from nbsky.teaching.grading.patterns import commonest
from nbsky.teaching.grading.platforms import Submission
from nbsky.teaching.grading.roster import Roster

POINTS = {"2.1": 1, "Bloom": 3}
CANVAS = [
    ["Student", "ID", "SIS User ID", "Section", "Quiz (7)", "Shaders (81)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
    ["Müller, Zoë", "1011", "007", "A; B", "4.50", "", "90.00"],
    ["=Bob", "12", "", "A", "", "3.00", ""],
    ["Cy", "13", "", "A", "", "", ""],
]
MOODLE = [
    ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Last modified (grade)", "Feedback comments"],
    ["Participant 1011", "Zoë Müller", "Submitted", "", "20.00", "-", "- Two\n- lines"],
    ["Participant 12", "=Bob", "No submission", "3.00", "20.00", "-", ""],
    ["Participant 13", "Cy", "Submitted", "", "20.00", "-", ""],
]


def class_of(platform):
    ids = {"Zoë": "1011", "Cy": "13", "Di": "99", "Bob": None}
    students = [Student(name, "", ("", ""), [], id and Submission(platform, id, name, "")) for name, id in ids.items()]
    rows = [Row("Zoë", "2.1", 1), Row("Zoë", "Bloom", 0.5), Row("Zoë", "9.9", 1), Row("Cy", note="A PDF")]
    return totals.totals_of(students, [*rows, Row("Di", "2.1", 0), Row("Bob", "2.1", 1)], POINTS)


def saved(path, rows, separator=",", encoding="utf-8", head=""):
    file = io.StringIO()
    numbers = [[cell.replace(".", ",") if separator == ";" else cell for cell in row] for row in rows]
    csv.writer(file, delimiter=separator).writerows([*numbers, [""] * len(rows[0])])
    path.write_bytes((head + file.getvalue()).encode(encoding))
    return path


def read(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_totals_are_weighted_by_points_and_unmarked_work_is_no_zero():
    assert read(totals.as_csv(class_of("Canvas"), POINTS))[:4] == [
        ["student", "id", "total", "maximum", "Exercise 2.1", "Bloom"],
        ["Zoë", "1011", "2.5", "4", "1", "1.5"],
        ["Cy", "13", "", "4", "", ""],
        ["Di", "99", "0", "4", "0", ""],
    ]


@pytest.mark.parametrize(
    "form", [(), (",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16"), (";", "utf-8", "sep=;\r\n")], ids=str
)
@pytest.mark.parametrize(("platform", "rows", "column"), [("Canvas", CANVAS, "shaders"), ("Moodle", MOODLE, None)])
def test_a_roster_is_filled_by_id_however_a_spreadsheet_saved_it(tmp_path, platform, rows, column, form):
    content, notes = Roster(saved(tmp_path / "a.csv", rows, *form), column).filled(class_of(platform), 4)
    filled, at = read(content), 5 if platform == "Canvas" else 3
    assert [row[at] for row in filled[-3:]] == ["12.50", "", ""]
    expected = [[cell.replace("=", "'=") for cell in row] for row in rows]
    assert [row[:at] + row[at + 1 :] for row in filled] == [row[:at] + row[at + 1 :] for row in expected]
    words = ["=Bob (12) handed in nothing, and is left empty in place of 3", "could be marked", "id 99", "Bob has no"]
    assert all(each in note for each, note in zip(words, notes, strict=True))


@pytest.mark.parametrize(
    ("rows", "column", "words"),
    [
        (CANVAS, None, r"--column: Quiz \(7\); Shaders \(81\)"),
        (CANVAS, "Current Score", "no column 'Current Score'"),
        (CANVAS[:2] + CANVAS[3:], "Quiz", "Points Possible"),
        ([*CANVAS, ["Di", "1.2E+14"]], "Quiz", "has turned an ID"),
        ([*CANVAS, ["Di", "1,011"]], "Quiz", "two rows with the id 1011"),
        ([["ID", "Name", "Bewertung", "Bestwertung"], ["Teilnehmer/in12", "Bob", "", "10"]], None, "Bewertung"),
        ([["Identifier", "Grade", "Scale"], ["Participant 1", "", "Poor\nGood"]], None, "needs some points"),
        ([["Name", "Mark"], ["Ada", ""]], None, "neither"),
    ],
)
def test_what_is_not_certain_is_refused(tmp_path, rows, column, words):
    with pytest.raises(ValueError, match=words):
        Roster(saved(tmp_path / "a.csv", rows), column)


def test_an_excused_student_stays_excused(tmp_path):
    roster = Roster(saved(tmp_path / "a.csv", [*CANVAS, ["Ed", "15", "", "A", "", "EX", ""]]), "Shaders (81)")
    assert read(roster.filled(class_of("Canvas"), 4)[0])[-1][5] == "EX"


def test_another_platforms_ids_match_nobody(tmp_path):
    with pytest.raises(ValueError, match="No student's files have an id"):
        Roster(saved(tmp_path / "a.csv", MOODLE), None).check([each.student for each in class_of("Canvas")])


def test_wrong_answers_are_grouped_by_their_pictures():
    levels = {"a": 10, "b": 200, "c": 205, "d": 100, "e": 198, "f": 12, "g": 60}
    rows = [Row(name, "1.1", 0.5, False, sketch=bytes([level] * 9)) for name, level in levels.items()]
    rows += [Row("h", "1.1", 1, True, sketch=bytes([200] * 9)), Row("i", "1.1", 0, False)]
    assert ["".join(row.student for row in group) for group in commonest(rows)["1.1"]] == ["bce", "af", "d"]
