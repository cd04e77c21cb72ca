"""Markers, flights, tours and linked cameras."""

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import activity, difference, rest

SIZE = "width=320, height=200"
LISTEN = "heard = []; w.observe(lambda change: heard.append(change.new), 'yaw')"


def test_a_marker_sits_on_its_feature_with_its_label_as_text_and_takes_clicks(lab):
    label = "<img src=x onerror=alert(1)> & </script>"
    picture = lab.show(f"""
        sky = np.zeros((180, 360, 3), "uint8"); sky[100:104, 208:212] = 255
        w = nbsky.Skybox(sky, yaw=10, roll=15, fov=100, {SIZE})
        markers, clicks = [], []
        w.on_marker(markers.append); w.on_click(clicks.append); w
    """)
    for projection in ("fisheye", "planet", "equirect", "perspective"):
        lab.run(f"w.projection, w.markers = {projection!r}, []")
        feature = np.argwhere(lab.captured("w.capture()")[..., 0] > 100).mean(axis=0)
        lab.run(f"w.markers = [nbsky.Marker(-170, 80, 'far'), nbsky.Marker(30, -12, {label!r}, 'lime')]")
        dot = np.argwhere((lab.captured("w.capture()") == (0, 255, 0)).all(axis=2)).mean(axis=0)
        assert dot == pytest.approx(feature, abs=1)
    assert picture.widget.locator(".nbsky-label").all_text_contents() == [label]
    assert picture.widget.locator("img").count() == 0
    picture.click(dot[1] / 320, dot[0] / 200)
    picture.click(0.1, 0.1)
    lab.wait("clicks")
    assert lab.value("[marker.label for marker in markers], len(clicks)") == ([label], 1)


def test_a_thousand_markers_take_one_draw_call_and_few_elements(lab):
    picture = lab.show("""
        places = np.random.default_rng(0).uniform((-50, -30), (50, 30), (999, 2))
        markers = [nbsky.Marker(yaw, pitch, f"No. {i}") for i, (yaw, pitch) in enumerate(places)]
        w = nbsky.Skybox(np.zeros((8, 16, 3), "uint8"), markers=[*markers, nbsky.Marker(0, 35, "last")]); w
    """)
    rest(lab.page)
    before = lab.page.evaluate("probes.draws")
    lab.run("w.roll = 0.01")
    rest(lab.page)
    assert lab.page.evaluate("probes.draws") == before + 2
    assert 20 < picture.widget.locator(".nbsky-label").count() <= 40
    picture.move(0.5, 0.5 - np.tan(np.radians(35)) / np.tan(np.radians(37.5)) / 2)
    picture.widget.get_by_text("last").wait_for()


def test_look_at_eases_the_short_way_and_lands_exactly(lab):
    picture = lab.show(f"w = nbsky.Skybox(Sky.grid().preview(), yaw=150, {SIZE}); {LISTEN}; w")
    rest(lab.page)
    picture.watch("yaw")
    lab.run("w.look_at(-150, 20, fov=50, duration=1.5)")
    lab.wait("(w.yaw, w.pitch, w.fov) == (-150, 20, 50)")
    assert (np.diff([150, *np.array(lab.value("heard")) % 360]) > 0).all()
    times, path = np.transpose(lab.page.evaluate("shown"))
    quarter, three_quarters = np.interp([165, 195], path % 360, times)
    assert 250 < three_quarters - quarter < 600, "at an even pace the middle half would take 750 ms"
    picture.expect(lab.value("np.asarray(w.snapshot())"), 3)


def test_flights_and_captures_before_the_widget_shows_keep_their_order(lab):
    lab.show(f"""
        w = nbsky.Skybox(Sky.grid().preview(), {SIZE})
        w.look_at(90, 0, duration=0.2); there = w.capture()
        w.look_at(-90, 30); w.yaw = 10
        w
    """)
    lab.wait("there.done()")
    assert difference(lab.value("there.result()"), lab.value("w.sky.view(90, size=(320, 200))")) < 3
    rest(lab.page)
    assert lab.value("w.yaw") == 10


TOUR = f"""
    red, blue = (Sky.open(np.full((8, 16, 3), color, "uint8")) for color in [(200, 0, 0), (0, 0, 200)])
    w = nbsky.Skybox(red, {SIZE})
    stops = [nbsky.Stop(40, caption="<i>One</i>", duration=0.2, hold=0.8), dict(yaw=80, sky=blue, duration=1.5, hold=0)]
    w
"""


def test_a_tour_cross_fades_in_the_browser_while_the_kernel_is_busy(lab):
    picture = lab.show(TOUR)
    with lab.busy("w.play(stops)"):
        picture.widget.get_by_text("<i>One</i>").wait_for()
        between = until(lambda: (seen := picture.at(0.5, 0.5))[0] < 180 and seen)
        assert between[0] > 20 and between[0] + between[2] == pytest.approx(200, abs=2)
        picture.expect((0, 0, 200), 0)
    lab.wait("w.yaw == 80 and w.sky is blue")
    rest(lab.page)

    picture.move(0.5, 0.5)
    picture.widget.get_by_role("button", name="Play or stop the tour").click()
    picture.expect((200, 0, 0), 0)
    picture.drag((0.5, 0.5), (0.6, 0.5))
    assert picture.widget.locator(".nbsky-caption").inner_text() == ""
    rest(lab.page)


def test_a_second_tour_opens_under_the_first_sky(lab):
    picture = lab.show(TOUR)
    for _ in range(2):
        lab.run("w.play(stops)")
        picture.widget.get_by_text("<i>One</i>").wait_for()
        assert picture.at(0.5, 0.5).tolist() == [200, 0, 0]
        lab.wait("w.yaw == 80 and w.sky is blue")


def test_linked_cameras_follow_without_the_kernel_until_unlinked(lab):
    lab.show(f"""
        a, b, c = (nbsky.Skybox(Sky.grid().preview(), yaw=yaw, {SIZE}, controls=False) for yaw in (10, 20, 30))
        link = nbsky.link_cameras(a, b, c)
        ipywidgets.HBox([a, b])
    """)
    left, right = lab.picture(0), lab.picture(1)
    before = left.pixels()
    with lab.busy():
        right.drag((0.8, 0.5), (0.3, 0.7))
        until(lambda: difference(left.pixels(), right.pixels()) == 0)
        assert difference(left.pixels(), before) > 5
    lab.wait("a.yaw == b.yaw == c.yaw > 50")
    rest(lab.page)
    lab.run("a.projection, a.controls, b.controls = 'fisheye', True, True")
    left.slide("fov", 1)
    lab.wait("a.fov == 360")
    assert (left.readout("fov"), right.readout("fov")) == (360, lab.value("b.fov"))
    lab.run("a.projection, a.fov = 'perspective', 75")
    lab.run("link.unlink(); a.yaw = -90")
    left.expect(lab.value("np.asarray(a.snapshot())"), 3)
    right.expect(lab.value("np.asarray(c.snapshot())"), 3)


@pytest.mark.slow
def test_three_windows_follow_each_other_without_oscillating(lab, open_lab):
    lab.show("w = nbsky.Skybox(Sky.grid().preview(), yaw=-170, width=160, height=100); w")
    lab.command("docmanager:save")
    windows = [lab, open_lab(lab.name), open_lab(lab.name)]
    pictures = [window.picture() for window in windows]

    def all_end_together_having_only_turned_right(action, slack=0):
        for picture in pictures:
            picture.watch("yaw")
        action()
        for window in windows:
            rest(window.page)
        for window, picture in zip(windows, pictures, strict=True):
            until(lambda: difference(picture.pixels(), lab.value("np.asarray(w.snapshot())")) <= 4)  # noqa: B023
            shown = window.page.evaluate("shown.map(([, yaw]) => yaw)")
            assert len(shown) > 1 and np.diff(shown).min() >= -slack
            assert activity(window.page) == {"draws": 0, "sent": 0}

    def fly():
        lab.run("w.look_at(60, 10)")
        lab.wait("w.yaw == 60")

    def spin():
        lab.run("w.autorotate = 10")
        lab.wait("w.yaw > 80")
        lab.run("w.autorotate = 0")

    for picture in pictures[:2]:
        all_end_together_having_only_turned_right(lambda picture=picture: picture.drag((0.8, 0.5), (0.3, 0.5), 10))
    all_end_together_having_only_turned_right(fly)
    all_end_together_having_only_turned_right(spin, slack=5)  # Followers fall in behind the leader once.


def test_the_most_markers_come_in_small_messages_and_go_again(lab):
    lab.page.evaluate("probes.largest = 0")
    picture = lab.show(f"""
        behind = [nbsky.Marker(170 + i / 7001, i / 7001, f"Place {{i}}") for i in range(49_999)]
        w = nbsky.Skybox(np.zeros((8, 16, 3), "uint8"), markers=[*behind, nbsky.Marker(0, 0, "", "lime")], {SIZE}); w
    """)
    picture.expect((0, 255, 0), 0, at=(0.5, 0.5))
    assert lab.page.evaluate("probes.largest") < 1e6
    lab.run("w.markers = behind[:3]")
    picture.expect((0, 0, 0), 0)
