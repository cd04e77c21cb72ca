"""Skybox's Python side, with no browser."""

import numpy as np
import pytest
import pythreejs
from hypothesis import given, settings
from hypothesis import strategies as st
from traitlets import TraitError

from nbsky import Marker, Sky, Skybox, SkyError, Stop, link_cameras
from nbsky.sky.model.directions import direction, rotation
from nbsky.sky.model.tone import tonemap
from nbsky.widgets.skybox.camera import wrapped

FLAT = Sky.open(np.full((8, 16, 3), 90, "uint8"))
angles = st.floats(-1e6, 1e6)


def cube():
    return pythreejs.Mesh(pythreejs.BoxBufferGeometry(), pythreejs.MeshStandardMaterial())


@settings(derandomize=True)
@given(angles)
def test_angles_wrap_and_those_in_range_are_untouched(angle):
    assert -180 <= wrapped(angle) < 180
    assert direction(wrapped(angle), 0) == pytest.approx(direction(angle, 0), abs=1e-6)
    assert wrapped(angle) == angle or not -180 <= angle < 180


@settings(derandomize=True, max_examples=30, deadline=None)
@given(angles, st.floats(-90, 90), angles)
def test_the_cameras_quaternion_is_the_skys_rotation(yaw, pitch, roll):
    *axis, w = Skybox(FLAT, yaw, pitch, roll).camera.quaternion
    turned = [v + 2 * np.cross(axis, np.cross(axis, v) + w * v) for v in np.eye(3)]
    assert np.transpose(turned) == pytest.approx(rotation(yaw, pitch, roll), abs=1e-6)


def test_the_camera_follows_the_traits_and_leads_them():
    box = Skybox(FLAT, yaw=450, fov=np.float32(40), position=np.array([1, 2, 3]))
    assert (box.yaw, box.camera.fov, box.camera.position) == (90, 40, (1, 2, 3))
    assert box.camera.quaternion == pytest.approx((0, -(0.5**0.5), 0, 0.5**0.5))
    box.camera.position = (4, 5, 6)
    assert box.position == (4, 5, 6)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("yaw", float("nan")),
        ("yaw", "90"),
        ("pitch", 91),
        ("fov", 0),
        ("fov", 200),
        ("exposure", float("inf")),
        ("projection", "mercator"),
        ("position", (1, 2)),
        ("position", "here"),
        ("height", None),
        ("width", -5),
        ("markers", [(0, 0)]),
        ("markers", None),
        ("ground", "no colour"),
        ("sunlight", "yes"),
        ("background", "projected"),
        ("background_blur", 1.5),
        ("sky_yaw", float("nan")),
        ("tone_map", "reinhard"),
        ("tripod_height", 0),
        ("reference_balls", "yes"),
    ],
)
def test_a_bad_value_is_named_and_changes_nothing(name, value, models):
    with pytest.raises(TraitError, match=name):
        Skybox(FLAT, **{name: value})
    assert not models()
    box = Skybox(FLAT)
    before = box.get_state()
    with pytest.raises(TraitError, match=name):
        setattr(box, name, value)
    assert box.get_state() == before


def test_a_bad_sky_changes_nothing(tmp_path, models):
    with pytest.raises(SkyError):
        Skybox(tmp_path / "missing.jpg")
    assert not models()
    box = Skybox(FLAT)
    with pytest.raises(SkyError):
        box.sky = np.zeros((30, 47, 3), "uint8")
    assert box.sky is FLAT


def test_a_wide_fov_narrows_when_the_projection_cannot_show_it():
    box = Skybox(FLAT, fov=300, projection="Fisheye")
    box.projection = "equirect"
    assert box.fov == 180


def test_snapshot_is_the_tone_mapped_view():
    sky = Sky.open(np.random.default_rng(0).random((16, 32, 3), "float32") * 8)
    box = Skybox(sky, 20, 10, 5, 60, width=64, height=32, exposure=-1, projection="fisheye")
    expected = sky.view(20, 10, 60, (64, 32), 5, "fisheye")
    assert np.array_equal(box.snapshot(), tonemap(expected, -1))


def test_the_sun_follows_the_sky_and_switches_off():
    box = Skybox(Sky.daylight(sun_yaw=-70, sun_pitch=40))
    box.add(cube())
    assert np.array(box.sunlight.position) / 10 == pytest.approx(direction(-70, 40))
    assert box.sunlight and box.sunlight.intensity > 0
    box.sky = FLAT
    assert box.sunlight.intensity == 0
    box.sunlight = False
    assert not box.sunlight


def test_the_sun_turns_with_the_sky_and_a_snapshot_does_too():
    sky = Sky.daylight(sun_yaw=-70, sun_pitch=40, size=128)
    box = Skybox(sky, 30, sky_yaw=390, width=64, height=32)
    assert np.array_equal(box.snapshot(), Skybox(sky, width=64, height=32).snapshot())
    box.add(cube())
    assert np.array(box.sunlight.position) / 10 == pytest.approx(direction(-40, 40))
    box.sky_yaw = 100
    assert np.array(box.sunlight.position) / 10 == pytest.approx(direction(30, 40))


def test_controls_for_light_wait_until_there_is_something_to_light():
    light = {"sky_yaw", "background_blur", "tone_map", "background", "reference_balls"}
    box = Skybox(FLAT)
    assert not light & {control["trait"] for control in box._panel}
    box.add(cube())
    assert light <= {control["trait"] for control in box._panel}
    box.background = "Navy"
    assert box.background == "#000080" and light - {control["trait"] for control in box._panel} == {"background"}


def test_add_and_remove_refuse_what_is_not_theirs_and_close_spares_the_users_objects(models):
    thing = cube()
    before = models()
    box = Skybox(FLAT, ground="grey")
    with pytest.raises(TypeError, match="BoxBufferGeometry"):
        box.add(thing, thing.geometry)
    with pytest.raises(ValueError, match="not added"):
        box.remove(thing)
    box.add(thing, thing)
    assert box.objects == (thing,)
    box.ground = True
    box.close()
    assert models() == before


def test_linked_cameras_in_python():
    a, b, c = Skybox(FLAT, yaw=5), Skybox(FLAT), Skybox(FLAT, projection="fisheye")
    link = link_cameras(a, b, c)
    b.pitch, c.fov = 20, 250
    assert [(box.yaw, box.pitch, box.fov) for box in (a, b, c)] == [(5, 20, 179), (5, 20, 179), (5, 20, 250)]
    b.close()
    c.yaw = 7
    link.unlink()
    c.yaw = 8
    assert (a.yaw, a._peers) == (7, [])
    with pytest.raises(TypeError, match="two or more"):
        link_cameras(a, a)


def test_markers_and_stops_check_their_values():
    assert Marker(190, 0, 12, "Red") == Marker(-170, 0, "12", "#ff0000")
    for make in (lambda: Marker(0, 100), lambda: Marker(0, 0, color="?"), lambda: Stop(0, duration=-1)):
        with pytest.raises(TraitError):
            make()
    with pytest.raises(ValueError, match="at least one stop"):
        Skybox(FLAT).play([])


def test_a_new_tour_frees_the_skies_of_the_last(models):
    box = Skybox(FLAT)
    count = len(models())
    box.play([(0, 0, None, np.zeros((4, 8, 3), "uint8"))])
    assert len(models()) > count
    box.play([Stop(10)])
    assert len(models()) == count


@pytest.mark.parametrize("span", [(100, 160, 40, 10), (150, 230, 20, -20), (-180, 180, 10, -30)])
def test_a_partial_sky_opens_on_its_picture(span):
    box = Skybox(np.full((60, 120, 3), 200, "uint8"), span=span, width=200, height=100)
    assert np.asarray(box.snapshot()).min() == 200
    assert Skybox(box.sky, yaw=-20).yaw == -20


def test_layout_names_the_files_layout():
    strip = np.arange(6, dtype="uint8").repeat(4)[None, :, None] * np.full((4, 1, 3), 40, "uint8")
    assert Skybox(strip, layout="gl-strip").sky.sample(0, 0).tolist() == [160] * 3


def test_a_tour_gives_way_to_a_new_sky_and_can_be_removed():
    first, stop, chosen = (Sky.open(np.full((8, 16, 3), level, "uint8")) for level in (10, 20, 30))
    box = Skybox(first)
    box.play([(90,), {"yaw": 0, "sky": stop}])
    assert [command.name for command in box._fresh_copy()[1]] == ["play"]
    box.sky = chosen
    start, commands = box._fresh_copy()
    assert "_sky" not in start and not commands and box._tour["sky"] == box._sky
    assert {asset.content.sample(0, 0)[0] for asset in box._assets.values()} == {20, 30}
    box.play(None)
    assert box._tour is None and len(box._assets) == 1
