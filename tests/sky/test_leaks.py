"""A page gets a picture's pixels, and nothing else from its file."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from nbsky.sky import Sky
from nbsky.sky.flat_picture import open_picture
from tests.sky.specimens import assert_shows_scene, encoded, panorama, swapped_profile

SECRET = b"51.5007N 0.1246W"
FORMATS = ["jpeg", "png", "webp", "avif"]


def sent(data):
    """The file that goes as a flat picture. As a sky it goes as tiles, which are made from its pixels alone."""
    sky = Sky.open(data)
    assert_shows_scene(sky)
    for tile in sky.tiles().pictures(sky.tiles().whole(0)[:1]):
        assert set(Image.open(io.BytesIO(tile.data)).info) <= {"jfif", "jfif_version", "jfif_unit", "jfif_density"}
    return open_picture(data).pack()


def clean(format, **options):
    return encoded(panorama(), format, quality=95, **options)


def segment(marker, body):
    return bytes([0xFF, marker]) + struct.pack(">H", len(body) + 2) + body


@pytest.mark.parametrize("format", FORMATS)
def test_exif_xmp_and_whatever_is_appended_stay_behind(format):
    exif = Image.Exif()
    exif[0x8825], exif[0x010E] = {18: SECRET.decode()}, SECRET.decode()
    xmp = b'<x:xmpmeta><rdf:Description drone-dji:GpsLatitude="%s"/></x:xmpmeta>' % SECRET
    info = PngImagePlugin.PngInfo()
    info.add_itxt("XML:com.adobe.xmp", xmp)
    info.add_text("Place", SECRET, zip=True)
    info.add(b"prVt", SECRET, after_idat=True)
    data = clean(format, exif=exif, xmp=xmp, pnginfo=info, comment=SECRET)
    assert data.count(SECRET) >= 3
    appended = struct.pack(">I4s", 8 + len(SECRET), b"mpvd") + SECRET
    assert sent(data + appended) == sent(clean(format))
    assert sent(data).format == format


@pytest.mark.parametrize(
    "extra",
    [
        segment(0xFE, b"Adobe " + SECRET),
        segment(0xEE, b"Adobe\0d\0\0\0\0\1" + SECRET),
        segment(0xE0, b"JFIF\0\1\1\0\0\1\0\1\0\0" + SECRET),
        segment(0xE2, b"ICC_PROFILE\0\1\1" + SECRET),
        segment(0xEB, b"JP" + SECRET + b"\xff\xd9"),
    ],
    ids=["comment", "Adobe", "JFIF", "profile", "other"],
)
def test_a_jpeg_hides_nothing_before_between_or_after_its_scans(extra):
    data = clean("jpeg", progressive=True, restart_marker_rows=1)
    for place in (2, data.rindex(b"\xff\xda"), len(data) - 2):
        picture = sent(data[:place] + extra + data[place:])
        assert picture.format == "jpeg"
        assert SECRET not in picture.data
        assert np.array_equal(Image.open(io.BytesIO(picture.data)), Image.open(io.BytesIO(data)))


def test_an_unknown_chunk_of_a_webp_stays_behind():
    data = clean("webp", xmp=SECRET).replace(b"XMP ", b"SPOT")
    assert sent(data) == sent(clean("webp"))


@pytest.mark.parametrize("format", FORMATS)
def test_a_colour_profile_goes_without_its_text(format):
    label = "sRGB built-in".encode("utf-16-be")
    profile = swapped_profile().replace(label, SECRET.ljust(len(label)))
    assert SECRET in profile
    picture = sent(encoded(panorama()[..., ::-1], format, quality=95, icc_profile=profile))
    assert (picture.format, picture.managed) == (format, True)
    assert SECRET not in picture.data + Image.open(io.BytesIO(picture.data)).info["icc_profile"]
    assert_shows_scene(Sky.open(picture.data))


@pytest.mark.parametrize("format", FORMATS)
def test_a_profile_that_changes_nothing_stays_behind(format):
    picture = sent(clean(format, icc_profile=SECRET * 9))
    assert not Image.open(io.BytesIO(picture.data)).info.get("icc_profile")
    assert SECRET not in picture.data


@pytest.mark.parametrize("format", ["png", "webp", "avif"])
def test_an_opaque_alpha_channel_does_not_stop_a_file(format):
    data = encoded(Image.fromarray(panorama()).convert("RGBA"), format, xmp=SECRET)
    assert sent(data).format == format
    assert np.array_equal(Sky.open(sent(data).data).equirect(), Sky.open(data).equirect())


def test_saving_copies_no_metadata(tmp_path):
    sky = Sky.open(clean("jpeg", xmp=SECRET, comment=SECRET))
    for suffix in ("jpg", "webp", "png", "tif"):
        assert SECRET not in sky.save(tmp_path / f"a.{suffix}")[0].read_bytes()
