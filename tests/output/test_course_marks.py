"""Every exercise of the course can be told from its starter."""

import pytest

import nbsky
from nbsky.teaching import course


@pytest.mark.parametrize("number", course.numbers())
def test_the_starter_scores_0_and_the_solution_1_with_nothing_undefined(number):
    exercise = nbsky.Exercise.from_course(number)
    assert (exercise.grade(), exercise.errors) == (0, [])
    exercise.source = exercise.solution
    assert (exercise.grade(), exercise.feedback) == (1, "Your picture matches the target.")
