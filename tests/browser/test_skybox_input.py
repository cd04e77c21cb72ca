"""Moving a skybox's camera, and what Python hears of it."""

from itertools import pairwise

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import frames, rest

BOX = """
    w = nbsky.Skybox(Sky.grid().preview(), width=400, height=240)
    heard = []
    w.observe(lambda change: heard.append((time.monotonic(), change.new)), "yaw")
    w
"""
SPACER = "ipywidgets.HTML('<div style=\"height: 2000px\"></div>')"


def settled(lab, picture):
    """Python's pose once all is quiet, which must be the pose on the screen."""
    rest(lab.page)
    picture.expect(lab.value("np.asarray(w.snapshot())"), 3)
    return lab.value("w.yaw, w.pitch, w.fov")


def touch(lab, picture, kind, *points):
    session = lab.page.__dict__.setdefault("cdp", None) or lab.page.context.new_cdp_session(lab.page)
    lab.page.cdp = session
    places = [dict(zip("xy", picture.point(*point), strict=True), id=i) for i, point in enumerate(points)]
    session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})


def test_the_sky_follows_a_drag_and_python_and_the_sliders_follow_the_sky(lab):
    picture = lab.show(BOX)
    picture.drag((0.5, 0.5), (0.2, 0.5))
    yaw, pitch, _ = settled(lab, picture)
    assert yaw == pytest.approx(np.degrees(np.arctan(np.tan(np.radians(37.5)))), abs=0.5)
    assert pitch == pytest.approx(0, abs=0.3)
    assert picture.readout("yaw") == pytest.approx(yaw, abs=0.51)
    picture.drag((0.5, 0.5), (0.5, 0.9))
    assert settled(lab, picture)[1] > 25


def test_sliders_and_python_move_the_camera(lab):
    picture = lab.show(BOX)
    for label, share, expected in [("yaw", 0.75, 90), ("pitch", 0.25, -45), ("roll", 0.6, 36), ("fov", 0.2, 44)]:
        picture.slide(label, share)
        lab.wait(f"abs(w.{label} - {expected}) < 4")
    settled(lab, picture)
    lab.run("w.yaw, w.fov = 12.34, 3.21")  # Between the steps of one slider, and past the end of another.
    assert settled(lab, picture)[::2] == (12.34, 3.21)
    assert (picture.readout("yaw"), picture.readout("fov")) == (12.34, 3.21)
    picture.control("projection").locator("select").select_option("equirect")
    lab.wait("w.projection == 'equirect' and w.fov == 180")
    settled(lab, picture)


def test_a_fling_coasts_and_stops(lab):
    picture = lab.show(BOX)
    session = lab.page.context.new_cdp_session(lab.page)
    start = lab.page.evaluate("Date.now() / 1000")
    for i, kind in enumerate(["mousePressed", *["mouseMoved"] * 4, "mouseReleased"]):
        x, y = picture.point(0.6 - 0.025 * min(i, 4), 0.5)
        event = {"type": kind, "x": x, "y": y, "button": "left", "buttons": 1, "timestamp": start + i * 0.016}
        session.send("Input.dispatchMouseEvent", {**event, "clickCount": 1})
    dragged = np.degrees(np.arctan(0.2 * 400 / 240 * np.tan(np.radians(37.5))))
    assert settled(lab, picture)[0] > dragged + 20


@pytest.mark.parametrize("latency", [0, 200])
def test_a_drag_is_throttled_never_jumps_back_and_delivers_its_last_value(lab, latency):
    picture = lab.show(BOX)
    rest(lab.page)
    lab.page.evaluate("(latency) => Object.assign(probes, {latency, sent: []})", latency)
    picture.watch("yaw")
    picture.drag((0.95, 0.5), (0.05, 0.5), steps=60)
    final = 2 * np.degrees(np.arctan(0.9 * 400 / 240 * np.tan(np.radians(37.5))))
    lab.wait(f"abs(w.yaw - {final}) < 0.5")
    settled(lab, picture)
    shown, sent = lab.page.evaluate("[shown.map(([, yaw]) => yaw), probes.sent]")
    assert len(set(shown)) > 30
    assert shown == sorted(shown)
    assert all(sum(start <= time < start + 1000 for time in sent) <= 30 for start in sent)
    assert len(sent) <= (sent[-1] - sent[0]) * 30 / 1000 + 2
    assert all(a < b for (_, a), (_, b) in pairwise(lab.value("heard")))


def test_a_slider_with_latency_ends_on_one_value(lab):
    picture = lab.show(BOX)
    lab.page.evaluate("probes.latency = 200")
    for share in (0.9, 0.2, 0.7):
        picture.slide("yaw", share)
    chosen = picture.readout("yaw")
    assert chosen == pytest.approx(72, abs=5)
    lab.wait(f"w.yaw == {chosen}")
    assert settled(lab, picture)[0] == picture.readout("yaw") == chosen


def test_what_a_running_cell_sets_last_outlives_a_drag_made_during_it(lab):
    picture = lab.show(BOX)
    before = picture.pixels()
    with lab.busy(after="w.yaw = -100"):
        picture.drag((0.8, 0.5), (0.3, 0.5))
        assert np.abs(picture.pixels() - before).mean() > 5
    lab.wait("w.yaw == -100")
    assert settled(lab, picture)[0] == -100


def test_a_partial_sky_cannot_be_dragged_or_zoomed_out_of(lab):
    picture = lab.show(
        "w = nbsky.Skybox(np.full((60, 200), 200, 'uint8'), span=(100, 260, 30, -20), width=300, height=150); w"
    )
    for end in [(0.98, 0.5), (0.5, 0.98), (0.02, 0.02)]:
        before = lab.value("w.yaw, w.pitch")
        for _ in range(3):
            picture.drag((0.5, 0.5), end)
        lab.page.mouse.wheel(0, 500 * (end[1] < 0.5))
        assert settled(lab, picture)[:2] != before
        assert picture.pixels()[2:-2, 2:-2].min() > 190


def test_touch_drags_and_pinches(lab):
    picture = lab.show(BOX)
    touch(lab, picture, "touchStart", (0.4, 0.5), (0.6, 0.5))
    for spread in (0.15, 0.2):
        touch(lab, picture, "touchMove", (0.5 - spread, 0.5), (0.5 + spread, 0.5))
    touch(lab, picture, "touchEnd")
    yaw, _, fov = settled(lab, picture)
    assert fov == pytest.approx(2 * np.degrees(np.arctan(np.tan(np.radians(37.5)) / 2)), abs=1)
    touch(lab, picture, "touchStart", (0.7, 0.5))
    for x in (0.6, 0.4):
        touch(lab, picture, "touchMove", (x, 0.5))
    touch(lab, picture, "touchEnd")
    assert settled(lab, picture)[0] != pytest.approx(yaw, abs=10)


def test_the_wheel_scrolls_the_page_until_the_picture_has_focus(lab):
    picture = lab.show(BOX, SPACER)
    lab.run("w.on_click(print); w.on_key(print)")
    top = picture.canvas.bounding_box()["y"]
    picture.move(0.5, 0.8)
    lab.page.mouse.wheel(0, 60)
    until(lambda: picture.canvas.bounding_box()["y"] < top - 50)
    assert settled(lab, picture)[2] == 75
    picture.click(0.5, 0.5)
    top = picture.canvas.bounding_box()["y"]
    lab.page.mouse.wheel(0, -200)
    lab.wait("w.fov < 65")
    settled(lab, picture)
    assert picture.canvas.bounding_box()["y"] == top


def test_keys_turn_the_view_reach_python_and_spare_the_notebook(lab):
    picture = lab.show(BOX, "pass")
    lab.run("keys = []; w.on_key(keys.append)")
    picture.move(0.5, 0.5)
    assert not picture.canvas.evaluate("(canvas) => canvas === document.activeElement"), "hovering takes no focus"
    picture.click(0.5, 0.5)
    for key in ["ArrowRight", "ArrowUp", "+", "a", "b", "d", "d", "m", "Shift+X"]:
        lab.page.keyboard.press(key)
    yaw, pitch, fov = settled(lab, picture)
    assert yaw > 0 and pitch > 0 and fov < 75
    assert lab.value("[event.key for event in keys]")[:4] == ["ArrowRight", "ArrowUp", "+", "a"]
    assert lab.value("keys[-1].shift")
    assert lab.page.locator(".jp-Notebook .jp-CodeCell").count() == 2
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("b")
    until(lambda: lab.page.locator(".jp-Notebook .jp-CodeCell").count() == 3)


def test_a_click_gives_its_direction_in_every_projection_and_a_drag_is_not_a_click(lab):
    picture = lab.show(BOX)
    lab.run("""
        yaws, pitches = np.radians(np.meshgrid(np.arange(-179.5, 180), np.arange(89.5, -90, -1)))
        vectors = np.dstack([np.sin(yaws) * np.cos(pitches), np.sin(pitches), np.cos(yaws) * np.cos(pitches)])
        w.sky = (127.5 + 127 * vectors).astype("uint8")
        clicks = []; w.on_click(clicks.append)
        w.yaw, w.pitch, w.roll, w.fov = 150, 20, 15, 110
    """)
    for count, projection in enumerate(["perspective", "fisheye", "planet", "equirect"], 1):
        lab.run(f"w.projection = {projection!r}")
        settled(lab, picture)
        picture.click(0.8, 0.3)
        lab.wait(f"len(clicks) == {count}")
        assert lab.value("clicks[-1].x, clicks[-1].y") == pytest.approx((0.8, 0.3), abs=0.006)
        picture.expect(lab.value("w.sky.sample(clicks[-1].yaw, clicks[-1].pitch)"), 2, at=(0.8, 0.3))
    picture.drag((0.5, 0.5), (0.3, 0.5))
    assert settled(lab, picture)[0] != 150
    assert lab.value("len(clicks)") == 4


def test_autorotate_turns_at_its_rate_and_python_can_still_steer(lab):
    picture = lab.show(BOX)
    lab.run("w.autorotate = 20")
    lab.wait("w.yaw > 25")
    times, yaws = np.transpose(lab.value("heard"))
    assert np.polyfit(times, yaws, 1)[0] == pytest.approx(20, rel=0.25)
    lab.run("w.yaw = -170")
    frames(lab.page, 10)
    lab.run("w.autorotate = 0")
    assert -170 < settled(lab, picture)[0] < -100


def test_fullscreen_fills_the_screen_and_comes_back(lab):
    picture = lab.show(BOX)
    picture.move(0.5, 0.5)
    picture.widget.get_by_role("button", name="Full screen").click()
    screen = lab.page.viewport_size
    until(lambda: picture.pixels().shape[:2] == (screen["height"], screen["width"]))
    lab.page.keyboard.press("f")
    until(lambda: picture.pixels().shape[:2] == (240, 400))
