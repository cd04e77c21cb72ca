"""A textbook's shaders in JupyterLab and in an exported page."""

import numpy as np
from playwright.sync_api import expect

import nbsky
from tests.textbook_pairs import HEAD, LAMPS, VERTEX

MIDDLE = (0.5, 0.5)


def test_desktop_code_that_is_typed_runs_and_its_struct_has_sliders(lab):
    picture = lab.show("w = nbsky.Shader('void main() { gl_FragColor = vec4(1); }', editor=True, height=120); w")
    picture.expect((255, 255, 255))
    code = "struct Ink { float red; }; uniform Ink ink; uniform float blue = 1;\nout vec3 c;\n"
    picture.editor().fill(f"{HEAD}{code}void main() {{ c = vec3(ink.red, 1 / 5.0, blue * 1); }}")
    picture.editor().content.press("Shift+Enter")
    picture.expect((0, 51, 255))
    picture.slide("ink.red", 1)
    picture.expect((255, 51, 255))
    lab.wait("w.uniforms.ink.red == 1 and not w.errors")


def test_an_exported_pair_has_a_menu_of_its_lights_and_names_what_is_unset(exported):
    source = LAMPS.replace("gain = 1", "gain")
    picture = exported(nbsky.Shader(source, vertex=VERTEX, channels=[np.ones((1, 1, 3), "float32")], height=120))
    expect(picture.messages).to_contain_text("Nothing has set gain.")
    picture.slide("gain", 1)
    expect(picture.messages).to_be_empty()
    picture.control("adjust").locator("select").select_option("pointLights[0]")
    picture.control("color").locator("[type=color]").fill("#000000")
    picture.expect((0, 0, 0), at=MIDDLE)
    picture.control("adjust").locator("select").select_option("pointLights[2]")
    picture.control("color").locator("[type=color]").fill("#ff0000")
    picture.expect((137, 0, 0), 6, at=MIDDLE)
    picture.control("adjust").locator("select").select_option("pointLights[0]")
    expect(picture.control("color").locator("[type=color]")).to_have_value("#000000")
