"""Code from GLSL Sandbox, twigl, LYGIA and Shadertoy's Cube A, as `render` draws it."""

import json
import subprocess
import tarfile
import warnings

import numpy as np
import pytest
from traitlets import TraitError

import nbsky
from nbsky import Buffer, Shader

SIZE = (8, 4)
IMAGE = "void mainImage(out vec4 c, in vec2 p)"
CUBE = "void mainCubemap(out vec4 c, in vec2 p, in vec3 origin, in vec3 ray)"


def floats(shader, time=0.0):
    return shader.render(time, SIZE, "image")


def first_error(shader):
    with pytest.raises(nbsky.ShaderError) as raised:
        shader.render(size=SIZE)
    return raised.value.errors[0]


def test_glsl_sandbox_and_twigl_get_their_built_ins():
    source = """precision mediump float;
        uniform float time, frame; uniform vec2 mouse, resolution, surfaceSize; varying vec2 surfacePosition;
        uniform sampler2D backbuffer;
        void main() { gl_FragColor = vec4(time + frame, mouse.x + resolution.x, surfacePosition / surfaceSize); }"""
    shader = Shader(source)
    assert list(shader.uniforms) == []
    assert floats(shader, 2)[0, 0] == pytest.approx([123, 8.5, -7 / 16, 3 / 8])
    with pytest.raises(TraitError, match="give it a comment"):
        shader.uniforms = {"time": 1}
    shader.source = source.replace("float time, frame;", "float time; // 7\nuniform float frame;")
    assert (list(shader.uniforms), floats(shader, 2)[0, 0, 0]) == (["time"], 128)


def test_the_backbuffer_is_the_last_frame_as_the_screen_had_it():
    shader = Shader("""precision highp float; uniform sampler2D backbuffer; out vec4 outColor;
        void main() { vec4 last = texture(backbuffer, vec2(.5));
            outColor = vec4(last.r + 1. / 255., 3. - last.g, last.g, 1); }""")
    assert shader.render(10 / 60, SIZE)[0, 0].tolist() == [11, 255, 255]
    assert shader.inspect("last.rg", 2, 10 / 60, SIZE)[0, 0] == pytest.approx([10 / 255, 1])
    shader.source += " nope"
    assert first_error(shader).stage == "image"


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ('/*{ "INPUTS": [] }*/\nvoid main() { gl_FragColor = vec4(TIME); }', "ISF"),
        ("uniform vec2 r; uniform float t; void main() { gl_FragColor = vec4(gl_FragCoord.xy / r, t, 1); }", "twigl"),
        ("void main() { gl_FragColor = vec4(gl_FragCoord.xy / r, t, 1); }", "twigl"),
        ("vec2 p = FC.xy / r; o = vec4(p, t, 1);", "twigl"),
    ],
)
def test_other_dialects_are_refused_by_name(source, name):
    assert name in first_error(Shader(source)).message


def test_a_slip_in_short_code_is_not_taken_for_twigl():
    assert "nope" in first_error(Shader("void main() { gl_FragColor = vec4(gl_FragCoord.r, nope, 0, 1); }")).message


def test_includes_are_drawn_inspected_and_blamed(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/half.glsl").write_text('#include "../one.glsl"\nfloat halved(float x) {\n  return x / TWO;\n}')
    (tmp_path / "one.glsl").write_text("uniform float one; // 1\n#define TWO (2. * one)")
    code = f'#include "lib/half.glsl"\n#include "one.glsl"\n{IMAGE} {{\n  c = vec4(halved(p.x));\n}}'
    (tmp_path / "a.frag").write_text(code)
    shader = Shader.from_file(tmp_path / "a.frag")
    assert floats(shader)[0, 1, 0] == 0.75
    assert shader.inspect("x", 3, size=SIZE, stage="lib/half.glsl")[0, 1] == 1.5
    assert nbsky.Reveal(hidden=shader, show="hidden").render(size=SIZE)[0, -1, 0] == 255

    shader.source = code.replace("p.x", "nope")
    assert (first_error(shader).stage, first_error(shader).line) == ("image", 4)
    (tmp_path / "one.glsl").write_text("\nfloat broken = 1;\n#define TWO 2.")
    shader.source = code
    assert str(first_error(shader)).startswith("one.glsl, line 2")
    (tmp_path / "one.glsl").write_text('#include "lib/half.glsl"')
    assert "cycle, lib/half.glsl > one.glsl > lib/half.glsl" in first_error(Shader(code, include=tmp_path)).message
    assert 'include="."' in first_error(Shader(code)).message


@pytest.mark.slow
def test_lygia(tmp_path):
    subprocess.run(["npm", "pack", "--silent", "lygia@1.4.1"], cwd=tmp_path, check=True)
    with tarfile.open(tmp_path / "lygia-1.4.1.tgz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = (tmp_path / "package").rename(tmp_path / "lygia")
    names = ["generative/fbm", "color/space/hsv2rgb", "sdf", "draw/digits"]
    head = "".join(f'#include "lygia/{name}.glsl"\n' for name in names)
    body = "vec4(hsv2rgb(vec3(2. / 3., 1, 1)).b, sphereSDF(vec3(3, 4, 0), 1.), fbm(gl_FragCoord.xy), PI)"
    for entry in (f"void main() {{ gl_FragColor = {body}; }}", f"{IMAGE} {{ c = {body}; }}"):
        shader = Shader(head + entry, include=folder)
        picture = floats(shader)
        assert picture[0, 0, :2] == pytest.approx([1, 4])
        noise = shader.inspect("value", stage="lygia/generative/fbm.glsl", line=_line_of_2d_fbm(folder), size=SIZE)
        assert np.ptp(noise) > 0.1 and np.allclose(noise[..., 0], picture[..., 2], atol=1e-5)


def _line_of_2d_fbm(folder):
    lines = (folder / "generative/fbm.glsl").read_text().split("\n")
    return next(number for number, line in enumerate(lines, 1) if "return value;" in line)


def test_cube_a_runs_after_the_buffers_and_remembers(tmp_path):
    reads_cube = {"channel": 0, "type": "cubemap", "id": "4dX3Rr", "filepath": "/media/a//media/previz/cubemap00.png"}
    cube = f"{CUBE} {{\n c = vec4(ray, texture(iChannel0, ray).a + iResolution.x); }}"
    image = f"{IMAGE} {{ c = texture(iChannel0, vec3(p.x - 4., p.y - 2., 1)); c.b = c.a; }}"
    passes = [
        {"type": kind, "code": code, "inputs": [reads_cube]} for kind, code in (("image", image), ("cubemap", cube))
    ]
    (tmp_path / "a.json").write_text(json.dumps({"renderpass": passes}))
    shader = Shader.from_file(tmp_path / "a.json")
    assert (shader.missing, list(shader.buffers)) == ([], ["Cube A"])
    x, y = np.meshgrid(np.arange(8) - 3.5, 1.5 - np.arange(4))
    expected = np.stack([x, y, 2048 * np.sqrt(x * x + y * y + 1)], -1) / np.sqrt(x * x + y * y + 1)[..., None]
    assert floats(shader, 1 / 60)[..., :3] == pytest.approx(expected, abs=5e-3)
    axes = [[[1, 0, 0], [-1, 0, 0], [0, 1, 0]], [[0, -1, 0], [0, 0, 1], [0, 0, -1]]]
    assert shader.inspect("ray", 2, size=(3, 2), stage="cube a") == pytest.approx(np.array(axes), abs=5e-3)
    assert shader.render(0, (3, 2), "Cube A")[..., :3] == pytest.approx(np.array(axes), abs=5e-3)


def test_an_empty_channel_is_named():
    reads = f"{IMAGE} {{ c = texture(iChannel1, p); }}"
    with pytest.warns(UserWarning, match="Buffer A reads iChannel1, which is empty"):
        floats(Shader(reads, channels=[None, "A"], buffers={"A": Buffer(reads)}))
    with warnings.catch_warnings(action="error", category=UserWarning):
        floats(Shader(f"uniform sampler2D unused; {IMAGE} {{ c = vec4(1); }} // iChannel0"))


@pytest.mark.parametrize(
    "source",
    [
        "#define mainImage(O, U) O = vec4(U.x / 8.0, 0.5, 0, 1)",
        "#define mainImage(O, U) \\\n U /= 8.0; O += vec4(U.x, 0.5, 0, 0);",
        "#define mainImage draw\nvoid draw(out vec4 c, vec2 p) { c = vec4(p.x / 8.0, 0.5, 0, 1); }",
        f"{IMAGE} {{ c = vec4(p.x / 8.0, 0, 0, 1); }}\n#define mainImage(O, U) mainImage(O, U); O.g = 0.5",
        f"#define mainImage(O, U) inner(O, U); {IMAGE} {{ inner(c, p); c.g = 0.5; }} void inner(O, U)\n"
        f"{IMAGE} {{ c = vec4(p.x / 8.0, 0, 0, 1); }}",
    ],
)
def test_main_image_may_be_a_macro(source):
    assert floats(Shader(source))[0, 3, :3].tolist() == [3.5 / 8, 0.5, 0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('#iChannel1 "file://duck.png"', 'channels=[None, "duck.png"]'),
        ('#iChannel0 "self"', 'buffers={"A": nbsky.Buffer(code, channels=["A"])}'),
        ('#iChannel0::WrapMode "Repeat"', "nbsky.Channel"),
        ("#iUniform float k = 0.5 in { 0.0, 2.0 }", "Write uniform float k; // 0.5 in [0.0, 2.0]"),
        ("#iUniform color3 tint = color3(1.0)", "Write uniform vec3 tint; // 1.0, 1.0, 1.0"),
        ("void f() { vec4 c = vec3(1); }", "the right side is vec3, and the left is vec4"),
        ("void f() { float c; c = ivec2(1); }", "ivec2"),
        ("#define mainImage(O, U) O = oops", "'oops' : undeclared"),
    ],
)
def test_an_error_says_what_to_write(line, words):
    error = first_error(Shader(f"\n{line}\n" + f"{IMAGE} {{ c = vec4(1); }}" * ("mainImage" not in line)))
    assert error.line == 2 and words in error.message


def test_a_vertex_shader_must_set_its_position():
    error = first_error(
        Shader("void main() { gl_FragColor = vec4(1); }", vertex="\nvoid main() { vec3 p = position; }")
    )
    assert (error.stage, error.line) == ("vertex", 2) and "never sets gl_Position" in error.message
