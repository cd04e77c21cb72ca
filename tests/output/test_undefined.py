"""What GLSL leaves undefined has one meaning in an exercise, on two compilers that disagree about it."""

import numpy as np
import pytest

import nbsky
from nbsky.teaching.marking import marks
from tests.output.shaders import image

#: `one` is 1.0 and `two` is 2, in a way that no compiler can know.
UNKNOWN = "float one = sign(iResolution.x), zero = one - 1.0; int two = int(2.0 * one);"
MEANINGS = {
    "pow(-0.5 * one, 2.0)": 0.25,
    "pow(-0.5 * one, 3.0)": -0.125,
    "pow(-2.0 * one, -1.0)": -0.5,
    "pow(-0.5 * one, 2.5)": 0,
    "pow(zero, 0.0)": 1,
    "pow(zero, 0.01)": 0,
    "pow(0.5 * one, 2.0)": 0.25,
    "pow(-0.5, 3.0)": -0.125,
    "pow(vec3(0.5, -0.5, 1.0) * one, vec3(3)).y": -0.125,
    "sqrt(-one)": 0,
    "log(-one) / 100.0": -0.69,
    "log2(zero) / 100.0": -1,
    "inversesqrt(-one) / 1e15": 1,
    "asin(3.0 * one) / 2.0": 0.785,
    "acos(1.01 * one)": 0,
    "atan(zero, zero)": 0,
    "atan(one)": 0.785,
    "normalize(vec2(zero)).x": 0,
    "normalize(vec2(3, 4) * one).x": 0.6,
    "smoothstep(one, 0.0, 0.25)": 0.844,
    "smoothstep(one, one, vec2(0.5, 2.0)).y": 1,
    "clamp(0.5, one, 0.25)": 0.25,
    "float(clamp(ivec2(5), two, 1).y)": 1,
    "round(0.5 * one) + round(-1.5 * one)": -1,
    "mod(0.7, zero)": 0,
    "mod(vec2(-0.25), one).y": 0.75,
    "zero / zero": 0,
    "min(one / zero, 0.5)": 0.5,
    "float(7 / (two - 2))": 0,
    "float(-3 % two)": -1,
    "float((ivec2(3) % -two).x)": 1,
    "float(5u % uint(two))": 1,
    "float(uint(-one) == 0xffffffffu) * float(uvec2(-3.0 * one, 1).x == 0xfffffffdu)": 1,
    "1.0 - 3.0 * one / (2.0 * one) / -one * 0.5 - 1.0": 0.75,
    "(mat2(1.0) / (4.0 * one))[1].y": 0.25,
}


def shown(exercise):
    """The student's picture along its middle row, where 0 to 255 stands for -1 to 1."""
    picture = exercise.render(size=(3 * 40, 8))
    return picture[4, :40, 0] / 127.5 - 1


def test_each_case_has_its_meaning_on_screen(either_compiler):
    values = f"float[]({', '.join(MEANINGS)})[min(int(pixel.x), {len(MEANINGS) - 1})]"
    code = image(f"0.5 + 0.5 * {values}").replace("color = ", f"{UNKNOWN} color = ")
    found = dict(zip(MEANINGS, shown(nbsky.Exercise("", code, code)), strict=False))
    assert found == pytest.approx(MEANINGS, abs=0.01)


#: Each must leave v at -0.125, which no GPU gives for pow(-0.5, 3.0) if the code is left as it is.
CUBE = "pow(-0.5 * one, 3.0)"
SYNTAX = [
    ("const float K = pow(-0.5, 3.0); const vec3 L = normalize(vec3(1)); float g = sqrt(4.0) / K;", "v = K;"),
    ("#define CUBED(x) pow(x, 3.0)\nconst float K = CUBED(2.0);", "v = CUBED(-0.5 * one) * K / 8.0;"),
    ("const int N = 8;", f"const int M = N % 5; float a[N / M]; a[-3 % two + 2] = {CUBE}; v = a[1];"),
    ("struct S { float x[4 / 2]; };", f"S s; s.x[1] = 8.0; v = -one; v /= s.x[1] * one; v += v - {CUBE};"),
    ("", f"int n = -7; n %= two; if (n < 0) v = float(n) / (8.0 * one); else v = {CUBE} + 1.0;"),
    ("", f"int i = 3, a[2]; a[0] = 8; a[two - i++ + 1] /= two; if (i > 3) -i / two; v = {CUBE} * float(i++ / a[0]);"),
    ("", f"switch (two) {{ case 4 / 2: v = {CUBE}; break; default: v = one / one; }}"),
    ("float half_of(float x, float by) { return -x / by; }", f"v = two > 1 ? half_of({CUBE}, -one) : one / zero;"),
    ("", f"for (int i = 0; i < 6 / two; i++) v = {CUBE};"),
]


def test_code_of_any_shape_gets_the_meanings():
    for before, lines in SYNTAX:
        code = image("0.5 + 0.5 * v", before).replace("color = ", f"{UNKNOWN} float v; {lines} color = ")
        assert shown(nbsky.Exercise("", code, code))[0] == pytest.approx(-0.125, abs=0.01), lines
    old = f"""float round(float x) {{ return x; }} void main() {{ {UNKNOWN} float v[2];
        for (int i = 0; i < 4 / 2; i++) v[i / 1] = round({CUBE}) * float(two / two);
        gl_FragColor = vec4(0.5 + 0.5 * v[1]); }}"""
    assert shown(nbsky.Exercise("", old, old))[0] == pytest.approx(-0.125, abs=0.01)


def test_the_marks_are_the_same_and_say_what_was_relied_on(either_compiler):
    def answer(shade):
        return image(f"vec3({shade}), 1").replace("color = ", "float x = 2.0 * pixel.x / iResolution.x - 1.0; color = ")

    cases = {
        "x * x": (1, "matches the target."),
        "pow(abs(x), 2.0)": (1, "matches the target."),
        "x > 0.0 ? x * pow(sqrt(x), 2.0) : x * x": (1, "matches the target."),
        "pow(x, 2.0)": (1, "Write a square as x * x, or keep the base above 0."),
        "x * x * (1.0 - smoothstep(-2.0, -3.0, x))": (1, "Write 1.0 - smoothstep(low, high, x)."),
        "pow(x, 3.0)": (0.37, "keep the base above 0."),
        "x * x + sqrt(x - 2.0)": (0.99, "not a number on most GPUs. Here nbsky uses the nearest number that has one."),
    }
    exercise = nbsky.Exercise("", answer("0.0"), answer("x * x"))
    for (shade, (score, words)), mark in zip(
        cases.items(), marks(exercise._markable(), map(answer, cases)), strict=True
    ):
        feedback = mark.verdict["feedback"]
        assert mark.verdict["score"] == pytest.approx(score, abs=0.011 * (score < 0.9)), shade
        assert words in feedback and ("depends on" in feedback) == ("target" not in words), feedback

    glaze = nbsky.Exercise.from_course("10.3")
    glaze.source = glaze.solution.replace("pow(1.0 - c, 5.0)", "pow(c - 1.0, 5.0)")
    assert glaze.grade() < 0.9 and "pow of a negative number" in glaze.feedback


def test_what_the_teacher_relies_on_is_not_the_students_fault():
    common = "float dome(float x) { return sqrt(0.25 - x * x); }"
    place = "pixel.x / iResolution.x"
    hidden = nbsky.Exercise("", image("0.0"), image(f"dome({place}) + sqrt({place}) / 4.0"), common=common)
    hidden.source = hidden.solution
    assert (hidden.grade(), hidden.feedback) == (1, "Your picture matches the target.")

    careless, careful = image(f"sqrt(0.5 - {place})"), image(f"sqrt(max(0.5 - {place}, 0.0))")
    alike = nbsky.Exercise("", image("0.0"), careless, source=careless)
    assert alike.grade() == 1 and "sqrt of a negative number" in alike.feedback
    assert nbsky.Exercise("Mend the NaN", careless, careful).grade() == 0


def test_a_vertex_stage_gets_the_meanings_too():
    def stage(lift):
        place = f"position + vec3(0, {lift}, 0)"
        return f"void main() {{ gl_Position = projectionMatrix * modelViewMatrix * vec4({place}, 1); }}"

    white = "void main() { gl_FragColor = vec4(1); }"
    bent = nbsky.Exercise("", stage("0"), stage("position.x * position.x * position.x"), fragment=white)
    bent.source = stage("pow(position.x, 3.0)")
    assert bent.grade() == 1 and "pow of a negative number" in bent.feedback
    assert np.ptp(bent.render()) > 200
