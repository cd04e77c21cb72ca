import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.glsl import Program, is_source
from nbsky.glsl.program import MAX_CHARACTERS

IMAGE = "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"
MAIN = "void main() { gl_FragColor = vec4(1); }"


def test_saved_text_is_read_as_clean_text():
    clean = f"// Größe\nuniform float x; // 1 in [0, 2]\n{IMAGE}\n"
    for saved in ("\ufeff" + clean.replace("\n", "\r\n"), clean.replace("\n", "\r"), clean.replace(" ", "\u00a0")):
        assert (Program(saved).sources, Program(saved).uniforms) == (Program(clean).sources, Program(clean).uniforms)


def test_buffers_run_in_the_order_of_their_names():
    assert Program(IMAGE, buffers={"C": IMAGE, "A": IMAGE}).buffers == ("A", "C")
    branches = (
        "#ifdef BUFFER_10\n#elif defined( BUFFER_2 )\n#elif defined(DOUBLE_BUFFER_0)\n#endif\n// #ifdef BUFFER_3\n"
    )
    assert Program(branches + MAIN).buffers == ("BUFFER_2", "BUFFER_10", "DOUBLE_BUFFER_0")
    assert Program("#define BUFFER_1\n#ifdef BUFFER_1\n#endif\n" + MAIN).buffers == ()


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
    assert set(Program(" ".join(words)).uniforms) <= set(words)


def test_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit is 1,000,000"):
        Program("x" * (MAX_CHARACTERS + 1))


def test_it_imports_no_pixels_and_no_widgets():
    code = "import sys, nbsky.glsl.shadertoy; print({'numpy', 'IPython', 'ipywidgets', 'nbsky.sky'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("count", ["10000000000", "(100000 * 100000)", "9999999990 + 10", "(1 << 30) << 0", "0 | 0"])
def test_a_shift_counts_up_to_31(count):
    source = f"#if (1 << {count}) == 1 && 1 << 2 + 1 == 8\nuniform float a;\n#endif\nvoid main() {{}}"
    assert list(Program(source).uniforms) == ["a"]
