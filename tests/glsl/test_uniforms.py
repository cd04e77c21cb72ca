import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.glsl import Program

MAIN = "\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"


def uniforms(code, **options):
    return Program(code + MAIN, **options).uniforms


@pytest.mark.parametrize(
    ("line", "default", "low", "high", "control"),
    [
        ("float x; // 1.0 in [0, 5]", 1.0, 0, 5, "slider"),
        ("float x;//1. IN[-.5,1e1]", 1.0, -0.5, 10, "slider"),
        ("highp float x ; /* 2 in (5, 0) */", 2.0, 0, 5, "slider"),
        ("float x; // in [2, 3]", 2.0, 2, 3, "slider"),
        ("float x; // 0.5 in [1, 1]", 0.5, 0, 1, "slider"),
        ("float x; // -4", -4.0, -8, 8, "slider"),
        ("float x;", 0.0, 0, 1, "slider"),
        ("float x; // 2D position", 0.0, 0, 1, "slider"),
        ("float x; // 3 is a good start", 0.0, 0, 1, "slider"),
        ("float x; // 0.2 - 0.8", 0.0, 0, 1, "slider"),
        ("float x; // 1e999", 0.0, 0, 1, "slider"),
        ("int x; // 3 in [1, 8]", 3, 1, 8, "slider"),
        ("uint x; // 7u", 7, 0, 14, "slider"),
        ("bool x; // True", True, 0, 10, "checkbox"),
        ("vec2 x; // (0.5, -1) in [-2, 2]", (0.5, -1.0), -2, 2, "slider"),
        ("vec2 x; // vec2(0.25)", (0.25, 0.25), 0, 1, "slider"),
        ("ivec3 x; // 1, 2, 3", (1, 2, 3), 0, 10, "slider"),
        ("vec3 x; // #FF0033", (1.0, 0.0, 0.2), 0, 1, "color"),
        ("vec4 x; // #f03", (1.0, 0.0, 0.2, 1.0), 0, 1, "color"),
        ("vec3 x; // colour (1, 0.5, 0)", (1.0, 0.5, 0.0), 0, 1, "color"),
        ("vec3 x; // [1, 0.5, 0] color", (1.0, 0.5, 0.0), 0, 1, "color"),
        ("vec3 skyColor; // (1, 0.5, 0) in [0, 1]", (1.0, 0.5, 0.0), 0, 1, "color"),
        ("vec3 u_color;", (0.0, 0.0, 0.0), 0, 1, "color"),
        ("vec3 sunColor; // (1, 1, 1) in [0, 20]", (1.0, 1.0, 1.0), 0, 20, "slider"),
        ("vec3 column;", (0.0, 0.0, 0.0), 0, 1, "slider"),
        ("mat2 x;", (1.0, 0.0, 0.0, 1.0), 0, 2, ""),
        ("float x[1 + 1]; // 0.5", (0.5, 0.5), 0, 1, ""),
    ],
)
def test_a_comment_gives_the_default_the_range_and_the_control(line, default, low, high, control):
    [uniform] = uniforms(f"uniform {line}").values()
    assert (repr(uniform.default), uniform.low, uniform.high, uniform.control) == (repr(default), low, high, control)


def test_a_step_and_words_may_follow():
    found = uniforms("uniform float a; // 0 in [0, 90] step 15: in degrees\nuniform float b; // How fast")
    assert (found["a"].step, found["a"].help, found["b"].help) == (15, "in degrees", "How fast")


def test_a_comment_belongs_to_the_declaration_it_follows():
    found = uniforms(
        "uniform float z; uniform float a, b; // 2\nuniform float c, // 3\n  d; // 4\nuniform float e;\n// 5"
    )
    assert {name: each.default for name, each in found.items()} == {"z": 0, "a": 2, "b": 2, "c": 3, "d": 4, "e": 0}


def test_only_what_the_compiler_sees_counts():
    code = """
        // uniform float commented;
        /* uniform float
           blocked; */
        #define LEVEL 2
        #if 0
        uniform float never;
        #elif defined(GL_ES) && LEVEL > 1 && !defined MISSING
        uniform float chosen;
          #ifndef LEVEL
          uniform float nested;
          #endif
        #else
        uniform float otherwise;
        #endif
        #undef LEVEL
        #ifdef LEVEL
        uniform float undefined;
        #endif
        struct Light { float power; };
        uniform Light light;
        uniform float iTime, u_time; uniform vec2 u_resolution, photoResolution; uniform sampler2D photo;
    """
    assert list(uniforms(code)) == ["chosen"]


def test_passes_share_a_uniform_and_any_of_them_may_describe_it():
    found = uniforms("uniform float a;", common="uniform int b; // 1", buffers={"A": "uniform float a; // 2" + MAIN})
    assert {name: each.default for name, each in found.items()} == {"a": 2, "b": 1}


finite = st.floats(-1e30, 1e30)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(finite, finite, finite)
def test_numbers_survive_the_comment(default, a, b):
    uniform = uniforms(f"uniform float x; // {default!r} in [{a!r}, {b!r}]")["x"]
    assert uniform.default == default
    assert abs(a - b) < 1e-30 or [uniform.low, uniform.high] == sorted((a, b))
