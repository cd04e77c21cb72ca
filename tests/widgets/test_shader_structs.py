"""A textbook's uniforms, from Python: structs, arrays, the camera's, and where they start."""

import numpy as np
import pytest
from traitlets import TraitError

from nbsky import Shader
from nbsky.glsl import Program
from tests.textbook_pairs import HEAD, LAMPS, VERTEX

MAIN = "out vec4 color; void main() { color = vec4(1); }"


def test_a_member_is_set_by_its_path_by_attributes_or_in_a_nested_value():
    picture = np.zeros((2, 2, 3), "uint8")
    given = {"material": {"shininess": 8, "diffuse": picture}, "pointLights": [{}, {"fading": {"constant": 2}}]}
    uniforms = Shader(LAMPS, vertex=VERTEX, uniforms=given | {"pointLights[0].position": (1, 2, 3)}).uniforms
    seen = []
    uniforms.observe(seen.append, "pointLights[2].color")
    uniforms.pointLights[-1].color = "red"
    assert uniforms["pointLights[2].color"] == seen[0].new == (1, 0, 0)
    assert (uniforms.material.shininess, uniforms.material.diffuse.kind) == (8, "picture")
    assert [light.fading.constant for light in uniforms.pointLights] == [1, 2, 1]
    assert uniforms.pointLights[0]["position"] == (1, 2, 3)
    uniforms.pointLights = {1: {"color": (0, 1, 0)}}
    assert uniforms["pointLights[1]"].color == (0, 1, 0)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"material": 3}, "is a struct, and takes a dict with any of shininess, diffuse"),
        ({"material": {"shine": 3}}, "no uniform 'material.shine' to set. It has material.shininess, material.diffuse"),
        ({"pointLights": 3}, "is an array of 3"),
        ({"pointLights": [{}] * 3 + [{"color": "red"}]}, r"no uniform 'pointLights\[3\]'"),
        ({"pointLights[0].color": 1}, "takes 3 values"),
        ({"model": (1, 2)}, "takes 16 values"),
    ],
)
def test_a_wrong_value_says_what_fits_and_changes_nothing(values, words):
    shader = Shader(LAMPS, vertex=VERTEX)
    with pytest.raises(TraitError, match=words):
        shader.uniforms = {"gain": 5} | values
    assert shader.uniforms.gain == 1


def test_an_element_of_an_array_is_set_alone():
    uniforms = Shader(f"{HEAD}uniform vec3 lightColors[2]; uniform int steps[3];{MAIN}", vertex=VERTEX).uniforms
    uniforms["lightColors[1]"], uniforms["steps[2]"] = "blue", 7
    assert (uniforms.lightColors, uniforms["steps[2]"], uniforms.steps) == ((1, 1, 1, 0, 0, 1), 7, (0, 0, 7))
    with pytest.raises(KeyError, match=r"steps\[3\]"):
        uniforms["steps[3]"] = 1


def test_the_cameras_uniforms_have_no_trait_until_they_are_set():
    shader = Shader(LAMPS, vertex=VERTEX)
    assert not {"model", "view", "projection", "normalMatrix", "viewPos"} & set(shader.uniforms)
    shader.uniforms.model = np.diag([2, 2, 2, 1])
    shader.source += "\n"
    assert shader.uniforms.model[0] == 2
    shader.uniforms.model = None
    with pytest.raises(AttributeError, match="works model out from the camera"):
        _ = shader.uniforms.model
    assert "viewPos" in Shader(LAMPS.replace("viewPos;", "viewPos; // 0, 0, 3", 1), vertex=VERTEX).uniforms
    assert "model" in Shader(f"uniform mat4 model; {MAIN}").uniforms


def test_only_a_books_uniforms_start_by_their_names():
    code = f"uniform vec3 lightColor; uniform float shininess; // 5\nuniform float ao = 0.25, e = exp(1.0); {MAIN}"
    for vertex, color in ((VERTEX, (1, 1, 1)), ("", (0, 0, 0))):
        uniforms = Shader(HEAD + code, vertex=vertex, geometry="box").uniforms
        assert {name: uniforms[name] for name in uniforms} == {"lightColor": color, "shininess": 5, "ao": 0.25}


def test_a_struct_that_holds_itself_or_is_vast_is_cut_short():
    for code in ("struct S { S a[99], b; }; uniform S s;", "struct S { float x; }; uniform S s[1000000000];"):
        assert len(Program(code + MAIN).uniforms) <= 4096


def test_a_vertex_shader_with_no_camera_gets_a_flat_shape():
    flat = HEAD + "in vec3 aPos; in vec3 aColor; void main() { gl_Position = vec4(aPos, 1); }"
    kinds = [type(Shader(MAIN, vertex=each).geometry).__name__ for each in (flat, flat.replace("aColor", "uv"), VERTEX)]
    assert kinds == ["BufferGeometry", "PlaneGeometry", "SphereGeometry"]


def test_some_elements_of_an_array_are_set_by_a_short_list_a_dict_or_brackets():
    code = f"{HEAD}uniform vec3 tints[3]; uniform float gains[2];{MAIN}"
    shader = Shader(code, vertex=VERTEX, uniforms={"tints": ["red", (0, 1, 0)]})
    uniforms = shader.uniforms
    assert uniforms.tints == (1, 0, 0, 0, 1, 0, 0, 0, 0)
    uniforms.tints = {2: "blue"}
    uniforms["tints[0]"], uniforms.gains = (4, 5, 6), {-1: 7}
    shader.source += "\n"
    assert (uniforms.tints, uniforms.gains) == ((4, 5, 6, 0, 1, 0, 0, 0, 1), (0, 7))
    for wrong, words in (({3: "red"}, "elements 0 to 2"), (["red"] * 4, "takes 9 values"), ([(1, 2)], "takes 9")):
        with pytest.raises(TraitError, match=words):
            uniforms.tints = wrong


def test_the_order_of_a_books_arguments_is_explained():
    for options in ({"common": LAMPS}, {"vertex": LAMPS}):
        with pytest.raises(TraitError, match=r"Shader\(fragment, vertex=vertex\)"):
            Shader(VERTEX, **options)


def test_a_books_file_finds_the_vertex_shader_beside_it(tmp_path):
    for name, text in {"1.lamp.fs": LAMPS, "1.lamp.vs": VERTEX, "flat.fs": MAIN, "flat.vs": VERTEX}.items():
        (tmp_path / name).write_text(text)
    assert [Shader.from_file(tmp_path / name).vertex for name in ("1.lamp.fs", "flat.fs")] == [VERTEX, ""]
    with pytest.raises(TraitError, match="from_file"):
        Shader(LAMPS, vertex=tmp_path / "1.lamp.vs")


def test_one_file_may_hold_both_stages_and_its_lines_keep_their_numbers(tmp_path):
    text = f"#shader vertex\n{VERTEX}\n#shader fragment\n{LAMPS}"
    (tmp_path / "lamp.shader").write_text(text)
    shader = Shader.from_file(tmp_path / "lamp.shader")
    assert (shader.vertex.strip(), shader.source.strip()) == (VERTEX.strip(), LAMPS.strip())
    assert shader.source.count("\n") == text.count("\n")
