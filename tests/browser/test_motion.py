"""Sequences, videos, devices and loops, in JupyterLab and in exported pages."""

import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from nbsky import Layer, Sequence, Shader, Skybox
from tests.browser.hosts import until
from tests.browser.picture import UNWATCH, WATCH_COLORS, difference, rest
from tests.media.specimens import SHOW, color_of, number_in, numbered, tone, write_gif, write_sound, write_video

#: Notes the loudest sample of each slice that goes to the speakers, and each track that the page is given.
LISTEN = """window.heard = []; window.tracks = [];
  const start = AudioBufferSourceNode.prototype.start, ask = navigator.mediaDevices.getUserMedia;
  AudioBufferSourceNode.prototype.start = function (...all) {
    heard.push(this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b)));
    start.apply(this, all);
  };
  navigator.mediaDevices.getUserMedia = async function (wanted) {
    const stream = await ask.call(this, wanted);
    tracks.push(...stream.getTracks());
    return stream;
  }; null"""


def shown(picture):
    return number_in(picture.at(0.5, 0.5))


def press(picture, name):
    picture.widget.get_by_role("button", name=name, exact=True).click()


def folder_of_skies(folder):
    """Frames 0 to 4, of which 2 turns out to be cut short."""
    folder.mkdir()
    for name, pixels in zip(("a", "b2", "b9", "b10", "C"), numbered(5, (256, 128)), strict=True):
        Image.fromarray(pixels).save(folder / f"{name}.png")
    (folder / "b9.png").write_bytes((folder / "b9.png").read_bytes()[:70])
    return folder


def test_flipping_through_a_folder_and_an_uploaded_zip(lab, tmp_path):
    folder = folder_of_skies(tmp_path / "skies")
    picture = lab.show(f"""
        upload, w = nbsky.Upload(), nbsky.Skybox({str(folder)!r}, yaw=40, fov=50, height=120)
        ipywidgets.dlink((upload, "sky"), (w, "sky"))
        ipywidgets.VBox([upload, w])""")
    picture.expect(color_of(0), 0)
    press(picture, "Next frame")
    picture.expect(color_of(1), 0)
    picture.canvas.press(".")
    picture.expect(color_of(3), 0)
    expect(picture.widget.get_by_role("button", name="b9")).to_be_disabled()
    press(picture, "C")
    picture.expect(color_of(4), 0)
    lab.wait("w._sky_frame == 4")  # At rest it has its tiles.
    assert lab.value("w.frame, w.yaw, w.fov, w.sky.sample(0, 0).tolist()") == (4, 40, 50, color_of(4).tolist())
    with lab.busy("w.frame = 1"):
        picture.expect(color_of(1), 0)
    lab.run("shots = [(setattr(w, 'frame', n), w.capture())[1] for n in (0, 3)]")
    assert [number_in(lab.captured(f"shots[{n}]")[5, 5]) for n in (0, 1)] == [0, 3]
    rest(lab.page)

    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        for name in ("b2", "C"):
            archive.write(folder / f"{name}.png", f"{name}.png")
    lab.page.locator(".nbsky-upload input").set_input_files(tmp_path / "two.zip")
    lab.page.get_by_text("two.zip: read as 2 skies").wait_for()
    picture.expect(color_of(1), 0)
    press(picture, "Previous frame")
    picture.expect(color_of(4), 0)


def test_a_video_plays_while_a_cell_runs_and_the_rest_streams_in_small_messages(lab, tmp_path):
    frames = numbered(240, (256, 128))
    for frame, grain in zip(frames, np.random.default_rng(0).integers(0, 256, (240, 32, 256, 3)), strict=True):
        frame[:32] = grain
    path = write_video(tmp_path / "a.mp4", frames, qp=1, g=60, bf=2, preset="veryfast")
    lab.run("from nbsky.widgets.transport import opening; opening.MAX_UNASKED = 1.5e6")
    lab.page.evaluate("probes.largest = 0")
    try:
        picture = lab.show(f"w = nbsky.Skybox({str(path)!r}, height=120, frame=5); w")
    finally:
        lab.run("opening.MAX_UNASKED = 12e6")
    assert 0 < lab.value("len(w._assets['reel'].sent)") < 4
    until(lambda: shown(picture) == 5)
    before = lab.resources()["models"]
    with lab.busy():
        press(picture, "Play")
        until(lambda: shown(picture) > 20)
        press(picture, "Pause")
    lab.wait("not w.playing")
    until(lambda: shown(picture) == lab.value("w.frame") == number_in(lab.value("w.sky.sample(0, 0)")))
    picture.widget.get_by_role("slider", name="Frame").fill("239")
    until(lambda: shown(picture) == 239)
    for button, number in (("Previous frame", 238), ("Next frame", 239), ("Next frame", 0)):
        press(picture, button)
        until(lambda: shown(picture) == number)  # noqa: B023
    assert [number_in(lab.captured(f"setattr(w, 'frame', {n}) or w.capture()")[60, 60]) for n in (119, 180)] == [
        119,
        180,
    ]
    lab.run("w.frame, w.playing = 230, True")
    until(lambda: 3 < shown(picture) < 170)  # It loops.
    assert lab.page.evaluate("probes.largest") < 1e6 and lab.resources()["models"] == before


def test_what_the_browser_cannot_decode_is_converted(lab, tmp_path):
    path = write_video(tmp_path / "a.mov", numbered(90), "mpeg4", 3)
    lab.run("from nbsky.widgets.transport import opening; opening.MAX_UNASKED = 1")
    lab.page.evaluate("probes.latency = 150")
    try:
        picture = lab.show(f"w = nbsky.Shader({SHOW!r}, channels=[{str(path)!r}], paused=True, height=60); w")
    finally:
        lab.run("opening.MAX_UNASKED = 12e6")
    lab.run("w.seek(20)")
    assert number_in(lab.captured("w.capture()")[5, 5]) == 60
    expect(picture.widget.get_by_role("progressbar")).to_be_hidden()


@pytest.mark.parametrize(
    ("widget", "assignment"),
    [
        (f"Shader({SHOW!r}, channels=[frame(0)], height=60)", "w.channels = [frame(n).astype('f4') / 255]"),
        ("Skybox(frame(0), height=60)", "w.sky = frame(n)"),
        ("Skybox(frame(0), height=60, layers=[layer])", "layer.data = np.full((256, 512), n / 255)"),
    ],
    ids=["channel", "sky", "layer"],
)
def test_in_a_loop_the_newest_frame_wins_the_last_shows_and_nothing_grows(lab, widget, assignment):
    picture = lab.show(f"""
        frame = lambda n: np.full((256, 512, 3), n, "uint8")
        layer = nbsky.Layer(np.eye(256, 512), ["black", "white"], opacity=1)
        w = nbsky.{widget}; w""")
    loop = "for n in range({}):\n    " + assignment
    lab.run(loop.format("1, 4"))
    picture.expect([3] * 3, 1)
    until(lambda: lab.value("getattr(w, '_flat', None) is None"))
    rest(lab.page)
    before = lab.resources()
    lab.page.evaluate(WATCH_COLORS)
    try:
        with lab.busy(loop.format("4, 201")):
            picture.expect([200] * 3, 1)
    finally:
        levels = [color[0] for color in lab.page.evaluate(UNWATCH)]
    assert levels == sorted(levels) and levels[0] >= 2
    assert np.abs(lab.captured("w.capture()").astype(int) - 200).max() <= 1
    until(lambda: lab.resources() == before)


def test_the_camera_and_microphone_need_a_click_and_stay_out_of_the_notebook(lab):
    lab.page.evaluate(LISTEN)
    code = SHOW.replace("; }", "; c.b = texture(iChannel1, vec2(0.5, 0.75)).r; }")
    picture = lab.show(f"w = nbsky.Shader({code!r}, channels=['webcam', 'microphone'], height=90); w")
    picture.expect((0, 0, 0), 0)
    picture.widget.get_by_role("button", name="Turn the camera on").evaluate("(button) => button.click()")
    assert lab.page.evaluate("tracks.length") == 0
    press(picture, "Turn the camera on")
    press(picture, "Turn the microphone on")
    expect(picture.widget.locator(".nbsky-live")).to_have_text(["Camera is on", "Microphone is on"])
    stills = lab.page.evaluate("probes.stills")
    until(lambda: (picture.pixels()[..., 1:].mean(axis=(0, 1)) > 60).all())  # The fake camera is green.
    assert lab.captured("w.capture()")[..., 1].mean() > 60
    lab.run("w.paused = True")
    lab.page.wait_for_timeout(1200)
    assert lab.page.evaluate("probes.stills") == stills
    press(picture, "Turn the microphone off")
    assert lab.page.evaluate("tracks.map((track) => track.readyState)") == ["live", "ended"]
    lab.run("w.close()")
    until(lambda: lab.page.evaluate("tracks[0].readyState") == "ended")


@pytest.mark.parametrize("name", ["a.webm", "uneven.mp4"])
def test_an_export_plays_a_video_with_its_sound_and_a_layer(exported, tmp_path, name):
    options = (
        {"codec": "libvpx-vp9", "g": 20} if name == "a.webm" else {"stamps": [n * n // 2 + 10 * n for n in range(60)]}
    )
    path = write_video(
        tmp_path / name, numbered(60), sound=tone(440, 2), metadata={"location": "+48.8577+002.2950/"}, **options
    )
    masks = Layer(Sequence([np.r_[np.zeros((7, 16), int), np.full((1, 16), n + 1)] for n in range(60)]), name="mask")
    picture = exported(Skybox(path, frame=41, height=200, fov=170, layers=[masks]), script=LISTEN)
    until(lambda: shown(picture) == 41)
    picture.move(0.5, 0.99)
    expect(picture.widget.locator(".nbsky-pointed")).to_have_text("mask: 42")
    assert picture.page.evaluate("heard") == []
    picture.canvas.press(" ")
    until(lambda: shown(picture) < 41)
    until(lambda: any(0.45 < level < 0.55 for level in picture.page.evaluate("heard")))
    press(picture, "Turn the sound off")
    picture.widget.get_by_role("button", name="Turn the sound on").wait_for()


def test_an_export_holds_a_sequence_and_a_shaders_media(exported, tmp_path):
    picture = exported(Skybox(folder_of_skies(tmp_path / "skies"), height=100))
    for number in (1, 3, 4, 0):
        press(picture, "Next frame")
        picture.expect(color_of(number), 0)
    assert str(tmp_path) not in (tmp_path / "0.html").read_text()

    channels = [write_gif(tmp_path / "a.gif", 4, 200), write_sound(tmp_path / "a.mp3", tone(440, 1, 0.25))]
    picture = exported(
        Shader(SHOW, channels=channels, sound="vec2 mainSound(int n, float t) { return vec2(0.75); }"), script=LISTEN
    )
    for number in (2, 0):
        until(lambda: difference(picture.at(0.5, 0.5), color_of(number)) == 0)  # noqa: B023
    press(picture, "Turn the sound on")
    until(lambda: {0.25, 0.75} <= {round(4 * level) / 4 for level in picture.page.evaluate("heard")})
