"""Whose files are whose, and what becomes of them in a gradebook. No browser here."""

import csv
import io
import json
import zipfile

import pytest

from nbsky.teaching import hand_in, handin
from nbsky.teaching.grading import collecting, report
from nbsky.teaching.grading.gradebook import Row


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


A, B = answer(), answer("b")
#: Files, and the number of answers of each student.
LAYOUTS = {
    "loose files": (
        {"ada.glsl": A, "Ada.IPYNB": notebook(), "bob.glsl.txt": A, "x.ipynb": notebook("Cy")},
        "Ada2 bob1 Cy1",
    ),
    "folders": ({"Ada/1.glsl": A, "Ada/1 (1).glsl": A, "Ada/more/2.glsl": B, "Bob/course/1.glsl": A}, "Ada3 Bob1"),
    "a name given in one file": ({"s17/1.glsl": A, "s17/2.ipynb": notebook(" Zoe\u0308 ", "b")}, "Zoë2"),
    "zips": ({"ada.zip": zipped({"course/1.glsl": A, "__MACOSX/._1.glsl": b"\0", "course\\2.glsl": B})}, "ada2"),
    "a wrapped class": ({"all/week/Ada/1.glsl": A, "all/week/Bob/1.glsl": A, "all/notes.pdf": b""}, "Ada1 Bob1"),
    "a class's zip": ({"all.zip": zipped({"Ada/1.glsl": A, "bob.zip": zipped({"1.glsl": A})})}, "Ada1 bob1"),
    "a flat class's zip": ({"all.zip": zipped({"ada.ipynb": notebook(), "bob.ipynb": notebook()})}, "ada1 bob1"),
    "one name twice": ({"a/1.ipynb": notebook("Al"), "b/1.ipynb": notebook("al")}, "Al_(a)1 al_(b)1"),
    "a copied name": ({"ada.ipynb": notebook("Ms T"), "bob.ipynb": notebook("Ms T")}, "Ms_T_(ada)1 Ms_T_(bob)1"),
    "two lessons": ({"1.ipynb": notebook("Ada"), "2.ipynb": notebook("Ada", "b")}, "Ada2"),
    "handed in twice": ({"ada-l-one.nbsky.json": notebook("Ada L"), "ada-l-all.json": notebook("Ada L")}, "Ada_L2"),
    "checkpoints": ({"Ada/1.ipynb": notebook(), "Ada/.ipynb_checkpoints/1.ipynb": notebook()}, "Ada1"),
    "a flat class in a folder": ({f"all/s{number}.glsl": A for number in (1, 2, 3, 4)}, "s11 s21 s31 s41"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_student_is_the_name_given_else_the_folder_else_the_file(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    students, _ = collecting.collect(write(tmp_path, files))
    found = {f"{name.replace(' ', '_')}{sum(len(file.answers) for file in own)}" for name, own in students.items()}
    assert found == set(expected.split())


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
    monkeypatch.setattr(collecting, "MAX_UNPACKED", 200_000)
    students, strays = collecting.collect(write(tmp_path, {"ada.glsl": A, name: data, "cy.glsl": A, "list.txt": b"x"}))
    assert [len(students[name][0].answers) for name in ("ada", "bob", "cy")] == [1, 0, 1]
    assert words in students["bob"][0].fault
    assert list(map(str, strays)) == ["list.txt"]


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
    page = report.as_page(rows, ["<i>"]).decode()
    assert not any(markup in page for markup in ("<script", "<i>", "Neill, <b>"))
