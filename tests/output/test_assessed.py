"""Slips, known mistakes, sealed exercises and unseen trials, in the headless browser."""

import json
import zipfile

import numpy as np
import pytest

import nbsky
from nbsky import Buffer, Channel, Exercise
from nbsky.teaching import course
from nbsky.teaching.marking import marks
from tests.browser.test_exercise import STARTER, shader

GRAIN = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)


def verdicts(exercise, sources, **options):
    return [mark.verdict for mark in marks(exercise._markable(), sources, **options)]


def ball(distribution, last="paint"):
    return f"""void mainImage(out vec4 color, in vec2 pixel) {{
        vec2 q = (2.0 * pixel - iResolution.xy) / iResolution.y / 0.8;
        vec3 normal = vec3(q, sqrt(max(1.0 - dot(q, q), 0.0))), paint = vec3(0.1, 0.12, 0.2);
        float c = max(dot(normal, normalize(vec3(0.4, 0.5, 1))), 0.0), a = 0.2, k = c * c * (a - 1.0) + 1.0;
        if (dot(q, q) < 1.0) paint = vec3(0.2, 0.1, 0.05) + vec3(0.5, 0.4, 0.3) * ({distribution});
        color = vec4({last}, 1.0);
    }}"""


def test_a_picture_that_is_right_but_for_a_slip_is_told_so_and_beats_a_wrong_one():
    ggx = "a / (3.14159265 * k * k)"
    answers = {
        ball("a / (k * k)"): "3.14 times as large. Look for a factor of \u03c0",
        ball(ggx, "min(2.0 * paint, 1.0)"): "your colours are 2 times",
        ball(ggx, "paint - 0.08"): "-0.08 added",
        ball(ggx, "paint.bgr"): "red and blue are swapped",
        ball(ggx, "1.0 - paint"): "light and dark",
        ball(ggx).replace("0.4, 0.5", "0.4, -0.5"): "upside down",
    }
    *slips, blinn = verdicts(Exercise("GGX", ball("0.0"), ball(ggx)), [*answers, ball("pow(c, 8.0) / (3.14159 * a)")])
    for verdict, words in zip(slips, answers.values(), strict=True):
        assert words in verdict["feedback"] and 0.8 <= verdict["score"] < 1
    assert "only by" not in blinn["feedback"] and blinn["score"] < 0.8


def test_a_slip_earns_nothing_where_it_is_the_exercise_or_hides_missing_work():
    ramp = "0.5 + p.y"
    (dim,) = verdicts(Exercise("Brighten", shader(f"0.5 * ({ramp})"), shader(ramp)), [shader(f"0.4 * ({ramp})")])
    discs = "0.2 + 0.8 * max(step(distance(p, vec2(0.3, 0)), 0.1), {})"
    two = Exercise("Two", shader("0.2"), shader(discs.format("step(distance(p, vec2(-0.3, 0)), 0.1)")))
    (one,) = verdicts(two, [shader(discs.format("0.0"))])
    (faint,) = verdicts(Exercise("Disc", shader("0.0"), shader("step(d, 0.3)")), [shader("0.03 * step(d, 0.3)")])
    assert (dim["score"], one["score"], faint["score"]) == (0, 0.5, 0.03)


def test_tolerance_and_buffers():
    assert [Exercise("", STARTER, shader("0.5"), source=shader("0.53"), tolerance=each).grade() == 1
            for each in (None, 0.04)] == [False, True]  # fmt: skip
    read = "texture(iChannel{}, pixel / iResolution.xy + vec2({}, 0)).r"
    blur = shader(f"0.1 * ({read.format(0, 0.05)} + {read.format(0, -0.05)})")
    buffers = {"A": shader("4.0 * step(d, 0.1)"), "B": Buffer(blur, channels=["A"], size=(64, 40))}
    sharp, soft = read.format(0, 0), read.format(1, 0)
    bloom = Exercise("Add the glow", shader(sharp), shader(f"{sharp} + {soft}"), buffers=buffers)
    assert [each["score"] for each in verdicts(bloom, [shader(f"{soft} + {sharp}"), shader(sharp)])] == [1, 0]
    assert bloom.render(size=(480, 100))[50, 240 + 14, 0] in range(90, 115)  # 0.1 of 4, beside the target's disc


def triangle():
    import pythreejs

    corners = pythreejs.BufferAttribute(np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 1]], "f4"))
    return pythreejs.BufferGeometry(attributes={"position": corners})


def on_mesh(value):
    return f"varying vec3 vPosition;\nvoid main() {{ gl_FragColor = vec4({value}, 1.0); }}"


def reading(value):
    return f"void mainImage(out vec4 color, in vec2 pixel) {{ vec2 uv = pixel / iResolution.xy; color = {value}; }}"


#: A starter, a solution, a known mistake, and more arguments.
SEALED = {
    "time, pointer and a uniform": lambda: (
        STARTER,
        *(shader(f"step(length(q), {radius} + 0.01 * sin(1.2345 * iTime))") for radius in ("size", "0.05")),
        {},
    ),
    "feedback": lambda: (STARTER, *(shader(f"max({k} * old, step(length(q), 0.1))") for k in (0.92345, 0.8)), {}),
    "a mesh": lambda: (*map(on_mesh, ["vec3(1)", "0.42345 + vPosition", "abs(vPosition)"]), {"geometry": triangle()}),
    "a picture and a sky": lambda: (
        *(reading(f"texture(iChannel0, uv) * {k}") for k in ("1.0", "texture(iChannel1, vec3(uv, .2345))", "uv.x")),
        {"channels": [np.arange(48, dtype="u1").reshape(4, 4, 3) * 5, nbsky.Sky.daylight(size=256)]},
    ),
}


@pytest.mark.parametrize("kind", SEALED)
def test_a_sealed_exercise_has_no_solution_and_marks_as_its_source_does(kind, tmp_path):
    starter, solution, mistake, more = SEALED[kind]()
    exercise = Exercise("Match", starter, solution, mistakes={mistake: "A known one."}, points=2, **more)
    sealed = Exercise.open(exercise.seal(tmp_path / "a.nbsky"))
    sealed.to_html(tmp_path / "a.html")
    with zipfile.ZipFile(tmp_path / "a.nbsky") as archive:
        given = archive.read("exercise.json").decode() + (tmp_path / "a.html").read_text()
    assert not any(json.dumps(code)[1:-1].replace("<", "") in given for code in (solution, mistake))
    assert (sealed.solution, sealed.mistakes, sealed.points, sealed._key) == ("", {}, 2, exercise._key)

    answers = [solution, f"// Mine\n{mistake}"]
    seen, graded = verdicts(sealed, answers), verdicts(exercise, answers, unseen=True)
    assert [(each["score"], each["feedback"]) for each in seen] == [
        (each["score"], each["feedback"]) for each in graded
    ]
    assert seen[0]["passed"] and seen[1]["feedback"] == "A known one."


@pytest.fixture(scope="module")
def sealed_in_software(program, tmp_path_factory):
    flag = Exercise.from_course("9.1", mistakes={})
    tiles = Exercise("Tile it", reading("vec4(0)"), reading("texture(iChannel0, 3.0 * uv)"), channels=[GRAIN])
    sealed = {each.seal(tmp_path_factory.mktemp("sealed") / "a.nbsky"): each.solution for each in (flag, tiles)}
    flag.close()
    tiles.close()
    return sealed


def test_a_mesh_and_a_texture_pass_on_another_renderer_than_sealed_them(sealed_in_software, either_compiler):
    assert [Exercise.open(path, source=code).grade() for path, code in sealed_in_software.items()] == [1, 1]


def test_an_answer_that_knows_only_the_stored_pictures_fails_the_unseen_ones():
    radius = "0.2 + 0.1 * sin({})"
    exercise = Exercise("Pulse", STARTER, shader(f"step(d, {radius.format('iTime')})"))
    table = "iTime < 0.4 ? 0.0 : iTime < 2.0 ? 0.83 : iTime < 5.0 ? 2.71 : iTime < 20.0 ? 7.39 : 31.7"
    sizes = "float(iResolution.x == 512.0 || iResolution.x == 400.0)"
    copies = [shader(f"step(d, {radius.format(table)})"), shader(f"step(d, {radius.format('iTime')}) * {sizes}")]
    seen, graded = verdicts(exercise, copies), verdicts(exercise, copies, unseen=True)
    assert seen[0]["passed"] and seen[1]["score"] > 0.8
    assert all(not each["passed"] and "stored pictures" in each["feedback"] for each in graded)
    assert graded[1]["score"] == 0


def test_what_cannot_be_sealed_or_opened_says_why(tmp_path):
    (tmp_path / "secret.glsl").write_text("const float LEVEL = 0.5;")
    grey, path = shader("0.5"), tmp_path / "a.nbsky"
    for solution, more, words in (
        (shader("fract(sin(dot(floor(pixel), vec2(12.9898, 78.233))) * 43758.5453)"), {}, "last digits of sin"),
        (f'#include "secret.glsl"\n{shader("LEVEL")}', {"include": tmp_path}, "only its solution includes secret"),
        (reading("texture(iChannel0, 3.0 * uv)"), {"channels": [Channel(GRAIN, "mipmap")]}, "which mipmap"),
        (grey, {"mistakes": {shader("0.501"): ""}}, "mistake 1 passes"),
        (grey, {"mistakes": {shader("oops"): ""}}, "mistake 1 does not compile"),
    ):
        with pytest.raises(ValueError, match=words):
            Exercise("Match", STARTER, solution, **more).seal(path)
    assert not path.exists()
    for content, words in (('{"version": 2}', "later nbsky"), ('{"version": 1}', "damaged")):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("exercise.json", content)
        with pytest.raises(ValueError, match=words):
            Exercise.open(path)


@pytest.mark.slow
@pytest.mark.parametrize("number", course.numbers())
def test_the_courses_mistakes_are_named_and_marked_alike_sealed_and_unseen(number, tmp_path):
    exercise = Exercise.from_course(number)
    sealed = Exercise.open(exercise.seal(tmp_path / "a.nbsky"))
    print(number, (tmp_path / "a.nbsky").stat().st_size, len(sealed._rules.seal.part().data))
    answers = [exercise.solution, *exercise.mistakes]
    seen, graded = verdicts(sealed, answers), verdicts(exercise, answers, unseen=True)
    assert [each.get("mistake") for each in seen] == [None, *range(len(exercise.mistakes))]
    assert [each["score"] for each in seen] == [each["score"] for each in graded]
