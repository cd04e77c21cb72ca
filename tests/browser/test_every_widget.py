"""What every widget does in a notebook."""

import json

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import CANVASES, activity, difference, frames, rest

#: Each shows the colour (30, 120, 210), and changes it to black on `change`.
KINDS = {
    "Skybox": ("np.full((8, 16, 3), (30, 120, 210), 'uint8')", "w.exposure = -24"),
    "Reveal": ("base='#1e78d2'", "w.base = 'black'"),
}
BLUE = (30, 120, 210)
SPACER = "ipywidgets.HTML('<div style=\"height: 2500px\"></div>')"


def size_of(picture):
    return picture.pixels().shape[1::-1]


def fits(picture, ratio=1):
    box = picture.canvas.bounding_box()
    return size_of(picture) == pytest.approx((box["width"] * ratio, box["height"] * ratio), abs=1)


@pytest.mark.parametrize("kind", KINDS)
def test_it_fills_the_cell_and_follows_resizes_and_pixel_ratio(lab, kind):
    picture = lab.show(f"w = nbsky.{kind}({KINDS[kind][0]}, height=100); w")
    width = lab.page.locator(".jp-OutputArea-output").first.bounding_box()["width"]
    assert size_of(picture) == pytest.approx((width, 100), abs=3)
    session = lab.page.context.new_cdp_session(lab.page)
    try:
        for window, ratio in [(900, 1), (900, 2), (1000, 1.5)]:
            metrics = {"width": window, "height": 800, "deviceScaleFactor": ratio, "mobile": False}
            session.send("Emulation.setDeviceMetricsOverride", metrics)
            until(lambda: size_of(picture)[0] == pytest.approx((width - 1100 + window) * ratio, abs=8))  # noqa: B023
            assert fits(picture, ratio)
            picture.expect(BLUE, 0)
    finally:
        metrics = {"width": 1100, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        session.send("Emulation.setDeviceMetricsOverride", metrics)
    lab.run("w.width, w.height, w.controls = 150, 90, False")
    until(lambda: size_of(picture) == (150, 90))
    assert picture.widget.get_by_role("slider").count() == 0


@pytest.mark.parametrize("kind", KINDS)
def test_two_views_show_one_state_and_nothing_is_drawn_out_of_sight(lab, kind):
    source, change = KINDS[kind]
    lab.show(f"w = nbsky.{kind}({source}, height=60); display(w); w", SPACER, SPACER, "pass")
    for index in (0, 1):
        lab.picture(index).expect(BLUE, 0)
    rest(lab.page)
    lab.scroll_to(3)
    frames(lab.page, 5)
    before = lab.page.evaluate("probes.draws")
    lab.run(change + "; w.height = 80")
    assert activity(lab.page) == {"draws": 0, "sent": 0}
    assert lab.page.evaluate("probes.draws") == before
    lab.scroll_to(0)
    for index in (0, 1):
        lab.picture(index).expect((0, 0, 0), 0)
        until(lambda: fits(lab.picture(index)))  # noqa: B023


def test_a_collapsed_cell_that_is_resized_meanwhile_comes_back_right(lab):
    picture = lab.show("w = nbsky.Reveal(decay=1, height=100); w.stroke([(0.5, 0.5)]); w")
    until(lambda: picture.at(0.5, 0.5)[1] < 200)
    lab.command("notebook:hide-all-cell-outputs")
    rest(lab.page)
    lab.run("w.width = 300")
    lab.command("notebook:show-all-cell-outputs")
    until(lambda: size_of(picture) == (300, 100))
    assert picture.at(0.5, 0.5)[1] < 200


def test_24_widgets_under_run_all_share_one_context_and_no_state(lab):
    cells = [
        f"""
        row = [nbsky.Skybox(np.full((8, 16, 3), 10 * i, "uint8"), height=40, controls=False) if i % 2 else
               nbsky.Reveal(base=(10 * i,) * 3, height=40, controls=False) for i in range({start}, {start + 4})]
        everyone = [*globals().get("everyone", [])[:{start}], *row]
        ipywidgets.HBox(row)
        """
        for start in range(0, 24, 4)
    ]
    contexts = lab.page.evaluate("probes.contexts.length")
    lab.show(*cells)
    until(lambda: lab.drawn() == 24)
    for index in range(24):
        lab.picture(index).expect((10 * index,) * 3, 0)
    lab.picture(2).move(0.5, 0.5)
    lab.run("everyone[1].exposure = 3")
    until(lambda: lab.picture(2).pixels().max() > 30 and lab.picture(1).pixels().min() > 30)
    for index in (0, 3, 4):
        lab.picture(index).expect((10 * index,) * 3, 0)
    assert lab.page.evaluate("probes.contexts.length") == max(contexts, 1)


@pytest.mark.slow
def test_a_cell_rerun_30_times_stays_live_and_bounded(lab):
    lab.show("""
        sky = np.random.default_rng().integers(0, 255, (8, 16, 3), "uint8")
        a, b = nbsky.Skybox(sky, height=40, controls=False), nbsky.Reveal(decay=1, height=40, controls=False)
        b.stroke([(0.5, 0.5)])
        ipywidgets.HBox([a, b])
    """)
    textures = lab.page.evaluate("probes.live.Texture.size")
    for _ in range(30):
        lab.run_all()
        until(lambda: lab.drawn() == 2)
    lab.picture(0).expect(lab.value(f"np.asarray(a.snapshot({size_of(lab.picture(0))}))"), 3)
    assert lab.picture(1).at(0.5, 0.5)[1] < 200
    assert lab.page.evaluate("probes.live.Texture.size") <= textures + 12


def test_a_lost_context_recovers_by_itself(lab):
    lab.show("""
        a, b = nbsky.Skybox(Sky.grid().preview(), height=100, position=(0, 0, 3)), nbsky.Reveal(height=100, decay=1)
        a.add(three.Mesh(three.BoxBufferGeometry(), three.MeshStandardMaterial()))
        ipywidgets.VBox([a, b])
    """)
    sky, reveal = lab.picture(0), lab.picture(1)
    before = lab.captured("a.capture()")
    for _ in range(2):
        count = lab.page.evaluate("probes.contexts.length")
        lab.page.evaluate("probes.evict()")
        lab.page.wait_for_function(f"probes.contexts.length > {count}")
        assert difference(lab.captured("a.capture()"), before) == 0
    sky.expect(before, 0)
    reveal.move(0.5, 0.5)
    until(lambda: reveal.at(0.5, 0.5)[1] < 200)


def test_plain_pythreejs_widgets_keep_working_and_keep_their_look(lab):
    lab.show("""
        thing = three.Mesh(three.BoxBufferGeometry(2, 2, 2), three.MeshBasicMaterial(color="#804020"))
        camera = three.PerspectiveCamera(position=(0, 0, 3))
        plain = three.Renderer(three.Scene(children=[thing]), camera, width=60, height=60)
        w = nbsky.Skybox(Sky.grid().preview(), exposure=2, height=60, position=(0, 0, 3), controls=False)
        w.add(three.Mesh(thing.geometry, thing.material))
        ipywidgets.VBox([w, plain])
    """)
    read = """(canvas) => {
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      copy.drawImage(canvas, -30, -30);
      return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }"""
    canvas = lab.page.locator(".jupyter-threejs canvas")
    until(lambda: canvas.evaluate(read) == [128, 64, 32])
    lab.run("thing.material.color = '#204080'")
    until(lambda: canvas.evaluate(read) == [32, 64, 128])
    assert lab.picture().at(0.5, 0.5)[2] > 230


def test_controls_suit_both_themes(lab):
    picture = lab.show("nbsky.Reveal(height=40)")
    label = picture.control("decay").locator(".nbsky-name")
    shades = []
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        lab.command("apputils:change-theme", theme=theme)
        lab.page.wait_for_selector(f"body[data-jp-theme-name='{theme}']", state="attached")
        lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
        shades.append(label.evaluate("(label) => parseInt(getComputedStyle(label).color.match(/\\d+/))"))
        picture.expect((0xF5, 0xF4, 0xEF), 0)
    assert shades[0] > 150 > 100 > shades[1]


def test_a_reload_a_restart_and_a_notebook_without_its_kernel(server, open_lab):
    lab = open_lab("survivor.ipynb", device_scale_factor=2)
    lab.show(
        """
        w = nbsky.Skybox(Sky.grid().preview(), width=240, height=120)
        clicks = []; w.on_click(clicks.append); w
        """,
        "r = nbsky.Reveal(width=240, height=120, decay=1); r",
    )
    lab.picture().drag((0.8, 0.5), (0.3, 0.5))
    lab.wait("w.yaw > 40")
    rest(lab.page)
    before = lab.picture().pixels()
    assert before.shape == (240, 480, 3)
    stills = lab.page.locator(".nbsky-still:visible")
    assert stills.count() == 0

    lab.reload()
    lab.picture().expect(before, 0)
    lab.picture().click(0.5, 0.5)
    lab.wait("clicks and abs(clicks[0].yaw - w.yaw) < 1")
    lab.picture(1).slide("halo", 0.9)
    lab.wait("r.halo > 0.8")

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.picture().drag((0.8, 0.5), (0.3, 0.5))
    until(lambda: difference(lab.picture().pixels(), before) > 5)
    lab.picture(1).move(0.5, 0.5)
    until(lambda: lab.picture(1).at(0.5, 0.5)[1] < 200)
    assert not [error for error in lab.page.errors if "nbsky" in error]

    lab.reload()
    until(lambda: stills.count() == 2)
    assert lab.page.locator(CANVASES).count() == 0
    saved = json.loads((server.folder / lab.name).read_text())
    for cell in saved["cells"]:
        assert 1000 < len(cell["outputs"][1]["data"]["image/png"]) < 100_000


def test_without_webgl2_the_widget_says_so(lab, open_lab):
    lab.show("nbsky.Reveal(height=60)")
    lab.command("docmanager:save")
    refuse = """for (const {prototype} of [HTMLCanvasElement, OffscreenCanvas]) {
      const original = prototype.getContext;
      prototype.getContext = function (kind, ...rest) {
        return /webgl/.test(kind) ? null : original.call(this, kind, ...rest);
      };
    }"""
    page = open_lab(lab.name, script=refuse).page
    page.get_by_text("this browser has no WebGL2").wait_for()
    assert page.locator(".nbsky-still:visible").count() == 1


def test_a_jpeg_crosses_the_wire_once_and_a_widget_is_light(lab, tmp_path):
    lab.run(f"""
        from PIL import Image
        bundle("engine")  # Or the first widget would bring it.
        photo = Path({str(tmp_path)!r}) / "photo.jpg"
        Image.fromarray(np.random.default_rng(0).integers(0, 255, (1024, 2048, 3), "uint8")).save(photo)
    """)
    rest(lab.page)
    received = []
    for _ in range(3):
        before = lab.page.evaluate("probes.receivedBytes")
        lab.run("w = nbsky.Skybox(photo)")
        rest(lab.page)
        received.append(lab.page.evaluate("probes.receivedBytes") - before)
    size = lab.value("photo.stat().st_size")
    assert size < received[0] < 2.5 * size  # Pure noise, in tiles of a higher quality than the file's.
    assert max(received[1:]) < 100_000


def test_close_removes_the_view_and_frees_models_and_gpu_objects(lab):
    make = """
        w = nbsky.Skybox(np.random.default_rng().random((8, 16, 3)) * 9, height=60, ground=True, position=(0, 0, 3))
        w.add(thing); w.markers = [nbsky.Marker(0, 0)]; w.on_click(print)
        r = nbsky.Reveal(np.zeros((4, 4, 3), "uint8"), height=60, decay=1); r.stroke([(0.5, 0.5)])
        display(w); r
    """
    lab.run("thing = three.Mesh(three.BoxBufferGeometry(), three.MeshStandardMaterial())")
    lab.run("bundle('engine')")  # It stays for the life of a kernel.
    levels, before = [], lab.resources()["models"]
    for _ in range(3):
        lab.show(make)
        until(lambda: lab.drawn() == 2)
        lab.captured("thing.rotateY(1) or w.capture()")  # three.js keeps a program for drawing shadows again.
        rest(lab.page)
        lab.run("own = w.scene, w.camera, r.material; w.close(); r.close()")
        until(lambda: lab.drawn() == 0)
        levels.append(lab.resources())
    # Which of the page's shared programs a round needs depends on what has loaded first. A leak grows in every round.
    assert 0 in np.diff([level.pop("Program") for level in levels])
    assert levels[0] == levels[1] == levels[2]
    assert levels[0]["models"] == before
    assert np.sum(lab.value("[model.comm is None for model in own]")) == 3
