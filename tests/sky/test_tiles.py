"""Skies as the tiles that the browser gets."""

import threading

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from nbsky.sky import Sky
from nbsky.sky.io.formats import pillow
from nbsky.sky.io.tiles import Place
from nbsky.sky.model import bands
from nbsky.sky.model.directions import direction
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    decoded,
    encoded,
    energy,
    panorama,
    patchwork,
    received,
    sheet,
    swapped_profile,
)


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)


def test_every_level_shows_the_same_sky():
    cube = Sky.open(panorama()).faces(515)
    for source in (panorama(1700), encoded(panorama(1701), "jpeg"), cube, sheet(". U . . / L F R B / . D . .", cube)):
        sky = Sky.open(source)
        assert len(sky.tiles().sides) == 2
        for level in (0, 1):
            assert_shows_scene(received(sky, level))
    assert_shows_scene(
        received(Sky.open(panorama()).rotated(20, 30).mirrored()).mirrored().rotated(0, -30).rotated(-20)
    )


def test_a_tiles_border_is_its_neighbours_edge():
    tiles = Sky.open(noise(1024, 2048)).tiles(exact=True)
    left, right, below = map(decoded, tiles.pictures(Place(1, 4, *at) for at in [(0, 0), (1, 0), (0, 1)]))
    assert np.abs(left[:, -2:].astype(int) - right[:, :2]).max() <= 1
    assert np.abs(left[-2:].astype(int) - below[:2]).max() <= 1


def test_faces_for_a_shader_are_exact_and_for_a_skybox_light():
    cube = dict(zip(WORDS, noise(6, 521, 521), strict=True))
    sky = Sky.open(cube, "faces")
    assert np.array_equal(list(received(sky, exact=True).faces().values()), list(sky.faces().values()))
    assert {each.format for each in sky.tiles().pictures(sky.tiles().whole(1)[:2])} == {"jpeg"}

    halves = np.random.default_rng(0).lognormal(0, 3, (6, 16, 16, 3)).clip(0, 6e4).astype(np.float16)
    sky = Sky.open(dict(zip(WORDS, halves.astype(np.float32), strict=True)), hdr=True)
    assert np.array_equal(list(received(sky, exact=True).faces().values()), list(sky.faces().values()))


@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
def test_hdr_is_within_half_a_percent_at_any_brightness(scale):
    light = scale * np.geomspace(0.01, 1000, 6 * 64 * 64 * 3, dtype=np.float32).reshape(6, 64, 64, 3)
    sky = Sky.open(dict(zip(WORDS, light, strict=True)), hdr=True)
    np.testing.assert_allclose(list(received(sky).faces().values()), list(sky.faces().values()), rtol=0.005)
    assert sum(len(each.data) for each in sky.tiles().pictures(sky.tiles().whole(0))) < light.size / 3


@pytest.mark.parametrize("row", [511, 300, 120])
def test_a_sun_of_one_pixel_keeps_its_energy_at_every_level(row):
    light = np.full((1024, 2048, 3), 0.1, np.float32)
    light[row, 1101] = 3e6
    sky = Sky.open(light)
    assert [energy(received(sky, level)) for level in (0, 1)] == pytest.approx([energy(sky)] * 2, rel=0.02)


def test_an_extreme_sun_does_not_crush_the_sky():
    light = np.full((32, 64, 3), 0.01, np.float32)
    light[5, 5] = 1e12
    assert received(Sky.open(light)).sample(0, 0) == pytest.approx([0.01] * 3, rel=0.004)


def test_a_jpeg_is_decoded_once_a_level_and_no_larger_than_that_needs(monkeypatch):
    data, sizes = encoded(Image.fromarray(panorama()).resize((4096, 2048)), "jpeg"), []
    prepare = JpegImagePlugin.JpegImageFile.load_prepare
    monkeypatch.setattr(JpegImagePlugin.JpegImageFile, "load_prepare", lambda it: (sizes.append(it.size), prepare(it)))
    sky = Sky.open(data)
    sky.tiles().pictures(sky.tiles().whole(0)), sky.lighting(), sky.preview().view()
    assert sizes == [(1024, 512)]
    sky.tiles().pictures(sky.tiles().whole(1)[:4])
    assert sizes == [(1024, 512), (2048, 1024)]


def test_a_narrow_picture_has_all_its_detail_in_few_tiles():
    tiles = Sky.open(noise(300, 400), span=(80, 90, 14, 6.5)).tiles()
    level = len(tiles.sides) - 1
    assert tiles.sides[level] == 4584
    inside = tiles.along(direction([80.1, 89.9, 85], [13.9, 6.6, 10]), np.inf, 0)
    finest = {place for place in tiles.finer(0, np.inf) if place.level == level}
    assert set(inside) <= finest and len(finest) < 12


@pytest.mark.parametrize("name", ["9,0,0,0", "0,6,0,0", "0,0,1,0", "0,0,0,-1"])
def test_a_tile_that_there_is_not_is_refused(name):
    with pytest.raises(ValueError, match="no tile"):
        Sky.open(panorama()).tiles().place(name)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"icc_profile": swapped_profile()}])
def test_a_huge_jpeg_is_decoded_in_place_to_the_same_pixels(monkeypatch, options):
    data = encoded(panorama(250), "jpeg", **options)
    usual = Sky.open(data).equirect()
    monkeypatch.setattr(pillow, "_HUGE_PIXELS", 1)
    assert np.array_equal(Sky.open(data).equirect(), usual)


def test_the_preview_is_a_small_part_of_a_photographs_file():
    grain = np.random.default_rng(0).integers(-6, 7, (2048, 4096, 1), np.int16)
    pixels = np.asarray(Image.fromarray(panorama()).resize((4096, 2048))) + grain
    data = encoded(pixels.clip(0, 255).astype(np.uint8), "jpeg", quality=85)
    tiles = Sky.open(data).tiles()
    assert sum(len(picture.data) for picture in tiles.pictures(tiles.whole(0))) < len(data) / 6


def test_cutting_tiles_starts_no_threads_from_threads(monkeypatch):
    """Each thread gets a heap of its own, which a kernel keeps."""
    starters, start = set(), threading.Thread.start
    monkeypatch.setattr(bands, "_THREADS", 4)
    monkeypatch.setattr(threading.Thread, "start", lambda it: (starters.add(threading.current_thread()), start(it)))
    tiles = Sky.open(noise(1024, 2048)).tiles()
    tiles.pictures(tiles.whole(1)[:4])
    assert starters == {threading.current_thread()}


JPEGS = {
    "420": {"subsampling": "4:2:0"},
    "422": {"subsampling": "4:2:2"},
    "444": {"subsampling": "4:4:4"},
    "progressive": {"progressive": True},
    "rgb": {"keep_rgb": True, "subsampling": "4:4:4"},
    "L": {},
    "CMYK": {},
    "upside down": {},
    "stereo": {},
}


@pytest.mark.parametrize("kind", JPEGS)
def test_a_large_jpeg_is_sent_as_python_reads_it_however_it_was_saved(kind):
    """Its preview and its first level are each decoded smaller than the file."""
    picture, exif = patchwork(4102, 2051), Image.Exif()
    if kind == "upside down":
        exif[0x0112] = 3
    if kind == "stereo":
        picture = Image.fromarray(np.concatenate([picture, picture]))
    sky = Sky.open(encoded(picture.convert(kind if kind.isupper() else "RGB"), "jpeg", exif=exif, **JPEGS[kind]))
    expected = sky.view(175, 10, 70, (320, 200)).astype(int)
    for level, limit in ((0, 8), (1, 4)):
        assert np.abs(received(sky, level).view(175, 10, 70, (320, 200)) - expected).mean() < limit
