"""What goes to the browser: packed skies, previews and flat pictures."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from nbsky.sky import Sky, SkyError
from nbsky.sky.flat_picture import open_picture
from nbsky.sky.io import packing
from nbsky.sky.procedural import nebula
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    difference,
    encoded,
    faces,
    panorama,
    photo,
    sheet,
    unpacked,
    write_faces,
)


@pytest.fixture(scope="module")
def large_jpeg():
    grain = np.random.default_rng(0).integers(-6, 7, (2048, 4096, 1), np.int16)
    pixels = np.asarray(Image.fromarray(panorama()).resize((4096, 2048))) + grain
    return encoded(pixels.clip(0, 255).astype(np.uint8), "jpeg", quality=85)


@pytest.mark.parametrize("format", ["jpeg", "png", "webp", "avif"])
@pytest.mark.parametrize(
    "pixels",
    [panorama(), np.vstack([panorama()] * 2), sheet("L F R B U@180 D@180")],
    ids=["equirect", "stereo", "strip"],
)
def test_a_file_goes_as_it_is(format, pixels):
    data = encoded(pixels, format, quality=95, subsampling="4:4:4")
    sky = Sky.open(data)
    assert sky.packs_at_once
    (sent,) = sky.pack().pictures
    assert sent.format == format
    # An AVIF's compressed pixels are all that follows its header, which is written anew.
    assert sent.data.partition(b"mdat")[2] == data.partition(b"mdat")[2] if format == "avif" else sent.data == data
    assert np.array_equal(unpacked(sky.pack()).equirect(), sky.equirect())


def test_six_files_go_as_they_are_where_they_can(tmp_path):
    names = [f"{name}.{'tga' if name == 'down' else 'png'}" for name in WORDS]
    write_faces(tmp_path, names, "F R B L U@180 D@180")
    packed = Sky.open(tmp_path).pack()
    assert [picture.format for picture in packed.pictures] == ["png"] * 5 + ["rgb8"]
    assert_shows_scene(unpacked(packed))


@pytest.mark.parametrize("source", [panorama(), panorama(1024), faces()], ids=["raw", "png", "cube"])
def test_other_skies_go_without_loss(source):
    for sky in (Sky.open(source), Sky.open(source).rotated(20, 30).mirrored()):
        assert difference(unpacked(sky.pack()).equirect(), sky.equirect()).max() <= 2 * sky._atlas.is_turned


def test_hdr_goes_as_halves_within_a_size(monkeypatch):
    monkeypatch.setattr(packing, "MAX_HDR_PANORAMA", 128)
    packed = Sky.open((panorama() + 1.0) * 1e6).pack()
    assert (packed.hdr, packed.pictures[0].format, packed.pictures[0].width) == (True, "rgb16f", 128)
    np.testing.assert_allclose(unpacked(packed).equirect(), (panorama(128) + 1.0) * 1e6, atol=1.5e6)


def test_an_extreme_sun_does_not_crush_the_sky():
    light = np.full((32, 64, 3), 0.01, np.float32)
    light[5, 5] = 1e12
    assert unpacked(Sky.open(light).pack()).sample(0, 0) == pytest.approx([0.01] * 3, rel=1e-3)


def test_the_first_picture_takes_one_draft_decode(large_jpeg, monkeypatch):
    decoded = []
    prepare = JpegImagePlugin.JpegImageFile.load_prepare
    monkeypatch.setattr(
        JpegImagePlugin.JpegImageFile,
        "load_prepare",
        lambda image: (decoded.append(image.size), prepare(image)),
    )
    sky = Sky.open(large_jpeg)
    preview = sky.preview().pack()
    sky.pack(), sky.lighting(), sky.fingerprint, sky.preview().view(), sky._repr_png_()
    assert decoded == [(1024, 512)]
    assert len(preview.pictures[0].data) < len(large_jpeg) / 6
    assert_shows_scene(unpacked(preview))


def test_threads_share_the_work(large_jpeg):
    sky = Sky.open(large_jpeg)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(map(id, list(pool.map(lambda _: sky.preview().pack(), range(4)))))) == 1


def test_a_preview_of_a_sheet_does_not_bleed():
    cube = {name: np.full((541, 541, 3), 200, np.uint8) for name in WORDS}
    preview = Sky.open(sheet(". U . . / L F R B / . D . .", cube)).preview()
    assert preview.size[0] < 300
    assert preview.equirect().min() == 200


def test_fingerprints_follow_content(tmp_path):
    path = tmp_path / "a.png"
    Image.fromarray(panorama()).save(path)
    first = Sky.open(path)
    assert Sky.open(path).fingerprint == first.fingerprint
    variants = [Sky.open(path, hdr=True), Sky.open(path, "stereo"), first.mirrored(), first.tonemapped(1)]
    Image.fromarray(panorama(256, 1)).save(path)
    skies = [
        first,
        *variants,
        Sky.open(path),
        Sky.nebula(1),
        Sky.nebula(2),
        Sky.nebula(1).preview(),
        Sky.grid(),
    ]
    assert len({sky.fingerprint for sky in skies}) == len(skies)
    assert np.array_equal(first.equirect(), panorama())


def test_procedural_skies_are_drawn_only_as_large_as_needed(monkeypatch):
    widths = []
    monkeypatch.setattr(nebula, "SIZE", 2048)
    monkeypatch.setattr(nebula, "panorama", lambda width, seed: widths.append(width) or panorama(width))
    sky = Sky.nebula(987)
    assert (sky.packs_at_once, widths) == (False, [])
    sky.preview().pack(), sky.lighting()
    assert widths == [512]
    assert sky.pack().pictures[0].format == "jpeg"
    Sky.nebula(987).view()
    assert (sky.packs_at_once, widths) == (True, [512, 2048])


def test_a_flat_jpeg_goes_as_it_is():
    data = encoded(photo((400, 300)), "jpeg")
    picture = open_picture(io.BytesIO(data))
    assert (picture.size, picture.pack().data) == ((400, 300), data)
    assert difference(picture.thumbnail(100)[..., :3], photo((100, 75))).mean() < 3
    assert (picture.thumbnail(900)[..., 3] == 255).all()
    assert picture.fingerprint == open_picture(data).fingerprint != open_picture(photo((4, 3))).fingerprint
    with pytest.raises(SkyError, match="truncated"):
        open_picture(data[:-500])


def test_a_flat_picture_keeps_its_alpha():
    rgba = np.random.default_rng(0).integers(0, 256, (6, 9, 4), np.uint8)
    for source in (rgba, encoded(rgba), Image.fromarray(rgba), rgba.astype(np.uint16) * 257):
        picture = open_picture(source)
        assert (picture.pack().format, picture.pack().data) == ("rgba8", rgba.tobytes())
        assert np.array_equal(picture.thumbnail(9), rgba)
    assert open_picture(np.eye(2, dtype=bool)).pack().data == bytes([255] * 3 + [0] * 6 + [255] * 3)


def test_flat_floats_keep_their_values():
    picture = open_picture(np.array([[-2.5, 0.5, 1e9]]))
    assert picture.pack().format == "rgba32f"
    assert np.frombuffer(picture.pack().data, "<f4").tolist() == [
        *[-2.5] * 3,
        1,
        *[0.5] * 3,
        1,
        *[1e9] * 3,
        1,
    ]
    assert picture.thumbnail(3)[0, :, 0].tolist() == [0, 128, 255]
