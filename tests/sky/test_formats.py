"""File formats, pixel formats and colour."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from nbsky.sky import Sky, SkyError
from nbsky.sky.model.tone import to_linear, tonemap
from tests.sky.specimens import (
    assert_shows_scene,
    difference,
    encoded,
    faces,
    panorama,
    sheet,
    tiles,
    unpacked,
    write_deep,
)

FORMATS = ["jpeg", "png", "webp", "avif", "tga", "bmp", "tiff", "gif", "dds"]
LIGHT = (panorama() / 40).astype(np.float32) ** 2


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")


@pytest.mark.parametrize("format", FORMATS)
def test_formats_are_known_by_content_not_name(tmp_path, format):
    (tmp_path / "sky.dat").write_bytes(encoded(panorama(), format, **{} if format == "tiff" else {"quality": 95}))
    sky = Sky.open(tmp_path / "sky.dat")
    assert not sky.is_hdr
    assert_shows_scene(sky, tolerance=8 if format == "gif" else 2)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("share", [0.01, 0.7])
def test_truncated_files(format, share):
    data = encoded(panorama(), format)
    with pytest.raises(SkyError, match="truncated"):
        Sky.open(data[: max(40, int(len(data) * share))])


@pytest.mark.parametrize("progressive", [False, True])
def test_a_large_truncated_jpeg_fails_when_it_is_opened(progressive):
    data = encoded(Image.fromarray(panorama()).resize((4096, 2048)), "jpeg", progressive=progressive)
    assert_shows_scene(Sky.open(data).preview())
    with pytest.raises(SkyError, match="truncated"):
        Sky.open(data[:-2000])


@pytest.mark.parametrize(
    ("mode", "format"),
    [("L", "jpeg"), ("CMYK", "jpeg"), ("CMYK", "tiff"), ("YCbCr", "tiff"), ("RGBA", "tga"), ("P", "bmp")]
    + [(mode, "png") for mode in ("1", "L", "LA", "P", "RGBA")],
)
def test_pixel_modes(mode, format):
    image = Image.fromarray(panorama()).convert(mode)
    for source in (image, encoded(image, format, **{"quality": 98} if format == "jpeg" else {})):
        sky = Sky.open(source)
        assert difference(sky.equirect(), image.convert("RGB")).mean() < 1
        assert np.array_equal(unpacked(sky.pack()).equirect(), sky.equirect())


def test_alpha_is_ignored():
    clear = np.dstack([panorama(), np.zeros((128, 256), np.uint8)])
    for source in (clear, encoded(clear, "tga"), encoded(clear)):
        assert np.array_equal(Sky.open(source).equirect(), panorama())
    assert Sky.open(encoded(clear)).pack().pictures[0].format == "rgb8"


@pytest.mark.parametrize("format", ["jpeg", "png", "webp", "tiff", "avif"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_every_exif_orientation(format, orientation):
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    image = Image.fromarray(panorama())
    image.info["exif"] = exif.tobytes()
    stored = np.asarray(ImageOps.exif_transpose(image))
    exif[0x0112] = orientation
    sky = Sky.open(encoded(stored, format, exif=exif, **{} if format == "tiff" else {"quality": 95, "speed": 10}))
    assert_shows_scene(sky)
    assert_shows_scene(unpacked(sky.pack()))


@pytest.mark.parametrize("format", ["jpeg", "png", "tiff"])
def test_a_colour_profile_is_applied(format):
    options = {"quality": 95} if format == "jpeg" else {}
    sky = Sky.open(encoded(panorama()[..., ::-1], format, icc_profile=swapped_profile(), **options))
    assert_shows_scene(sky)
    assert sky.pack().pictures[0].managed == (format != "tiff")


@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"RGB " * 9],
    ids=["sRGB", "broken"],
)
def test_an_srgb_or_broken_profile_changes_nothing(profile):
    sky = Sky.open(encoded(panorama(), icc_profile=profile))
    assert np.array_equal(sky.equirect(), panorama())
    assert not sky.pack().pictures[0].managed


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_sixteen_bit_colour(tmp_path, suffix):
    path = write_deep(tmp_path / f"a.{suffix}", panorama().astype(np.uint16) * 257, "uint16")
    assert np.array_equal(Sky.open(path).equirect(), panorama())
    ramp = np.broadcast_to(np.arange(64, dtype=np.uint16)[:, None] + 30000, (32, 64, 3))
    light = Sky.open(write_deep(path, ramp, "uint16"), hdr=True).equirect()
    np.testing.assert_allclose(light, to_linear(ramp / 65535), rtol=1e-6)


@pytest.mark.parametrize(
    ("suffix", "kind", "channels"),
    [
        ("hdr", "float", 3),
        ("exr", "half", 4),
        ("exr", "float", 1),
        ("tif", "float", 3),
        ("tif", "half", 3),
        ("tif", "float", 1),
    ],
)
def test_float_files_stay_float(tmp_path, suffix, kind, channels):
    stored = np.dstack([LIGHT, np.full((128, 256), 0.5, np.float32)])[..., :channels]
    path = write_deep(tmp_path / f"a.{suffix}", stored, kind)
    for source in (path, path.read_bytes()):
        light = Sky.open(source).equirect()
        assert light.dtype == np.float32
        assert difference(light, np.broadcast_to(stored[..., :3], light.shape)).max() < 0.01 * LIGHT.max()
    assert np.array_equal(Sky.open(path, hdr=False).equirect(), tonemap(light))
    with pytest.raises(SkyError, match="truncated"):
        Sky.open(path.read_bytes()[: path.stat().st_size // 2])


def test_a_dim_float_file_is_still_hdr(tmp_path):
    assert Sky.open(write_deep(tmp_path / "a.exr", LIGHT / 100, "float")).is_hdr


def test_a_render_with_layers(tmp_path):
    names = [f"Layer.{layer}.{channel}" for layer in ("AO", "Combined") for channel in "RGB"]
    path = write_deep(tmp_path / "a.exr", np.dstack([LIGHT * 0, LIGHT]), "float", names)
    assert np.array_equal(Sky.open(path).equirect(), LIGHT)


def test_an_hdr_cross_in_any_units():
    cross = sheet(". U . / L F R / . D . / . B .") / 255
    assert [Sky.open(cross * scale, hdr=True).layout for scale in (1e-4, 1e5)] == ["cinder-cross"] * 2


@pytest.mark.parametrize(
    "array",
    [panorama() / 255, panorama().astype(int), panorama().astype(">u2") * 257, np.asfortranarray(panorama())],
    ids=["float", "int64", "uint16", "fortran"],
)
def test_arrays_of_display_values(array):
    assert np.array_equal(Sky.open(array).equirect(), panorama())


def test_which_arrays_are_hdr():
    half = np.full((8, 16, 3), 0.5)
    assert Sky.open(half).sample(0, 0)[0] == 128
    assert Sky.open(Image.fromarray(half[..., 0].astype(np.float32))).sample(0, 0)[0] == 128
    assert Sky.open(half, hdr=True).sample(0, 0)[0] == 0.5
    assert Sky.open(half * 4).sample(0, 0)[0] == 2
    assert Sky.open(half * 4, hdr=False).sample(0, 0)[0] == 255
    assert Sky.open(np.full((8, 16), 128, np.uint8), hdr=True).sample(0, 0)[0] == pytest.approx(0.21586, abs=1e-5)
    assert Sky.open([half[:, :8]] * 5 + [half[:, :8] * 4]).sample(0, 0)[0] == 0.5


def dds_cube(pixel_format, body):
    size = struct.pack("<7I", 124, 0x21007, 8, 8, 0, 0, 4)
    return b"DDS " + size + bytes(44) + pixel_format + struct.pack("<5I", 0x401008, 0xFE00, 0, 0, 0) + body


def test_dds_cubes_with_mipmaps():
    rgb = struct.pack("<8I", 32, 0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF, 0)
    body = b"".join(tile[..., ::-1].tobytes() + bytes(3 * 21) for tile in tiles("R L U D F B", faces(8)))
    sky = Sky.open(dds_cube(rgb, body))
    assert sky.layout == "dds"
    assert all(map(np.array_equal, sky.faces().values(), faces(8).values()))

    dxt1 = struct.pack("<II4s5I", 32, 4, b"DXT1", 0, 0, 0, 0, 0)
    blocks = b"".join(struct.pack("<HHI", color, 0, 0) * 7 for color in (0xF800, 0, 0x07E0, 0, 0x001F, 0))
    assert Sky.open(dds_cube(dxt1, blocks)).sample([90, 0, 0], [0, 90, 0]).tolist() == (np.eye(3) * 255).tolist()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(99), "KTX.*ktx extract"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"just some text", "not a picture.*JPEG, PNG"),
        (dds_cube(struct.pack("<8I", 32, 4, 113, 0, 0, 0, 0, 0), bytes(5000)), "BC6H"),
        (np.zeros((3, 64, 128)), "moveaxis"),
        (np.zeros((0, 0, 3)), "empty"),
        (np.full((4, 8), -5), "from -5"),
        (np.zeros((4, 8), complex), "complex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(source, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(source)
