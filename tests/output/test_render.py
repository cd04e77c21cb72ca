"""`render`, with no page open."""

import asyncio
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import pythreejs as three
from traitlets import TraitError

import nbsky
from nbsky import Sky, teaching
from tests.browser.picture import difference
from tests.output.shaders import CLOCK, COUNTER, GRADIENT, image

SMALL = {"width": 96, "height": 48}
RED, GREEN = (np.full((8, 16, 3), color, "uint8") for color in ((255, 0, 0), (0, 255, 0)))


def counter():
    return nbsky.Shader(CLOCK, buffers={"A": nbsky.Buffer(COUNTER, ["A"])}, **SMALL)


def test_a_shader_is_drawn_at_the_very_time_top_row_first():
    shader = nbsky.Shader(CLOCK, height=20, paused=True)
    shader.step(5)
    picture = shader.render(1234.5, buffer="image")
    assert (picture.shape, picture.dtype) == ((20, 40, 4), np.float32)
    assert picture[0, 0].tolist() == [1234.5, 74070, 19.5, 1]
    screen = shader.render(0.2, (7, 3))
    assert (screen.shape, screen.dtype, screen[2, 0, 0]) == ((3, 7, 3), np.uint8, 51)
    assert screen.flags.writeable


@pytest.mark.parametrize(("time", "frames"), [(0, 1), (10 / 60, 11), (0.333, 21), (5, 301)])
def test_feedback_is_replayed_in_steps(time, frames):
    assert counter().render(time, buffer="Buffer A")[3, 3, :2] == pytest.approx([frames, frames / 60], rel=1e-5)


def test_the_date_is_the_same_every_time_and_a_loop_may_be_running():
    shader = nbsky.Shader(image("iDate"), **SMALL)

    async def inside():
        return shader.render(2, buffer="image")

    with ThreadPoolExecutor() as pool:  # The main thread may have the loop of the pages' Playwright.
        later = pool.submit(asyncio.run, inside()).result()
    assert (later == shader.render(buffer="image")).all()
    dated = nbsky.Shader(image("iDate.w"), **SMALL)
    assert dated.render(2, buffer="image")[0, 0, 0] - dated.render(buffer="image")[0, 0, 0] == 2


def test_code_that_does_not_compile_raises_and_the_next_call_works():
    shader = nbsky.Shader("\n" + image("oops"), **SMALL)
    with pytest.raises(nbsky.ShaderError, match=r"line 3.*oops") as caught:
        shader.render()
    assert isinstance(caught.value, ValueError)
    assert pickle.loads(pickle.dumps(caught.value)).errors[0].line == 3
    shader.source = image("1.0")
    assert shader.render().min() == 255
    with pytest.raises(nbsky.ShaderError, match="hidden, line 2"):
        nbsky.Reveal(image("oops")).render()
    box = nbsky.Skybox(RED, **SMALL)
    stages = {"vertexShader": "void main() { gl_Position = vec4(0); }", "fragmentShader": "void main() { oops; }"}
    box.add(three.Mesh(three.BoxGeometry(), three.ShaderMaterial(**stages)))
    with pytest.raises(nbsky.ShaderError, match="fragmentShader, line 1"):
        box.render()


@pytest.mark.parametrize("wrong", [{"time": -1}, {"time": np.nan}, {"size": (0, 5)}, {"size": 9}, {"buffer": "B"}])
def test_bad_arguments_are_named(wrong):
    with pytest.raises((ValueError, TraitError), match=next(iter(wrong))):
        counter().render(**wrong)


def test_a_sky_is_as_python_sees_it_whatever_was_rendered_before():
    sky = Sky.grid()
    box = nbsky.Skybox(sky, yaw=30, pitch=20, **SMALL)
    first = box.render(size=(320, 160))
    assert difference(first, sky.view(30, 20, size=(320, 160))) < 3
    box.render(size=(8, 1200))
    assert (box.render(size=(320, 160)) == first).all()


def test_objects_and_markers_show_and_follow_changes():
    box = nbsky.Skybox(RED, position=(0, 0, 3), markers=[nbsky.Marker(35, 0, color="blue")], width=200, height=100)
    assert box.render()[50, 100].tolist() == [255, 0, 0]
    cube = three.Mesh(three.BoxGeometry(), three.MeshBasicMaterial(color="lime"))
    box.add(cube)
    picture = box.render()
    assert picture[50, 100].tolist() == [0, 255, 0]
    assert picture[50, 145].tolist() == [0, 0, 255]

    track = three.VectorKeyframeTrack(".position", times=[0, 2], values=[0, 0, 0, 0, 2, 0])
    action = three.AnimationAction(three.AnimationMixer(cube), three.AnimationClip(tracks=[track], duration=2), cube)
    action.play()
    moved = box.render(1)
    action.stop()
    cube.position = (0, 1, 0)
    assert difference(moved, box.render()) < 0.05 < difference(moved, picture)


def test_autorotation_a_flight_and_a_tour_run_from_their_start():
    sky = Sky.grid().preview()

    def facing(yaw):
        return nbsky.Skybox(sky, yaw, **SMALL).render()

    assert difference(nbsky.Skybox(sky, 10, autorotate=20, **SMALL).render(1.51), facing(40.2)) < 0.05
    box = nbsky.Skybox(sky, 10, **SMALL)
    box.look_at(70, 0, duration=2)
    for time, yaw in [(0, 10), (1, 40), (3, 70)]:
        assert difference(box.render(time), facing(yaw)) < 0.05
    assert box.yaw == 10
    box.play([nbsky.Stop(20, duration=0.11, hold=0.1), nbsky.Stop(60, duration=1), nbsky.Stop(0, sky=GREEN)])
    assert difference(box.render(0.71), facing(40)) < 0.05
    assert difference(box.render(9), (0, 255, 0)) == 0
    box.yaw = -50
    assert difference(box.render(1), facing(-50)) == 0


def test_timed_strokes_follow_one_another():
    reveal = nbsky.Reveal(GREEN, "black", decay=1, brush_radius=0.05, width=200, height=100)
    reveal.stroke([(0, 0.25), (0.1, 0.25), (1, 0.25)], duration=1)
    reveal.stroke([(0, 0.75), (1, 0.75)], duration=2)
    reveal.stroke([(0.5, 0.5)])
    for time, upper, lower in [(0, 0, 0), (0.5, 0.5, 0), (1.5, 1, 0.25), (4, 1, 1)]:
        trail = reveal.render(time, buffer="trail")[..., 0] > 0.5
        assert [trail[25].mean(), trail[75].mean()] == pytest.approx([upper, lower], abs=0.025)
        assert trail[50, 100]
    reveal.clear()
    assert reveal.render(1).max() == 0


def test_a_hidden_shader_brings_its_buffers_channels_and_uniforms(tmp_path):
    code = image(
        "gain, texelFetch(iChannel0, ivec2(0), 0).r / 255.0, texture(iChannel1, vec2(0.5)).g, 1.0",
        "uniform float gain; // 0.2",
    )
    shader = nbsky.Shader(code, channels=["A", GREEN], buffers={"A": nbsky.Buffer(COUNTER, ["A"])})
    reveal = nbsky.Reveal(shader, show="hidden", **SMALL)
    assert reveal.render(10 / 60)[9, 9].tolist() == [51, 11, 255]
    reveal.uniforms.gain = 0.4
    assert shader.uniforms.gain == 0.4
    shader.source = code.replace("(gain,", "(2.0 * gain,")
    shader.close()
    assert reveal.render()[9, 9].tolist() == [204, 1, 255]

    (tmp_path / "A.GLSL").write_text(image("level", "uniform float level; // 0.6"))
    reveal.hidden = tmp_path / "A.GLSL"
    assert list(reveal.uniforms) == ["level"] and difference(reveal.render(), [153] * 3) == 0


def test_a_uniform_added_to_a_material_gets_a_trait():
    reveal = nbsky.Reveal(base="white", **SMALL)
    source = reveal.material.fragmentShader.replace("out vec4 color;", "out vec4 color;\nuniform float dim; // 0.4")
    reveal.material.fragmentShader = source.replace("vec4(base(), 1.0)", "vec4(base() * dim, 1.0)")
    assert list(reveal.uniforms) == ["dim"] and reveal.render().max() == 102
    reveal.uniforms.dim = 0.2
    assert reveal.render().max() == 51


def test_a_transparent_base_gives_straight_alpha():
    reveal = nbsky.Reveal(GREEN, "Transparent", 0.5, halo=0, grain=0, **SMALL)
    reveal.stroke([(0.5, 0.5)])
    picture = reveal.render(1 / 60)
    assert picture[0, 0, 3] == 0 and picture[24, 48] == pytest.approx([0, 255, 0, 128], abs=1)


@pytest.mark.parametrize("name", ["SkyboxAnatomy", "RevealStages", "ShadowMap"])
def test_a_figure_renders_the_same_twice(name):
    figure = getattr(teaching, name)(width=200, height=80)
    picture = figure.render(0.2)
    assert picture.std() > 10 and (figure.render(0.2) == picture).all()


CUBEMAP = """uniform float gain; // 1.0
void mainCubemap(out vec4 color, in vec2 pixel, in vec3 origin, in vec3 ray) {
    color = vec4(gain * (0.5 + 0.5 * ray) + iTime, 1.0);
}"""


def test_a_sky_from_a_shader_has_gls_orientation(tmp_path):
    sky = Sky.from_shader(CUBEMAP + GRADIENT, 32)
    assert not sky.is_hdr and sky.size == (32, 32)
    for yaw, pitch in [(0, 0), (80, 20), (-150, -30), (20, 70), (-100, -75)]:
        a, b = np.radians([yaw, pitch])
        ray = np.array([np.sin(a) * np.cos(b), np.sin(b), np.cos(a) * np.cos(b)])
        assert sky.sample(yaw, pitch) == pytest.approx(255 * (0.5 + 0.5 * ray), abs=1.5)
    (tmp_path / "sky.glsl").write_text(CUBEMAP)
    bright = Sky.from_shader(tmp_path / "sky.glsl", 32, hdr=True, time=2, uniforms={"gain": 100})
    assert bright.is_hdr and bright.sample(0, 0) == pytest.approx([52, 52, 102], abs=0.2)
    with pytest.raises(nbsky.ShaderError, match=r"line 3"):
        Sky.from_shader(CUBEMAP.replace("iTime", "oops"))
    with pytest.raises(ValueError, match="mainCubemap"):
        Sky.from_shader(GRADIENT)


def test_fine_detail_is_averaged_even_at_the_seam():
    noise = np.random.default_rng(0).integers(0, 2, (512, 1024, 1), "uint8").repeat(3, 2) * 255
    middle = nbsky.Skybox(noise, yaw=180, fov=120).render(size=(320, 200))[80:120, 140:180]
    assert middle.std() < 55, "one lookup a pixel gives about 85"
    assert middle.mean(axis=(0, 2)) == pytest.approx(128, abs=30)
