"""pythreejs objects under a sky, in a notebook. Pictures that need none are in tests/output/test_scene_pictures.py."""

from pathlib import Path

import numpy as np
import pytest

from tests.browser import props
from tests.browser.hosts import until
from tests.browser.picture import activity, difference, rest
from tests.browser.props import FACES

SIZE = "width=200, height=200"
PROPS = Path(props.__file__).read_text()


@pytest.fixture
def lab(lab):
    lab.run(PROPS)
    return lab


def centre_of(pixels, color, tolerance=30):
    """Where a colour is, as x and y from 0 to 1."""
    rows, columns = np.nonzero(np.abs(pixels.astype(int) - color).max(axis=2) < tolerance)
    assert len(rows), f"nothing is {color}"
    return (columns.mean() + 0.5) / pixels.shape[1], (rows.mean() + 0.5) / pixels.shape[0]


def test_a_mirror_ball_shows_the_right_face_in_each_direction(lab):
    picture = lab.show(f"w = nbsky.Skybox(faces, fov=6, position=(0, 0, 20), {SIZE}); w.add(ball(metal())); w")
    side = 0.707 / 20 / np.tan(np.radians(3)) / 2 * 1.03
    places = {"back": (0, 0), "right": (side, 0), "left": (-side, 0), "up": (0, -side), "down": (0, side)}
    for name, (x, y) in places.items():
        picture.expect(FACES[name], 8, at=(0.5 + x, 0.5 + y))
    picture.expect(FACES["front"], 0, at=(0.03, 0.03))
    lab.run("w.yaw, w.position = 180, (0, 0, -20)")
    picture.expect(FACES["front"], 8, at=(0.5, 0.5))
    picture.expect(FACES["left"], 8, at=(0.5 + side, 0.5))
    lab.run("w.reflections = False")
    until(lambda: difference(picture.at(0.5, 0.5), FACES["front"]) > 25)


FROM_ABOVE = f"pitch=-90, fov=50, position=(0, 12, 0), {SIZE}"


def shadow_on(pixels):
    """The centre of what is darker than the ground, outside the ball, in world x and z."""
    y, x = (np.mgrid[:200, :200] - 99.5) / 100 * 13 * np.tan(np.radians(25))
    ground = (np.hypot(x, y) > 1.3) & (np.hypot(x, y) < 3.2)
    dark = ground & (pixels.sum(axis=2) < 0.75 * np.median(pixels.sum(axis=2)[ground]))
    return (x[dark].mean(), y[dark].mean()) if dark.sum() > 20 else None


@pytest.mark.parametrize("ground", ["True", "'white'"])
def test_a_shadow_falls_away_from_the_sun_and_follows_the_sky(lab, ground):
    lab.show(f"w = nbsky.Skybox(sunny(90, 30, (1, 0.5, 0.2)), ground={ground}, {FROM_ABOVE}); w.add(ball()); w")
    pixels = lab.captured("w.capture()").astype(int)
    x, z = shadow_on(pixels)
    assert x < -1.5 and abs(z) < 0.2
    red, green, blue = pixels[100, 112]
    assert red > green + 10 > blue + 20, "the lit side has the sun's colour"
    assert pixels[100, 112].sum() > pixels[100, 86].sum() + 100
    lab.run("w.sky = sunny(0, 30)")
    x, z = shadow_on(lab.captured("w.capture()").astype(int))
    assert z > 1.5 and abs(x) < 0.2
    for change in ("w.shadows = False", "w.shadows, w.sunlight = True, False"):
        lab.run(change)
        assert shadow_on(lab.captured("w.capture()").astype(int)) is None


def test_orbiting_and_walking_move_the_camera_and_never_the_sky(lab):
    picture = lab.show("""
        w = nbsky.Skybox(Sky.grid().preview(), position=(3, 0, 2), width=200, height=200)
        thing = block("#f0f", position=(3, 0, 0)); w.add(thing); w
    """)
    picture.control("navigation").get_by_role("button", name="orbit").click()
    rest(lab.page)
    picture.drag((0.25, 0.5), (0.75, 0.5))
    lab.wait("abs(w.yaw - 90) < 0.5")
    assert lab.value("w.position") == pytest.approx((1, 0, 0), abs=0.03)
    picture.expect((255, 0, 255), 0, at=(0.5, 0.5))
    lab.page.mouse.wheel(0, 300)
    lab.wait("w.position[0] < 0.5 and w.fov == 75")

    picture.control("navigation").get_by_role("button", name="walk").click()
    picture.click(0.1, 0.1)
    rest(lab.page)
    before, (start, *_) = picture.pixels(), lab.value("w.position")
    lab.page.keyboard.down("w")
    lab.wait(f"w.position[0] > {start} + 0.2")
    lab.page.keyboard.up("w")
    lab.page.keyboard.press("d")
    lab.wait("w.position[2] > 0.02 and abs(w.position[1]) < 0.01")
    assert lab.value("w.camera.position == w.position")
    assert difference(picture.pixels()[:40], before[:40]) == 0
    assert difference(picture.pixels(), before) > 0
    lab.run("w.remove(thing)")
    picture.expect(lab.value("np.asarray(w.snapshot())"), 3)


def test_a_camera_that_nobody_placed_steps_back_from_among_the_objects_but_not_from_one_in_view(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox(flat(0), {SIZE})
        w.add(block("red", position=(-1, 0, 0)), block("lime", position=(1, 0, 0)))
        ahead = nbsky.Skybox(flat(0), {SIZE}); ahead.add(block("red", position=(0, 0, -3)))
        ipywidgets.HBox([w, ahead])
    """)
    until(lambda: centre_of(picture.pixels(), (255, 0, 0))[0] < 0.3 < 0.7 < centre_of(picture.pixels(), (0, 255, 0))[0])
    lab.picture(1).expect((255, 0, 0), 0, at=(0.5, 0.5))
    lab.wait("w.position[2] > 1 and ahead.position == (0, 0, 0)")


def test_an_objects_rotation_turns_it(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox(flat(0), position=(0, 0, 1.5), {SIZE})
        w.add(block("red", scale=(5, 0.5, 0.5), rotation=(0, 0, np.pi / 2, "XYZ"))); w
    """)
    picture.expect((255, 0, 0), 0, at=(0.5, 0.2))
    picture.expect((0, 0, 0), 0, at=(0.2, 0.5))
    rest(lab.page)


#: Samples the page at each frame for a while, giving the time and the centre of each colour.
TRACK = """async ([canvas, seconds]) => {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {willReadFrequently: true});
  const samples = [], show = ImageBitmapRenderingContext.prototype.transferFromImageBitmap;
  ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (bitmap) {
    copy.drawImage(bitmap, 0, 0);
    const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
    const sums = [[0, 0, 0], [0, 0, 0], [0, 0, 0]];
    data.forEach((level, i) => {
      const sum = sums[i % 4], pixel = i >> 2;
      if (sum) [pixel % canvas.width, Math.floor(pixel / canvas.width), 1].forEach((n, k) => (sum[k] += level * n));
    });
    samples.push([document.timeline.currentTime / 1000, ...sums.flatMap(([x, y, all]) => [x / all, y / all])]);
    show.call(this, bitmap);
  };
  while (samples.length < 15 || samples.at(-1)[0] - samples[0][0] < seconds) await new Promise(requestAnimationFrame);
  ImageBitmapRenderingContext.prototype.transferFromImageBitmap = show;
  return samples;
}"""
#: Seen from far off, one unit is 20 pixels.
FLAT_VIEW = f"flat(0), position=(0, 0, 100), fov=2 * np.degrees(np.arctan(0.05)), {SIZE}"


def track(lab, picture):
    rows = lab.page.evaluate(TRACK, [picture.canvas.element_handle(), 0.8])
    return np.array(rows).T


def test_objects_that_share_a_geometry_keep_their_own_animations_at_true_speed(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox({FLAT_VIEW})
        shape = three.BoxBufferGeometry(0.5, 0.5, 0.5)
        red, lime = block("red", shape), block("lime", shape, position=(-4, 0, 0))
        def slide(thing, axis, distance):
            track = three.NumberKeyframeTrack(f".position[{{axis}}]", times=[0, 16], values=[-4, distance - 4])
            return three.AnimationAction(three.AnimationMixer(thing), three.AnimationClip(tracks=[track]), thing)
        across, up = slide(red, "x", 8), slide(lime, "y", 4)
        w.add(across, lime); w
    """)
    lab.run("up.play()")
    until(lambda: centre_of(picture.pixels(), (0, 255, 0))[1] > 0.7)
    time, red_x, red_y, lime_x, lime_y, *_ = track(lab, picture)
    assert np.polyfit(time, red_x, 1)[0] == pytest.approx(10, rel=0.05)
    assert np.polyfit(time, lime_y, 1)[0] == pytest.approx(-5, rel=0.05)
    assert np.ptp(red_y) < 0.3 and np.ptp(lime_x) < 0.3
    lab.run("across.pause(); up.stop()")
    rest(lab.page)


def test_upper_and_lower_body_play_different_clips_on_one_mixer_between_24_fps_keys(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox({FLAT_VIEW})
        upper = three.Group(name="upper", children=[block("red", position=(0, 3, 0))])
        # On a smaller circle: if it hid part of the red one in passing, that one's centre would seem to jump.
        lower = three.Group(name="lower", children=[block("blue", position=(0, -1.4, 0))])
        figure = three.Group(children=[upper, lower])
        mixer = three.AnimationMixer(figure)
        def swing(part, speed):
            times = np.arange(24 * 40) / 24
            track = three.NumberKeyframeTrack(f"{{part}}.rotation[z]", times=times, values=times * speed)
            return three.AnimationAction(mixer, three.AnimationClip(tracks=[track]), figure)
        actions = swing("upper", 2), swing("lower", -1)
        w.add(figure); w
    """)
    lab.run("for action in actions: action.play()")
    until(lambda: activity(lab.page, 3)["draws"] > 0 and abs(centre_of(picture.pixels(), (0, 0, 255))[0] - 0.5) > 0.05)
    time, red_x, red_y, _, _, blue_x, blue_y = track(lab, picture)
    for x, y, speed in [(red_x, red_y, 2), (blue_x, blue_y, -1)]:
        angle = np.unwrap(np.arctan2(99.5 - y, x - 99.5))
        fit = np.polyfit(time - time[0], angle, 1)
        assert fit[0] == pytest.approx(speed, rel=0.03)
    upper = np.unwrap(np.arctan2(99.5 - red_y, red_x - 99.5)) - 2 * time
    assert upper.std() < 0.012, "stepping from key to key would scatter by 0.02"


def test_capture_has_the_objects_at_4k_and_the_state_of_its_own_line(lab):
    lab.show(f"""
        w = nbsky.Skybox(faces, position=(0, 0, 2), {SIZE})
        w.add(block("white"))
        first = w.capture()
        w.sky, w.exposure = flat(10), 1
        second = w.capture(size=(3840, 2160))
        w.sky = flat(77)
        w
    """)
    lab.wait("second.done()")
    assert lab.value("first.result()[[100, 100], [100, 3]].tolist()") == [[255] * 3, list(FACES["front"])]
    assert lab.value("second.result().shape, str(second.result().dtype)") == ((2160, 3840, 3), "uint8")
    assert lab.value("second.result()[[1080, 2159], [1920, 3839], 0].tolist()") == [255, 18]
