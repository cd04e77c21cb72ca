"""An exercise without a browser. `typed` and `marked` send what a page would."""

import json

import numpy as np
import pytest
from traitlets import TraitError

from nbsky import Exercise


def shader(value, head=""):
    return f"{head}void mainImage(out vec4 color, in vec2 pixel) {{\n    color = vec4({value});\n}}"


STARTER, SOLUTION, ANSWER = shader("0.0"), shader("0.625"), shader("5.0 / 8.0")


@pytest.fixture(autouse=True)
def forget_drafts():
    yield
    Exercise._drafts.clear()


def make(prompt="Grey", **options):
    return Exercise(prompt, STARTER, SOLUTION, **options)


def typed(exercise, source):
    exercise.set_state({"source": source, "_edited": 1000.0})


def marked(exercise, source):
    verdict = {"score": 1, "passed": True, "feedback": "Good", "errors": []}
    exercise.set_state({"_verdict": {**verdict, "source": source}})


def result(exercise):
    return exercise.graded, exercise.passed, exercise.score


def test_a_result_never_describes_an_older_source():
    exercise = make()
    assert (exercise.source, result(exercise)) == (STARTER, (False, False, None))
    typed(exercise, ANSWER)
    marked(exercise, ANSWER)
    assert result(exercise) == (True, True, 1)

    seen = []
    exercise.observe(lambda change: seen.append(result(exercise)), "source")
    exercise.source = shader("0.1")
    marked(exercise, ANSWER)  # It was on its way already.
    assert seen == [result(exercise)] == [(False, False, None)]


@pytest.mark.parametrize("name", ["score", "passed", "solution"])
def test_results_cannot_be_assigned(name):
    exercise = make()
    with pytest.raises(TraitError, match="read-only"):
        setattr(exercise, name, getattr(exercise, name))


def test_a_rerun_has_the_students_edits_and_another_exercise_does_not():
    first = make()
    typed(first, ANSWER)
    first.source = SOLUTION  # A teacher's demonstration is not the student's work.
    assert make(hints=["Reworded"]).source == ANSWER
    assert make("Another").source == Exercise("Grey", STARTER, shader("1.0")).source == STARTER
    make().reset()
    assert make().source == STARTER


def test_a_rerun_has_what_was_loaded_into_an_exercise_on_screen(tmp_path):
    (tmp_path / "answer.glsl").write_text(ANSWER)
    make().load(tmp_path / "answer.glsl")  # As when a teacher marks.
    shown = make()
    assert shown.source == STARTER
    shown._repr_mimebundle_()
    shown.load(tmp_path / "answer.glsl")
    assert make().source == ANSWER


def test_an_answer_is_recognised_after_its_exercise_is_reworded(tmp_path):
    for name in ("", "Grey"):
        path = make(name=name, source=ANSWER).save(tmp_path / f"answer{name}.glsl")
        reworded = Exercise("Paint it grey", f"// Start here\n{STARTER}", SOLUTION, name=name.upper())
        reworded.load(path)
        assert reworded.source == ANSWER


def test_a_released_file_is_recognised_by_its_likeness_to_the_starter(tmp_path):
    starter = STARTER.replace("{\n", "{\n    float level = 0.0;\n    level += 0.0;\n")
    answer = starter.replace("+= 0.0", "+= 0.5")
    facts = {"version": 1, "name": "", "exercise": "from another prompt", "score": None, "passed": None}
    (tmp_path / "old.glsl").write_text(f"{answer}\n// nbsky-answer {json.dumps(facts)}\n")
    exercise = Exercise("Reworded", starter, SOLUTION)
    exercise.load(tmp_path / "old.glsl")
    assert exercise.source == answer


def test_saving_never_overwrites_unasked(tmp_path):
    exercise, path = make(name="Grey"), tmp_path / "answer.glsl"
    typed(exercise, ANSWER)
    marked(exercise, ANSWER)
    code, facts = exercise.save(path).read_text().split("\n// nbsky-answer ")
    assert code == ANSWER
    identity = {"name": "Grey", "exercise": exercise._key, "code": exercise._origin["code"]}
    assert json.loads(facts) == {"version": 1, **identity, "score": 1, "passed": True}

    exercise.source = shader("0.1")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        exercise.save(path)
    assert path.read_text().startswith(ANSWER)
    assert exercise.save(path, overwrite=True).read_text().endswith('"score": null, "passed": null}\n')


def test_saving_before_the_page_has_replied_warns(tmp_path):
    with pytest.warns(UserWarning, match="holds the starter"):
        make().save(tmp_path / "answer.glsl")


@pytest.mark.parametrize(("start", "ending"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_an_answer_loads_as_it_was_saved_and_is_marked_afresh(tmp_path, start, ending):
    source = f"// Zoë's \u03c0\n{ANSWER}\n"
    student, teacher = make(), make()
    typed(student, source)
    marked(student, source)
    path = student.save(tmp_path / "answer.glsl")
    path.write_bytes(start + path.read_bytes().replace(b"\n", ending))
    teacher.load(path)
    assert (teacher.source, teacher.passed) == (source, False)


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"version": 2}', "later nbsky"), ('{"vers', "damaged"), ('{"version": 1, "exercise": "0"}', "not this one")],
)
def test_an_unfit_file_is_refused_and_changes_nothing(tmp_path, line, message):
    path, exercise = tmp_path / "answer.glsl", make()
    path.write_text(f"{ANSWER}\n// nbsky-answer {line}\n")
    with pytest.raises(ValueError, match=message):
        exercise.load(path)
    assert exercise.source == STARTER


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"solution": "answer.glsl"}, TraitError, "GLSL text"),
        ({"starter": None}, TraitError, "starter must be text"),
        ({"starter": " " * 1_000_001}, TraitError, "limit"),
        ({"hints": ["One", 2]}, TraitError, "hint must be text"),
        ({"channels": ["keyboard"]}, TraitError, "last frame"),
        ({"buffers": {"A": SOLUTION}, "channels": ["B"]}, TraitError, "not 'B'"),
        ({"mistakes": [ANSWER]}, TraitError, "dict from wrong code"),
        ({"tolerance": 10}, TraitError, "10 / 255"),
        ({"points": float("nan")}, TraitError, "points must be"),
        ({"hint": "One"}, TypeError, "hint"),
    ],
)
def test_bad_arguments_leave_nothing_behind(arguments, error, message, models):
    with pytest.raises(error, match=message):
        Exercise(**{"prompt": "Grey", "starter": STARTER, "solution": SOLUTION, **arguments})
    assert not models()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("\n    Use **this**\n    and `a<b`.", "Use <strong>this</strong><br />\nand <code>a&lt;b</code>."),
        ("2*x*y, (a)*(b)*c and $a_1*b_2<3$", '2*x*y, (a)*(b)*c and <span class="math">a_1*b_2&lt;3</span>'),
        ("<script>a</script> [b](javascript:c)", "&lt;script&gt;a&lt;/script&gt; [b](javascript:c)"),
        ('[a](http://b.invalid "$<i x=1>$")', 'title="$&lt;i x=1&gt;$" target="_blank"'),
    ],
)
def test_a_prompt_is_markdown_with_formulas_and_no_html(text, html):
    assert html in make(text)._prose["prompt"]


@pytest.mark.parametrize(
    ("read", "filter"),
    [("texture(iChannel0, vec2(1, 0))", "linear"), ("texture(iChannel0, (pixel), max(1.0, 2.0))", "mipmap")],
)
def test_a_picture_has_mipmaps_only_if_the_code_names_a_level(read, filter):
    exercise = Exercise("", STARTER, shader(read), channels=[np.ones((2, 2))])
    assert exercise._task["channels"]["image"]["iChannel0"]["filter"] == filter


def test_one_hint_needs_no_list():
    assert make(hints="Use mix.").hints == ("Use mix.",)


def test_the_saved_output_does_not_give_the_solution_away():
    assert "0.625" not in make()._repr_mimebundle_()["text/plain"]


def test_closing_frees_every_model(models):
    exercise = Exercise("Grey", STARTER, shader("level", "uniform float level; // 0.5\n"))
    exercise.controls = False
    exercise.controls = True
    exercise.close()
    assert not models()
