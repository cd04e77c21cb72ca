"""The course as files, and its figures without a browser."""

import json
import re
from pathlib import Path

import pytest
from traitlets import TraitError

from nbsky.teaching import Exercise, RevealStages, ShadowMap, SkyboxAnatomy, course


def number_of(path):
    return int(path.name.split("-")[0])


LESSONS = sorted((Path(__file__).parents[2] / "notebooks" / "course").glob("*.ipynb"), key=number_of)


def cells(path):
    return json.loads(path.read_text(encoding="utf-8"))["cells"]


def text(path):
    return "\n".join("".join(cell["source"]) for cell in cells(path))


def test_the_lessons_set_every_exercise_once_and_in_order():
    assert list(map(number_of, LESSONS)) == list(range(1, 12))
    asked = {number_of(path): re.findall(r'from_course\("(.+)"\)', text(path)) for path in LESSONS}
    assert [number for numbers in asked.values() for number in numbers] == course.numbers()
    assert all(len(numbers) in (2, 3) and numbers[0] == f"{lesson}.1" for lesson, numbers in asked.items())


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_an_aim_working_links_and_no_outputs(path):
    assert "**Aim:**" in "".join(cells(path)[0]["source"])
    assert all((path.parent / link).exists() for link in re.findall(r"\]\((.+?)\)", text(path)))
    assert "nbsky" not in json.loads(path.read_text(encoding="utf-8"))["metadata"]  # Someone's answers.
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells(path))


def test_every_exercise_has_hints_and_keeps_its_solution_out_of_the_lessons():
    lessons = "\n".join(map(text, LESSONS))
    for number in course.numbers():
        exercise = course.exercise(number)
        assert len(exercise["hints"]) >= 2
        assert exercise["solution"] not in lessons


def test_an_unknown_exercise_lists_the_known():
    with pytest.raises(ValueError, match=r"It has 1\.1, 1\.2"):
        Exercise.from_course("9.9")


@pytest.mark.parametrize("kind", [RevealStages, ShadowMap, SkyboxAnatomy])
def test_a_figure_shows_the_controls_that_are_asked_for_and_frees_its_models(kind, models):
    figure = kind()
    names = [control["trait"] for control in figure._panel]
    assert len(names) == len(kind._all_controls)
    figure.only = names[2:0:-1]
    assert [control["trait"] for control in figure._panel] == names[2:0:-1]
    with pytest.raises(TraitError, match=names[0]):
        figure.only = ["speed"]
    figure.close()
    assert not models()


@pytest.mark.parametrize("points", [[0.5, 0.5], [(0.5, float("nan"))], [(0.5, 0.5)] * 2000])
def test_a_bad_stroke_is_refused(points):
    figure = RevealStages()
    with pytest.raises(ValueError, match="points"):
        figure.stroke(points)
    figure.close()
