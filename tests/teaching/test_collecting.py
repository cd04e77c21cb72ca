"""Whose files are whose, and what becomes of them in a gradebook. No browser here."""

import csv
import io
import json
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.teaching import hand_in, handin
from nbsky.teaching.grading import collecting, reading, report
from nbsky.teaching.grading.file_names import names_in, numbers_in
from nbsky.teaching.grading.gradebook import Row
from nbsky.teaching.grading.spreadsheets import as_text


def answer(key="a"):
    return f"code\n// nbsky-answer {json.dumps({'version': 1, 'exercise': key})}\n".encode()


def notebook(student="", key="a"):
    part = {"version": 1, "student": student, "answers": {key: {"source": "code", "time": 5}}}
    return json.dumps({"cells": [], "metadata": {"nbsky": part}}).encode()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def collect(folder, files, by=None):
    def identify(path):
        return " ".join(next(filter(None, map(numbers_in, reversed(path))), []))

    return collecting.collect(write(folder, files), by, identify)


def counts(collected):
    return {each.name: sum(len(file.answers) for file, _ in each.files) for each in collected.students}


A, B, PLAIN, N = answer(), answer("b"), b"void main() {}", notebook()
MOODLE = "{}_assignsubmission_file".format
BLACKBOARD = "Lab_1_{}_attempt_2026-01-02-10-11-12".format
CANVAS = {"lovelaceada_11_501_1.1.glsl": PLAIN, "lovelaceada_11_502_1.2.glsl": PLAIN, "bob_LATE_12_503_1.1.glsl": PLAIN}
#: Files, and the number of answers of each student.
LAYOUTS = {
    "loose files": ({"ada.glsl": A, "bob.glsl.txt": A, "x.IPYNB": notebook("Cy")}, {"ada": 1, "bob": 1, "Cy": 1}),
    "like names": ({"sam.glsl": A, "sam-2.glsl": B, "sam (1).glsl": A}, {"sam": 1, "sam-2": 1, "sam (1)": 1}),
    "one typed name": (
        {"sam-jones.json": notebook("Sam"), "sam-patel.json": notebook("Sam", "b")},
        {"Sam (sam-jones)": 1, "Sam (sam-patel)": 1},
    ),
    "one stem": ({"al.glsl": A, "Al.ipynb": N}, {"al (al.glsl)": 1, "Al (Al.ipynb)": 1}),
    "the wrong kind of file": ({"ada.ipynb": N, "bob.pdf": b"", "roll.csv": b""}, {"ada": 1, "bob.pdf": 0}),
    "folders": (
        {
            "Ada/1.glsl": A,
            "Ada/new.glsl": A,
            "Ada/more/2.glsl": B,
            "Bob/course/1.glsl": A,
            "Cy/a.doc": b"",
            "a.pdf": b"",
        },
        {"Ada": 3, "Bob": 1, "Cy": 0},
    ),
    "backups": ({f"{who}/{copy}/1.ipynb": N for who in "ab" for copy in ("course", "backup")}, {"a": 2, "b": 2}),
    "copies": ({"Ada/1.glsl": A, "Ada/1 (1).glsl": A, "bob.glsl": A}, {"Ada": 2, "bob": 1}),
    "a name given in one file": ({"s17/1.glsl": A, "s17/2.ipynb": notebook(" Zoe\u0308 ", "b")}, {"Zoë": 2}),
    "two spellings": (
        {"s1/a.json": notebook("Ada L"), "s1/b.json": notebook("Ada", "b"), "s2/a": b""},
        {"Ada L": 2, "s2": 0},
    ),
    "a friend's file": (
        {"Ada/a.json": notebook("Ada"), "Ada/b.json": notebook("Bobby"), "Bobby/1.glsl": A},
        {"Ada": 2, "Bobby": 1},
    ),
    "one student's tries": ({"Ada/old.json": notebook("Ada"), "Ada/new.json": notebook("Ada")}, {"Ada": 2}),
    "zips": ({"ada.zip": zipped({"course/1.glsl": A, "__MACOSX/._1.glsl": b"\0", "course\\2.glsl": B})}, {"ada": 2}),
    "a wrapped class": ({"all/week/Ada/1.glsl": A, "all/week/Bob/1.glsl": A, "all/a.pdf": b""}, {"Ada": 1, "Bob": 1}),
    "a class's zip": (
        {"all.zip": zipped({"Ada/1.glsl": A, "bob.zip": zipped({"1.glsl": A}), "Cy/": b""})},
        {"Ada": 1, "bob": 1, "Cy": 0},
    ),
    "a flat class's zip": ({"all.zip": zipped({"ada.ipynb": N, "bob.ipynb": N})}, {"ada": 1, "bob": 1}),
    "one name twice": ({"a/1.ipynb": notebook("Al"), "b/1.ipynb": notebook("al")}, {"Al (a)": 1, "al (b)": 1}),
    "checkpoints": ({"Ada/1.ipynb": N, "Ada/.ipynb_checkpoints/1.ipynb": N}, {"Ada": 1}),
    "Google Classroom": ({f"Lab/1({at}).ipynb": N for at in range(30)}, {f"1({at})": 1 for at in range(30)}),
    "GitHub Classroom": ({"lab-al/1.ipynb": N, "lab-al-2/1.ipynb": N}, {"lab-al": 1, "lab-al-2": 1}),
    "Moodle": (
        {
            f"{MOODLE(who)}/{copy}/1.ipynb": notebook("Ms T")
            for who in ("Al_1", "Al_2")
            for copy in ("course", "backup")
        },
        {"Al (1)": 2, "Al (2)": 2},
    ),
    "Moodle, flat": (
        {"a.zip": zipped({f"{MOODLE('Ada L_7')}_{at}.glsl": A for at in "12"} | {f"{MOODLE('Bo_8')}_a.pdf": b""})},
        {"Ada L": 2, "Bo": 0},
    ),
    "Moodle, one student": ({f"{MOODLE('Al_1')}/{copy}/1.glsl": A for copy in "abcd"}, {"Al": 4}),
    "Canvas": (
        {
            "submissions.zip": zipped(
                CANVAS | {"cy_13_text.html": b"", "lovelaceada_11_504_a.json": notebook("Ada Lovelace")}
            )
        },
        {"Ada Lovelace": 3, "bob": 1, "cy": 0},
    ),
    "Canvas, two weeks": ({"1.zip": zipped(CANVAS), "2/bob_12_600_a.glsl": B}, {"lovelaceada": 2, "bob": 2}),
    "Canvas and an email": (CANVAS | {"di.glsl": A}, {"lovelaceada": 2, "bob": 1, "di": 1}),
    "not Canvas": ({"cs_10_2026_a.glsl": A, "cs_10_2026_b.glsl": A}, {"cs_10_2026_a": 1, "cs_10_2026_b": 1}),
    "Blackboard": (
        {f"{BLACKBOARD(who)}{end}": data for who in ("a_li", "b_li") for end, data in ((".txt", b"x"), ("_1.glsl", A))},
        {"a_li": 1, "b_li": 1},
    ),
}
#: Files, and the students by folder.
AMBIGUOUS = {
    "groups": ({"x/Ada/1.glsl": A, "x/Bob/1.glsl": A, "y/Cy/1.glsl": A, "y/Di/1.glsl": A}, {"x", "y"}),
    "weeks": ({"x/ada.glsl": A, "x/bob.glsl": A, "y/ada.glsl": B, "y/bob.glsl": B}, {"x", "y"}),
    "exercises": ({f"{number}/{who}.glsl": PLAIN for number in ("1.1", "1.2") for who in "ab"}, {"1.1", "1.2"}),
    "latecomers": ({"ada.ipynb": N, "late/bob.ipynb": N, "late/cy.ipynb": N}, {"ada", "late"}),
    "typed names": (
        {"a/1.glsl": A, "b/1.glsl": A, "x/1.json": notebook("Cyd"), "x/2.json": notebook("Di")},
        {"a", "b", "Cyd"},
    ),
    "two files": ({"x/a.glsl": A, "x/b.glsl": A}, {"x"}),
    "two folders": ({"x/a/1.glsl": A, "x/b/essay.pdf": b""}, {"x"}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_student_is_a_platforms_id_else_a_folder_else_a_file(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    assert counts(collect(tmp_path, files)) == expected


@pytest.mark.parametrize("layout", AMBIGUOUS)
def test_an_ambiguous_layout_stops_and_by_settles_it(tmp_path, layout):
    files, by_folder = AMBIGUOUS[layout]
    with pytest.raises(ValueError, match=r"--by folder .* --by file"):
        collect(tmp_path, files)
    assert set(counts(collect(tmp_path, files, "folder"))) == by_folder
    assert list(counts(collect(tmp_path, files, "file")).values()) == [1 for data in files.values() if data]


def test_the_rule_and_every_merge_are_reported(tmp_path):
    collected = collect(tmp_path, CANVAS | {"a.json": notebook("Bob")})
    assert collected.summary == "3 students, told apart 2 by Canvas's id, 1 by their file."
    merge, namesakes = collected.notes()
    assert all(name in merge for name in list(CANVAS)[:2]) and "kept apart" in namesakes
    assert [path for _, path in collected.students[2].files] == [("1.1.glsl",), ("1.2.glsl",)]


NAMES = st.sampled_from(["Bob", "bob", "Bob (1)", "1", "course", "backup", "bob_2_502_1", MOODLE("Bob_2")])
CONTENTS = st.sampled_from([A, B, PLAIN, N, notebook("Bob"), notebook("Cy"), b"{", bytes(150_000)])
PATHS = st.builds(
    "{}{}".format, st.lists(NAMES, min_size=1, max_size=3).map("/".join), st.sampled_from([".json", ".glsl"])
)
#: The place of a student's file, from their name, their id and the file's number.
PLACES = ["{0}/{2}.zip", MOODLE("{0}_{1}") + "/{2}.zip", "{0}_{1}_{2}{1}_a.zip", BLACKBOARD("{0}") + "_{2}.zip"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(PLACES), st.booleans(), st.lists(st.dictionaries(PATHS, CONTENTS), min_size=1, max_size=3))
def test_one_students_files_never_change_what_another_is_marked_on(place, is_zipped, own):
    files = {place.format("ada", 1, 500 + at): zipped(each) for at, each in enumerate(own)}
    files |= {place.format("bob", 2, 500): zipped({"1.glsl": A}), place.format("cy", 3, 500): zipped({"1.ipynb": N})}
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "MAX_EXCESS", 200_000)
        files = {"all.zip": zipped(files)} if is_zipped else files
        try:
            students = collect(Path(folder), files).students
        except ValueError:  # Only a plain folder with other people's names in it may stop the run.
            assert place == PLACES[0]
            students = collect(Path(folder), files, "folder").students
    marked = [[answer for file, _ in each.files for answer in file.answers] for each in students]
    assert marked[1:] == [handin.parse(A, "").answers, handin.parse(N, "").answers]


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        *[(name, ["1.2"]) for name in ("lab2_1.2.glsl", "ex1_2.frag", "lab2-1-2", "1.2-1.glsl", "v2.1 01.2", "1,2")],
        ("2026-1-2 ex 10_3", ["10.3"]),
        ("2.1 and 1.2", ["2.1", "1.2"]),
        ("2_1_2", ["2.1", "1.2"]),
        *[(name, []) for name in ("21.2", "1.25", "shader")],
    ],
)
def test_a_files_name_gives_its_exercise(name, numbers):
    assert numbers_in(name) == numbers


def test_the_longer_of_two_names_is_meant():
    assert names_in("my-soft-blur.glsl", ["Blur", "Soft blur", "Disc"]) == ["Soft blur"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("bob.ipynb", notebook()[:40], "damaged"),
        ("bob.ipynb", b"[" * 100_000, "damaged"),
        ("bob.json", b'{"nbsky": {"version": 1, "answers": {"a": {"source": 5}}}}', "damaged"),
        ("bob.json", b'{"nbsky": {"version": 2}}', "later nbsky"),
        ("bob.glsl", A.decode().encode("utf-16"), "not UTF-8"),
        ("bob.zip", zipped({"1.glsl": A})[:30], "damaged"),
        ("bob.zip", zipped({"1.glsl": bytes(300_000)}), "too large"),
        ("bob.zip", zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"1.glsl": A})})})}), "too many"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_only_its_students_fault(tmp_path, monkeypatch, name, data, words):
    monkeypatch.setattr(reading, "MAX_EXCESS", 200_000)
    collected = collect(tmp_path, {"ada.glsl": A, name: data, "cy.glsl": A, "list.txt": b"x"})
    assert counts(collected) == {"ada": 1, "bob": 0, "cy": 1}
    assert words in collected.students[1].files[0][0].fault
    assert list(map(str, collected.left_out)) == ["list.txt"]


def test_a_file_reads_the_same_when_windows_has_saved_it():
    text = "// Zoë\n" + A.decode()
    assert handin.parse(text.replace("\n", "\r\n").encode("utf-8-sig"), "a.glsl") == handin.parse(
        text.encode(), "a.glsl"
    )


def test_a_courses_notebooks_become_one_file(tmp_path):
    write(tmp_path, {"1.ipynb": notebook(), "2.ipynb": notebook(key="b")})
    handed = handin.read(hand_in("Ada", tmp_path / "ada.json", tmp_path))
    assert (handed.student, [each.key for each in handed.answers]) == ("Ada", ["a", "b"])


def test_what_students_write_stays_text():
    names = ["=1+1", "@x", "007", "3-4", "Zoë; =A1", 'O"Neill, <b>', "20417"]
    rows = [Row(name, "2.1", 0.5, False, "-<i>", "<i>.glsl", "</pre><script>") for name in names]
    table = list(csv.DictReader(io.StringIO(report.as_csv([*rows, Row("Bob")]).decode("utf-8-sig"))))
    assert [row["student"] for row in table[:-1]] == [f"'{name}" for name in names[:4]] + names[4:]
    assert list(table[0].values())[1:] == ["2.1", "0.5", "False", "'-<i>"]
    assert table[-1]["score"] == table[-1]["passed"] == ""
    page = report.as_page(rows, "<i>", ["<i>"]).decode()
    assert not any(markup in page for markup in ("<script", "<i>", "Neill, <b>"))


def test_names_that_a_spreadsheet_would_read_as_something_else():
    changed = ["May 5", "5-mai", "SEPT2", "TRUE", "false", "#N/A", "1e5", "50%", "$5", "(5)", "1 1/2", "9 pm", "1.10"]
    assert [as_text(name) for name in changed] == [f"'{name}" for name in changed]
    kept = ["May", "April May", "Mark 2", "s17", "Truey"]
    assert [as_text(name) for name in kept] == kept
