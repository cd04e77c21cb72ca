"""`nbsky grade`, from files to a gradebook."""

import csv
import json

import pytest

from nbsky import Exercise
from nbsky.cli import main
from nbsky.output import browser
from tests.output.shaders import ENDLESS, image

TEACHERS = f"""import nbsky
grey = nbsky.Exercise("Paint it grey", {image("0.0")!r}, {image("0.8")!r}, name="Grey")
"""


def graded(folder, *options):
    marks = folder.parent / "marks.csv"
    assert main(["grade", str(folder), "--csv", str(marks), *map(str, options)]) == 0
    rows = csv.DictReader(marks.read_text("utf-8-sig").splitlines())
    return {(row["student"], row["exercise"]): (row["score"], row["passed"], row["note"]) for row in rows}


def save(exercise, source, path):
    exercise.source = source
    exercise.save(path)


def test_each_student_gets_their_own_marks_and_notes(tmp_path, capsys):
    folder, brush = tmp_path / "class", Exercise.from_course("2.1")
    save(brush, brush.solution, folder / "Ada/brush.glsl")
    save(brush, brush.starter, folder / "Ada/brush (1).glsl")
    save(brush, brush.starter, folder / "bob.glsl")
    (folder / "bob.glsl").write_text((folder / "bob.glsl").read_text().replace("null", "1"))
    save(brush, brush.solution.replace("1.0 -", "1 -"), folder / "cy.glsl")
    (folder / "Di").mkdir()
    (folder / "Di/exercise 2-1.frag").write_text(brush.solution)
    (folder / "ed.ipynb").write_text('{"cells": [')
    (folder / "roll.txt").write_text("Ada, Bob")
    python = {"cell_type": "code", "source": f"open({str(tmp_path / 'ran')!r}, 'w')"}
    (folder / "flo.ipynb").write_text(json.dumps({"cells": [python], "metadata": {}}))
    own = Exercise("Old words", image("0.0"), image("0.8"), name="Grey")
    save(own, image("0.2"), folder / "Ada/grey.glsl")
    (tmp_path / "own.py").write_text(TEACHERS)

    marks = graded(folder, "--exercises", tmp_path / "own.py")
    assert {who: mark[:2] for who, mark in marks.items()} == {
        ("Ada", "2.1"): ("1", "True"),
        ("Ada", "Grey"): ("0.25", "False"),
        ("bob", "2.1"): ("0", "False"),
        ("cy", "2.1"): ("0", "False"),
        ("Di", "2.1"): ("1", "True"),
        ("ed", ""): ("", ""),
        ("flo", ""): ("", ""),
    }
    notes = ["best of 2", "differs", "starter, unchanged", "Line 3", "", "damaged", "no answers"]
    assert all(words in mark[2] for words, mark in zip(notes, marks.values(), strict=True))
    assert not (tmp_path / "ran").exists()
    assert "roll.txt" in capsys.readouterr().err
    assert (tmp_path / "marks.html").read_text().count("<img") == 4 + 2  # The wrong ones come twice.

    (tmp_path / "marks.csv").write_text("The teacher's own changes")
    assert main(["grade", str(folder), "--csv", str(tmp_path / "marks.csv")]) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "marks.csv").read_text() == "The teacher's own changes"
    assert main(["grade", str(folder), "--csv", str(tmp_path / "b.csv"), "--exercises", str(folder)]) == 1
    assert "never run" in capsys.readouterr().err and not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_an_endless_loop_is_one_students_note(tmp_path, monkeypatch):
    monkeypatch.setattr(browser, "PATIENCE", 10)
    dusk = Exercise.from_course("1.1")
    for name, source in (("ada", dusk.solution), ("bob", ENDLESS), ("cy", dusk.solution + "\n")):
        save(dusk, source, tmp_path / f"class/{name}.glsl")
    marks = graded(tmp_path / "class")
    assert [mark[0] for mark in marks.values()] == ["1", "0", "1"]
    assert "loop" in marks["bob", "1.1"][2]


def test_notebooks_in_two_folders_each_import_their_own_helper(tmp_path):
    for name, level in (("Dark", "0.2"), ("Light", "0.8")):
        week = tmp_path / "weeks" / name
        week.mkdir(parents=True)
        (week / "helper.py").write_text(f"SOLUTION = {image(level)!r}")
        code = f"import helper, nbsky\nnbsky.Exercise('Paint it', {image('0.5')!r}, helper.SOLUTION, name={name!r})"
        (week / "lesson.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": code}]}))
        own = Exercise("Paint it", image("0.5"), image(level), name=name)
        save(own, own.solution, tmp_path / f"class/Ada/{name}.glsl")
    marks = graded(tmp_path / "class", "--exercises", tmp_path / "weeks")
    assert {who: mark[0] for who, mark in marks.items()} == {("Ada", "Dark"): "1", ("Ada", "Light"): "1"}
