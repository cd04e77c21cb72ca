"""The upload button, feeding a skybox."""

import io

import numpy as np
import pytest
from PIL import Image

from nbsky import Skybox
from tests.browser.hosts import until
from tests.browser.picture import difference, rest
from tests.models.specimens import quad_writer
from tests.sky.specimens import WORDS

CODE = """
upload, box = nbsky.Upload(), nbsky.Skybox(np.zeros((4, 8)), height=120, controls=False)
ipywidgets.dlink((upload, "sky"), (box, "sky"))
ipywidgets.VBox([upload, box])
"""


@pytest.fixture
def picture(lab):
    return lab.show(CODE)


def choose(lab, *paths):
    with lab.page.expect_file_chooser() as chooser:
        lab.page.get_by_role("button", name="Upload a sky").click()
    chooser.value.set_files(paths)


def test_the_link_keeps_the_sky_until_a_file_comes_and_a_busy_kernel_is_named(lab, picture, tmp_path):
    picture.expect((0, 0, 0), 0)
    Image.new("RGB", (47, 30), "red").save(tmp_path / "photo.png")
    with lab.busy():
        choose(lab, tmp_path / "photo.png")
        lab.page.get_by_text("photo.png: Waiting for the kernel").wait_for()
    lab.page.get_by_role("alert").get_by_text("ordinary photo").wait_for()
    lab.page.get_by_label("read as").select_option("equirect")
    picture.expect((255, 0, 0), 0)
    assert lab.page.locator(".nbsky-message").count() == 0


def test_a_file_larger_than_one_message_arrives_whole(lab, picture, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 4, (1400, 2800, 3), np.uint8) + np.uint8([200, 40, 90])
    Image.fromarray(pixels).save(tmp_path / "big.bmp")
    assert (tmp_path / "big.bmp").stat().st_size > 10 * 2**20
    choose(lab, tmp_path / "big.bmp")
    lab.page.get_by_text("big.bmp: read as equirect").wait_for()
    assert np.array_equal(lab.value("upload.sky.equirect()[::7, ::7]"), pixels[::7, ::7])
    until(lambda: np.abs(picture.at(0.5, 0.5) - np.array([201, 41, 91])).max() <= 3)


def test_six_faces_are_told_apart_by_name_and_a_bad_file_changes_nothing(lab, picture, tmp_path):
    for index, name in enumerate(WORDS):
        Image.new("RGB", (8, 8), (250 - 40 * index, 0, 0)).save(tmp_path / f"sky_{name}.png")
    choose(lab, *sorted(tmp_path.iterdir()))
    until(lambda: tuple(picture.at(0.5, 0.5)) == (250, 0, 0))

    choose(lab, {"name": "<b>notes.png", "mimeType": "image/png", "buffer": b"just some text"})
    lab.page.get_by_text("<b>notes.png is not a picture").wait_for()
    assert lab.value("upload.sky.sample([0, 90], 0)[:, 0].tolist()") == [250, 210]


def test_a_file_that_is_dropped_on_a_skybox_opens_there(lab, exported):
    def drop(picture, name, content):
        make = """([name, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], name));
          return data;
        }"""
        picture.canvas.dispatch_event(
            "drop", {"dataTransfer": picture.page.evaluate_handle(make, [name, list(content)])}
        )

    Image.new("RGB", (16, 8), "lime").save(file := io.BytesIO(), "png")
    picture = lab.show("w = nbsky.Skybox(np.zeros((8, 16, 3), 'uint8'), height=100); w")
    drop(picture, "a.fbx", b"Kaydara")
    picture.widget.get_by_text("a.fbx is a model in the FBX format").wait_for()
    drop(picture, "a.png", file.getvalue())
    picture.expect((0, 255, 0))
    assert picture.messages.text_content() == ""
    drop(picture, "a.glb", quad_writer().finish())
    picture.expect((255, 0, 0), at=(0.5, 0.5))

    # The model is framed again when it shrinks, but not once the user has gone somewhere.
    lab.run("w.objects[0].scale = 0.01")
    lab.wait("w.position[2] < 0.1")
    lab.run("w.navigation = 'walk'; before = w.position")
    picture.canvas.focus()
    lab.page.keyboard.down("s")
    lab.wait("w.position[2] > 1.3 * before[2]")
    lab.page.keyboard.up("s")
    rest(lab.page)
    walked = picture.pixels()
    lab.reload()
    until(lambda: difference(lab.picture().pixels(), walked) < 0.05)
    assert difference(lab.rendered(f"w.render(size={walked.shape[1::-1]})"), walked[..., :3]) < 0.1

    page = exported(Skybox(np.zeros((8, 16, 3), "uint8")))
    drop(page, "a.png", file.getvalue())
    assert "no kernel" in page.messages.locator(".nbsky-message:not(.nbsky-warning)").text_content()


def test_an_upload_past_the_limit_is_refused(lab):
    lab.run("from nbsky.sky import limits; usual, limits.MAX_BYTES = limits.MAX_BYTES, 100")
    try:
        lab.show(CODE)
        choose(lab, {"name": "huge.png", "mimeType": "image/png", "buffer": bytes(101)})
        lab.page.get_by_text("huge.png is too large").wait_for()
    finally:
        lab.run("limits.MAX_BYTES = usual")
    assert lab.value("upload.sky") is None
