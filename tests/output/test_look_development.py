"""Turning, blurring and hiding a sky around objects, its tone maps, its projected ground, and a picture of light."""

import numpy as np
import pytest
import pythreejs as three

from nbsky import Layer, Marker, Model, Shader, Sky, Skybox
from nbsky.sky.model.tone import TONE_MAPS, to_linear, tonemap
from tests.browser.picture import difference
from tests.browser.props import FACES, ball, block, faces, flat, metal, sunny
from tests.browser.test_scene import centre_of
from tests.models.specimens import png, quad_writer

SIZE = {"width": 120, "height": 120}
FROM_ABOVE = {"pitch": -90, "fov": 40, "position": (0, 15, 0), **SIZE}
SUNNY = Sky.open(sunny(40, 45) + np.float32([0, 0.1, 0.3]) * np.linspace(0, 1, 256, dtype="f4")[:, None])
EVEN = Sky.open(flat(0.5), hdr=True)


def test_turning_the_sky_is_the_same_as_turning_the_objects_and_the_camera_back():
    seen = three.ShaderMaterial(
        vertexShader="void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }",
        fragmentShader="uniform samplerCube sky; void main() { gl_FragColor = texture(sky, -cameraPosition); }",
    )
    layer = Layer(np.arange(32.0).reshape(4, 8), opacity=0.3)
    box = Skybox(SUNNY, 0, -20, position=(0, 1, 3), ground=True, layers=[layer], markers=[Marker(20, 10)], **SIZE)
    box.add(ball(metal(0.2), 0.7), ball(seen, 0.3, position=(0, 1.2, 0)))
    before = box.render(lettering=False)
    box.sky_yaw = 90
    assert difference(box.render(lettering=False), before) > 4
    x, _, z = box.sunlight.position
    assert np.degrees(np.arctan2(x, -z)) == pytest.approx(130, abs=1.5)
    box.yaw, box.position = 90, (-3, 1, 0)
    assert difference(box.render(lettering=False), before) < 0.5


def test_the_background_changes_and_the_light_does_not():
    box = Skybox(SUNNY, 40, 45, fov=60, position=(0, 0, 0), **SIZE)
    box.add(ball(metal(0.3), 0.15, position=(0.45 - 0.2, 0.71, -0.54 - 0.17)))
    sharp = box.render(buffer="linear")
    box.background = False
    cut_out = box.render(buffer="linear")
    solid, clear = cut_out[..., 3] == 1, cut_out[..., 3] == 0
    assert solid.sum() > 500 and clear.sum() > 10_000 and not cut_out[clear].any()
    assert np.array_equal(box.render()[..., 3] == 255, solid)
    box.background = "#336699"
    assert (box.render()[clear] == (0x33, 0x66, 0x99)).all()
    box.background, box.background_blur = True, 0.5
    blurred = box.render(buffer="linear")
    for picture in (cut_out, blurred):
        assert picture[solid] == pytest.approx(sharp[solid], rel=1e-5)
    assert blurred[clear].max() < sharp[clear].max() / 10


def test_glass_shows_a_sky_that_is_hidden():
    writer = quad_writer()
    clear = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    writer.document["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": clear}]
    writer.document["extensionsUsed"] = list(clear)
    box = Skybox(SUNNY, position=(0, 0, 3), background=False, **SIZE)
    box.add(Model(writer.finish()))
    cut_out = box.render()
    box.background = True
    assert cut_out[60, 60].tolist() == [*box.render()[60, 60], 255] and not cut_out[5, 5].any()


def test_a_blur_keeps_the_skys_energy_and_its_directions():
    box = Skybox(SUNNY, 40, 45, fov=60, **SIZE)
    x, y = (np.mgrid[:400, :400] - 199.5) / 200 * np.tan(np.radians(30))
    solid_angles = (1 + x**2 + y**2) ** -1.5
    sharp, blurred = (
        (box.render(size=(400, 400), buffer="linear")[..., 0] * solid_angles).sum() for box.background_blur in (0, 0.45)
    )
    assert blurred == pytest.approx(sharp, rel=0.05)
    box = Skybox(faces, 90, sky_yaw=180, background_blur=0.45, **SIZE)
    assert difference(box.render()[60, 60], FACES["left"]) < 1.5


@pytest.mark.parametrize("tone_map", TONE_MAPS)
def test_the_picture_is_its_light_through_the_tone_map(tone_map):
    """three.js has its own AgX and neutral curves, so this also checks Python's."""
    box = Skybox(SUNNY, 40, 30, position=(0, 0, 0), exposure=2.5, tone_map=tone_map, **SIZE)
    box.add(block("#e08030", three.BoxBufferGeometry(1, 1, 1), position=(1.5, 0.5, -2)))
    light = box.render(buffer="linear")
    assert light.dtype == np.float32 and light.shape == (120, 120, 4)
    assert light[88, 55, :3] == pytest.approx(to_linear(np.uint8([0xE0, 0x80, 0x30])), rel=0.01)
    away = np.abs(box.render().astype(int) - tonemap(light[..., :3], 2.5, tone_map))
    assert np.percentile(away, 97) <= 1  # The screen's edges are smoothed after the curve.
    assert difference(box.render()[:30, :30], np.asarray(box.snapshot())[:30, :30]) < 1.5


@pytest.mark.parametrize("projection", ["perspective", "fisheye"])
def test_light_is_not_capped_or_exposed(projection):
    box = Skybox(flat(3e5), exposure=-18, projection=projection, position=(0, 0, 3), **SIZE)
    box.add(ball(three.MeshLambertMaterial(color="#bcbcbc")))
    light = box.render(buffer="linear")
    assert light[0, 0] == pytest.approx([3e5, 3e5, 3e5, 1], rel=0.01)
    assert light[60, 60, :3] == pytest.approx([0.503 * 3e5] * 3, rel=0.02)


def test_an_8_bit_sky_gives_its_light_and_is_not_tone_mapped_twice():
    box = Skybox(flat(128), tone_map="agx", **SIZE)
    assert (box.render() == 128).all()
    assert box.render(buffer="linear")[..., :3] == pytest.approx(0.2158, abs=1e-3)


def test_a_projected_ground_stays_under_an_object_as_the_camera_moves():
    sky = flat(0).repeat(16, 0).repeat(16, 1)
    sky[189:195, 381:387] = 255  # At yaw 90 and pitch -45: from a height of 2, that is the ground at x = 2.
    box = Skybox(sky, 0, -35, ground="projected", tripod_height=2, ground_height=0, sunlight=False, **SIZE)
    coin = block("lime", three.BoxBufferGeometry(0.2, 0.01, 0.2), position=(2, 0, 0))
    box.add(coin, block("black", position=(-2, 0, 0)))
    for box.position, box.projection in [((1, 3, 4), "perspective"), ((2.5, 1.5, 2), "fisheye")]:
        coin.visible = True
        wanted = centre_of(box.render(), (0, 255, 0), 100)
        coin.visible = False
        assert centre_of(box.render(), (255, 255, 255), 100) == pytest.approx(wanted, abs=0.015)


def test_a_ball_on_a_projected_ground_hides_as_much_sky_as_it_should():
    box = Skybox(EVEN, ground="projected", **FROM_ABOVE)
    box.add(ball(), ball(radius=0.01, position=(0, 0, 1.5)))
    light = box.render(size=(240, 240), buffer="linear")[120, :, 0]
    away = np.abs(np.arange(240) - 119.5) / 120 * 16 * np.tan(np.radians(20))
    near = (away > 1.2) & (away < 2.2)
    # A unit sphere that rests on a plane hides 1 / d³ of the sky from a point at d from its centre.
    assert 1 - light[near] / 0.5 == pytest.approx(np.hypot(away[near], 1) ** -3, abs=0.03)
    box.shadows = False
    assert box.render(size=(240, 240), buffer="linear")[120, near, 0] == pytest.approx(0.5, rel=1e-3)


def test_the_reference_balls_mirror_the_sky_and_take_18_percent_of_its_light():
    box = Skybox(EVEN, reference_balls=True, width=400, height=200)
    chrome, grey = box.render(buffer="linear")[172, [319, 371], 0]
    assert (chrome, grey) == pytest.approx((0.5, 0.09), rel=0.03)
    box.sky, box.sky_yaw = faces, 90
    assert difference(box.render()[172, 319], FACES["right"]) < 4


def test_a_models_materials_are_replaced_and_restored(tmp_path):
    (tmp_path / "new.png").write_bytes(png((0, 255, 0), (255, 255, 0)))
    box = Skybox(EVEN, position=(0, 0, 1.5), tone_map="linear", **SIZE)
    model = box.add(Model(quad_writer(png((255, 0, 0), (0, 0, 255))).finish()))
    twin = box.add(model.copy(position=(0, 0, -1), scale=9))
    own = box.render()
    model.material = three.MeshBasicMaterial(map=three.ImageTexture(str(tmp_path / "new.png")))
    assert difference(box.render()[[30, 90], 60], [(0, 255, 0), (255, 255, 0)]) < 3
    assert twin.material is None and np.array_equal(box.render()[:3], own[:3])
    model.material.color = "red"
    assert difference(box.render()[90, 60], (255, 0, 0)) < 3
    uv = Shader("varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, 0, 1); }", geometry=model, **SIZE)
    replaced = uv.render()
    model.material = None
    assert np.array_equal(uv.render(), replaced)
    assert np.array_equal(box.render(), own)
