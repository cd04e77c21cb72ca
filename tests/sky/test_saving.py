"""Writing skies."""

import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from nbsky.sky import Sky, SkyError
from nbsky.sky.io import saving
from nbsky.sky.layout.table import LAYOUTS
from nbsky.sky.model.tone import to_linear, to_srgb, tonemap
from tests.sky.specimens import (
    assert_shows_scene,
    contents,
    difference,
    disk_that_holds,
    encoded,
    faces,
    landscape,
    panorama,
    sheet,
    tiles,
    without_record,
    write_deep,
)

quick = settings(max_examples=6, derandomize=True, deadline=None, database=None)


RESAMPLED = ("openexr", "cylinder", "fisheye", "dual-fisheye")
EIGHT_BIT = [".png", ".jpg", ".webp", ".avif", ".tga", ".bmp", ".tif"]


@pytest.mark.parametrize("layout", [LAYOUTS[name] for name in LAYOUTS if name not in RESAMPLED], ids=lambda x: x.name)
@quick
@given(seed=st.integers(0, 1000), size=st.integers(2, 24), hdr=st.booleans())
def test_any_pixels_round_trip_exactly(tmp_path_factory, layout, seed, size, hdr):
    hdr = hdr and layout.name not in ("dds", "ktx2")
    noise = np.random.default_rng(seed).random((6, size, size, 3) if layout.is_cube else (size, 2 * size, 3))
    sky = Sky.open(noise * 1e5 if hdr else noise, "faces" if layout.is_cube else "equirect")
    files = sky.save(tmp_path_factory.mktemp("out") / f"sky{saving.default_suffix(hdr, layout)}", layout.name)
    again = Sky.open(files[-1])
    assert (again.layout, again.is_hdr) == (layout.name, hdr)
    assert np.array_equal(again.equirect(), sky.equirect())


@pytest.mark.parametrize(
    "layout", [name for name in LAYOUTS if name not in ("band", "photosphere", "cylinder", "fisheye")]
)
@settings(quick, max_examples=3)
@given(seed=st.integers(0, 1000), size=st.integers(24, 64))
def test_scenes_round_trip_and_are_detected(tmp_path_factory, layout, seed, size):
    folder = tmp_path_factory.mktemp("out")
    without_record(Sky.open(faces(size, seed)).save(folder / f"sky{LAYOUTS[layout].suffix or '.png'}", layout))
    again = Sky.open(folder, span=190 if layout == "dual-fisheye" else None)
    assert again.layout == layout
    assert_shows_scene(Sky.open(to_srgb(again.equirect())) if again.is_hdr else again, seed=seed)


@pytest.mark.parametrize("suffix", [*EIGHT_BIT, ".hdr", ".exr"])
@pytest.mark.parametrize("kind", ["stars", "fog"])
def test_a_sky_with_no_clues_reopens_as_it_was_saved(tmp_path, suffix, kind):
    stars = np.random.default_rng(0).random((6, 16, 16, 1)) > 0.98
    sky = Sky.open(stars if kind == "stars" else np.full((6, 16, 16, 1), 0.75), "faces")
    for layout in (
        "py360-strip",
        "cinder-cross",
        "gl-grid",
        "psv",
        "numbered-gl",
        "stereo",
        "fisheye",
        "dual-fisheye",
        "cylinder",
    ):
        files = sky.save(tmp_path / layout / f"a{suffix}", layout)
        for source in (files[0], tmp_path / layout, files[::-1] if len(files) == 6 else files[0].read_bytes()):
            assert Sky.open(source).layout == layout


def test_a_record_outlives_resizing_but_not_cropping_or_a_new_version(tmp_path):
    (file,) = Sky.open(np.zeros((6, 32, 32))).save(tmp_path / "a.webp", "psv-strip")
    image = Image.open(file)
    xmp = image.info["xmp"]
    assert Sky.open(encoded(image.resize((96, 16)), "webp", xmp=xmp)).layout == "psv-strip"
    assert Sky.open(encoded(image.crop((0, 0, 64, 32)), "webp", xmp=xmp)).layout == "equirect"
    assert Sky.open(encoded(image, "webp", xmp=xmp.replace(b'Version="1"', b'Version="2"'))).layout == "gl-strip"
    assert ElementTree.fromstring(xmp).tag == "{adobe:ns:meta/}xmpmeta"


def test_faces_renamed_since_they_were_saved_go_by_their_new_names(tmp_path):
    Sky.open(faces()).save(tmp_path, "unity")
    for old, new in (("left", "spare"), ("right", "left"), ("spare", "right")):
        (tmp_path / f"{old}.png").rename(tmp_path / f"{new}.png")
    assert_shows_scene(Sky.open(tmp_path))


def test_a_cross_is_what_other_programs_expect(tmp_path):
    Sky.open(faces()).save(tmp_path / "a.png", "cross")
    assert np.array_equal(Image.open(tmp_path / "a.png"), sheet(". U . . / L F R B / . D . ."))


@pytest.mark.parametrize("suffix", [".jpg", ".JPEG", ".webp", ".avif", ".tga", ".bmp", ".tif"])
def test_formats(tmp_path, suffix):
    Sky.open(panorama()).save(tmp_path / f"a{suffix}")
    assert_shows_scene(Sky.open(tmp_path / f"a{suffix}"))


@pytest.mark.parametrize(("layout", "suffix"), [("photosphere", ".jpg"), ("photosphere", ".png"), ("band", ".png")])
def test_a_partial_sky_can_stay_partial(tmp_path, layout, suffix):
    sky = Sky.open(panorama()[32:96])
    (file,) = sky.save(tmp_path / f"a{suffix}", layout)
    assert (Sky.open(file).size, Sky.open(file).span) == ((256, 64), sky.span)


def test_hdr_is_kept_or_tone_mapped_by_format(tmp_path):
    light = np.repeat(10 ** (panorama()[..., :1] / 30 - 2), 3, axis=-1).astype(np.float32)
    for name in ("a.hdr", "a.exr", "a.tif", "a.png"):
        Sky.open(light).save(tmp_path / name)
    np.testing.assert_allclose(Sky.open(tmp_path / "a.hdr").equirect(), light, rtol=0.01)
    assert np.array_equal(Sky.open(tmp_path / "a.exr").equirect(), light)
    assert np.array_equal(Sky.open(tmp_path / "a.tif").equirect(), light)
    assert np.array_equal(Sky.open(tmp_path / "a.png").equirect(), tonemap(light))
    Sky.open(panorama()).save(tmp_path / "b.exr")
    assert difference(Sky.open(tmp_path / "b.exr").equirect(), to_linear(panorama())).max() == 0


@pytest.mark.parametrize(
    ("path", "first"), [("new/sky", "new/sky/px.png"), ("sky.jpg", "sky_px.jpg"), ("sky.zip", "sky.zip")]
)
def test_where_six_files_go(tmp_path, path, first):
    files = Sky.open(panorama()).save(tmp_path / path, "gl", size=40)
    assert files[0] == tmp_path / first
    assert sorted(files) == sorted(file for file in tmp_path.rglob("*") if file.is_file())
    assert Sky.open(files[0]).size == (40, 40)


@pytest.mark.parametrize(
    ("layout", "size", "expected"),
    [("equirect", 64, (64, 32)), ("cross", 10, (40, 30)), ("cross", (40, 30), (40, 30))],
)
def test_sizes(tmp_path, layout, size, expected):
    Sky.open(panorama()).save(tmp_path / "a.png", layout, size)
    assert Image.open(tmp_path / "a.png").size == expected


def test_nothing_is_replaced_unless_asked(tmp_path):
    (tmp_path / "up.png").write_text("mine")
    sky = Sky.open(faces())
    with pytest.raises(FileExistsError, match="overwrite=True"):
        sky.save(tmp_path, "faces")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("up.png", "mine")]
    sky.save(tmp_path, "faces", overwrite=True)
    assert_shows_scene(Sky.open(tmp_path))


@pytest.mark.parametrize(
    ("name", "layout"),
    [(f"a{suffix}", "equirect") for suffix in (*EIGHT_BIT, ".hdr", ".exr")]
    + [("a.dds", "dds"), ("a.exr", "openexr"), ("a.zip", "gl"), ("a.jpg", "gl"), ("a.exr", "gl")],
)
@pytest.mark.parametrize("hdr", [False, True])
def test_a_disk_that_fills_at_any_point_leaves_the_old_files(tmp_path, name, layout, hdr):
    sky = Sky.open(faces(seed=1), hdr=hdr)
    needed = max(file.stat().st_size for file in sky.save(tmp_path / name, layout))
    Sky.open(faces()).save(tmp_path / name, layout, overwrite=True)
    before = contents(tmp_path)
    for room in (0, needed // 2, needed - 600, needed - 1):
        with disk_that_holds(room), pytest.raises(SkyError, match=f"{name} cannot be written"):
            sky.save(tmp_path / name, layout, overwrite=True)
        assert contents(tmp_path) == before


def test_an_interruption_half_way_leaves_the_old_files(tmp_path, monkeypatch):
    Sky.open(faces()).save(tmp_path, "faces")
    before, write, steps = contents(tmp_path), Image.Image.save, iter(range(6))

    def interrupted(*arguments, **options):
        write(*arguments, **options)
        if next(steps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(Image.Image, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Sky.open(faces(seed=1)).save(tmp_path, "faces", overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("old_is_hdr", [True, False])
def test_a_set_saved_over_one_in_another_format_replaces_it(tmp_path, old_is_hdr):
    Sky.open(faces(), hdr=old_is_hdr).save(tmp_path, "gl")
    (tmp_path / "px.txt").write_text("notes")
    new = Sky.open(faces(seed=1), hdr=not old_is_hdr)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        new.save(tmp_path, "gl")
    files = new.save(tmp_path, "gl", overwrite=True)
    assert set(tmp_path.iterdir()) == {*files, tmp_path / "px.txt"}
    assert np.array_equal(Sky.open(tmp_path).equirect(), new.equirect())


def test_a_stray_namesake_is_neither_removed_nor_mixed_in(tmp_path):
    write_deep(tmp_path / "up.exr", np.ones((8, 8, 3), np.float32), "float")
    Sky.open(faces()).save(tmp_path, "faces", overwrite=True)
    assert (tmp_path / "up.exr").exists()
    assert_shows_scene(Sky.open(tmp_path))


def test_a_set_saved_beside_another_format_is_never_mistaken_for_it(tmp_path):
    old = Sky.open(faces(), hdr=True)
    old.save(tmp_path / "sky.exr", "gl")
    old.save(tmp_path / "sky.jpg", "gl")
    assert Sky.open(tmp_path).is_hdr
    files = Sky.open(faces(seed=1)).save(tmp_path / "sky.jpg", "gl", overwrite=True)
    assert_shows_scene(Sky.open(files[0]), seed=1)
    with pytest.raises(SkyError, match=r"(?s)several skies.*sky_px\.exr.*sky_px\.jpg"):
        Sky.open(tmp_path)


@pytest.mark.parametrize("name", ["a.jpg", "a.webp", "a.avif"])
def test_quality(tmp_path, name):
    sky, sizes, errors = Sky.open(landscape(256)), [], []
    for quality in (20, None, 100):
        (file,) = sky.save(tmp_path / name, overwrite=True, quality=quality)
        sizes.append(file.stat().st_size)
        errors.append(difference(Sky.open(file).equirect(), sky.equirect()).mean())
    assert sizes[0] < sizes[1] < sizes[2]
    assert errors[0] > errors[1] > errors[2]
    for quality in (0, 101, 0.9, "high"):
        with pytest.raises(ValueError, match="quality must be"):
            sky.save(tmp_path / "b.jpg", quality=quality)


@pytest.mark.parametrize("side", [32, 20])
def test_an_hdr_dds_holds_half_floats_and_all_mipmaps(tmp_path, side):
    light = {name: face.astype(np.float32) / 16 + 0.25 for name, face in faces(side).items()}
    (file,) = Sky.open(light, hdr=True).save(tmp_path / "a.dds", "dds")
    data = file.read_bytes()
    sides = [side >> level for level in range(side.bit_length())]
    assert struct.unpack_from("<I", data, 28) + struct.unpack_from("<I", data, 84) == (len(sides), 113)
    stored = np.frombuffer(data, "<f2", offset=128).reshape(6, sum(s * s for s in sides), 4)
    for chain, tile in zip(stored, tiles("R L U D F B", light), strict=True):
        assert np.array_equal(chain[: side * side, :3], tile.reshape(-1, 3))
        assert chain[-1] == pytest.approx([*tile.mean(axis=(0, 1)), 1], rel=0.001 if side == 32 else 0.05)
    assert np.array_equal(Sky.open(file).faces()["up"], light["up"])


def test_a_sun_too_bright_for_a_dds_keeps_its_light(tmp_path):
    light = np.full((6, 64, 64, 3), 0.5, np.float32)
    light[0, 20:22, 40:42] = 1e6
    sun, again = Sky.open(light).sun(), Sky.open(Sky.open(light).save(tmp_path / "a.dds", "dds")[0])
    assert again.equirect().max() <= 65504
    assert again.harmonics()[0] == pytest.approx(Sky.open(light).harmonics()[0], rel=0.02)
    assert again.sun()[:2] == pytest.approx(sun[:2], abs=1.8)  # one texel
    with pytest.raises(SkyError, match=r"too bright.*\.exr"):
        Sky.open(light + 1e6).save(tmp_path / "b.dds", "dds")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.ktx", {}, r"End the name in \.png"),
        ("a.ktx", {"layout": "gl"}, r"End the name in \.png"),
        ("a.png", {"layout": "openexr"}, r"in \.exr"),
        ("a.dds", {"layout": "cross"}, "leave the layout out"),
        ("a.exr", {"prefiltered": True}, r"End the name in \.ktx2 or \.dds"),
        ("a.png", {"layout": "ktx2", "prefiltered": True}, r"End the name in \.ktx2"),
        ("a.ktx2", {"size": 1, "prefiltered": True}, "faces of 2 to 4,096"),
        ("a.ktx2", {"size": 8192, "prefiltered": True}, "faces of 2 to 4,096"),
        ("a.png", {"layout": "cross", "size": (10, 10)}, "is 4:3"),
    ],
)
def test_impossible_requests_write_nothing(tmp_path, name, options, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(panorama()).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
