"""Notebook 7, Voilà and exported pages."""

import pytest

from tests.browser.hosts import Server, new_page, until
from tests.browser.picture import Picture, difference, rest

CELLS = (
    "import nbsky\nbox = nbsky.Skybox(nbsky.Sky.grid().preview(), width=300, height=120)\nbox",
    "reveal = nbsky.Reveal(width=300, height=120, decay=1)\nreveal",
)


def drags_and_slides(sky):
    before = sky.pixels()
    assert before.std() > 10
    sky.drag((0.8, 0.5), (0.3, 0.5))
    until(lambda: difference(sky.pixels(), before) > 5 and sky.readout("yaw") > 40)
    before = sky.pixels()
    sky.slide("pitch", 0.9)
    until(lambda: difference(sky.pixels(), before) > 5)


def paints(reveal):
    reveal.expect((0xF5, 0xF4, 0xEF), 0)
    reveal.move(0.3, 0.5)
    reveal.move(0.7, 0.5)
    until(lambda: reveal.at(0.5, 0.5)[1] < 200)


def test_notebook_7(server, browser):
    server.write_notebook("classic.ipynb", *CELLS)
    page = new_page(browser)
    page.goto(f"{server.url}/notebooks/classic.ipynb?token={server.token}")
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached", timeout=120_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    drags_and_slides(Picture(page, 0))
    paints(Picture(page, 1))
    page.context.close()


def test_voila(server, browser, tmp_path):
    server.write_notebook("app.ipynb", *CELLS)
    voila = Server(tmp_path, "voila", str(server.folder / "app.ipynb"))
    page = new_page(browser)
    try:
        page.goto(voila.url, timeout=120_000)
        drags_and_slides(Picture(page, 0))
        paints(Picture(page, 1))
        assert page.locator("[class^=nbsky-still]:visible").count() == 0
    finally:
        page.context.close()
        voila.stop()


def test_an_exported_skybox_works_alone_with_its_objects_markers_and_tour(lab, exported, tmp_path):
    path, label = tmp_path / "sky.html", "</script><!-- <b>é</b>"
    lab.run(f"""
        secret, peer = ipywidgets.Text("hunter2"), nbsky.Skybox(markers=[nbsky.Marker(0, 0, "private")])
        w = nbsky.Skybox(Sky.grid().preview(), width=300, height=120, position=(0, 0, 4), ground=True)
        nbsky.link_cameras(w, peer)
        ipywidgets.jslink((w, "roll"), (ipywidgets.FloatSlider(description="unrelated"), "value"))
        thing = three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial(color="#f0f"))
        track = three.ColorKeyframeTrack(".material.color", times=[0, 0.2, 900], values=[1, 0, 1, 1, 1, 0, 1, 1, 0])
        w.add(three.AnimationAction(three.AnimationMixer(thing), three.AnimationClip(tracks=[track]), thing))
        w.add(three.DirectionalLight(position=(1, 1, 1)))
        w.markers = [nbsky.Marker(-30, 20, {label!r})]
        w.play([nbsky.Stop(0, duration=0, hold=900, caption="Welcome")])
        w.to_html({str(path)!r})
    """)
    assert not any(word in path.read_text(encoding="utf-8") for word in ("hunter2", "private", "unrelated"))
    page = exported(path)
    picture = Picture(page)
    picture.expect((255, 255, 0), 0, at=(0.5, 0.5))
    page.get_by_text(label, exact=True).wait_for()
    page.get_by_text("Welcome").wait_for()
    drags_and_slides(picture)


def test_an_exported_reveal_paints_and_slides(lab, exported, tmp_path):
    path = tmp_path / "reveal.html"
    lab.run(f"nbsky.Reveal(np.zeros((2, 2, 3), 'uint8'), width=300, height=120, decay=1).to_html({str(path)!r})")
    picture = Picture(exported(path))
    paints(picture)
    picture.slide("decay", 0)
    assert picture.readout("decay") == pytest.approx(0.9)
    picture.expect((0xF5, 0xF4, 0xEF), 0)
    rest(picture.page)
