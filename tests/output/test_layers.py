"""Layers, their trails and the guides, on pixels."""

import numpy as np
import pytest
import pythreejs as three

from nbsky import Layer, Marker, Sky, Skybox, direction_to_pixel, pixel_to_direction
from tests.browser.picture import difference

BLACK, WHITE = (np.full((8, 16, 3), level, "uint8") for level in (0, 255))
SIZE = (120, 80)
YAW, PITCH = pixel_to_direction(np.arange(256), np.arange(128)[:, None], (256, 128))
MASK = np.where(PITCH > 20, 1, np.where(YAW > 0, 7, 20))
DEPTH = 20 + 10 * np.sin(np.radians(YAW)) * np.cos(np.radians(PITCH)) + 5 * np.sin(np.radians(PITCH))
GREY = {"cmap": ["black", "white"], "vmin": 5, "vmax": 35, "opacity": 1}


def test_values_show_as_python_converts_them_in_every_projection_and_shape():
    holed = np.where(np.hypot(YAW - 150, PITCH) < 12, np.nan, DEPTH)
    layers = [
        Layer(holed, **GREY),
        Layer(Layer(holed).faces(), **GREY),
        Layer(holed[20:90, :100], span=(120, 240, 50, -30), **GREY),
        Layer(holed[:60, :90], yaw=170, pitch=15, roll=20, fov=50, **GREY),
    ]
    box = Skybox(BLACK, yaw=160, pitch=10, roll=5)
    for layer, projection in [*zip(layers, ["planet", "fisheye", "equirect", "perspective"], strict=True)]:
        box.layers, box.projection, box.fov = [layer], projection, 110
        values = layer.view(160, 10, 110, SIZE, 5, projection)
        errors = np.abs(box.render(size=SIZE, lettering=False)[..., 0] - np.nan_to_num((values - 5) / 30 * 255))
        assert np.isnan(values).any() and (errors < 2.5).mean() > 0.96, projection


def test_labels_keep_their_colours_and_zero_is_clear():
    colors = {1: (255, 0, 0), 7: (0, 255, 0), 20: (0, 0, 255)}
    layer = Layer(np.where(PITCH < -20, 0, MASK), cmap=colors, opacity=1)
    box = Skybox(WHITE, layers=[layer])
    shown = {tuple(pixel) for pixel in box.render(size=SIZE, lettering=False).reshape(-1, 3).tolist()}
    assert shown == {*colors.values(), (255, 255, 255)}
    layer.opacity = 0.6
    assert box.render(size=SIZE, lettering=False)[40, 80] == pytest.approx([102, 255, 102], abs=1)
    many = np.arange(128 * 256).reshape(128, 256) // 16 + 10**12
    box.layers = [Layer(many, cmap=["red", "blue"], opacity=1)]
    is_red = box.layers[0].view(size=SIZE) % 2 == 1
    assert ((box.render(size=SIZE, lettering=False)[..., 0] > 200) == is_red).mean() > 0.98


def test_a_function_serves_as_a_colour_map_and_large_values_stay_apart():
    def reds(shares):
        return np.stack([shares, 0 * shares, 0 * shares, 1 + 0 * shares], axis=-1)

    box = Skybox(WHITE, layers=[Layer(DEPTH + 1.7e9, cmap=reds, vmin=1.7e9 + 5, vmax=1.7e9 + 35, opacity=1)])
    assert difference(box.render(size=SIZE, lettering=False)[..., 0], (Layer(DEPTH).view(size=SIZE) - 5) / 30 * 255) < 1


def test_pictures_and_skies_stack_in_order_under_objects():
    sticker = np.zeros((128, 256, 4), "uint8")
    sticker[PITCH > 15] = 0, 255, 0, 128
    part = Sky.open(np.full((32, 32, 3), (0, 0, 200), "uint8"), span=(0, 90, 45, -45))
    fillers = [Layer(np.zeros((2, 4), int)) for _ in range(5)]
    box = Skybox(BLACK, position=(0, 0, 4), layers=[Layer(part, opacity=1), *fillers, Layer(sticker, opacity=1)])
    box.add(three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial(color="red")))
    for box.projection in ("perspective", "fisheye"):
        picture = box.render(size=SIZE)
        expected = [(255, 0, 0), (0, 0, 200), (0, 128, 100), (0, 128, 0), (0, 0, 0)]
        assert difference(picture[[40, 60, 8, 8, 60], [62, 90, 80, 40, 30]], expected) < 1


def test_the_trail_is_pythons_mask_at_a_pole_and_over_the_wrap():
    layer = Layer(Sky.open(WHITE), reveal=True, decay=1)
    box = Skybox(BLACK, layers=[layer], projection="equirect", fov=180)
    layer.brush_radius = 0.08
    layer.stroke([(0, 90)])
    layer.stroke([(150, -20), (-150, 30), (-40, 0)])
    mask = layer.mask(128)
    assert 0.1 < mask.mean() < 0.4
    assert np.abs(box.render(1, (128, 64))[..., 0] - 255 * mask).max() < 4
    assert np.abs(box.render(size=(128, 64), buffer="trail")[..., 0] - mask).max() < 0.015
    layer.clear()
    assert not box.render(size=SIZE).any()


def test_a_timed_stroke_moves_on_and_fades_by_its_decay():
    layer = Layer(Sky.open(WHITE), reveal=True, decay=0.98, softness=0.1, brush_radius=0.05)
    layer.stroke([(-40, 0)])
    layer.stroke([(0, 0), (40, 0)], duration=8)
    box = Skybox(BLACK, layers=[layer])
    columns = direction_to_pixel([-40, 2, 40], 0, SIZE, box)[0].round().astype(int)
    assert box.render(0.5, SIZE)[40, columns, 0] == pytest.approx([255 * 0.98**30, 255, 0], abs=2)
    # By now the fade has been applied to the cube itself once.
    assert box.render(9, SIZE)[40, columns, 0] == pytest.approx([0, 0, 255 * 0.98**60], abs=2)


def test_guides_mark_only_the_bad_seams():
    def reds(box):
        picture = box.render(size=(240, 120))
        return pixel_to_direction(*np.argwhere((picture[..., 0] > 240) & (picture[..., 1] < 60)).T[::-1], (240, 120))[0]

    faces = Sky.daylight(size=256).faces()
    box = Skybox(faces, projection="equirect", fov=180)
    plain = box.render(size=(240, 120))
    box.guides = True
    assert difference(box.render(size=(240, 120))[:, 150], plain[:, 150]) > 10 and not len(reds(box))
    box.sky = faces | {"right": faces["right"] // 2}
    assert (reds(box).min(), reds(box).max()) == pytest.approx((45, 135), abs=4)


def test_a_figure_has_its_labels_and_legends():
    layers = [Layer(DEPTH, cmap=["red", "red"], opacity=0, name="depth"), Layer(MASK, cmap=["lime"], opacity=0)]
    box = Skybox(BLACK, layers=layers, markers=[Marker(0, 20, "a label", color="black")], width=400, height=240)
    picture = box.render()
    assert (picture[:110].min(axis=2) > 200).sum() > 20
    assert (picture[120:] == [255, 0, 0]).all(axis=2).sum() > 1000 and (picture[120:] == [0, 255, 0]).all(
        axis=2
    ).sum() > 150
    assert not box.render(lettering=False)[120:].any()
