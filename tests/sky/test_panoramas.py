"""Pictures that are no cube: part of a sphere, tilted, cylindrical, stereo or two fisheyes."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from nbsky.sky import Sky, SkyError
from nbsky.sky.model.directions import angles, rotation
from nbsky.sky.resample.surfaces import Panorama
from tests.sky.specimens import (
    assert_shows_scene,
    cylinder_directions,
    difference,
    eight_bit,
    encoded,
    face_directions,
    faces,
    fisheyes,
    gpano,
    landscape,
    panorama,
    panorama_directions,
    patchwork,
    received,
    scene,
    textured,
    unit,
)

quick = settings(max_examples=15, derandomize=True, deadline=None, database=None)


def smooth(directions):
    return eight_bit(scene(directions))


def tagged(pixels, *fields, **others):
    return encoded(pixels, "webp", lossless=True, method=0, xmp=gpano(*fields, **others))


def assert_shows_scene_within(sky, span, tolerance=2):
    yaw, pitch = np.linspace(*span[:2], 23), np.linspace(*span[2:], 11)[:, None]
    for version in (sky, received(sky), pickle.loads(pickle.dumps(sky))):
        assert difference(version.sample(yaw, pitch), smooth(unit(yaw, pitch))).max() <= tolerance
    assert pickle.loads(pickle.dumps(sky)).span == pytest.approx(sky.span)


@pytest.mark.parametrize(("degrees", "margin"), [(180, 0), (190, 0), (200, 0), (195, 12)])
def test_two_fisheyes_and_their_lens_angle_are_found(degrees, margin):
    for source in (fisheyes(degrees, margin=margin), encoded(fisheyes(degrees, margin=margin), "jpeg", quality=90)):
        sky = Sky.open(source)
        assert (sky.layout, sky.span) == ("dual-fisheye", (-180, 180, 90, -90))
        for version in (sky, received(sky)):
            assert difference(version.equirect(512), landscape()).mean() < 2.5


def test_a_lens_angle_can_be_given():
    assert_shows_scene(Sky.open(fisheyes(240, 128, colors=smooth), span=240))
    assert_shows_scene(Sky.open(fisheyes(240, 128, colors=smooth), "dual-fisheye", span=240))
    with pytest.raises(SkyError, match="180 or more"):
        Sky.open(fisheyes(190, 128), span=120)


def test_two_fisheyes_that_look_the_same_way_are_refused():
    with pytest.raises(SkyError, match=r"rims do not meet.*span="):
        Sky.open(np.tile(fisheyes(180)[:, :256], (1, 2, 1)))


@pytest.mark.parametrize(("top", "kind"), [(-100, "cylindrical"), (-20, "Cylindrical"), (-60, "equirectangular")])
@pytest.mark.parametrize("full_height", [450, 140, 0])
def test_a_cylinder_counts_its_top_from_the_horizon(top, kind, full_height):
    pixels = smooth(cylinder_directions((400, 140), 160, top))
    sky = Sky.open(tagged(pixels, (900, full_height), (250, top, 400, 140), ProjectionType=kind))
    high, low = np.degrees(np.arctan(-np.array([top, top + 140]) * 2 * np.pi / 900))
    assert (sky.layout, sky.span) == ("cylinder", pytest.approx((-80, 80, high, low)))
    assert_shows_scene_within(sky, (-79, 79, high - 1, low + 1))
    assert not sky.sample([0, 0, 82], [high + 1, low - 1, 0]).any()


@pytest.mark.parametrize(("pitch", "roll"), [(20, 0), (0, -15), ("-12,5", "+30.0")])
@pytest.mark.parametrize("element", [False, True])
def test_a_tilted_camera_gives_a_level_sky_that_is_saved_level(tmp_path, pitch, roll, element):
    turn = rotation(0, *(float(str(angle).replace(",", ".")) for angle in (pitch, roll)))
    pose = {"PosePitchDegrees": pitch, "PoseRollDegrees": roll, "PoseHeadingDegrees": 70}
    sky = Sky.open(tagged(smooth(panorama_directions(256) @ turn.T), (256, 128), (0, 0, 256, 128), element, **pose))
    for version in (sky, received(sky), Sky.open(sky.save(tmp_path / "a.png")[0])):
        assert_shows_scene(version)


@pytest.mark.parametrize("layout", ["photosphere", "cylinder", "band"])
def test_a_tilted_part_of_a_sphere_stays_a_part(tmp_path, layout):
    pixels = smooth(panorama_directions(720)[130:230, 280:440] @ rotation(0, 25, 5).T)
    sky = Sky.open(tagged(pixels, (720, 360), (280, 130, 160, 100), PosePitchDegrees=25, PoseRollDegrees=5))
    assert sky.span == pytest.approx((-53, 54, 51, -6), abs=4)
    assert_shows_scene_within(sky, (-30, 30, 40, 10))
    again = Sky.open(sky.save(tmp_path / "a.tga", layout)[0])
    assert again.layout == layout
    assert_shows_scene_within(again, (-30, 30, 40, 10))
    assert layout == "band" or again.span == pytest.approx(sky.span, abs=0.6)


def test_what_is_resampled_from_a_jpeg_reaches_the_browser_as_one():
    sky = Sky.open(encoded(landscape(), "jpeg", xmp=gpano((512, 256), (0, 0, 512, 256), PoseRollDegrees=3)))
    assert sky.tiles().pictures(sky.tiles().whole(0))[0].format == "jpeg"


@quick
@given(
    st.integers(-180, 179),
    st.sampled_from([10, 100, 250, 360]),
    st.sampled_from([(20, -10), (90, 40), (60, -90), (90, -90)]),
    st.tuples(st.integers(-180, 180), st.sampled_from([0, 10, -70, 180]), st.sampled_from([0, 30, 90])),
)
def test_the_span_of_a_turned_picture_just_holds_it(left, across, pitches, turn):
    sky = Sky.open(np.full((90, 90), 255, np.uint8), span=(left, left + across, *pitches)).rotated(*turn).mirrored()
    shares = (np.arange(300) + 0.5) / 300
    rays = unit(left + across * shares, np.interp(shares, (0, 1), pitches)[:, None]) @ rotation(*turn) * [-1, 1, 1]
    yaw, pitch = angles(rays)
    left, right, top, bottom = sky.span
    assert -180 <= left < 180
    assert ((yaw - left) % 360).max() <= right - left
    assert (pitch.max(), pitch.min()) == pytest.approx((top, bottom), abs=1)
    assert max(top, -bottom) > 80 or np.ptp((yaw - left) % 360) > right - left - 3
    # Drawing skips what is far from the span, and must skip nothing else.
    lookups = sky.sample(*angles(panorama_directions(1440)[::4, ::4]))
    assert sky.equirect(1440)[::4, ::4][lookups == 255].all()


@pytest.mark.parametrize("across", [130, 200, 280])
def test_a_sweep_is_a_cylinder(across):
    height = round(600 / np.radians(across) * 2 * np.tan(np.radians(55 / 2)))
    sweep = encoded(textured(cylinder_directions((600, height), across)), "jpeg", quality=90)
    assert Sky.open(sweep).layout == "cylinder"
    assert Sky.open(sweep).span == pytest.approx((-across / 2, across / 2, 27.5, -27.5), abs=1)


def test_a_span_can_be_given():
    sweep = smooth(cylinder_directions((400, 200), 150))
    assert Sky.open(sweep, span=150).layout == "cylinder"
    assert_shows_scene_within(Sky.open(sweep, span=150), (-74, 74, 32, -32))
    part = panorama(720)[60:200, 600:]
    assert_shows_scene_within(Sky.open(part, span=(120, 180, 60, -10)), (121, 179, 59, -9))
    assert Sky.open(part, span=(60, 70)).span == (-30, 30, 35, -35)
    assert Sky.open(panorama()[32:96], span=360).layout == "band"
    assert Sky.open(panorama()[32:96, 64:192], "band", span=180).span == (-90, 90, 45, -45)


@pytest.mark.parametrize("span", [0, 400, "wide", (1, 2, 3), (10, 0, 5, -5), (0, 10, 100, 0), np.nan])
def test_a_bad_span_is_named(span):
    with pytest.raises(ValueError, match="span must"):
        Sky.open(panorama(), span=span)


def test_a_cube_takes_no_span():
    with pytest.raises(SkyError, match="span= does not apply"):
        Sky.open(faces(), span=90)


def test_a_two_to_one_photo_is_not_wrapped_round_the_sphere():
    view = textured(face_directions(400)["right"][100:300])
    for source in (view, encoded(view, "jpeg"), view[..., 1], (view / 128) ** 2.2):
        with pytest.raises(SkyError, match=r"ordinary photo.*ends do not meet.*span=.*layout='equirect'"):
            Sky.open(source)
    assert Sky.open(view, "equirect").size == (400, 200)


@pytest.mark.parametrize("flaw", ["none", "exposure", "border", "cropped"])
def test_a_flawed_full_circle_is_still_one(flaw):
    pixels = {
        "none": landscape(1024),
        "exposure": (landscape(1024) * np.linspace(0.87, 1, 1024)[:, None]).astype(np.uint8),
        "border": np.pad(landscape(1024)[:, 1:-1], ((0, 0), (1, 1), (0, 0))),
        "cropped": landscape(1024)[:, :-4],
    }[flaw]
    assert [Sky.open(picture).layout for picture in (pixels, pixels[160:350])] == ["equirect", "band"]


def drawing(kind):
    x, y = np.meshgrid(np.linspace(0, 1, 512), np.linspace(0, 1, 256))
    random = np.random.default_rng(0)
    planes = {
        "ramp": (x, y, 0 * x),
        "grey ramp": (x, x, x),
        "quarters": (x < 0.25, x > 0.5, y < 0.5),
        "chequer": [((x * 15.99).astype(int) + (y * 7.99).astype(int)) % 2] * 3,
        "noise": random.random((3, 256, 512)),
        "noisy ramp": [(0.1 + 0.8 * x + random.normal(0, 0.02, x.shape)).clip(0, 1)] * 3,
        "stars": [random.random(x.shape) > 0.995] * 3,
        "two glows": [np.sin(2 * np.pi * x) ** 2 * np.sin(np.pi * y) ** 2] * 3,
    }
    return patchwork(512, 256) if kind == "patchwork" else Image.fromarray(eight_bit(np.dstack(planes[kind])))


@pytest.mark.parametrize(
    "kind", ["ramp", "grey ramp", "quarters", "chequer", "noise", "noisy ramp", "stars", "two glows", "patchwork"]
)
@pytest.mark.parametrize("labelled", [False, True])
def test_a_drawn_panorama_opens_whatever_its_ends(kind, labelled):
    image = drawing(kind)
    for yaw in range(0, 360 * labelled, 45):
        ImageDraw.Draw(image).text((yaw / 360 * 512 + 5, 120), f"yaw {yaw}")
    for source in (image, encoded(image, "jpeg")):
        assert Sky.open(source).layout == "equirect"
    assert Sky.open(image.crop((0, 48, 512, 208))).layout == "band"


@pytest.mark.parametrize(("axis", "size"), [(1, (1024, 256)), (1, (512, 256)), (0, (512, 256))])
def test_stereo_side_by_side_or_squeezed_shows_one_eye(axis, size):
    pair = Image.fromarray(np.concatenate([landscape(), np.roll(landscape(), 3, axis=1)], axis)).resize(size)
    for sky in (Sky.open(pair), Sky.open(pair, "stereo")):
        assert sky.layout == "stereo"
        assert difference(sky.equirect(512), landscape()).mean() < 3


def test_stereo_that_looks_only_ahead_covers_half_the_sphere():
    sky = Sky.open(np.hstack([landscape()[:, 128:384], landscape()[:, 130:386]]))
    assert sky.span == (-90, 90, 90, -90)
    assert np.array_equal(sky.equirect()[:, 128:384], landscape()[:, 128:384])


def test_a_repeating_band_is_not_stereo():
    assert Sky.open(drawing("chequer").crop((0, 64, 512, 192))).layout == "band"


@pytest.mark.parametrize("turn", [(0, 0), (100, 20)])
def test_the_work_on_a_narrow_photo_sphere_follows_its_pixels(tmp_path, monkeypatch, turn):
    looked, look = [], Panorama.look
    monkeypatch.setattr(Panorama, "look", lambda self, x, y, z: looked.append(len(x)) or look(self, x, y, z))
    pixels = landscape()[:150, :200]
    sky = Sky.open(tagged(pixels, (24000, 12000), (11900, 5925, 200, 150))).rotated(*turn)
    for work in (
        lambda: received(sky, 0),
        sky.lighting,
        lambda: pickle.dumps(sky),
        lambda: sky.save(tmp_path / "a.png"),
    ):
        work()
    assert sum(looked) < 20 * 200 * 150
    again = Sky.open(tmp_path / "a.png")
    assert (again.layout, again.span) == ("photosphere", pytest.approx(sky.span, abs=0.02))
    assert any(turn) or np.array_equal(Image.open(tmp_path / "a.png"), pixels)

    looked.clear()
    assert sky.equirect().shape == (2048, 4096, 3)
    assert sky.faces()["up"].shape == (1024, 1024, 3)
    assert sum(looked) < 4096 * 2048 / 3


def test_a_partial_skys_preview_is_as_sharp_as_a_whole_ones():
    assert Sky.open(np.zeros((1000, 2000), np.uint8), span=(30, 15)).preview().size == (1000, 500)


def test_an_all_sky_camera_looks_up():
    sky = Sky.open(landscape(), "equirect")
    disc = sky.view(0, 90, 180, (300, 300), projection="fisheye")
    disc *= np.hypot(*np.ogrid[-149.5:150, -149.5:150])[..., None] < 150
    for source in (disc, encoded(np.pad(disc, ((6, 14), (70, 60), (0, 0))), "jpeg", quality=92)):
        found = Sky.open(source)
        assert (found.layout, found.span) == ("fisheye", (-180, 180, 90, 0))
        assert difference(found.equirect(512), landscape())[:124].mean() < 2.5
    assert Sky.open(disc, "fisheye", span=220).span == (-180, 180, 90, -20)


def test_two_fisheyes_with_glow_and_a_bar():
    discs = fisheyes(190)
    y, x = np.indices(discs.shape[:2])
    glowing = np.where(discs.any(axis=2, keepdims=True), discs, (55 * (1 - y / 256) ** 2 * abs(x / 256 - 1))[..., None])
    assert difference(Sky.open(glowing.astype("uint8")).equirect(512), landscape()).mean() < 2.5
    assert Sky.open(np.pad(glowing.astype("uint8"), ((0, 32), (0, 0), (0, 0)))).layout == "dual-fisheye"
