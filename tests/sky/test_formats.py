"""File formats, pixel formats and colour."""

import io
import re
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from nbsky.sky import Sky, SkyError
from nbsky.sky.model.tone import to_linear, tonemap
from tests.sky.specimens import (
    assert_shows_scene,
    difference,
    encoded,
    faces,
    panorama,
    received,
    sheet,
    swapped_profile,
    tiles,
    write_deep,
)

FORMATS = ["jpeg", "png", "webp", "avif", "tga", "bmp", "tiff", "gif", "dds"]
LIGHT = (panorama() / 40).astype(np.float32) ** 2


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
        assert difference(received(sky).faces(384)["front"], sky.faces(384)["front"]).mean() < 1


def test_alpha_is_ignored():
    clear = np.dstack([panorama(), np.zeros((128, 256), np.uint8)])
    for source in (clear, encoded(clear, "tga"), encoded(clear)):
        assert np.array_equal(Sky.open(source).equirect(), panorama())
    assert_shows_scene(received(Sky.open(encoded(clear))))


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
    assert_shows_scene(received(sky))


@pytest.mark.parametrize("format", ["jpeg", "png", "tiff"])
def test_a_colour_profile_is_applied(format):
    options = {"quality": 95} if format == "jpeg" else {}
    sky = Sky.open(encoded(panorama()[..., ::-1], format, icc_profile=swapped_profile(), **options))
    assert_shows_scene(sky)
    assert_shows_scene(received(sky))


@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"RGB " * 9],
    ids=["sRGB", "broken"],
)
def test_an_srgb_or_broken_profile_changes_nothing(profile):
    sky = Sky.open(encoded(panorama(), icc_profile=profile))
    assert np.array_equal(sky.equirect(), panorama())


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
        (b"\xabKTX 11\xbb\r\n\x1a\n" + bytes(99), "KTX 1.*ktx2ktx2"),
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        (b"just some text", "not a picture.*JPEG, PNG"),
        (dds_cube(struct.pack("<8I", 32, 4, 110, 0, 0, 0, 0, 0), bytes(5000)), "texconv"),
        (dds_cube(struct.pack("<8I", 32, 4, 113, 0, 0, 0, 0, 0), bytes(4000)), "truncated"),
        (np.zeros((5, 64, 128)), "channels first or last"),
        (np.zeros((0, 0, 3)), "empty"),
        (np.full((4, 8), -5), "from -5"),
        (np.zeros((4, 8), complex), "complex"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(source, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(source)


@pytest.mark.parametrize(
    ("code", "header", "kind", "channels"),
    [
        (113, b"", "<f2", 4),
        (116, b"", "<f4", 4),
        (b"DX10", 10, "<f2", 4),
        (b"DX10", 2, "<f4", 4),
        (b"DX10", 6, "<f4", 3),
    ],
)
def test_dds_cubes_of_floats(code, header, kind, channels):
    pixel_format = struct.pack("<II4s20x", 32, 4, code if header else struct.pack("<I", code))
    light = {name: face / 8 for name, face in faces(8).items()}
    chains = (np.pad(tile.reshape(-1, 3), ((0, 21), (0, channels - 3))) for tile in tiles("R L U D F B", light))
    body = (header and struct.pack("<5I", header, 3, 4, 1, 0)) + b"".join(c.astype(kind).tobytes() for c in chains)
    sky = Sky.open(dds_cube(pixel_format, body))
    assert (sky.layout, sky.is_hdr) == ("dds", True)
    assert all(map(np.array_equal, sky.faces().values(), light.values()))


def radiance(tmp_path, light, lines):
    data = write_deep(tmp_path / "a.hdr", light.astype(np.float32), "float").read_bytes()
    return data.replace(b"FORMAT=32-bit_rle_rgbe", lines if b"FORMAT" in lines else lines + b"\nFORMAT=32-bit_rle_rgbe")


@pytest.mark.parametrize(
    ("lines", "gain"),
    [
        (b"EXPOSURE=4", 0.25),
        (b"EXPOSURE= 2.0e+00\npfilt -e\nEXPOSURE=0.125", 4),
        (b"EXPOSURE=2\nCOLORCORR=1 2 4", (0.5, 0.25, 0.125)),
        (b"\tEXPOSURE=4\n# EXPOSURE=4", 1),
        (b"EXPOSURE=0\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0", 1),
    ],
)
def test_a_radiance_files_exposure_is_undone(tmp_path, lines, gain):
    stored = np.full((8, 16, 3), (1, 0.5, 2))
    np.testing.assert_allclose(Sky.open(radiance(tmp_path, stored, lines)).equirect(), stored * gain, rtol=0.02)


# Each space's chromaticities, and its published matrix from linear sRGB.
SPACES = {
    "rec2020": (
        (0.708, 0.292, 0.17, 0.797, 0.131, 0.046, 0.3127, 0.329),
        [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]],
    ),
    "ap1": (
        (0.713, 0.293, 0.165, 0.83, 0.128, 0.044, 0.32168, 0.33767),
        [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0135], [0.0206, 0.1096, 0.8698]],
    ),
    "ciexyzd65": (
        (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3),
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]],
    ),
}


@pytest.mark.parametrize("space", SPACES)
def test_other_primaries_are_brought_to_srgb(tmp_path, space):
    chromaticities, matrix = SPACES[space]
    light = LIGHT[::8, ::8]
    stored = (light @ np.transpose(matrix)).astype(np.float32)
    line = b"PRIMARIES=" + " ".join(map(str, chromaticities)).encode()
    for source, tolerance in [
        (write_deep(tmp_path / "a.exr", stored, "float", chromaticities=chromaticities), 0.02),
        (write_deep(tmp_path / "b.exr", stored, "float", colorInteropID=f"lin_{space}_scene"), 0.02),
        (radiance(tmp_path, stored, b"FORMAT=32-bit_rle_xyze" if space == "ciexyzd65" else line), 0.7),
    ]:
        assert difference(Sky.open(source).equirect(), light).max() < tolerance


def test_an_infinite_sun_stays_bright_in_other_primaries(tmp_path):
    light = np.ones((8, 16, 3), np.float32)
    light[2, 2] = np.inf
    sky = Sky.open(write_deep(tmp_path / "a.exr", light, "half", chromaticities=SPACES["ap1"][0]))
    assert sky.equirect()[2, 2].min() >= 16


def test_a_float_tiff_follows_its_profiles_primaries(tmp_path):
    path = write_deep(tmp_path / "a.tif", LIGHT[..., ::-1], "float", ICCProfile=swapped_profile())
    assert difference(Sky.open(path).equirect(), LIGHT).max() < 0.03


def test_a_float_tiff_of_8_bit_levels_is_not_white(tmp_path):
    assert np.array_equal(
        Sky.open(write_deep(tmp_path / "a.tif", panorama() * np.float32(1), "float")).equirect(), panorama()
    )


def with_curve(profile, curve):
    """The profile with this curve for red, green and blue."""
    profile = bytearray(profile)
    for tag in (b"rTRC", b"gTRC", b"bTRC"):
        struct.pack_into(">II", profile, profile.index(tag) + 4, len(profile), len(curve))
    return struct.pack(">I", len(profile) + len(curve)) + bytes(profile[4:]) + curve


@pytest.mark.parametrize(
    "curve",
    [
        b"curv" + struct.pack(">4xI", 0),
        b"curv" + struct.pack(">4xIH2x", 1, 461),
        b"curv" + struct.pack(">4xI", 256) + (np.linspace(0, 1, 256) ** 2.6 * 65535).astype(">u2").tobytes(),
        *(
            b"para" + struct.pack(">4xH2x", kind) + (np.array(values) * 2**16).astype(">i4").tobytes()
            for kind, values in enumerate(
                [
                    [1.8],
                    [2, 1.1, -0.1],
                    [2, 1.05, -0.1, 0],
                    [2.2, 0.9, 0.1, 0.2, 0.08],
                    [2, 0.9, 0.05, 0.2, 0.1, 0.02, 0],
                ]
            )
        ),
    ],
    ids=lambda curve: f"{curve[:4].decode()}{curve[9]}-{len(curve)}",
)
def test_curves_and_a_matrix_convert_as_littlecms_does(curve):
    profile = with_curve(swapped_profile(), curve)
    expected = ImageCms.profileToProfile(
        Image.fromarray(panorama()), io.BytesIO(profile), ImageCms.createProfile("sRGB")
    )
    assert difference(Sky.open(encoded(panorama(), icc_profile=profile)).equirect(), expected).max() <= 1


def test_broadcast_hdr_is_refused_rather_than_shown_washed_out():
    info = PngImagePlugin.PngInfo()
    info.add(b"cICP", bytes([9, 16, 0, 1]))
    avif = re.sub(rb"(?s)colrnclx....", b"colrnclx\0\x09\0\x12", encoded(panorama(), "avif"))
    for source in (encoded(panorama(), pnginfo=info), avif):
        with pytest.raises(SkyError, match="PQ or HLG"):
            Sky.open(source)


def test_a_dds_may_not_claim_more_mipmaps_than_it_could_have(tmp_path):
    data = Sky.grid().save(tmp_path / "a.dds", "dds", size=8)[0].read_bytes()
    with pytest.raises(SkyError, match="claims 1,800,000,000 mipmaps"):
        Sky.open(data[:28] + (1_800_000_000).to_bytes(4, "little") + data[32:])
