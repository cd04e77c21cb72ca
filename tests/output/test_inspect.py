"""`shader.inspect` gives what numpy works out for the same code."""

import numpy as np
import pytest

import nbsky

SIZE = (12, 8)
X, Y = np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1])[::-1] + 0.5)
NAN = np.nan

SOURCE = """#define SQUARE(x) ((x) * (x))
uniform float gain; // 2
struct Hit { float d; vec2 at; };
float seed = 0.;
float next() { return seed += 1.; }
void halve(inout float v) { v /= 2.; }
float shape(vec2 p) {
    float d = p.x - 4.;
    if (d < 0.) return d;
    d *= gain;
    if (p.y > 6.) discard;
    return d += 100.;
}
void mainImage(out vec4 color, in vec2 p) {
    float total = 0.;
    for (int i = 0; i < 8; i++) {
        if (float(i) > p.y) break;
        total += next();
    }
    Hit hit = Hit(shape(p),
                  p * iTime);
    if (hit.d > 0.)
        halve(total);
    else {
        float total = SQUARE(p.x + 1.);
    }
    int n = int(p.x);
    switch (n % 3) {
        case 0: total = -1.; break;
        default: total = 1. / (p.x - 1.5);
    }
    do n -= 5; while (n > 0);
    mat3x2 m = mat3x2(p, 1, 2, 3, 4);
    color = vec4(total);
}"""

turns = np.floor(Y) + 1
kept = (X < 4) | (Y < 6)
with np.errstate(divide="ignore"):
    CASES = [
        ("gain", 2, 2),
        ("p", 7, [X, Y]),
        ("d", 8, X - 4),
        ("d", 9, X - 4),
        ("d", 10, np.where(X > 4, 2 * (X - 4), NAN)),
        ("d", 11, np.where(X > 4, 2 * (X - 4), NAN)),
        ("d", 12, np.where((X > 4) & kept, 2 * (X - 4) + 100, NAN)),
        ("i", 17, np.minimum(turns, 7)),
        ("vec2(i, total)", 18, [turns - 1, turns * (turns + 1) / 2]),
        ("vec2(next(), total)", 18, [turns + 1, turns * (turns + 1) / 2]),
        ("hit.at", 20, np.where(kept, [3 * X, 3 * Y], NAN)),
        ("hit.d > 0.", 22, np.where(kept, X > 4, NAN)),
        ("total", 23, np.where((X > 4) & kept, turns * (turns + 1) / 4, NAN)),
        ("total - SQUARE(p.x)", 25, np.where(X < 4, 2 * X + 1, NAN)),
        ("total", 30, np.where(kept & (np.floor(X) % 3 > 0), 1 / (X - 1.5), NAN)),
        ("n", 32, np.where(kept, np.where(X < 1, -5, -(-np.floor(X) % 5)), NAN)),
        ("m", None, np.where(kept, [X, Y, *(k + 0 * X for k in (1, 2, 3, 4))], NAN)),
    ]


def check(found, expected):
    planes = np.asarray(expected, float)
    planes = planes if planes.ndim == 3 else np.broadcast_to(planes, X.shape)[None]
    assert (found.dtype, found.shape) == (np.float32, (*X.shape, len(planes)))
    np.testing.assert_allclose(found, np.moveaxis(planes, 0, -1), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(("expression", "line", "expected"), CASES, ids=[f"{e} {n}" for e, n, _ in CASES])
def test_functions_loops_branches_returns_and_discards(expression, line, expected):
    check(nbsky.Shader(SOURCE).inspect(expression, line=line, time=3, size=SIZE), expected)


def test_code_that_only_glsl_es_1_allows():
    source = """uniform vec2 resolution; vec2 middle = resolution / 2.;
        float max(float a, float b, float c) { return max(a, max(b, c)); }
        void main() {
            float sample = 0., smooth = 1.;
            for (int i = 0; i < 3; i++) sample += max(gl_FragCoord.x, middle.x, smooth);
            gl_FragColor = vec4(sample, 0, 0, 1);
        }"""
    shader = nbsky.Shader(source)
    check(shader.inspect("middle", 1, size=SIZE), [6 + 0 * X, 4 + 0 * X])
    check(shader.inspect("vec2(i, sample)", 5, size=SIZE), [2 + 0 * X, 3 * np.maximum(X, 6)])
    check(shader.inspect("gl_FragColor.r", 6, size=SIZE), 3 * np.maximum(X, 6))


def test_a_buffer_sees_its_own_last_frame_and_common_code_runs_where_it_is_called():
    counter = """void mainImage(out vec4 c, in vec2 p) {
        float before = texelFetch(iChannel0, ivec2(p), 0).x;
        c = vec4(before + twice(p.x)); }"""
    image = "void mainImage(out vec4 c, in vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }"
    common = "float twice(float v) { return 2. * v; }"
    shader = nbsky.Shader(image, common, ["A"], {"A": nbsky.Buffer(counter, ["A"])})
    check(shader.inspect("before", 2, 10 / 60, SIZE, "Buffer A"), 20 * X)
    check(shader.inspect("c.x", 1, 10 / 60, SIZE), 22 * X)
    check(shader.inspect("v", 1, size=SIZE, stage="common"), X)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("total", 8), "no total in scope on line 8"),
        (("hit", 20), r"hit\.d, hit\.at"),
        (("p + vec3(1)", 8), "does not compile there: '\\+'"),
        (("d", 99), "lines 1 to 35"),
        (("nothing",), "Name a line"),
        (("d", 8, 0, None, "B"), "no stage 'B'"),
    ],
)
def test_it_says_why_it_cannot(arguments, reason):
    with pytest.raises(ValueError, match=reason):
        nbsky.Shader(SOURCE, height=16).inspect(*arguments)
