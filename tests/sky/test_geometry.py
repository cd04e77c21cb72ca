"""Views, faces and panoramas point the right way, join up and filter."""

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.sky import Sky
from nbsky.sky.model.directions import angles, direction, rotation
from nbsky.sky.model.projections import PROJECTIONS, rays, screen_direction
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    difference,
    eight_bit,
    faces,
    panorama,
    panorama_directions,
    received,
    scene,
    unit,
)

quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
turns = st.floats(-360, 360)


@pytest.fixture(params=["panorama", "cube"], scope="module")
def sky(request):
    return Sky.open(panorama(512) if request.param == "panorama" else faces(128))


def test_the_convention():
    np.testing.assert_allclose(direction([0, 90, 0], [0, 0, 90]), [[0, 0, -1], [1, 0, 0], [0, 1, 0]], atol=1e-12)
    np.testing.assert_allclose(angles(5 * direction(-130, 20)), (-130, 20))
    np.testing.assert_allclose(rotation(40, 25, 70) @ [0, 0, -1], unit(40, 25))


def test_positive_roll_turns_the_picture_anticlockwise(sky):
    assert difference(sky.view(roll=90, size=(64, 64)), np.rot90(sky.view(size=(64, 64)))).max() <= 1


@pytest.mark.parametrize(
    ("projection", "fov", "angle"),
    [("perspective", 90, 45), ("fisheye", 240, 120), ("equirect", 100, 50), ("planet", 40, 90)],
)
def test_how_far_the_top_of_the_picture_is_from_its_centre(projection, fov, angle):
    np.testing.assert_allclose(rays(0, 1, fov, projection), unit(0, angle), atol=1e-12)


def test_a_planet_has_the_ground_in_the_middle_and_yaw_at_the_top():
    middle, top = screen_direction(0.5, np.array([0.5, 0]), 1.5, 70, 0, 0, 40, "planet")
    np.testing.assert_allclose([middle, top], [(0, -1, 0), unit(70, 0)], atol=1e-12)


@pytest.mark.parametrize("projection", PROJECTIONS)
@pytest.mark.parametrize("size", [(300, 200), (45, 60)])
def test_a_view_shows_what_is_under_each_pixel(sky, projection, size):
    x, y = np.meshgrid(*((np.arange(count) + 0.5) / count for count in size))
    expected = eight_bit(scene(screen_direction(x, y, size[0] / size[1], 160, 50, 20, 80, projection)))
    assert difference(sky.view(160, 50, 80, size, 20, projection), expected).max() <= 3


def test_a_fisheye_is_black_beyond_the_sphere(sky):
    picture = sky.view(fov=360, size=(100, 50), projection="fisheye")
    assert not picture[:, :24].any()
    assert picture[25, 27:73].max(axis=-1).all()


@pytest.mark.parametrize("size", [128, 200, 37])
def test_faces_are_right_up_to_their_edges_and_corners(sky, size):
    assert list(sky.faces(size)) == WORDS
    for name, expected in faces(size).items():
        assert difference(sky.faces(size)[name], expected).max() <= 2


@pytest.mark.parametrize("width", [512, 700, 150])
def test_panoramas_are_right_at_the_seam_and_poles(sky, width):
    assert difference(sky.equirect(width), panorama(width)).max() <= 2


def test_default_sizes_keep_the_pixels():
    assert np.array_equal(Sky.open(panorama()).equirect(), panorama())
    assert all(map(np.array_equal, Sky.open(faces()).faces().values(), faces().values()))


def test_sample_broadcasts_and_wraps(sky):
    yaw, pitch = np.linspace(-540, 540, 97), np.linspace(-90, 90, 31)[:, None]
    assert difference(sky.sample(yaw, pitch), eight_bit(scene(unit(yaw, pitch)))).max() <= 2
    assert sky.sample(10, 20).shape == (3,)
    assert sky.sample([], []).shape == (0, 3)


@pytest.mark.parametrize("shape", [(8, 16, 3), (6, 4, 4, 3)])
def test_even_coarse_noise_is_continuous_everywhere(shape):
    sky = Sky.open(np.random.default_rng(0).random(shape), hdr=True)
    yaw, pitch = np.meshgrid(np.arange(-180, 181, 45), [-90, -45, -35.26439, 0, 20, 35.26439, 45, 90])
    for nudge in np.random.default_rng(1).normal(0, 1e-5, (8, 3)):
        assert difference(sky.sample(*angles(unit(yaw, pitch) + nudge)), sky.sample(yaw, pitch)).max() < 1e-3


@quick
@given(turns, st.floats(-90, 90), turns)
def test_a_rotated_sky_shows_that_view_straight_ahead(sky, yaw, pitch, roll):
    turned = sky.rotated(yaw, pitch, roll).view(size=(48, 32))
    assert difference(turned, sky.view(yaw, pitch, size=(48, 32), roll=roll)).max() <= 1


def test_rotating_and_mirroring_compose_without_loss(sky):
    assert np.array_equal(sky.rotated(33).mirrored().rotated(33).mirrored().equirect(), sky.equirect())
    assert np.array_equal(sky.rotated(20).mirrored().sample(50, 10), sky.sample(-30, 10))
    assert difference(sky.rotated(90).faces()["front"], sky.faces()["right"]).max() <= 1


@pytest.mark.parametrize("yaw", [90, -45, 17.3])
def test_a_turned_panorama_moves_its_columns(yaw):
    expected = eight_bit(scene(panorama_directions(256) * [-1, 1, 1] @ rotation(yaw).T))
    assert difference(Sky.open(panorama()).rotated(yaw).mirrored().equirect(), expected).max() <= 1


@pytest.mark.parametrize("shape", [(1024, 2048), (6, 512, 512), (1001, 2002)])
@pytest.mark.parametrize("period", [2, 3])
def test_fine_stripes_shrink_to_grey(shape, period):
    stripes = np.zeros((*shape, 3), np.uint8)
    stripes[..., ::period, :] = 255
    sky = Sky.open(stripes)
    pictures = [
        sky.equirect(170),
        sky.view(20, 10, 100, (90, 50)),
        sky.view(size=(50, 50), projection="planet"),
    ]
    for picture in [*pictures, *sky.faces(50).values()]:
        assert abs(picture.mean() - 255 / period) < 3
        assert picture.std() < (3 if period == 2 else 15)  # unfiltered, it is over 60


def test_a_one_pixel_sun_keeps_its_energy_when_the_sky_shrinks():
    light = np.zeros((512, 1024, 3), np.float32)
    light[201, 613] = 1e5
    sky = Sky.open(light)
    for smaller in (sky.equirect(128), sky.equirect(200), sky.faces(40)):
        assert Sky.open(smaller, hdr=True).harmonics()[0, 0] == pytest.approx(sky.harmonics()[0, 0], rel=0.15)


@pytest.mark.parametrize("source", [np.full((1, 2), 77, np.uint8), np.full((6, 1, 1, 3), 77, np.uint8)])
def test_the_smallest_skies_work(source):
    sky = Sky.open(source)
    for picture in (sky.view(size=(1, 1)), sky.equirect(), sky.equirect(1), sky.faces()["up"], sky.view()):
        assert (picture == 77).all()
    assert sky.sun() is None
    assert (received(sky.rotated(10)).equirect() == 77).all()


def test_a_sky_is_immutable():
    pixels = panorama().copy()
    sky = Sky.open(pixels)
    pixels[:] = 0
    sky.equirect()[:] = 0
    sky.harmonics()[:] = 0
    assert np.array_equal(sky.equirect(), panorama())
    assert sky.harmonics().any()


def test_a_sky_survives_pickling(sky):
    assert_shows_scene(pickle.loads(pickle.dumps(sky)))
    assert copy.deepcopy(sky) is sky


def test_pixels_are_freed_without_the_garbage_collector():
    gc.disable()
    try:
        sky = Sky.open(panorama(2048))
        sky.view(size=(32, 32)), sky.lighting(), received(sky)
        surface = weakref.ref(sky._surface())
        del sky
        assert surface() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fov": 180}, "at most 179"),
        ({"fov": 0}, "above 0"),
        ({"yaw": float("nan")}, "yaw must be a finite"),
        ({"size": 100}, "width, height"),
        ({"size": (0, 5)}, "width must be a whole"),
        ({"size": (10**6, 10**6)}, "too large"),
        ({"projection": "mercator"}, "Choose from perspective"),
    ],
)
def test_bad_view_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Sky.open(panorama()).view(**arguments)


@pytest.mark.parametrize("hdr", [False, True])
@pytest.mark.parametrize(("width", "size"), [(4, 2), (4, 30), (12, 4), (64, 16), (100, 26), (64, 90), (256, 32)])
def test_the_symmetric_shortcut_to_faces_agrees_with_views(width, size, hdr):
    sky = Sky.open(np.random.default_rng(0).random((width // 2, width, 3)), hdr=hdr)
    cameras = [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]
    for face, camera in zip(sky.faces(size).values(), cameras, strict=True):
        assert difference(face, sky.view(*camera, 90, (size, size))).max() <= (1e-4 if hdr else 1)
