"""What goes to the browser: previews and flat pictures."""

import io

import numpy as np
import pytest
from PIL import Image

from nbsky.sky import Sky, SkyError
from nbsky.sky.flat_picture import open_picture
from nbsky.sky.procedural import nebula
from tests.sky.specimens import (
    WORDS,
    difference,
    encoded,
    panorama,
    photo,
    sheet,
)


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
    sky.tiles()
    assert widths == []
    sky.lighting()
    assert widths == [512]
    assert sky.tiles().pictures(sky.tiles().whole(0))[0].format == "jpeg"
    assert widths == [512]
    sky.tiles().pictures(sky.tiles().whole(1)[:1]), sky.view()
    assert widths == [512, 2048]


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
