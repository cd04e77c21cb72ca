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
    assert list(map(number_of, LESSONS)) == list(range(1, 15))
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


#: The keys under which released drafts and answer files are stored.
RELEASED = """
1.1:fd6bbf37153aa152 1.2:d3c7c543c3319ed3 1.3:e57bd9dff510a0d0 2.1:f5e45b264cb96963 2.2:8c62854c5ec69c7d
2.3:0846eb198d4b2bf9 3.1:8db298105ddd8d62 3.2:16894556f44cb655 3.3:1635ddf0b35f93e7 4.1:c058de90bd7b125d
4.2:e98422d28d7f9e60 4.3:383e63f035a9774a 5.1:c4c280c18d03bc7a 5.2:bb34c71b4a65fcd4 5.3:68f4a469b1d73dad
6.1:e436db1f9b30000f 6.2:c539e756baf91a03 6.3:c2899336a0aad93a 7.1:f11399e996f47fd4 7.2:c765ebfccf4e0add
7.3:9f2136f72ba852b5 8.1:ca2c05d089c9d0cc 8.2:bcf4dd2dad8f8550 8.3:4b56d587a006629e
"""


def test_the_released_exercises_keep_their_keys():
    released = dict(each.split(":") for each in RELEASED.split())
    assert {number: Exercise.from_course(number)._key for number in released} == released
