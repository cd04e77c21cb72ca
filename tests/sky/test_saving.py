"""Writing skies."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from nbsky.sky import Sky, SkyError
from nbsky.sky.io import saving
from nbsky.sky.layout.table import LAYOUTS
from nbsky.sky.model.tone import to_linear, to_srgb, tonemap
from tests.sky.specimens import assert_shows_scene, difference, faces, panorama, sheet

quick = settings(max_examples=6, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("layout", [layout for layout in LAYOUTS.values() if not layout.on_edges], ids=lambda x: x.name)
@quick
@given(seed=st.integers(0, 1000), size=st.integers(2, 24), hdr=st.booleans())
def test_any_pixels_round_trip_exactly(tmp_path_factory, layout, seed, size, hdr):
    hdr = hdr and layout.name not in ("dds", "photosphere")
    noise = np.random.default_rng(seed).random((6, size, size, 3) if layout.is_cube else (size, 2 * size, 3))
    sky = Sky.open(noise * 1e5 if hdr else noise)
    files = sky.save(tmp_path_factory.mktemp("out") / f"sky{saving.default_suffix(hdr, layout)}", layout.name)
    again = Sky.open(files[-1], layout.name)
    assert again.is_hdr == hdr
    assert np.array_equal(again.equirect(), sky.equirect())


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name not in ("band", "photosphere")])
@settings(quick, max_examples=3)
@given(seed=st.integers(0, 1000), size=st.integers(24, 64))
def test_scenes_round_trip_and_are_detected(tmp_path_factory, layout, seed, size):
    folder = tmp_path_factory.mktemp("out")
    Sky.open(faces(size, seed)).save(folder / f"sky{LAYOUTS[layout].suffix or '.png'}", layout)
    again = Sky.open(folder)
    assert again.layout == layout
    assert_shows_scene(Sky.open(to_srgb(again.equirect())) if again.is_hdr else again, seed=seed)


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
    for name in ("a.hdr", "a.exr", "a.png"):
        Sky.open(light).save(tmp_path / name)
    np.testing.assert_allclose(Sky.open(tmp_path / "a.hdr").equirect(), light, rtol=0.01)
    assert np.array_equal(Sky.open(tmp_path / "a.exr").equirect(), light)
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


def test_a_failure_half_way_leaves_the_old_files(tmp_path, monkeypatch):
    Sky.open(faces()).save(tmp_path, "faces")
    write = Image.Image.save

    def fill_the_disk(image, path, **options):
        write(image, path, **options)
        if path.stem == "left":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Image.Image, "save", fill_the_disk)
    with pytest.raises(SkyError, match="No space"):
        Sky.open(faces(seed=1)).save(tmp_path, "faces", overwrite=True)
    assert len(list(tmp_path.iterdir())) == 6
    assert_shows_scene(Sky.open(tmp_path))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.ktx", {}, r"End the name in \.png"),
        ("a.ktx", {"layout": "gl"}, r"End the name in \.png"),
        ("a.png", {"layout": "openexr"}, r"in \.exr"),
        ("a.dds", {}, "layout='dds'"),
        ("a.png", {"layout": "cross", "size": (10, 10)}, "is 4:3"),
    ],
)
def test_impossible_requests_write_nothing(tmp_path, name, options, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(panorama()).save(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
