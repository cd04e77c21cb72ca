"""Layers, the brush, dragged markers and picking, with a real pointer."""

import numpy as np
import pytest

from nbsky import Layer, Model, Sky, Skybox
from tests.browser.hosts import until
from tests.browser.picture import rest
from tests.models.specimens import png, quad_writer

BLACK = "np.zeros((8, 16, 3), 'uint8')"
SETUP = f"""
    depth = np.tile(np.repeat([10.0, 20.0, 30.0, np.nan], 16), (32, 1))
    layer = nbsky.Layer(depth, cmap=["black", "white"], opacity=1, name="<b>depth</b>")
    mask = nbsky.Layer(np.repeat([7, 0], 16)[:, None].repeat(64, 1), labels={{7: "roof"}}, opacity=0, name="mask")
    w = nbsky.Skybox({BLACK}, layers=[layer, mask], width=400, height=200, projection="equirect", fov=180); w
"""


def test_a_layers_controls_legend_and_values(lab):
    picture = lab.show(SETUP)
    picture.expect((128, 128, 128), 1, at=(0.375, 0.5))
    assert picture.widget.locator(".nbsky-keys").inner_text().split() == ["<b>depth</b>", "10", "30", "mask", "roof"]
    for x, text in {0.375: "20", 0.9: "missing"}.items():
        picture.move(x, 0.2)
        picture.widget.get_by_text(f"<b>depth</b>: {text}\nmask: roof (7)").wait_for()
    picture.slide("vmax", 0.5)
    picture.expect((255, 255, 255), 1, at=(0.375, 0.5))
    lab.wait("layer.vmax == 20")
    picture.widget.get_by_role("checkbox", name="<b>depth</b>").uncheck()
    lab.wait("not layer.visible")
    picture.expect((0, 0, 0), 0, at=(0.375, 0.5))
    lab.run("layer.visible, layer.vmax, layer.cmap = True, 25, ['black', 'red']")
    picture.expect((170, 0, 0), 1, at=(0.375, 0.5))
    assert picture.readout("vmax") == 25
    lab.run("first = w.capture(); w.layers = []")
    assert lab.captured("first")[100, 150] == pytest.approx([170, 0, 0], abs=2)
    picture.expect((0, 0, 0), 0)
    assert not picture.control("vmax").count()


def test_paint_sticks_to_the_sphere_and_reaches_python(lab):
    picture = lab.show(f"""
        layer = nbsky.Layer(255 + {BLACK}, reveal=True, decay=1)
        w = nbsky.Skybox({BLACK}, layers=[layer], width=400, height=200, yaw=180); w
    """)
    lab.captured("w.capture()")
    picture.widget.get_by_role("button", name="Paint by dragging").dispatch_event("click")
    picture.drag((0.4, 0.5), (0.6, 0.5))
    lab.wait("layer.mask(360)[90, [-12, 0, 12]].min() > 0.9 and not layer.mask(360)[:, 40:-40].any() and w.yaw == -180")
    lab.run("w.yaw = 140")
    picture.expect((255, 255, 255), 1, at=(0.77, 0.5))
    assert not picture.at(0.45, 0.5).any()
    assert lab.rendered("w.render(size=(40, 20))")[10, 31, 0] > 250
    picture.widget.get_by_role("button", name="Clear the trail").click()
    picture.expect((0, 0, 0), 0)
    lab.wait("not layer.mask().any()")


def test_the_mask_and_the_screen_agree_through_fading_erasing_and_undoing(lab):
    def press(name):
        lab.picture().widget.get_by_role("button", name=name).dispatch_event("click")

    def agree(*expected):
        """At three places along the horizon."""
        lab.wait(f"np.allclose(layer.mask(360)[90, [90, 180, 270]], {expected}, atol=0.02)")
        for x, level in zip((0.25, 0.5, 0.75), expected, strict=True):
            until(lambda: abs(lab.picture().at(x, 0.5)[0] - 255 * level) < 6)  # noqa: B023

    picture = lab.show(f"""
        names = "a name of many letters", "b"
        layer, hidden = (nbsky.Layer(255 + {BLACK}, reveal=True, decay=1, name=name) for name in names)
        hidden.stroke([(0, 0)]); hidden.visible = False
        w = nbsky.Skybox({BLACK}, layers=[layer, hidden], width=400, height=200, projection="equirect", fov=180); w
    """)
    name = picture.widget.locator(".nbsky-layers .nbsky-name").first
    assert name.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    for x in (0.2, 0.8):
        picture.move(x, 0.5)
    press("Paint by dragging")
    picture.drag((0.2, 0.5), (0.55, 0.5))
    agree(1, 1, 0)
    press("Erase by dragging")
    picture.drag((0.5, 0.4), (0.5, 0.6))
    agree(1, 0, 0)
    press("Clear the trail")
    agree(0, 0, 0)
    assert lab.value("bool(hidden.mask().any())")

    lab.reload()
    picture = lab.picture()
    assert picture.widget.get_by_role("button", name="Erase by dragging").get_attribute("aria-pressed") == "true"
    press("Undo")
    agree(1, 0, 0)
    press("Undo")
    agree(1, 1, 0)
    lab.run("layer.decay = 0.999")
    lab.wait("layer.mask().max() < 1")
    lab.run("layer.decay = 1")
    until(lambda: abs(picture.at(0.25, 0.5)[0] / 255 - lab.value("float(layer.mask().max())")) < 0.01)
    assert lab.value("float(layer.mask().max())") > 0.3
    lab.run("layer.decay = 0.8; layer.stroke([(90, 0)])")
    agree(0, 0, 0)
    lab.run("layer.decay = 1")
    assert lab.rendered("w.render()").max() == 0
    lab.run("layer.undo(); layer.undo()")
    lab.wait("layer.mask().max() > 0.3")


def test_markers_are_dragged_and_clicks_name_what_they_hit(lab):
    file = quad_writer()
    file.document["nodes"][0]["name"] = "Panel.L"
    picture = lab.show(f"""
        markers = [nbsky.Marker(0, 30, "free", draggable=True), nbsky.Marker(0, -30, "fixed")]
        w = nbsky.Skybox({BLACK}, markers=markers, width=400, height=200, fov=90, position=(0, 0, 4))
        model = w.add(nbsky.Model({file.finish()!r}, position=(-4, 0, 0)))
        cube = three.Mesh(three.BoxBufferGeometry(2, 2, 2), three.MeshBasicMaterial(color="blue"))
        w.add(cube)
        clicks, moves = [], []
        w.on_click(clicks.append); w.on_marker_moved(lambda *move: moves.append(move)); w
    """)
    picture.expect((255, 0, 0), 0, at=(0.25, 0.5))
    for count, x in enumerate((0.25, 0.5, 0.9), 1):
        picture.click(x, 0.5)
        lab.wait(f"len(clicks) == {count}")
    assert lab.value("[each.object for each in clicks] == [model, cube, None] and clicks[0].part") == "Panel.L"
    assert lab.value("[*clicks[0].point, *clicks[1].point]") == pytest.approx([-4, 0, 0, 0, 0, 1], abs=0.06)

    with lab.busy():
        picture.drag((0.5, 0.5 - 0.2887), (0.6, 0.3))
        picture.drag((0.6, 0.3), (0.75, 0.5))
    lab.wait("len(moves) == 2")
    assert lab.value("[w.markers[0].yaw, w.markers[0].pitch, w.yaw, len(clicks)]") == pytest.approx(
        [45, 0, 0, 3], abs=1
    )
    picture.drag((0.5, 0.5 + 0.2887), (0.6, 0.5 + 0.2887))
    lab.wait("w.yaw < -5 and w.markers[1].yaw == 0")


def test_an_export_has_its_model_its_brush_and_its_guides(exported):
    black = np.zeros((8, 16, 3), "uint8")
    layer = Layer(Sky.open(255 + black), reveal=True, decay=0.95)
    box = Skybox(black, layers=[layer], width=400, height=200, position=(0, 0, 4))
    box.add(Model(quad_writer(png("red", "blue")).finish()))
    picture = exported(box)
    picture.expect((255, 0, 0), 0, at=(0.5, 0.4))

    def paints():
        picture.move(0.1, 0.3)
        picture.move(0.2, 0.3)
        return picture.at(0.15, 0.3).min() > 30

    until(paints)
    picture.expect((0, 0, 0), 0, at=(0.15, 0.3))
    rest(picture.page)
    picture.control("guides").click()
    until(lambda: picture.pixels()[98:102, 20, 0].max() > 100)
