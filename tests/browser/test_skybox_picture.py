"""What a skybox shows in a notebook. Pictures that need none are in tests/output/test_sky_pictures.py."""

import numpy as np
import pytest
from PIL import Image

from tests.browser.hosts import until
from tests.browser.picture import activity, difference, rest

SMALL = "width=320, height=200, controls=False"


def agrees(lab, picture, tolerance=2.0):
    """The screen matches what Python works out with no browser."""
    return picture.expect(lab.value("np.asarray(w.snapshot())"), tolerance)


def test_the_default_sky_is_daylight_in_one_draw_call(lab):
    picture = lab.show(f"w = nbsky.Skybox({SMALL}); w")
    pixels = agrees(lab, picture, 3.5)
    red, _, blue = pixels[:30, :100].mean(axis=(0, 1))
    assert blue > red + 20
    lab.captured("w.capture()")
    rest(lab.page)
    before = lab.page.evaluate("probes.draws")
    lab.run("w.yaw = 100")
    agrees(lab, picture, 3.5)
    rest(lab.page)
    assert lab.page.evaluate("probes.draws") == before + 1


def test_colours_are_unchanged_whatever_the_camera_planes_and_position(lab):
    picture = lab.show(f"w = nbsky.Skybox(np.full((8, 16, 3), 128, 'uint8'), {SMALL}); w")
    assert (picture.screenshot()[2:-2, 2:-2] == 128).all()
    lab.run("w.camera.near, w.camera.far, w.position = 500, 501, (1e4, 0, 0); w.sky = Sky.grid()")
    agrees(lab, picture, 3)


def test_zoomed_out_detail_does_not_shimmer(lab):
    picture = lab.show(f"""
        noise = np.random.default_rng(0).integers(0, 2, (1024, 2048, 1), "uint8").repeat(3, 2) * 255
        w = nbsky.Skybox(noise, fov=120, {SMALL}); w
    """)
    first = lab.captured("w.capture()")[60:140, 120:200]
    lab.run("w.yaw = 0.05")
    second = lab.captured("w.capture()")[60:140, 120:200]
    assert first.std() < 25, "point sampling gives about 70"
    assert difference(first, second) < 3
    until(lambda: difference(picture.pixels()[60:140, 120:200], second) == 0)


def test_zooming_in_brings_the_files_full_detail(lab, tmp_path):
    stripes = np.zeros((1024, 2048, 3), "uint8")
    stripes[:, np.arange(2048) % 4 < 2] = 255
    Image.fromarray(stripes).resize((4096, 2048), Image.Resampling.NEAREST).save(tmp_path / "fine.jpg", quality=90)
    picture = lab.show(f"w = nbsky.Skybox({str(tmp_path / 'fine.jpg')!r}, {SMALL}); w")
    lab.run("w.fov = 5")
    until(lambda: picture.pixels().std() > 100)


def test_hdr_stays_float_and_shares_pythons_tone_map(lab):
    picture = lab.show("""
        light = np.geomspace(1e-3, 200, 256, dtype="float32")[None, :, None] * np.float32([1, 0.7, 0.4])
        light = light.repeat(128, 0)
        light[60:64, 126:130] = 222208
        light[20, 100], light[22, 104], light[24, 108] = np.nan, np.inf, -5
        w = nbsky.Skybox(light, fov=100, width=320, height=200); w
    """)
    for exposure in (0, -5, 4):
        lab.run(f"w.exposure = {exposure}")
        pixels = agrees(lab, picture, 1.2)
        assert (pixels[93:98, 158:162] == 255).all(), "the sun is white"
    lab.run("w.sky = np.full((8, 16, 3), 100, 'uint8'); w.exposure = 1")
    picture.expect((138, 138, 138), 0)
    picture.slide("exposure", 0.1)
    until(lambda: picture.at(0.5, 0.5).max() < 20)


def test_a_sky_wider_than_the_gpu_allows_is_shown(lab, tmp_path):
    limit = lab.page.evaluate("new OffscreenCanvas(1, 1).getContext('webgl2').getParameter(0x0D33)")
    band = np.zeros((400, limit + 2000, 3), "uint8")
    band[:, : band.shape[1] // 2], band[:, band.shape[1] // 2 :] = (200, 30, 30), (30, 30, 200)
    Image.fromarray(band).save(tmp_path / "wide.png")
    lab.show(f"w = nbsky.Skybox({str(tmp_path / 'wide.png')!r}, fov=8, {SMALL}); w")
    pixels = lab.captured("w.capture()")
    assert tuple(pixels[100, 150]) == (200, 30, 30)
    assert tuple(pixels[100, 170]) == (30, 30, 200)


def test_a_bad_file_leaves_the_picture_as_it_was(lab, tmp_path):
    (tmp_path / "bad.jpg").write_bytes(b"not a picture")
    picture = lab.show(f"w = nbsky.Skybox(Sky.grid(), {SMALL}); w")
    before = lab.captured("w.capture()")
    rest(lab.page)
    with pytest.raises(Exception, match="SkyError"):
        lab.run(f"w.sky = {str(tmp_path / 'bad.jpg')!r}")
    assert activity(lab.page)["draws"] == 0
    picture.expect(before, 0)
