"""Pictures that leave a page: against `render`, through the buttons, and into the saved notebook."""

import base64
import io
import json

import av
import numpy as np
import pytest
from PIL import Image

import nbsky
from tests.browser.hosts import new_page, until
from tests.browser.picture import Picture, activity, difference, frames, rest
from tests.output.shaders import COUNTER, GRADIENT, image

GREEN = np.full((8, 16, 3), (0, 255, 0), "uint8")
SPACER = "ipywidgets.HTML('<div style=\"height: 2500px\"></div>')"


def test_render_equals_capture_and_only_render_starts_a_browser(lab):
    code = image("texture(iChannel0, pixel / iResolution.xy).g, iTime, pixel.x / 200.0, 1.0")
    lab.show(f"""
        size = dict(width=200, height=100, controls=False)
        shader = nbsky.Shader({code!r}, "", ["A"], {{"A": nbsky.Buffer({COUNTER!r}, ["A"])}}, paused=True, **size)
        reveal = nbsky.Reveal(shader, paused=True, **size)
        reveal.stroke([(0.1, 0.8), (0.5, 0.2), (0.9, 0.8)], duration=0.25)
        shader.step(10); reveal.step(10)
        box = nbsky.Skybox(Sky.grid().preview(), 20, markers=[nbsky.Marker(30, 9, "Here")], ground=True, **size)
        box.add(three.Mesh(three.SphereGeometry(), three.MeshStandardMaterial()))
        ipywidgets.VBox([shader, reveal, box])
    """)
    assert lab.value("__import__('psutil').Process().children()") == []
    try:
        for name, buffer in [("shader", None), ("shader", "A"), ("reveal", None), ("reveal", "trail"), ("box", None)]:
            captured = lab.captured(f"{name}.capture({buffer!r})")
            plain = ", lettering=False" * (name == "box")
            rendered = lab.value(f"{name}.render(10 / 60, None, {buffer!r}{plain})")
            assert captured.std() > 0 and difference(rendered, captured) == 0
    finally:
        lab.run("from nbsky.output.browser import shared; shared.close()")


def saved_stills(lab):
    """Each cell's still as a PNG, from the notebook's file."""
    lab.command("docmanager:save")
    cells = json.loads((lab.server.folder / lab.name).read_text())["cells"]
    files = [output["data"].get("image/png") for cell in cells for output in cell["outputs"]]
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(file))).convert("RGB")) for file in files if file]


def test_a_saved_notebook_has_what_was_drawn_even_out_of_sight_or_in_a_layout(lab):
    level = image("level, 0.0, 0.0, 1.0", "uniform float level; // 0.4")
    lab.show(
        f"near = nbsky.Shader({level!r}, width=100, height=50); near",
        f"reveal = nbsky.Reveal({image('0.0, 0.0, 1.0, 1.0')!r}, decay=1, grain=0, width=100, height=50)\n"
        "reveal.stroke([(0.5, 0.5)]); ipywidgets.HBox([reveal])",
        SPACER,
        SPACER,
        "box = nbsky.Skybox(Sky.grid().preview(), position=(0, 0, 2), width=100, height=50); box",
        "box.add(three.Mesh(three.BoxGeometry(), three.MeshBasicMaterial(color='lime')));",
        f"far = nbsky.Shader({level!r}, width=100, height=50); far",
    )

    def centres_are(*colors):
        centres = [still[len(still) // 2, still.shape[1] // 2] for still in saved_stills(lab)]
        assert difference(centres, colors) < 4, centres
        return True

    until(lambda: centres_are((102, 0, 0), (0, 0, 255), (0, 255, 0), (102, 0, 0)))
    lab.picture().slide("level", 1)
    lab.run("far.uniforms.level = 0.8")
    until(lambda: centres_are((255, 0, 0), (0, 0, 255), (0, 255, 0), (204, 0, 0)))
    sent = lab.page.evaluate("probes.stills")
    assert activity(lab.page, 70) == {"draws": 0, "sent": 0} and lab.page.evaluate("probes.stills") == sent
    assert lab.page.locator(".nbsky-still:visible").count() == 0


def press(picture, name):
    picture.move(0.3, 0.5)
    picture.widget.get_by_role("button", name=name).click()


def downloaded(picture, name, folder):
    with picture.page.expect_download() as expected:
        press(picture, name)
    expected.value.save_as(path := folder / expected.value.suggested_filename)
    return path


def test_the_buttons_save_a_picture_and_a_clip_with_no_kernel(exported, tmp_path):
    picture = exported(nbsky.Skybox(GREEN, markers=[nbsky.Marker(0, 0, "Here")], width=321, height=161))
    saved = np.asarray(Image.open(downloaded(picture, "Save a picture", tmp_path)).convert("RGB"))
    assert saved.shape == (161, 321, 3) and saved[5, 5].tolist() == [0, 255, 0]
    assert saved[72:88, 175:200, 1].min() < 110 and saved[72:88, 175:200, 0].max() > 200, "the label"

    press(picture, "Record a clip")
    frames(picture.page, 40)
    picture.slide("exposure", 0)
    frames(picture.page, 40)
    with av.open(downloaded(picture, "Stop and save the clip", tmp_path)) as clip:
        greens = [frame.to_ndarray(format="rgb24")[20, 20, 1] for frame in clip.decode(video=0)]
    assert greens[0] > 240 and greens[-1] < 30
    assert picture.widget.get_by_role("button", name="Record a clip").count() == 1


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_recorded_film_plays_inline_in_its_colours(browser, models, tmp_path, suffix):
    film = nbsky.Shader(image("0.8, 0.2, 0.4, 1.0")).record(tmp_path / f"a{suffix}", 0.5, size=(101, 51))
    page = new_page(browser)
    page.set_content(film._repr_html_())
    page.evaluate("document.querySelector('video').controls = false")  # They shade the picture.
    until(lambda: page.evaluate("document.querySelector('video').currentTime > 0"))
    shot = np.asarray(Image.open(io.BytesIO(page.locator("video").screenshot())).convert("RGB"))
    assert page.evaluate("document.querySelector('video').duration") == pytest.approx(0.5, abs=0.01)
    assert difference(shot[1, 50], (204, 51, 102)) < 3
    page.context.close()


def test_a_clip_keeps_its_shape_in_full_screen_and_outlasts_a_double_click(exported, tmp_path):
    disc = image("vec3(length(gl_FragCoord.xy - iResolution.xy / 2.0) < 0.2 * iResolution.y), 1.0")
    picture = exported(nbsky.Shader(disc, width=200, height=200))
    picture.canvas.hover()
    picture.widget.get_by_role("button", name="Record a clip").dblclick()
    press(picture, "Full screen")
    until(lambda: picture.canvas.evaluate("(canvas) => canvas.width > 1.2 * canvas.height"))
    frames(picture.page, 60)
    with av.open(downloaded(picture, "Stop and save the clip", tmp_path)) as clip:
        *_, last = (frame.to_ndarray(format="gray") > 128 for frame in clip.decode(video=0))
    assert [last.any(axis).sum() for axis in (0, 1)] == pytest.approx([80, 80], abs=3)


def test_a_reveal_draws_over_time_pauses_steps_and_has_sliders(exported):
    hidden = image("0.0, level, 0.0, 1.0", "uniform float level; // 1.0 in [0, 1]")
    reveal = nbsky.Reveal(hidden, "black", decay=1, grain=0, paused=True, width=400, height=100)
    reveal.stroke([(0, 0.5), (1, 0.5)], duration=0.5)
    picture = exported(reveal)
    rest(picture.page)
    assert picture.pixels().max() == 0
    for _ in range(3):
        picture.widget.get_by_role("button", name="Step one frame").click()
    picture.expect((0, 255, 0), 0, at=(0.1, 0.5))
    assert picture.at(0.15, 0.5).max() == 0
    picture.widget.get_by_role("button", name="Play").click()
    picture.expect((0, 255, 0), 0, at=(0.99, 0.5))
    picture.slide("level", 0.5)
    picture.expect((0, 128, 0), 1, at=(0.5, 0.5))
    picture.widget.get_by_role("button", name="Clear").click()
    picture.expect((0, 0, 0), 0)


def test_a_transparent_reveal_lies_over_a_web_page(browser, models, tmp_path):
    reveal = nbsky.Reveal(GRADIENT.replace("0.4 *", "0.0 *"), "transparent", 1, grain=0, controls=False)
    reveal.stroke([(0.5, 0.5)])
    reveal.to_html(tmp_path / "over.html", fill=True)
    (tmp_path / "page.html").write_text('<body style="background: red"><iframe src="over.html"></iframe>')
    page = new_page(browser)
    page.goto((tmp_path / "page.html").as_uri())
    shot = Picture(page, within=page.frame_locator("iframe")).screenshot()
    assert shot[10, 10].tolist() == [255, 0, 0] and difference(shot[75, 150], (128, 128, 128)) <= 1
    page.context.close()
