"""Marks, from the grader that a page runs, in the headless browser."""

import numpy as np
import pytest

import nbsky
from nbsky.teaching.marking import marks
from tests.browser.test_exercise import STARTER, shader

BOX = "max(abs(p.x), abs(p.y))"
BRUSH = "step(length(q), 0.1)"

#: For each solution, answers with True if they pass, or else some words of the feedback.
CASES = {
    "step(d, 0.05)": {
        "float(distance(pixel, iResolution.xy / 2.0) < iResolution.y / 20.0)": True,
        "1.0 - smoothstep(0.04, 0.06, d)": True,
        "1.0 - smoothstep(0.04, 0.05, d)": True,
        "1.0 - smoothstep(0.0, 0.1, d)": "differs",
        "step(d, 0.054)": "out of place",
        "step(length(pixel - 0.5 * iResolution.xy), 16.0)": "another size",
        "step(length(pixel / iResolution.xy - 0.5), 0.05)": "differs",
        "step(length((pixel / iResolution.xy - 0.5) * vec2(1.6, 1.0)), 0.05)": "another shape",
        "0.9 * step(d, 0.05)": "differs",
        "step(d, 0.05) * sqrt(sign(0.3 - d))": "not a number",
        "step(d, 0.05) + oops": "does not compile",
    },
    "1.0 - smoothstep(0.195, 0.205, d)": {
        "1.0 - smoothstep(0.19, 0.2, d)": True,
        "1.0 - smoothstep(0.205, 0.215, d)": "out of place",
    },
    f"step({BOX}, 0.1)": {f"1.0 - smoothstep(0.09, 0.11, {BOX})": True, f"step({BOX}, 0.105)": "out of place"},
    "step(abs(d - 0.2), 0.005)": {"step(abs(d - 0.21), 0.005)": "differs"},
    "step(d, 0.1 + 0.05 * sin(iTime))": {"step(d, 0.1 + 0.05 * sin(0.83))": "other times"},
    "step(length(q), 0.05)": {"step(length(q), 0.05) * step(0.0, iMouse.z)": "let go"},
    "step(d, size)": {"step(d, 0.05)": "not use size", "step(d, min(size, 0.05))": "where a uniform belongs"},
    "step(0.5, fract(4.0 * p.x))": {"smoothstep(-0.05, 0.05, -sin(8.0 * 3.14159 * p.x))": True},
    f"max(0.98 * old, {BRUSH})": {
        f"max({BRUSH}, old - old * 0.02)": True,
        f"max(0.975 * old, {BRUSH})": "more frames",
    },
}


@pytest.mark.parametrize("solution", CASES)
def test_what_passes_and_why_the_rest_fails(solution):
    exercise = nbsky.Exercise("Match", STARTER, shader(solution))
    for answer, mark in zip(CASES[solution], marks(exercise._markable(), map(shader, CASES[solution])), strict=True):
        expected = CASES[solution][answer]
        passed, score, feedback = (mark.verdict[name] for name in ("passed", "score", "feedback"))
        assert passed == (score == 1) == (expected is True), f"{answer}: {feedback}"
        assert passed or expected in feedback, answer


def test_a_script_marks_from_the_starter_to_the_target():
    exercise = nbsky.Exercise.from_course("1.1")
    assert exercise.score is None
    assert (exercise.grade(), exercise.score, exercise.graded, exercise.passed) == (0, 0, True, False)
    exercise.source = exercise.solution.replace("uv.y)", "0.6 * uv.y)")
    assert exercise.score is None
    assert exercise.grade() == pytest.approx(0.6, abs=0.02)
    exercise.source = exercise.solution.replace("uv.y)", "1 - uv.y)")
    assert (exercise.grade(), exercise.errors[0].line) == (0, 5)
    exercise.source = exercise.solution
    assert (exercise.grade(), exercise.passed, exercise.feedback) == (1, True, "Your picture matches the target.")


def test_rounded_thirds_are_told_why():
    exercise = nbsky.Exercise.from_course("1.2")
    exercise.source = exercise.solution.replace("1.0 / 3.0", "0.33").replace("2.0 / 3.0", "0.67")
    assert 0.9 < exercise.grade() < 1
    assert "0.33 is not quite 1.0 / 3.0" in exercise.feedback


def test_a_starter_with_blanks_counts_as_black_and_a_broken_solution_raises():
    assert nbsky.Exercise("Fill in", shader("___"), shader("0.8"), source=shader("0.2")).grade() == 0.25
    with pytest.raises(nbsky.ShaderError, match="oops"):
        nbsky.Exercise("Match", STARTER, shader("oops")).grade()


def test_an_exercise_renders_the_same_every_time():
    exercise = nbsky.Exercise.from_course("4.2", width=240, height=60)
    early, late, again = (exercise.render(time) for time in (0, 0.5, 0.5))
    assert np.array_equal(late, again)
    assert (late[:, 80:160] > 40).sum() > 3 * (early[:, 80:160] > 40).sum() > 0


def blurred(reach, read):
    """The mean of the pixels up to `reach` away, each read by an expression in `at`."""
    return f"""void mainImage(out vec4 color, in vec2 pixel) {{
        color = vec4(0);
        for (int x = -{reach}; x <= {reach}; x++) for (int y = -{reach}; y <= {reach}; y++) {{
            vec2 at = pixel + vec2(x, y);
            color += vec4({read}) / {(2 * reach + 1) ** 2}.0;
        }}
    }}"""


@pytest.mark.parametrize("kind", ["picture", "drawn"])
def test_forgiving_edges_does_not_forgive_a_texture(kind):
    rows, columns = np.indices((320, 512))
    bricks = np.where((rows % 80 < 4) | ((columns + rows // 80 * 64) % 128 < 4), 220, 90).astype(np.uint8)
    drawn = "all(greaterThan(mod(at, vec2(48, 20)), vec2(3))) ? 0.35 : 0.85"
    read = "texture(iChannel0, at / iResolution.xy)" if kind == "picture" else drawn
    exercise = nbsky.Exercise("Blur", blurred(0, read), blurred(2, read), channels=[bricks])
    answers = [blurred(0, read), blurred(1, read), blurred(2, read).replace("pixel + vec2(x, y)", "pixel - vec2(y, x)")]
    starter, narrow, right = (mark.verdict for mark in marks(exercise._markable(), answers))
    assert (starter["score"], right["score"]) == (0, 1)
    assert 0.2 < narrow["score"] < 0.8 and "fine detail" in narrow["feedback"]


@pytest.mark.parametrize("answer", ["step(d, 0.2)", "1.0 - smoothstep(0.195, 0.205, d)", "0.5"])
def test_a_starter_that_passes_is_its_authors_error(answer):
    soft = shader("1.0 - smoothstep(0.195, 0.205, d)")
    exercise = nbsky.Exercise("Soften", shader("step(d, 0.2)"), soft, source=shader(answer))
    with pytest.raises(ValueError, match="starter already passes"):
        exercise.grade()


def test_an_unsafe_step_shows_and_costs_marks():
    exercise = nbsky.Exercise.from_course("11.1")
    answers = [exercise.solution.replace("t += d", f"t += {share} * d") for share in (1.05, 1.2)]
    slight, plain = (mark.verdict["score"] for mark in marks(exercise._markable(), answers))
    assert plain < 0.9 and plain < slight < 1
