"""The controls for a scene's light, in a notebook. The pictures are in tests/output/test_look_development.py."""

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.props import FACES
from tests.browser.test_scene import PROPS, centre_of


@pytest.fixture
def lab(lab):
    lab.run(PROPS)
    return lab


def test_each_control_changes_the_picture_and_its_trait(lab):
    picture = lab.show("""
        w = nbsky.Skybox(faces, position=(0, 0, 3), height=120)
        w.add(block("#ff8000"))
        w
    """)
    sky, thing = (0.45, 0.1), (0.5, 0.5)
    with lab.busy():
        picture.slide("sky yaw", 0.75)
        picture.expect(FACES["left"], at=sky)
        picture.widget.get_by_label("tone map").select_option("agx")
        until(lambda: picture.at(*thing)[0] < 240)
        picture.control("background").click()
        picture.expect((0, 0, 0), at=sky)
        assert picture.at(*thing)[0] > 150
    lab.wait("(round(w.sky_yaw), w.tone_map, w.background) == (90, 'agx', False)")
    lab.run("cut_out = w.capture(); w.background = True")
    assert lab.captured("cut_out")[[5, 60], [5, -5], 3].tolist() == [0, 0]
    picture.expect(FACES["left"], at=sky)
    edge = picture.pixels()[10]
    picture.slide("sky blur", 0.7)
    until(lambda: 0 < np.abs(np.diff(picture.pixels()[10], axis=0)).max() < np.abs(np.diff(edge, axis=0)).max() / 5)
    lab.wait("w.background_blur == 0.7")


def test_a_marker_lands_where_a_turned_and_projected_sky_was_clicked(lab):
    picture = lab.show("""
        w = nbsky.Skybox(flat(0), 10, -30, sky_yaw=70, ground="projected", position=(1, 1, 3), width=200, height=200)
        thing, hits = block("blue", position=(1, 0, 1)), []
        w.add(thing)
        def mark(event):
            hits.append(event.object)
            w.markers = [nbsky.Marker(event.yaw, event.pitch, color="#00ff00")]
        w.on_click(mark)
        w
    """)
    picture.click(0.8, 0.7)
    found = until(lambda: centre_of(picture.pixels(), (0, 255, 0)))
    assert found == pytest.approx((0.8, 0.7), abs=0.01)
    picture.click(*centre_of(picture.pixels(), (0, 0, 255)))
    lab.wait("hits == [None, thing]")
