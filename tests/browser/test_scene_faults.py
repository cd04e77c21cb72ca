"""Scenes at the edges: odd sizes, missing files, broken shaders, shared objects and actions."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import until
from tests.browser.picture import activity, rest
from tests.browser.test_scene import PROPS, SIZE, centre_of

RED, LIME = (255, 0, 0), (0, 255, 0)


@pytest.fixture
def lab(lab):
    lab.run(PROPS)
    return lab


@pytest.mark.parametrize("side", [20_000, 0.02, 1e-4, 1e7])
def test_a_box_of_any_size_is_in_view(lab, side):
    picture = lab.show(f"w = nbsky.Skybox(flat(0), {SIZE}); w.add(block('red', three.BoxGeometry(*[{side}] * 3))); w")
    picture.expect(RED, 0, at=(0.5, 0.5))
    picture.expect((0, 0, 0), 0, at=(0.03, 0.03))


def test_a_missing_texture_is_named_and_later_changes_still_show(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox(flat(0), position=(0, 0, 2), {SIZE})
        thing = block("red"); thing.material.map = three.ImageTexture("absent.png")
        w.add(thing); w
    """)
    expect(picture.messages).to_contain_text("absent.png")
    picture.expect(RED, 0, at=(0.5, 0.5))
    lab.run("thing.material.color = 'lime'; thing.material.map = None")
    picture.expect(LIME, 0, at=(0.5, 0.5))
    expect(picture.messages).to_be_empty()


def test_a_meshs_shader_error_shows_on_its_own_line_until_it_is_mended(lab):
    picture = lab.show(f"""
        vertex = "void main() {{ gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }}"
        code = "#include <common>\\nvoid main() {{\\n  gl_FragColor = vec4(0, nope, 0, 1);\\n}}"
        material = three.ShaderMaterial(vertexShader=vertex, fragmentShader=code)
        w = nbsky.Skybox(flat(0), position=(0, 0, 4), {SIZE}); w.add(ball(material)); w
    """)
    expect(picture.messages).to_contain_text("ShaderMaterial.fragmentShader, line 3 'nope'")
    lab.run("material.fragmentShader = code.replace('nope', '1')")
    picture.expect(LIME, 0, at=(0.5, 0.5))
    expect(picture.messages).to_be_empty()


def test_an_orbit_stays_above_the_ground(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox(flat(99), position=(0, 1, 4), navigation="orbit", ground="white", {SIZE})
        w.add(ball(three.MeshBasicMaterial(color="red"))); w
    """)
    picture.drag((0.5, 0.95), (0.5, 0.05))
    lab.wait("w.pitch > 5")
    rest(lab.page)
    assert -1 < lab.value("w.position[1]") < -0.8


def test_one_object_under_two_linked_skies_stays_in_view_in_both_orbits(lab):
    lab.show(f"""
        thing = block("red")
        a, b = (nbsky.Skybox(flat(level), position=(0, 0, 2), navigation="orbit", {SIZE}) for level in (0, 90))
        a.add(thing); b.add(thing); nbsky.link_cameras(a, b)
        ipywidgets.HBox([a, b])
    """)
    pictures = lab.picture(0), lab.picture(1)
    pictures[0].drag((0.25, 0.5), (0.75, 0.5))
    lab.wait("abs(b.yaw - 90) < 1 and abs(b.position[0] + 2) < 0.05")
    lab.run("thing.material.color = 'lime'")
    for picture in pictures:
        until(lambda: centre_of(picture.pixels(), LIME) == pytest.approx((0.5, 0.5), abs=0.02))  # noqa: B023
    lab.run("a.yaw = 180")
    for picture in pictures:
        until(lambda: picture.readout("yaw") == -180)  # noqa: B023
    assert lab.value("a.position") == pytest.approx(lab.value("b.position"), abs=0.05)


def test_add_restarts_a_stopped_action(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox(flat(0), position=(0, 0, 5), {SIZE})
        thing = block("red")
        track = three.NumberKeyframeTrack(".position[x]", times=[0, 0.1, 900], values=[0, 2, 2])
        action = three.AnimationAction(three.AnimationMixer(thing), three.AnimationClip(tracks=[track]), thing)
        w.add(action); w
    """)
    for stop in ("action.stop()", "w.remove(action)"):
        until(lambda: centre_of(picture.pixels(), RED)[0] > 0.7)
        lab.run(stop)
        picture.expect(RED, 0, at=(0.5, 0.5))
        rest(lab.page)
        lab.run("w.add(action)")
        until(lambda: activity(lab.page, 3)["draws"])


def test_a_shader_materials_errors_reach_python_and_go_once_it_is_mended(lab):
    picture = lab.show("""
        vertex = "void main() { gl_Position = vec4(position.xy, 0, 1); }"
        paint = three.ShaderMaterial(vertexShader=vertex, fragmentShader="void main() {\\n  gl_FragColor = red;\\n}")
        w = nbsky.Skybox(Sky.daylight(size=64), width=200, height=100, controls=False)
        w.add(three.Mesh(three.PlaneGeometry(2, 2), paint)); w
    """)
    lab.wait("w.errors")
    assert lab.value("w.errors[0].line, w.errors[0].text.strip()") == (2, "gl_FragColor = red;")
    lab.run("paint.fragmentShader = 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }'")
    picture.expect((255, 0, 0), 0)
    lab.wait("not w.errors")
