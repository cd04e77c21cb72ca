"""Pages written by `to_html`. The `exported` fixture opens them offline, and fails on any request."""

import numpy as np
import pytest
import pythreejs as three
from PIL import Image

from nbsky import Exercise, Reveal, Shader, Sky, Skybox
from tests.browser.gestures import drags_and_slides, paints
from tests.browser.hosts import new_page, until
from tests.browser.picture import Picture, difference, rest


def flat(color):
    return np.full((8, 16, 3), color, "uint8")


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
    picture = exported(path)
    page = picture.page
    picture.expect((255, 255, 0), 0, at=(0.5, 0.5))
    page.get_by_text(label, exact=True).wait_for()
    page.get_by_text("Welcome").wait_for()
    drags_and_slides(picture)


def test_an_exported_reveal_paints_and_slides(lab, exported, tmp_path):
    path = tmp_path / "reveal.html"
    lab.run(f"nbsky.Reveal(np.zeros((2, 2, 3), 'uint8'), width=300, height=120, decay=1).to_html({str(path)!r})")
    picture = exported(path)
    paints(picture)
    picture.slide("decay", 0)
    assert picture.readout("decay") == pytest.approx(0.9)
    picture.expect((0xF5, 0xF4, 0xEF), 0)
    rest(picture.page)


def test_a_page_is_small_beyond_its_pictures(tmp_path, models):
    for widget in (Skybox(flat(0)), Reveal(), Shader("void main() {}", editor=True), Exercise.from_course("2.1")):
        assert widget.to_html(tmp_path / "page.html").stat().st_size < 1_500_000


def test_an_objects_texture_is_inside(exported, tmp_path):
    Image.new("RGB", (4, 4), (10, 200, 90)).save(tmp_path / "green.png")
    box = Skybox(flat(0), height=100, position=(0, 0, 2))
    texture = three.ImageTexture(str(tmp_path / "green.png"))
    box.add(three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial(map=texture)))
    path = box.to_html(tmp_path / "page.html")
    (tmp_path / "green.png").unlink()
    exported(path).expect((10, 200, 90), 0, at=(0.5, 0.5))


def test_a_still_shows_until_it_draws(browser, tmp_path, models):
    path = Skybox(flat((200, 60, 20)), width=200, height=100).to_html(tmp_path / "page.html")
    never = "window.requestAnimationFrame = () => {}"
    for options in ({"java_script_enabled": False}, {"script": never}):
        page = new_page(browser, **options)
        page.goto(path.as_uri())
        page.screenshot(path=tmp_path / "seen.png", clip={"x": 50, "y": 40, "width": 100, "height": 50})
        page.context.close()
        assert difference(Image.open(tmp_path / "seen.png").convert("RGB"), (200, 60, 20)) < 2


def test_a_reveal_fills_a_sandboxed_iframe_as_a_pages_header(browser, tmp_path, models):
    header = Reveal(flat(0), decay=1, controls=False).to_html(tmp_path / "header.html", fill=True)
    frame = f'<iframe sandbox="allow-scripts" style="width: 700px; height: 170px; border: 0" src="{header.name}">'
    (tmp_path / "site.html").write_text(f"{frame}</iframe><h1>My site</h1>")
    page = new_page(browser, offline=True)
    page.goto((tmp_path / "site.html").as_uri())
    picture = Picture(page, within=page.frame_locator("iframe"))
    assert picture.pixels().shape == (170, 700, 3)
    paints(picture)
    assert not page.errors
    page.context.close()


def test_jupyterlabs_html_viewer_runs_it_once_trusted(open_lab, models):
    lab = open_lab("viewer.ipynb")
    Skybox(Sky.grid().preview(), height=120).to_html(lab.server.folder / "sky.html")
    lab.command("docmanager:open", path="sky.html")
    lab.page.get_by_role("button", name="Trust HTML").click()
    drags_and_slides(Picture(lab.page, within=lab.page.frame_locator(".jp-HTMLViewer iframe")))


def test_a_tour_starts_from_its_beginning(lab, exported, tmp_path):
    lab.show("""
        red, blue = (np.full((8, 16, 3), color, "uint8") for color in [(200, 0, 0), (0, 0, 200)])
        w = nbsky.Skybox(red, height=60)
        w.play([nbsky.Stop(10, caption="First", duration=0, hold=2), nbsky.Stop(90, sky=blue, duration=0, hold=0)]); w
    """)
    lab.wait("w.yaw == 90")
    lab.run(f"w.to_html({str(tmp_path / 'tour.html')!r})")
    picture = exported(tmp_path / "tour.html")
    picture.widget.get_by_text("First").wait_for()
    assert picture.at(0.5, 0.5).tolist() == [200, 0, 0]
    picture.expect((0, 0, 200), 0)
    until(lambda: picture.readout("yaw") == 90)
