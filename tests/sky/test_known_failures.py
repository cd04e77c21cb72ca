"""Inputs that other viewers have been reported to get wrong."""

import warnings

import numpy as np
import pytest
from PIL import Image

from nbsky.sky import Sky
from nbsky.sky.model.tone import tonemap
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    difference,
    encoded,
    energy,
    faces,
    gpano,
    panorama,
    received,
)


@pytest.mark.parametrize("size", [(640, 360), (16, 9)])
def test_no_line_at_the_wrap(size):
    pixels = np.zeros((128, 256, 3), np.uint8)
    pixels[:, 64:192] = 255
    assert not Sky.open(pixels).view(yaw=180, size=size).any()


def test_a_clean_disc_at_the_pole():
    pixels = np.full((128, 256, 3), (0, 0, 255), np.uint8)
    pixels[-4:] = (255, 0, 0)
    view = Sky.open(pixels).view(pitch=-90, fov=30, size=(201, 201))
    degrees = np.degrees(np.arctan(np.hypot(*np.mgrid[-100:101, -100:101]) / 100.5 * np.tan(np.radians(15))))
    assert (view[degrees < 4.8] == (255, 0, 0)).all()
    assert (view[degrees > 6.4] == (0, 0, 255)).all()


def test_every_letter_reads_forwards(tmp_path):
    letter = np.zeros((32, 32, 3), np.uint8)
    letter[4:28, 8:12] = letter[4:8, 8:24] = letter[14:18, 8:20] = 255
    for name in ("px", "nx", "py", "ny", "pz", "nz"):
        Image.fromarray(letter).save(tmp_path / f"{name}.png")
    sky = Sky.open(tmp_path)
    for yaw, pitch in [(0, 0), (90, 0), (180, 0), (-90, 0), (0, 90), (0, -90)]:
        assert np.array_equal(sky.view(yaw, pitch, 90, (32, 32)), letter)


def test_no_line_from_the_opposite_edge():
    side = np.zeros((16, 16, 3), np.uint8)
    side[:8] = 255
    picture = Sky.open([side] * 4 + [side * 0 + 255, side * 0]).equirect(512)
    assert (picture[:116] == 255).all()
    assert not picture[140:].any()


def test_wider_than_a_texture_opens_without_a_warning():
    data = encoded(Image.linear_gradient("L").resize((16384, 8192), Image.Resampling.NEAREST), "jpeg")
    limit = Image.MAX_IMAGE_PIXELS
    with warnings.catch_warnings(action="error"):
        sky = Sky.open(data)
        assert sky.sample(0, -45).tolist() == pytest.approx([191.5] * 3, abs=1)
    assert limit == Image.MAX_IMAGE_PIXELS
    assert (sky.size, sky.preview().size) == ((16384, 8192), (1024, 512))
    assert sky.tiles().sides == [256, 652, 1304, 2608, 5216]


def test_a_tiff_past_pillows_own_limit(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10_000)
    monkeypatch.setattr("nbsky.sky.model.bands.BAND_PIXELS", 1000)
    assert_shows_scene(Sky.open(encoded(panorama(), "tiff", compression="tiff_lzw")))


def test_a_small_face_is_scaled():
    sky = Sky.open(faces(8) | {"down": np.full((2, 2, 3), 90, np.uint8)})
    assert np.array_equal(sky.faces()["down"], np.full((8, 8, 3), 90))
    assert np.array_equal(sky.faces()["up"], faces(8)["up"])


@pytest.mark.parametrize("mode", ["RGBA", "L", "P"])
def test_one_face_in_another_mode(tmp_path, mode):
    for name, face in faces().items():
        Image.fromarray(face).convert(mode if name == "left" else "RGB").save(tmp_path / f"{name}.png")
    sky = Sky.open(tmp_path)
    assert np.array_equal(sky.faces()["left"], Image.fromarray(faces()["left"]).convert(mode).convert("RGB"))
    assert np.array_equal(received(sky).equirect(), sky.equirect())


def test_flat_grey_stays_the_same_grey():
    for source in (np.full((64, 128), 128, np.uint8), dict.fromkeys(WORDS, np.full((9, 9), 128, np.uint8))):
        sky = Sky.open(source)
        for picture in (
            sky.view(10, 80),
            sky.view(size=(8, 8)),
            sky.faces(5)["up"],
            sky.tonemapped().equirect(),
        ):
            assert (picture == 128).all()


def test_a_sun_past_the_range_of_halves():
    light = np.full((64, 128, 3), 0.2, np.float32)
    light[20, 70] = 222_208
    sky = Sky.open(light)
    assert (sky.tonemapped().equirect()[20, 70] == 255).all()
    assert energy(received(sky)) == pytest.approx(energy(sky), rel=0.005)
    assert received(sky).sample(-90, 0) == pytest.approx([0.2] * 3, rel=0.004)


def test_infinite_nan_and_negative_light():
    light = np.full((64, 128, 3), 0.5, np.float32)
    light[10, 10], light[20, 20], light[30, 30], light[40, 40] = np.inf, np.nan, -3, -np.inf
    light.view(np.uint32)[50, 50] = 0x7F800001  # a signalling NaN
    with warnings.catch_warnings(action="error"):
        sky = Sky.open(light)
        for values in (sky.view(), sky.faces(4)["up"], received(sky).equirect()):
            assert np.isfinite(values).all()
            assert values.min() >= 0
        assert sky.harmonics()[0, 0] == pytest.approx(0.5 * np.sqrt(4 * np.pi), rel=0.01)
        assert tonemap(sky.equirect())[[10, 20, 30], [10, 20, 30], 0].tolist() == [255, 0, 0]


def test_a_photo_sphere_resized_after_its_metadata_was_written():
    sky = Sky.open(encoded(panorama()[32:112], "jpeg", quality=95, xmp=gpano((8192, 4096), (0, 1024, 8192, 2560))))
    assert sky.span == (-180, 180, 45, -67.5)
    assert difference(sky.equirect()[32:112], panorama()[32:112]).mean() < 1
    assert difference(sky.sample(179.999, 0), sky.sample(-179.999, 0)).max() <= 1


def test_a_wide_panorama_is_centred_and_not_stretched():
    picture = Sky.open(panorama()[32:96]).equirect()
    assert np.array_equal(picture[32:96], panorama()[32:96])
    assert not picture[:32].any()
    assert not picture[96:].any()


@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (0, 0)])
def test_phones_orientations(orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_shows_scene(Sky.open(encoded(np.rot90(panorama(), turns), "jpeg", quality=95, exif=exif)))


@pytest.mark.parametrize("format", ["png", "tiff", None])
def test_sixteen_bit_grey_is_mid_grey(format):
    image = Image.fromarray(np.full((8, 16), 32768, np.uint16))
    assert (Sky.open(encoded(image, format) if format else image).equirect() == 128).all()
