"""Whether the programs compile is tested in tests/browser/test_shader_dialects.py."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.glsl import Program, describe, is_source
from nbsky.glsl.program import MAX_CHARACTERS

IMAGE = "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"
MAIN = "void main() { gl_FragColor = vec4(1); }"


def variants(source, **options):
    return describe(source, **options)["passes"][-1]["variants"]


@pytest.mark.parametrize(
    ("source", "versions"),
    [
        (IMAGE, [300, 100]),
        (f"// void main() {{}}\n#if 0\n{MAIN}\n#endif\n{IMAGE}", [300, 100]),
        (MAIN, [100, 300]),
        (f"{IMAGE}\n{MAIN}", [100, 300]),
        (MAIN.replace("1", "fwidth(1.)"), [300, 100]),
        ("/* Title */ #version 300 es\nout vec4 c; void main() {}", [300]),
    ],
)
def test_the_likeliest_glsl_is_tried_first(source, versions):
    assert [300 if each["head"].startswith("#version 300") else 100 for each in variants(source)] == versions


def test_saved_text_is_described_as_clean_text():
    clean = f"// Größe\nuniform float x; // 1 in [0, 2]\n{IMAGE}\n"
    for saved in ("\ufeff" + clean.replace("\n", "\r\n"), clean.replace("\n", "\r"), clean.replace(" ", "\u00a0")):
        assert describe(saved) == describe(clean)


def test_rewriting_keeps_every_line_in_its_place():
    source = (
        "uniform float u_time;\nfloat a =\n  u_time, b,\n  sample = 2.;\nfloat round(float x) { return x; }\n" + MAIN
    )
    lines = variants(source)[1]["rewritten"]["image"].split("\n")
    assert len(lines) == 6
    assert lines[4:] == ["float nbsky_round(float x) { return x; }", MAIN]


def test_buffers_run_in_the_order_of_their_names():
    assert Program(IMAGE, buffers={"C": IMAGE, "A": IMAGE}).buffers == ("A", "C")
    branches = (
        "#ifdef BUFFER_10\n#elif defined( BUFFER_2 )\n#elif defined(DOUBLE_BUFFER_0)\n#endif\n// #ifdef BUFFER_3\n"
    )
    assert Program(branches + MAIN).buffers == ("BUFFER_2", "BUFFER_10", "DOUBLE_BUFFER_0")
    assert Program("#define BUFFER_1\n#ifdef BUFFER_1\n#endif\n" + MAIN).buffers == ()


def test_a_sky_makes_its_channel_a_cube():
    head = variants(IMAGE, bindings={"image": {"iChannel2": {"kind": "sky"}}})[0]["head"]
    assert "samplerCube iChannel2" in head and "sampler2D iChannel1" in head


@pytest.mark.parametrize("text", [IMAGE, MAIN, "void main(", "float x;\nfloat y;", "#define mainImage(o, u) o++"])
def test_code_is_source(text):
    assert is_source(text)


@pytest.mark.parametrize(
    "text", ["sky.jpg", "main (1).png\n", "C:\\void\\a;b.png", "https://x.test/a?b={c}", "#fff", "", None]
)
def test_paths_and_colours_are_not(text):
    assert not is_source(text)


WORDS = ["uniform", "float", "x", "iTime", "main", "#if", "#else", "#endif", "#define", "//", "/*", "*/", "in"]
WORDS += "()[]{};,=1\n\\é"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=30))
def test_half_typed_code_raises_nothing(words):
    assert json.loads(json.dumps(describe(" ".join(words)), allow_nan=False))["passes"][-1]["name"] == "image"


def test_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit is 1,000,000"):
        Program("x" * (MAX_CHARACTERS + 1))


def test_it_imports_no_pixels_and_no_widgets():
    code = "import sys, nbsky.glsl.shadertoy; print({'numpy', 'IPython', 'ipywidgets', 'nbsky.sky'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
