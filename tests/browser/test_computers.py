"""The same picture and the same mark in each browser, and the truth where that cannot be had."""

import gzip
import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nbsky import Skybox
from nbsky.teaching import course
from nbsky.widgets.transport.shared import STATIC
from tests.browser import oldest
from tests.browser.computers import Chromium, lacks, open_computer
from tests.browser.conftest import lacking
from tests.browser.firefox import open_firefox
from tests.browser.hosts import until
from tests.browser.picture import READ, Editor, decode, rest
from tests.media.specimens import number_in, numbered, write_video

RESULTS = "[...document.querySelectorAll('.nbsky-result')].map((each) => [each.dataset.state, each.textContent])"


def need(name):
    if packages := lacks(name):
        lacking(f"This test needs Debian's {packages}.")


def report_of(computer, site):
    computer.open((site / "index.html").as_uri())
    computer.evaluate("document.querySelector('#checkup button').click()")
    return until(lambda: computer.evaluate("document.querySelector('#checkup textarea')?.value"), 240)


def states_in_lesson_1(computer, site):
    computer.open((site / "1-pixels.html").as_uri())
    until(lambda: [state != "waiting" for state, _ in computer.evaluate(RESULTS)] == [True] * 3, 120)
    return computer.evaluate(RESULTS)


@pytest.mark.parametrize(
    ("name", "sign"), [("swiftshader", "SwiftShader"), ("mesa", "Mesa"), ("firefox", "Firefox"), ("webkit", "Version/")]
)
def test_the_known_answers_are_right_and_a_lesson_marks(playwright, small_site, name, sign):
    need(name)
    with open_computer(name, playwright) as computer:
        report = report_of(computer, small_site)
        assert sign in report and "FAILED" not in report and report.count("\nok ") == 25, report
        assert [state for state, _ in states_in_lesson_1(computer, small_site)] == ["failed"] * 3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["firefox", "webkit"])
def test_a_video_plays_and_steps_exactly(playwright, tmp_path, models, request, name):
    need(name)
    if name == "webkit" and not any(Path("/usr/lib").glob("*/gstreamer-1.0/libgstlibav.so")):
        lacking(
            "WebKit plays H.264 only with Debian's gstreamer1.0-libav, gstreamer1.0-gl and gstreamer1.0-plugins-bad."
        )
    # Debian's WebKit shows frames that come out of order a frame or two late: see docs/reference/hosts.md.
    path = write_video(tmp_path / "a.mp4", numbered(90), g=30, bf=2 * (name == "firefox"), sc_threshold=0)
    canvas = "document.querySelector('.nbsky-drawn > canvas')"
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    request.addfinalizer(host.shutdown)
    with open_computer(name, playwright) as computer:

        def shown():
            return computer.evaluate(canvas) is not None and number_in(
                decode(computer.evaluate(f"await ({READ})({canvas})"))[50, 50]
            )

        def press(label):
            computer.evaluate(f"document.querySelector('[aria-label=\"{label}\"]').click()")

        Skybox(path, frame=59, height=100).to_html(tmp_path / "a.html")
        computer.open(f"http://127.0.0.1:{host.server_port}/a.html")  # Debian's WebKit plays none in a page on a disk.
        until(lambda: shown() == 59)
        for label, number in (("Next frame", 60), ("Next frame", 61), ("Previous frame", 60), ("Previous frame", 59)):
            press(label)
            until(lambda: shown() == number)  # noqa: B023
        press("Play")
        until(lambda: shown() > 70)
        until(lambda: 5 < shown() < 50)


def test_the_known_answers_notice_a_gpu_with_short_integers(playwright, small_site):
    need("mesa")
    shorten = """{
      const { prototype } = WebGL2RenderingContext, { shaderSource } = prototype;
      prototype.shaderSource = function (shader, text) {
        shaderSource.call(this, shader, text.includes("labelAt") ? text.replace("highp int", "mediump int") : text);
      };
    }"""
    with open_computer("mesa", playwright) as computer:
        computer.page.add_init_script(shorten)
        report = report_of(computer, small_site)
        assert re.search(r"FAILED  A layer of labels: .* should be \((255, 0|0, 255), 0\)", report), report
        expect(computer.page.locator("#checkup")).to_contain_text("graphics driver")


def test_nothing_needs_more_than_the_oldest_browsers_have(page_of, small_site):
    # Nor has Safari 16.4 any WebGL2 on an OffscreenCanvas.
    script = oldest.script_without_newer_apis()
    script += """{
      const { getContext } = OffscreenCanvas.prototype;
      OffscreenCanvas.prototype.getContext = function (kind, options) {
        if (kind === "webgl2") throw new TypeError("no such kind");
        return getContext.call(this, kind, options);
      };
    }"""
    page = page_of(small_site / "index.html", script=script)
    assert page.evaluate("[AbortSignal.any, Promise.withResolvers, [].values().map]") == [None] * 3
    assert "FAILED" not in (report := report_of(Chromium(page), small_site)), report
    states_in_lesson_1(Chromium(page), small_site)
    exercise = page.locator(".nbsky-exercise").first
    Editor(exercise, "Your code").fill(course.exercise("1.1")["solution"])
    expect(exercise.locator(".nbsky-result")).to_contain_text("Passed")
    exercise.get_by_role("button", name="Inspect").click()
    Editor(exercise, "Your code").click("uv.y")
    expect(exercise.locator(".nbsky-legend")).to_be_visible()


def test_no_style_needs_more_than_the_oldest_browsers_have():
    #: Each of these has a prefixed twin beside it, or only polishes.
    harmless = {"user-select", "text-size-adjust", "scrollbar-width", "field-sizing", "zoom", "-webkit-slider-thumb"}
    texts = [file.read_text("utf-8") for file in STATIC.glob("*.css")]
    for file in STATIC.glob("*.js.gz"):
        texts += re.findall(r"\.nbsky[\w-]*[^{}\"]*\{[^{}]*\}", gzip.decompress(file.read_bytes()).decode())
    styles = "\n".join(texts)
    assert ".nbsky-picture" in styles and "light-dark" in oldest.newer_css()
    assert {name for name, pattern in oldest.newer_css().items() if re.search(pattern, styles)} <= harmless
    assert not re.search(r"[{;]\s*&", styles)


def test_firefox_that_resists_fingerprinting_gives_no_mark_and_says_why(small_site):
    need("firefox")
    with open_firefox("privacy.resistFingerprinting") as firefox:
        assert "FAILED  Reading pixels back" in report_of(firefox, small_site)
        for state, words in states_in_lesson_1(firefox, small_site):
            assert state == "unmarked" and "resistFingerprinting" in words
        assert firefox.evaluate("document.getElementById('progress').textContent") == "0 of 3 passed"


NOISE = """{
  const { readPixels } = WebGL2RenderingContext.prototype, { getImageData } = CanvasRenderingContext2D.prototype;
  WebGL2RenderingContext.prototype.readPixels = function (...all) {
    readPixels.apply(this, all);
    if (!window.allowed) all[6][9] ^= 1;
  };
  CanvasRenderingContext2D.prototype.getImageData = function (...all) {
    const image = getImageData.apply(this, all);
    if (!window.allowed) image.data.fill(77);
    return image;
  };
}"""


def test_false_pixels_reach_neither_python_nor_a_file(open_lab):
    lab = open_lab("noise.ipynb", script=NOISE)
    picture = lab.show(
        "w = nbsky.Reveal(base='blue', show='hidden', height=60); w", "e = nbsky.Exercise.from_course('1.1')"
    )
    lab.wait("'fingerprinting' in e.feedback")
    assert lab.value("e.graded, e.score, e.passed") == (False, None, False)
    lab.run("shot = w.capture()")
    lab.wait("shot.done()")
    assert "fingerprinting" in lab.value("repr(shot)")
    picture.canvas.hover()
    picture.widget.get_by_role("button", name="Save a picture").click()
    expect(picture.messages).to_contain_text("cannot save the picture")
    lab.run("w.paused = True")
    rest(lab.page)
    lab.page.wait_for_timeout(1000)
    assert lab.page.evaluate("probes.stills") == 0

    lab.page.evaluate("window.allowed = true")
    assert lab.captured("w.capture()").shape[0] == 60
    lab.run(f"e.source = {json.dumps(course.exercise('1.1')['solution'])}")
    lab.wait("e.passed")
