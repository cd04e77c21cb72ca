"""Pairs of shaders as textbooks write them, on pixels."""

import numpy as np
import pytest
import pythreejs as three
import trimesh
from PIL import Image

import nbsky
from nbsky import Exercise, Shader, Sky, Skybox
from tests.browser.picture import difference
from tests.textbook_pairs import HEAD, LAMPS, SURFACE, VERTEX

SIZE = (33, 33)
WHITE = np.ones((1, 1, 3), "float32")
#: Of the camera from a sphere of radius 1.
DISTANCE = 4.2

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def middle(shader):
    return shader.render(0, SIZE, "image")[16, 16]


def showing(value, declarations="", vertex=VERTEX, **options):
    return Shader(
        f"{HEAD}{SURFACE}{declarations}\nout vec3 c; void main() {{ c = {value}; }}", vertex=vertex, **options
    )


#: Each is 2.5 by the desktop's rules, and an error by those of GLSL ES.
CONVERTED = [
    *(
        "max(1, 2.5, 0)",
        "5 / 2.0",
        "5 / 2 + 0.5f",
        "five / 2.",
        "pow(2.5, 1)",
        "sqrt(25) / 2",
        "max(2.5, 1)",
        "min(five, 7) / 2.0",
    ),
    *(
        "clamp(2.5, 0, five)",
        "mix(2, 3, 0.5)",
        "mod(five, 3) + .5",
        "five > 4.5 ? 2.5 : 1",
        "halved(five)",
        "whole() / 2",
    ),
    *("(ivec2(five) * 0.5).y", "dot(ivec2(1, 2), vec2(0.5, 1))", "Pair(2, ivec2(1)).first + 0.5", "list[1] - 0.5"),
    *("SQUARED(five) / 10", "TWICE(1.25)", "FIVE / 2.0", "(5u + five) / 4.0", "(mat2(1) * 2 * ivec2(1)).x + .5"),
    *("which(1) + which(1.0) / 4", "textureLod(white, ivec2(0), 0).r * 2.5", "2.5 / textureSize(white, 0).x"),
    "2.5 * textureQueryLevels(white)",
    *("fma(2, 1, 0.5)", "double(2.5lf)", "late", "sample", "corners[1].y", "given + block", "constant", "-five / -2.0"),
]
DESKTOP = f"""#version 460 core
#define FIVE 5
#define TWICE(x) (2 * x)
#define SQUARED(x) x * 1.0 * x
struct Pair {{ float first; vec2 second; }};
layout(binding = 3) uniform sampler2D white;
layout(location = 7) uniform int five = 5;
uniform float given = 2, constant = sqrt(6.25);
layout(std140, binding = 0) uniform Block {{ float block; }};
const float list[2] = float[](1, 3);
const vec2 corners[] = {{ {{0, 1}}, {{2, 2.5}}, }};
float late = five / 2.0;
float halved(float x) {{ return x / 2; }}
float max(float a, float b, float c) {{ return max(a, max(b, c)); }}
float whole() {{ return 5; }}
float which(int x) {{ return 2; }}
float which(float x) {{ return x + 1; }}
out vec4 color;
void main() {{
    const float sample = late;
    float values[] = float[]({", ".join(CONVERTED)});
    color = vec4(values[int(gl_FragCoord.x)]);
    color.g *= 2;
}}"""


def lamps(place, lights, shininess):
    """What LAMPS gives on a unit sphere, seen from straight above that place."""
    total = 0
    for position, color, quadratic in lights:
        way = np.subtract(position, place)
        toward = way / np.linalg.norm(way)
        halfway = (toward + place) / np.linalg.norm(toward + place)
        lit = max(toward @ place, 0) + max(halfway @ place, 0) ** shininess / 4
        total += np.multiply(color, lit / (1 + quadratic * way @ way))
    return total


@pytest.mark.usefixtures("either_compiler")
def test_desktop_glsl_means_what_it_does_on_a_desktop():
    shader = Shader(DESKTOP, channels=[WHITE], uniforms={"block": 0.5})
    values = shader.render(0, (len(CONVERTED), 1), "image")[0, :, 0]
    assert dict(zip(CONVERTED, values, strict=True)) == pytest.approx(dict.fromkeys(CONVERTED, 2.5), abs=1e-3)

    lights = [((-3, 1, 2), (1, 0.5, 0), 0.1), ((-2, -2, 0), (0, 0.2, 0.9), 0), ((5, 1, 0), (1, 1, 1), 0)]
    given = [{"position": at, "color": color, "fading": {"quadratic": fading}} for at, color, fading in lights]
    uniforms = {"pointLights": given, "material": {"diffuse": WHITE / 2, "shininess": 6}}
    shader = Shader(LAMPS, vertex=VERTEX, uniforms=uniforms, yaw=90)
    assert middle(shader)[:3] == pytest.approx(lamps(np.array([-1, 0, 0]), lights, 6) / 2, abs=0.01)


def test_a_pair_with_no_values_is_lit_and_names_what_it_lacks():
    assert middle(Shader(LAMPS, vertex=VERTEX, channels=[WHITE]))[:3].min() > 0.3
    vertex = VERTEX.replace("out Surface", "layout (location = 5) in ivec4 aBones; uniform float lift;\nout Surface")
    shader = Shader(LAMPS, vertex=vertex.replace("(aPos,", "(aPos + aBones.xyz + lift,"))
    with pytest.warns(UserWarning, match=r"(?s)attribute ivec4 aBones, so it is zero.*set lift\..*material\.diffuse"):
        middle(shader)
    shader.uniforms = {"lift": 0, "material.diffuse": WHITE}
    with pytest.warns(UserWarning, match=r"an attribute called aBones\.$"):
        assert middle(shader)[:3].min() > 0.3


def test_inputs_are_fed_by_their_locations_or_by_a_geometrys_own_names():
    vertex = VERTEX.replace("aPos", "first").replace("aNormal", "second").replace("aTexCoords", "third")
    shader = showing("vec3(fs_in.uv, fs_in.normal.z)", vertex=vertex, geometry="plane")
    assert middle(shader) == pytest.approx([1, 1, 1, 1], abs=1e-3)
    arrays = {"position": [[-1, -1, 0], [1, -1, 0], [0, 2, 0]], "second": [[0, 0, 3]] * 3}
    own = {name: three.BufferAttribute(np.float32(rows)) for name, rows in arrays.items()}
    shader.geometry = three.BufferGeometry(attributes=own)
    with pytest.warns(UserWarning, match="vec2 third, so it is zero: the geometry has no texture coordinates"):
        assert middle(shader) == pytest.approx([0, 0, 3, 1])


def test_the_matrices_follow_a_model_matrix_that_is_set():
    declared = "uniform mat4x4 MVP, u_worldViewProjectionInverse; uniform vec3 gEyeWorldPos;"
    back = "(u_worldViewProjectionInverse * MVP * vec4(0, 0, 1, 1)).z"
    shader = showing(f"vec3(fs_in.normal.x, gEyeWorldPos.x + fs_in.place.x, {back})", declared, yaw=90)
    assert middle(shader)[:3] == pytest.approx([-1, -DISTANCE - 1, 1], abs=0.01)
    shader.uniforms.model = np.diag([2, 1, 1, 1])
    assert middle(shader)[:3] == pytest.approx([-0.5, -DISTANCE - 2, 1], abs=0.01)


def test_a_normal_matrix_leads_to_the_space_that_the_pair_is_lit_in():
    in_view = VERTEX.replace("vec3(model *", "vec3(view * model *").replace("projection * view", "projection")
    assert middle(showing("fs_in.normal", vertex=in_view, yaw=90))[:3] == pytest.approx([0, 0, 1], abs=0.01)


def test_a_picture_repeats_as_in_opengl():
    halves = np.float32([[0, 0, 1, 1]])
    shader = showing(
        "texture(wall, fs_in.uv + 0.25).rrr", "uniform sampler2D wall;", geometry="plane", channels=[halves]
    )
    assert middle(shader)[0] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("place", ["clip.xyww", "clip"])
def test_a_skybox_is_seen_from_its_middle(place):
    vertex = f"""{HEAD}layout (location = 0) in vec3 aPos; out vec3 way; uniform mat4 projection, view;
    void main() {{ way = aPos; vec4 clip = projection * view * vec4(aPos, 1); gl_Position = {place}; }}"""
    fragment = f"{HEAD}in vec3 way; out vec4 c; uniform samplerCube skybox; void main() {{ c = texture(skybox, way); }}"
    sky, view = Sky.daylight(size=256, hdr=False), {"yaw": 40, "pitch": 15}
    shader = Shader(fragment, vertex=vertex, geometry="box", channels=[sky.mirrored().rotated(yaw=180)], **view)
    assert difference(shader.render(size=SIZE), Skybox(sky, fov=60, **view).render(size=SIZE)) < 4


@pytest.mark.parametrize(
    ("slip", "line"),
    [
        (("gain = 1;", "gain = 1; uniform mat4x3 m;\n#define gain m[0]"), 18),
        (("vec3(0);", "vec3(0)"), 29),
        (("gain * sum", "gian * sum"), 31),
        (("/ 4;", "/ ivec2(4);"), 24),
    ],
)
def test_errors_are_on_the_users_lines_and_are_not_about_whole_numbers(slip, line):
    with pytest.raises(nbsky.ShaderError) as raised:
        middle(Shader(LAMPS.replace(*slip), vertex=VERTEX, channels=[WHITE]))
    assert {(error.stage, error.line) for error in raised.value.errors} == {("image", line)}


def test_desktop_code_is_inspected_and_marked():
    shader = Shader(LAMPS, vertex=VERTEX, channels=[WHITE])
    assert shader.inspect("2 * fs_in.place.z", 31, size=SIZE)[16, 16] == pytest.approx([2], abs=0.01)
    assert shader.inspect("vs_out.normal", 14, size=SIZE, stage="vertex")[16, 16] == pytest.approx([0, 0, 1], abs=0.01)
    solution = f"{HEAD}out vec4 c; void main() {{ c = vec4(gl_FragCoord.x / 600); }}"
    assert Exercise("", solution.replace("600", "60"), solution, source=solution.replace("600", "6 / 100")).grade() == 1


@pytest.mark.parametrize("declared", ["", "attribute vec3 position; uniform mat4 projectionMatrix, modelViewMatrix;"])
def test_code_that_uses_three_js_camera_keeps_a_books_names_for_itself(declared):
    vertex = f"""{declared} uniform mat4 matrix;
    void main() {{ gl_Position = projectionMatrix * modelViewMatrix * matrix * vec4(position, 1.0); }}"""
    fragment = """uniform vec3 eye, lightColor; uniform mat4 view;
    void main() { gl_FragColor = view * vec4(eye + lightColor + vec3(0.25, 0.5, 0.75), 1.0); }"""
    shader = Shader(fragment, vertex=vertex, yaw=90)
    assert shader.uniforms.eye == (0, 0, 0)
    assert middle(shader)[:3] == pytest.approx((0.25, 0.5, 0.75))


def test_a_sampler_reads_a_sky_as_the_type_that_it_is_declared_with():
    faces = [np.full((4, 4, 3), 51 * at, "uint8") for at in range(6)]
    value = (
        "vec3(texture(around, vec3(0, 1, 0)).r, texture(other, vec3(0, -1, 0)).r, texture(whole, vec2(0.5, 0.02)).r)"
    )
    options = {"channels": {"around": faces, "whole": Sky.open(faces)}, "uniforms": {"other": faces}}
    shader = showing(value, "uniform samplerCube around, other; uniform sampler2D whole;", **options)
    assert middle(shader)[:3] == pytest.approx((0.8, 1, 1), abs=0.01)
    with pytest.warns(UserWarning, match="around is a samplerCube, so it reads a picture as black"):
        shader.channels = {"around": nbsky.Channel(faces[0])}


def test_each_of_a_models_materials_feeds_the_samplers_that_have_no_channel():
    def square(x, **material):
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        visual = trimesh.visual.TextureVisuals(corners, trimesh.visual.material.PBRMaterial(**material))
        return trimesh.Trimesh(np.c_[np.add(corners, (x, 0)), [0] * 4], [(0, 1, 2), (0, 2, 3)], visual=visual)

    halves = Image.fromarray(np.array([[(200, 60, 0)]] * 8 + [[(100, 180, 0)]] * 8, "uint8"))
    left = square(-1, baseColorTexture=halves.resize((2, 16)), metallicRoughnessTexture=halves, normalTexture=halves)
    model = trimesh.Scene([left, square(0, baseColorFactor=(255, 0, 0), roughnessFactor=0.2)]).export(file_type="glb")
    samplers = ("texture_diffuse1", "material.roughness", "normalMap")
    value = f"vec3({', '.join(f'texture({name}, fs_in.uv / 2).r' for name in samplers)})"
    declared = "uniform sampler2D texture_diffuse1, normalMap; struct M { sampler2D roughness; }; uniform M material;"
    shader = showing(value, declared, geometry=nbsky.Model(model))
    seen = 255 * shader.render(0, SIZE, "image")[[13, 19, 16], [10, 10, 22], :3]
    assert seen == pytest.approx(np.array([(200, 60, 200), (100, 180, 100), (255, 51, 128)]), abs=1.5)
    shader.channels = {"texture_diffuse1": WHITE}
    assert 255 * shader.render(0, SIZE, "image")[13, 10, :2] == pytest.approx((255, 60), abs=1.5)


def test_a_kind_of_sampler_that_nothing_can_feed_is_named():
    with pytest.raises(nbsky.ShaderError, match="nothing to give a sampler2DShadow"):
        middle(showing("vec3(texture(depths, vec3(0)))", "uniform sampler2DShadow depths;"))
