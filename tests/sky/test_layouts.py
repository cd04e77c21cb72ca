"""Every layout is told apart and read right, and what is no sky is refused."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from nbsky.sky import Sky, SkyError
from nbsky.sky.layout.table import LAYOUTS
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    difference,
    eight_bit,
    encoded,
    face_directions,
    faces,
    gpano,
    panorama,
    photo,
    sheet,
    tiles,
    write_faces,
)

CROSS = ". U . . / L F R B / . D . ."
SHEETS = {
    "cross": CROSS,
    "cross-right": ". . U . / B L F R / . . D .",
    "tee": "U . . . / F R B L / D . . .",
    "vertical-cross": ". U . / L F R / . D . / . B@180 .",
    "cinder-cross": ". U . / L F R / . D . / . B .",
    "gl-strip": "R L U D F B",
    "gl-column": "R / L / U / D / F / B",
    "py360-strip": "F R B L U D",
    "psv-strip": "L F R B U@180 D@180",
    "optifine": "D U B / L F R",
    "gl-grid": "R L U / D F B",
}
SETS = {
    "faces": (WORDS, "F R B L U D"),
    "unity": (WORDS, "F L B R U D"),
    "psv": (WORDS, "F R B L U@180 D@180"),
    "gl": (["px", "nx", "py", "ny", "pz", "nz"], "R L U D F B"),
    "quake": (["rt", "ft", "lf", "bk", "up", "dn"], "F R B L U D"),
    "numbered": (list("012345"), "F R B L U D"),
    "numbered-gl": (list("012345"), "R L U D F B"),
}


def labelled(same_background):
    cube = {}
    for index, name in enumerate(WORDS):
        image = Image.new("RGB", (64, 64), (40, 40, 90) if same_background else (index * 50, 200, 255 - index**3))
        ImageDraw.Draw(image).text((18, 26), name)
        cube[name] = np.asarray(image)
    return cube


@pytest.mark.parametrize("layout", SHEETS)
@pytest.mark.parametrize(("size", "format"), [(16, "png"), (61, "jpeg")])
def test_sheets(layout, size, format):
    sky = Sky.open(encoded(sheet(SHEETS[layout], faces(size)), format, quality=95, subsampling=0))
    assert sky.layout == layout
    assert_shows_scene(sky)


@pytest.mark.parametrize("layout", SETS)
def test_sets_of_files(tmp_path, layout):
    names, letters = SETS[layout]
    write_faces(tmp_path, [f"sky_{name}.png" for name in names], letters)
    sky = Sky.open(tmp_path)
    assert sky.layout == layout
    assert_shows_scene(sky)


@pytest.mark.parametrize(
    ("layout", "same_background"),
    [*product(["cross", "vertical-cross", "gl-column"], [False, True]), ("gl-strip", True), ("optifine", True)],
)
def test_labelled_art_takes_the_default_of_its_shape(layout, same_background):
    cube = labelled(same_background)
    sky = Sky.open(sheet(SHEETS[layout], cube))
    assert sky.layout == layout
    assert all(map(np.array_equal, sky.faces().values(), cube.values()))


@pytest.mark.parametrize("layout", ["gl-strip", "psv-strip", "optifine", "gl-grid"])
def test_an_order_that_the_edges_do_not_show_is_asked_for(layout):
    picture = sheet(SHEETS[layout], labelled(False))
    with pytest.raises(SkyError, match=f"order is unknown.*layout='{layout}'"):
        Sky.open(picture)
    assert np.array_equal(Sky.open(picture, layout.upper().replace("-", "_")).faces()["up"], labelled(False)["up"])


def test_numbered_files_that_do_not_meet_are_not_guessed(tmp_path):
    write_faces(tmp_path, [f"{number}.png" for number in range(6)], cube=labelled(False))
    with pytest.raises(SkyError, match="layout='numbered' or layout='numbered-gl'"):
        Sky.open(tmp_path)


@pytest.mark.parametrize("layout", ["gl-strip", "optifine"])
@pytest.mark.parametrize("size", [64, 256])
def test_lines_across_faces_of_different_colours_confirm_the_default(layout, size):
    assert Sky.open(sheet(SHEETS[layout], Sky.grid().faces(size))).layout == layout


@pytest.mark.parametrize("layout", ["py360-strip", "psv-strip", "gl-strip"])
def test_a_foggy_strip_is_no_band(layout):
    fog = {
        name: eight_bit(0.75 + 0.025 * rays[..., :1] / np.linalg.norm(rays, axis=-1, keepdims=True) + 0 * rays)
        for name, rays in face_directions(96).items()
    }
    assert Sky.open(sheet(SHEETS[layout], fog)).layout == layout


@pytest.mark.parametrize("layout", ["cross", "gl-strip", "gl-column"])
def test_a_field_of_stars_takes_the_default(layout):
    stars = (np.random.default_rng(0).random((6, 64, 64, 1)) > 0.99).repeat(3, axis=-1).astype(np.uint8) * 255
    assert Sky.open(sheet(SHEETS[layout], dict(zip(WORDS, stars, strict=True)))).layout == layout


@pytest.mark.parametrize("letters", ["F R B L U@90 D@270", "F B R L U@180 D", "F L B R D U"])
def test_files_in_an_unlisted_convention_are_put_right(tmp_path, letters):
    write_faces(tmp_path, [f"{name}.png" for name in WORDS], letters)
    sky = Sky.open(tmp_path)
    assert sky.layout == "custom"
    assert_shows_scene(sky)


def test_a_sheet_in_an_unlisted_order_is_put_right():
    assert_shows_scene(Sky.open(sheet("U@90 L D / B F R")))


def test_a_blank_floor_does_not_hide_the_convention(tmp_path):
    cube = faces() | {"down": np.zeros((48, 48, 3), np.uint8)}
    write_faces(tmp_path, [f"{name}.png" for name in WORDS], "F L B R U D", cube)
    assert Sky.open(tmp_path).layout == "unity"


def test_sides_on_end_are_refused_rather_than_scrambled():
    with pytest.raises(SkyError, match="which way is up"):
        Sky.open(sheet("L F R / D@90 B@90 U@90"))


@pytest.mark.parametrize("layout", ["cross", "psv-strip", "optifine", "gl-column"])
@pytest.mark.parametrize("how", ["resized", "margin", "frame", "cropped"])
def test_sheets_a_few_pixels_off(layout, how):
    exact = sheet(SHEETS[layout], faces(96))
    off = {
        "resized": lambda: Image.fromarray(exact).resize((exact.shape[1] + 3, exact.shape[0] - 1)),
        "margin": lambda: np.pad(exact, ((0, 1), (0, 3), (0, 0))),
        "frame": lambda: np.pad(exact, ((1, 1), (1, 1), (0, 0))),
        "cropped": lambda: exact[:-1, :-2],
    }[how]()
    sky = Sky.open(off)
    assert sky.layout == layout
    assert_shows_scene(sky, tolerance=4 if how in ("resized", "cropped") else 1)


@pytest.mark.parametrize("fill", ["white", "caption", "noise"])
def test_a_cross_with_something_in_its_unused_cells(fill):
    cross = sheet(CROSS)
    unused = ~cross.any(axis=-1)
    cross[unused] = np.random.default_rng(0).integers(0, 256, (unused.sum(), 3)) if fill == "noise" else 255
    if fill == "caption":
        cross[10:30, 110:180] = 0
    assert_shows_scene(Sky.open(cross))


def test_source_engine_sides_of_half_height(tmp_path):
    cube = {name: face[:24] if name in WORDS[:4] else face for name, face in faces().items()}
    paths = write_faces(tmp_path, [f"sky{name}.tga" for name in SETS["quake"][0]], cube=cube)
    right = Sky.open(paths[0]).faces()["right"]
    assert np.array_equal(right[:24], cube["right"])
    assert (right[24:] == right[23]).all()


def test_stereo_shows_the_top_eye():
    sky = Sky.open(np.vstack([panorama(), np.roll(panorama(), 2, axis=1)]))
    assert sky.layout == "stereo"
    assert np.array_equal(sky.equirect(), panorama())


@pytest.mark.parametrize("element", [False, True])
@pytest.mark.parametrize("left", [40, 200, -56])
def test_a_partial_photo_sphere_sits_where_its_metadata_says(element, left):
    columns = np.arange(left, left + 100) % 256
    xmp = gpano((256, 128), (left, 20, 100, 75), element)
    sky = Sky.open(encoded(panorama()[20:95, columns], "webp", lossless=True, xmp=xmp))
    expected = np.zeros_like(panorama())
    expected[20:95, columns] = panorama()[20:95, columns]
    assert sky.layout == "photosphere"
    assert difference(sky.equirect(), expected).max() <= 1
    assert sky.span[2:] == (90 - 20 * 180 / 128, 90 - 95 * 180 / 128)


def test_metadata_that_no_longer_suits_the_picture_is_ignored():
    assert_shows_scene(Sky.open(encoded(panorama(), "jpeg", quality=95, xmp=gpano((800, 400), (0, 100, 800, 200)))))


def test_a_panorama_with_the_shape_of_a_strip():
    assert Sky.open(panorama(384)[64:128]).layout == "band"


@pytest.mark.parametrize("size", [(400, 300), (300, 400), (300, 200), (200, 300), (320, 180), (240, 240)])
def test_ordinary_photos_are_refused(size):
    horizon = photo(size)
    horizon[size[1] // 2 :] //= 3
    on_white = Image.new("RGB", size, "white")
    ImageDraw.Draw(on_white).circle((size[0] / 2, size[1] / 2), min(size) / 4, "red")
    noise = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3))
    for picture in (photo(size), photo(size, 1), horizon, on_white, noise, Image.new("RGB", size, "red")):
        with pytest.raises(SkyError, match=r"ordinary photo.*layout="):
            Sky.open(picture)
    assert Sky.open(photo(size), "equirect").view().any()


@pytest.mark.parametrize(
    ("letters", "layout"),
    [("F R B L U D", "faces"), ("R L U D F B", "gl"), ("F L B R U D", "unity"), ("F B R L U@90 D", "custom")],
)
def test_lists_and_dicts_that_fit_together_another_way_are_put_right(letters, layout):
    for source in (tiles(letters), dict(zip(WORDS, tiles(letters), strict=True))):
        assert Sky.open(source).layout == layout
        assert_shows_scene(Sky.open(source))
        assert np.array_equal(Sky.open(source, "faces").faces()["right"], tiles(letters)[1])


def test_a_list_of_labelled_faces_is_taken_as_given():
    assert all(map(np.array_equal, Sky.open(list(labelled(False).values())).faces().values(), labelled(False).values()))


@pytest.mark.parametrize(
    ("source", "layout", "message"),
    [
        (panorama(), "cross", "is not 4:3"),
        (panorama(), "quake", "needs six files"),
        (panorama(), "photosphere", "no GPano"),
        (panorama()[:100], "dual-fisheye", "is not 2:1"),
        (panorama(), "spiral", "Choose from equirect"),
        (faces(), "equirect", "does not suit"),
        ([panorama()] * 6, "auto", "not square"),
    ],
)
def test_a_layout_that_cannot_be(source, layout, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(source, layout)


def test_the_docs_picture_every_layout():
    docs = Path(__file__).parents[2] / "docs"
    for name in LAYOUTS:
        assert f"(images/layout-{name}.png)" in (docs / "layouts.md").read_text("utf-8")
        assert (docs / f"images/layout-{name}.png").is_file()


@pytest.mark.parametrize(
    ("pixels", "layout"),
    [(np.vstack([panorama()] * 2), "stereo"), (panorama()[32:96], "band"), (photo((160, 90)), "equirect")],
)
def test_pictures_tagged_as_a_whole_sphere_whatever_their_shape(pixels, layout):
    size = pixels.shape[1::-1]
    assert Sky.open(encoded(pixels, "jpeg", xmp=gpano(size, (0, 0, *size)))).layout == layout


@pytest.mark.parametrize("size", [(2000, 1020), (2001, 1000), (2000, 996)])
def test_a_panorama_a_little_off_two_to_one_is_whole(size):
    assert_shows_scene(Sky.open(Image.fromarray(panorama()).resize(size)))


@pytest.mark.parametrize("quality", [None, 70, 80, 90, 95])
def test_a_strip_with_blank_caps_has_one_front_however_it_is_compressed(quality):
    cube = Sky.open(panorama(768)[128:-128], "band").faces(128)
    strip = np.hstack(list(cube.values()))
    assert Sky.open(encoded(strip, "jpeg", quality=quality) if quality else strip).layout == "py360-strip"
