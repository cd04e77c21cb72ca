"""Shader's traits, without a browser."""

import json
import subprocess
import sys

import ipywidgets
import numpy as np
import pytest
import traitlets
from traitlets import TraitError

from nbsky import Buffer, Channel, Shader, Sky, SkyError

MAIN = "\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"
CODE = (
    "uniform float speed; // 1.0 in [0, 5]\nuniform int n; // 2\nuniform vec4 ink; // #ff0000\nuniform bool on;" + MAIN
)
PICTURE = np.zeros((2, 2, 3), "uint8")


def test_each_uniform_has_a_trait_that_links_and_goes_past_its_slider():
    shader = Shader(CODE, uniforms={"speed": 2})
    assert repr(shader.uniforms) == "Uniforms(speed=2.0, n=2, ink=(1.0, 0.0, 0.0, 1.0), on=False)"
    follower = ipywidgets.FloatText()
    traitlets.link((shader.uniforms, "speed"), (follower, "value"))
    follower.value = 9
    assert shader.uniforms["speed"] == 9
    shader.uniforms.ink = "blue"
    assert shader.uniforms.ink == (0, 0, 1, 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [("speed", "fast"), ("speed", float("nan")), ("speed", None), ("speed", [1]), ("n", 1.5), ("n", 2**31), ("on", 2),
     ("ink", (1, 2)), ("ink", "reddish"), ("ink", [[1], 2, 3, 4])],
)  # fmt: skip
def test_a_bad_value_changes_nothing(name, value):
    shader = Shader(CODE)
    before = repr(shader.uniforms)
    with pytest.raises(TraitError, match=f"{name} takes"):
        shader.uniforms = {"speed": 4, name: value}
    assert repr(shader.uniforms) == before


def test_a_misspelt_uniform_is_refused():
    with pytest.raises(AttributeError, match="It has speed, n, ink, on"):
        Shader(CODE).uniforms.sped = 1
    with pytest.raises(KeyError, match="sped"):
        Shader(CODE).uniforms["sped"] = 1


def test_any_glsl_name_works():
    names = ["open", "open_", "keys", "comm", "close", "blur", "_x", "_model_name", "lambda", "children", "log"]
    shader = Shader(f"uniform float {', '.join(names)};" + MAIN)
    for value, name in enumerate(names):
        shader.uniforms[name] = value
    assert [shader.uniforms[name] for name in names] == list(range(len(names)))
    assert (shader.uniforms.blur, shader.uniforms.keys_) == (5, 2)
    with pytest.raises(AttributeError, match=r"uniforms\['open'\]"):
        shader.uniforms.open = 1
    shader.close()


def test_a_matrix_is_written_in_rows_and_stored_in_columns():
    assert Shader("uniform mat2 m;" + MAIN, uniforms={"m": [[1, 2], [3, 4]]}).uniforms.m == (1, 3, 2, 4)


def test_edits_keep_values_and_observers():
    shader = Shader(CODE, uniforms={"speed": 3})
    seen = []
    shader.uniforms.observe(lambda change: seen.append(change.new), ["speed", "n"])
    shader.source = CODE.replace("// 2", "// 7")
    shader.source = "half typed"
    assert shader.uniforms.speed == 3
    shader.source = MAIN
    assert not shader.uniforms.has_trait("speed")
    shader.source = CODE.replace("1.0 in", "0.5 in")
    assert (shader.uniforms.speed, shader.uniforms.n) == (3, 2)
    shader.uniforms.speed = 4
    assert seen == [7, 4]
    shader.source = "uniform vec2 speed;" + MAIN
    assert shader.uniforms.speed == (0, 0)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"source": "waves.FRAG"}, TraitError, "from_file"),
        ({"source": None}, TraitError, "source"),
        ({"channels": ["A"]}, TraitError, "reads buffer A"),
        ({"channels": ["E"]}, TraitError, "'A' to 'D'"),
        ({"channels": [None] * 5}, TraitError, "four channels"),
        ({"channels": {"u_tex0": PICTURE}}, TraitError, "no sampler 'u_tex0'"),
        ({"channels": ["absent.png"]}, SkyError, "absent.png"),
        ({"buffers": {"E": MAIN}}, TraitError, "'A' to 'D'"),
        ({"buffers": {"A": Buffer(MAIN, ["B"])}}, TraitError, "reads buffer B"),
        ({"buffers": [MAIN]}, TraitError, "dict"),
        ({"uniforms": {"sped": 1}}, TraitError, "no uniform 'sped'"),
        ({"show": "A"}, TraitError, "'image'"),
        ({"colour": 1}, TypeError, "colour"),
    ],
)
def test_bad_arguments_are_named_and_leave_no_model(options, error, words, models):
    with pytest.raises(error, match=words):
        Shader(**{"source": CODE, **options})
    assert not models()


def test_names_are_taken_as_people_type_them():
    shader = Shader(CODE, channels=["Buffer a", "KEYBOARD"], buffers={"a": MAIN}, show="a PAIR")
    assert (shader.show, [channel.source for channel in shader.channels]) == ("A pair", ["A", "keyboard"])
    with pytest.raises(TraitError, match="reads buffer A"):
        shader.buffers = {}
    with shader.hold_trait_notifications():
        shader.buffers, shader.channels = {}, []
    assert shader.show == "image"
    with pytest.raises(TraitError, match="'nearest', 'linear', 'mipmap'"):
        Channel("A", filter="cubic")


def test_a_run_of_commands_carries_the_code_once():
    shader = Shader(CODE + "// " + "x" * 5000)
    for _ in range(100):
        shader.step()
    assert json.dumps(shader.get_state(shader._records)).count("x" * 5000) == 1
    for frames in (-1, 1.5, 10**9):
        with pytest.raises(ValueError, match="whole number"):
            shader.step(frames)


def test_edits_and_closing_leave_no_model(models):
    shader = Shader(CODE, channels=[PICTURE, Sky.grid()])
    open_now = len(models())
    for value in range(3):
        shader.channels = [PICTURE + value, Sky.grid()]
        shader.source = CODE.replace("0, 5", f"0, {value + 6}")
        shader.controls = False
        shader.controls = True
    assert len(models()) == open_now
    shader.close()
    assert not models()


def test_the_output_has_a_still_picture():
    assert len(Shader(CODE)._repr_mimebundle_()["image/png"]) > 500


def test_importing_nbsky_in_ipython_adds_the_magic_and_no_widget_library():
    code = f"""
import sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import nbsky; pace = 3").raise_error()
assert "ipywidgets" not in sys.modules
for line in ("s height=99 uniforms={{'speed': pace}}", "s, height = 99, uniforms=dict(n=1, speed=pace)"):
    shell.run_cell_magic("shader", line, {CODE!r})
    shader = shell.user_ns.pop("s")
    assert (shader.height, shader.uniforms.speed) == (99, 3)
    del shell.magics_manager.magics["cell"]["shader"]
    shell.run_line_magic("reload_ext", "nbsky")
assert "Write %%shader" in str(shell.run_cell("%%shader --what\\nx").error_in_exec)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (3, "True, False"),
        ({"lines": 2}, "no setting 'lines'"),
        ({"range": (1, 1)}, "low, high"),
        ({"line": 0}, "from 1"),
    ],
)
def test_the_inspector_opens_the_editor_and_refuses_bad_settings(given, words):
    shader = Shader("void main() {}")
    assert shader._inspector is None
    with pytest.raises(TraitError, match=words):
        shader.inspector = given
    shader.inspector = "d"
    assert (shader.inspector, shader.editor) == ({"expression": "d"}, True)
    shader.close()
