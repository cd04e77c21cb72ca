"""Vertex shaders: a Shader on a geometry, and a ShaderMaterial in a Skybox."""

import numpy as np
import pytest
import pythreejs as three
from traitlets import TraitError

import nbsky
from nbsky import Shader, Sky, Skybox
from tests.browser.picture import difference

SIZE = (41, 41)
VERTEX = """uniform float lift; // 0
varying vec3 vPlace;
void main() {
    vPlace = position + vec3(0, lift + iTime + texture2D(iChannel0, uv).r, 0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(vPlace, 1);
}"""
FRAGMENT = "varying vec3 vPlace;\nvoid main() { gl_FragColor = vec4(vPlace, 7); }"


def cube(**options):
    channels = [np.zeros((1, 1), "float32")]
    return Shader(FRAGMENT, vertex=VERTEX, geometry=three.BoxGeometry(2, 2, 2), channels=channels, **options)


def middle(shader, time=0.0):
    return shader.render(time, SIZE, "image")[20, 20]


def test_the_camera_orbits_and_the_nearest_face_wins():
    shader = cube()
    for (shader.yaw, shader.pitch), place in {(0, 0): (0, 0, 1), (90, 0): (-1, 0, 0), (0, -90): (0, 1, 0)}.items():
        assert middle(shader) == pytest.approx([*place, 7], abs=1e-4)
    shader.geometry = three.BoxGeometry(4, 6, 4)
    assert middle(shader)[1] == pytest.approx(3)


def test_the_vertex_stage_has_the_clock_the_sliders_and_the_channels():
    shader = cube()

    def top(time=0.0):
        return shader.render(time, SIZE, "image")[..., 1].max()

    assert top(0.25) == pytest.approx(1.25, abs=0.1)
    shader.uniforms.lift = -1
    shader.channels = [np.full((1, 1), 0.5, "float32")]
    assert top() == pytest.approx(0.5, abs=0.1)


def test_both_stages_can_be_inspected_and_wireframe_leaves_gaps():
    shader = cube(yaw=30, pitch=-20)
    picture = shader.render(0, SIZE, "image")
    covered = picture[..., 3] == 7
    for stage, line in (("vertex", 4), ("image", 2)):
        found = shader.inspect("vPlace", line, size=SIZE, stage=stage)
        assert (np.isnan(found[..., 0]) == ~covered).all() and np.allclose(found[covered], picture[covered][:, :3])
    shader.wireframe = True
    assert 0.1 < (shader.render(0, SIZE, "image")[..., 3] == 7).sum() / covered.sum() < 0.8


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"vertex": VERTEX.replace("lift +", "nope +")}, ("vertex", 4)),
        ({"source": f"\n\n{FRAGMENT.replace('7', 'nope')}"}, ("image", 4)),
        ({"source": f"\n#include <common>\n{FRAGMENT.replace('vPlace', 'vOther')}"}, ("image", 3)),
    ],
)
def test_errors_are_on_the_users_lines(change, place):
    shader = cube()
    for name, text in change.items():
        setattr(shader, name, text)
    with pytest.raises(nbsky.ShaderError) as raised:
        shader.render(size=SIZE)
    assert (raised.value.errors[0].stage, raised.value.errors[0].line) == place


def test_either_a_geometry_or_a_vertex_shader_is_enough():
    wrapped = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, 1, 1); }"
    plane = three.PlaneGeometry()
    shader = Shader(wrapped, geometry=plane)
    assert middle(shader) == pytest.approx([0.5, 0.5, 1, 1], abs=1e-3) and shader.render(0, SIZE)[0, 0].max() == 0
    shader.geometry = None
    assert shader.render(0, SIZE)[0, 0, 2] == 255
    with pytest.raises(TraitError, match=r"Pass its \.geometry"):
        shader.geometry = three.Mesh(plane)
    shader.close()
    assert plane.comm is not None
    modern = "#version 300 es\nin vec3 position; out vec3 vPlace; uniform mat4 projectionMatrix, modelViewMatrix;"
    shader = Shader(FRAGMENT, vertex=modern + VERTEX[VERTEX.index("void") :].replace("+ vec3", ";//"))
    assert list(shader.uniforms) == [] and middle(shader)[2] == pytest.approx(1, abs=1e-2)


def material(fragment, **options):
    vertex = (
        "varying vec3 way; void main() { way = position; gl_Position = projectionMatrix * viewMatrix * vec4(way, 1); }"
    )
    code = f"varying vec3 way;\n{fragment}"
    return three.ShaderMaterial(vertexShader=vertex, fragmentShader=code, side="DoubleSide", **options)


@pytest.mark.parametrize("hdr", [False, True])
def test_a_material_gets_the_sky_as_it_is_seen(hdr):
    box = Skybox(Sky.daylight(size=128, hdr=hdr), yaw=40, exposure=-1, position=(0, 0, 0), height=32)
    bare = box.render()
    looks = "uniform samplerCube sky; void main() { gl_FragColor = vec4(1. - textureCube(sky, way).rgb, 1); }"
    box.add(three.Mesh(three.SphereGeometry(5), material(looks)))
    assert difference(255 - box.render(), bare) < 3


def test_a_material_gets_the_clock_unless_it_has_its_own_value():
    code = "uniform float iTime, time; void main() { gl_FragColor = vec4(iTime, time, 0, 1); }"
    box = Skybox(Sky.daylight(size=64), position=(0, 0, 0), height=16)
    box.add(three.Mesh(three.SphereGeometry(5), material(code, uniforms={"time": {"value": 1.0}})))
    assert box.render(0.2)[8, 8].tolist() == [51, 255, 0]
    box.objects[0].material.fragmentShader = "\nvarying vec3 other;\nvoid main() { gl_FragColor = vec4(other, 1); }"
    with pytest.raises(nbsky.ShaderError, match="fragmentShader, line 2"):
        box.render()


def test_an_exercise_on_either_stage_is_marked_from_two_sides_whatever_the_view():
    hollowed = VERTEX.replace("vPlace = position", "vPlace = vec3(position.xy, max(position.z, 0.))")
    exercise = nbsky.Exercise("", hollowed, VERTEX, fragment=FRAGMENT, yaw=0, pitch=0)
    exercise.yaw, exercise.wireframe = 180, True
    assert exercise.grade() == 0 and "from another side" in exercise.feedback
    exercise.source = VERTEX.replace("lift + iTime", "iTime + lift")
    assert exercise.grade() == 1
    exercise = nbsky.Exercise("", FRAGMENT.replace("7", "nope"), FRAGMENT, vertex=VERTEX, geometry="box")
    assert exercise.grade() == 0 and (exercise.errors[0].stage, exercise.errors[0].line) == ("image", 2)
