"""How pythreejs objects look under a sky."""

import numpy as np
import pytest
import pythreejs as three

from nbsky import Skybox
from nbsky.sky.model.directions import direction
from tests.browser.picture import difference
from tests.browser.props import ball, block, faces, flat, metal
from tests.browser.test_scene import centre_of

SIZE = {"width": 200, "height": 200}


def test_rough_metal_blurs_an_hdr_sky_and_shares_its_tone_map():
    halves = flat(0.05).repeat(8, 0).repeat(8, 1)
    halves[:64] = 3
    box, thing = Skybox(halves, fov=6, position=(0, 0, 20), **SIZE), ball(metal())
    box.add(thing)
    widths = []
    for thing.material.roughness in (0, 0.3, 0.6):
        for box.exposure in (0, -2):
            pixels = box.render().astype(int)
            if thing.material.roughness == 0:
                assert difference(pixels[[70, 130], 100], pixels[[2, 197], 2]) < 3
        column = pixels[50:150, 100, 0]
        widths.append(((column > pixels[197, 2, 0] + 15) & (column < pixels[2, 2, 0] - 15)).sum())
    assert widths[0] < 5 < widths[1] < widths[2] / 1.5


def test_a_matte_ball_takes_the_skys_ambient_light():
    """All the materials under one sky and then the other, since each change of sky takes seconds to prefilter."""
    materials = [
        kind(color="white", metalness=0, roughness=1)
        for kind in (three.MeshStandardMaterial, three.MeshPhysicalMaterial)
    ]
    materials += [kind(color="white") for kind in (three.MeshLambertMaterial, three.MeshPhongMaterial)]
    box, thing = Skybox(flat(128), **SIZE), ball()
    box.add(thing)
    for thing.material in materials:
        assert difference(box.render()[100, 100], (128, 128, 128)) <= 3, thing.material.type
    box.sky = [flat(0)[:, :16]] * 4 + [faces["front"], faces["back"]]
    for thing.material in materials:
        above, below = box.render()[[66, 134], 100].astype(int)
        assert above[0] > above[2] + 40 and below[2] > below[0] + 40, thing.material.type


def test_each_added_light_has_its_own_colour_and_shadow_on_the_users_floor():
    box = Skybox(flat(0), pitch=-90, fov=50, position=(0, 12, 0), **SIZE)
    lying = {"position": (0, -1, 0), "quaternion": (-(0.5**0.5), 0, 0, 0.5**0.5)}
    floor = three.Mesh(three.PlaneBufferGeometry(500, 500), three.MeshLambertMaterial(color="white"), **lying)
    box.add(ball(), floor, three.DirectionalLight(color="red", position=(2, 1, 0)))
    box.add(three.DirectionalLight(color="blue", position=(-2, 1, 0)))
    pixels = box.render() > 60
    assert pixels[100, 65].tolist() == [False, False, True]
    assert pixels[100, 135].tolist() == [True, False, False]
    assert pixels[[20, 85], [100, 45]].tolist() == [[True, False, True]] * 2


def test_points_keep_their_size_in_the_picture_at_any_resolution():
    box = Skybox(flat(0), position=(0, 0, 2), **SIZE)
    place = three.BufferGeometry(attributes={"position": three.BufferAttribute(np.zeros((1, 3), "float32"))})
    box.add(three.Points(place, three.PointsMaterial(color="white", size=0.4)))
    for side in (200, 400):
        assert (box.render(size=(side, side))[side // 2, :, 0] > 127).sum() == side / 10


def test_objects_bend_with_the_sky_in_every_projection():
    dot = flat(0).repeat(16, 0).repeat(16, 1)
    dot[150:156, 310:316] = 255
    box = Skybox(dot, yaw=10, pitch=5, roll=20, fov=130, position=(0, 0, 0), **SIZE)
    place = direction(313 / 512 * 360 - 180, 90 - 153 / 256 * 180) * 4
    thing = block("lime", position=tuple(place.tolist()))
    box.add(thing)
    for box.projection in ("perspective", "fisheye", "planet", "equirect"):
        thing.visible = False
        feature = centre_of(box.render(), (255, 255, 255), 150)
        thing.visible = True
        assert centre_of(box.render(), (0, 255, 0), 100) == pytest.approx(feature, abs=0.01)
