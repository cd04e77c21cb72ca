"""A whole class's wear and tear. Run with `python run.py drills`."""

import numpy as np
import pytest
from PIL import Image

from tests.browser.hosts import new_page, until
from tests.browser.lab import Lab
from tests.browser.link import Link
from tests.browser.photographs import write_hdr
from tests.browser.picture import Picture, activity, difference, rest
from tests.browser.test_skybox_opening import MEMORY, zoom

pytestmark = pytest.mark.slow

MAKE = """
import ctypes, gc, psutil
def sky(i): return np.random.default_rng(i).integers(0, 255, (256, 512, 3), "uint8")
def make(i, height=150):
    if i % 3 == 0: return nbsky.Skybox(np.full((8, 16, 3), i % 256, "uint8"), height=height)
    if i % 3 == 1: return nbsky.Reveal(np.full((2, 2, 3), 255, "uint8"), (i % 256,) * 3, decay=1, height=height)
    return nbsky.Shader(f"void mainImage(out vec4 c, vec2 p) {{ c = vec4({i % 256}. / 255.); }}", height=height)
def megabytes():
    gc.collect()
    # glibc keeps up to 32 MB of freed memory for each thread, and takes hundreds of skies to get there.
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
    return psutil.Process().memory_info().rss / 1e6
out = ipywidgets.VBox()
"""


def test_50_widgets_are_each_live_when_scrolled_to_and_keep_their_state(open_lab):
    lab = open_lab("fifty.ipynb")
    lab.run(MAKE)
    lab.show(*(f"w{i} = make({i}); w{i}" for i in range(50)))
    for lap in range(2):
        for i in range(50):
            lab.scroll_to(i, "center")
            picture = Picture(lab.page, within=lab.cell(i))
            picture.expect((i, i, i), 0, at=(0.1, 0.1))
            if i % 3 == 1:
                if lap == 0:
                    picture.move(0.5, 0.5)
                    lab.page.mouse.move(0, 0)
                picture.expect((255, 255, 255), 12, at=(0.5, 0.5))
            elif i % 3 == 0 and lap == 0:
                picture.drag((0.6, 0.5), (0.5, 0.5), steps=2)
    assert lab.value("all(globals()[f'w{i}'].yaw > 10 for i in range(0, 50, 3))")
    assert lab.page.evaluate("probes.contexts.length") == 1


def stays_level(lab, step):
    """After a warm-up, 200 steps leave models, GPU objects and memory where they were."""
    levels = []
    for steps in (range(21), range(21, 222)):
        for i in steps:
            step(i)
        rest(lab.page)
        levels.append((lab.resources(), lab.value("megabytes()")))
    print(levels)
    assert levels[1][0] == levels[0][0]
    assert levels[1][1] < levels[0][1] + 5


def test_200_widgets_come_and_go(open_lab):
    lab = open_lab("churn.ipynb")
    lab.run(MAKE)
    lab.show("keeper = make(0, 30); display(keeper); out")

    def step(i):
        lab.run(f"w = make({i}, 60) if {i} % 3 else nbsky.Skybox(sky({i}), height=60); out.children = [w]")
        until(lambda: lab.drawn() == 2)
        lab.run("out.children = []; w.close(); del w")
        until(lambda: lab.drawn() == 1)

    stays_level(lab, step)


def test_a_sky_is_swapped_200_times(open_lab):
    lab = open_lab("swaps.ipynb")
    lab.run(MAKE)
    picture = lab.show("w = nbsky.Skybox(sky(999), width=100, height=60); w")

    def step(i):
        before = picture.pixels()
        lab.run(f"w.sky = sky({i})")
        until(lambda: difference(picture.pixels(), before) > 1)

    stays_level(lab, step)


def test_swaps_faster_than_the_page_can_follow_end_on_the_last(lab):
    lab.run(MAKE)
    picture = lab.show("w = nbsky.Skybox(sky(999), width=100, height=60); w")
    rest(lab.page)
    before = lab.resources()
    lab.run("for i in range(200): w.sky = sky(i)\nw.sky = np.full_like(sky(0), 33)")
    picture.expect((33, 33, 33), 0)
    until(lambda: lab.resources() == before)


def test_a_16k_panorama_is_sharp_when_zoomed_in(lab, tmp_path):
    stripes = np.zeros((1, 16384), "uint8")
    stripes[:, np.arange(16384) % 16 < 8] = 255
    Image.fromarray(stripes).resize((16384, 8192), Image.Resampling.NEAREST).convert("RGB").save(tmp_path / "16k.jpg")
    picture = lab.show(f"w = nbsky.Skybox({str(tmp_path / '16k.jpg')!r}, width=400, height=200); w")
    contexts = lab.page.evaluate("probes.contexts.length")
    lab.run("w.fov = 3")
    until(lambda: picture.pixels().std() > 95, timeout=90)
    assert lab.page.evaluate("probes.contexts.length") == contexts


def test_an_8k_hdr_keeps_its_connection_at_2_megabits_and_its_gpu_budget(server, browser, skies):
    write_hdr(server.folder / "8k.hdr", 8192)
    with Link(server) as link:
        lab = Lab(link.server, new_page(browser, MEMORY, viewport={"width": 2200, "height": 1300}), "slow.ipynb")
        link.limit(megabits=2, round_trip=0.04)
        sockets = link.sockets
        picture = lab.show("w = nbsky.Skybox('8k.hdr', width=1280, height=720); w")
        lab.run("shot = w.capture()")
        until(lambda: lab.value("shot.done()"), timeout=300)
        assert link.sockets == sockets
        assert lab.page.evaluate("probes.largest") < 1e6

        link.limit()
        lab.run("w.width, w.height, w.yaw, w.pitch = 1920, 1080, 45, 35")
        for fov in (75, 45, 20):
            zoom(picture, fov)
            lab.wait(f"w.fov == {fov}")
            lab.run("shot = w.capture()")
            until(lambda: lab.value("shot.done()"), timeout=120)
            assert difference(lab.value("shot.result()"), lab.value("np.asarray(w.snapshot())")) < 1
        print(lab.page.evaluate("peakBytes"))
        assert lab.page.evaluate("peakBytes") < 256e6
        lab.close()


def test_a_page_of_large_skies_keeps_to_its_budget_and_each_is_sharp_when_seen(open_lab):
    lab = open_lab("large.ipynb", script=MEMORY)
    lab.run("""
        def make(i):
            faces = np.full((6, 2048, 2048, 3), 20 * i, "uint8")
            faces[:, :, np.arange(2048) % 8 < 4, 0] = 255
            return nbsky.Skybox(Sky.open(faces, "faces"), width=200, height=800, controls=False)
    """)
    lab.show(*(f"w{i} = make({i}); w{i}" for i in range(8)))
    for i in [*range(8), 0]:
        lab.scroll_to(i, "center")
        lab.run(f"w{i}.yaw += 90")
        assert difference(lab.captured(f"w{i}.capture()"), lab.value(f"np.asarray(w{i}.snapshot())")) < 8
    assert 600e6 < lab.page.evaluate("peakBytes") < 830e6  # The budget leaves out previews.


def test_a_hidden_tab_draws_nothing_and_comes_back_right(lab):
    picture = lab.show("w = nbsky.Reveal(decay=0.995, height=100); w.stroke([(0.5, 0.5)]); w")
    until(lambda: picture.at(0.5, 0.5)[1] < 150)
    # Headless Chromium never hides a page. This does what hiding does: frames stop, and visibilitychange fires.
    lab.page.evaluate("""async () => {
      const real = requestAnimationFrame, held = [];
      window.requestAnimationFrame = (callback) => held.push(callback);
      await new Promise((resolve) => real(() => real(resolve)));
      document.dispatchEvent(new Event("visibilitychange"));
      window.unhide = () => {
        document.dispatchEvent(new Event("visibilitychange"));
        window.requestAnimationFrame = real;
        held.forEach((callback) => real(callback));
      };
    }""")
    draws = lab.page.evaluate("probes.draws")
    lab.run("w.width = 300; time.sleep(8)")
    assert lab.page.evaluate("probes.draws") == draws
    lab.page.evaluate("unhide()")
    until(lambda: picture.pixels().shape[1] == 300)
    assert picture.at(0.5, 0.5)[1] < 190, "eight seconds of fading would leave 9% of the trail"


def test_without_its_connection_the_picture_still_works_and_python_catches_up(open_lab):
    lab = open_lab("offline.ipynb")
    sky = lab.show("w = nbsky.Skybox(Sky.grid(), height=100); w", "nbsky.Reveal(decay=1, height=100)")
    reveal = lab.picture(1)
    before = lab.captured("w.capture()")
    lab.page.context.set_offline(True)
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session.kernel._ws.close()")
    sky.drag((0.6, 0.5), (0.4, 0.5))
    until(lambda: difference(sky.pixels(), before) > 5)
    reveal.move(0.5, 0.5)
    until(lambda: reveal.at(0.5, 0.5)[1] < 200)
    assert activity(lab.page)["draws"] > 0
    lab.page.context.set_offline(False)
    lab.run("")  # JupyterLab can take half a minute to reconnect, which would use up the wait.
    lab.wait("w.yaw > 30")
    sky.expect(lab.value(f"np.asarray(w.snapshot({before.shape[1::-1]}))"), 3)
