"""The skies that need no file."""

import functools
import itertools

import numpy as np
import pytest
from PIL import Image

from nbsky.sky import Sky
from nbsky.sky.model.directions import angles, direction
from nbsky.sky.model.tone import tonemap
from nbsky.sky.procedural import daylight, grid, nebula, noise


@functools.cache
def day(width=512, yaw=30, pitch=25, turbidity=3, hdr=False):
    return daylight.panorama(width, yaw, pitch, turbidity, hdr)


@functools.cache
def space(width=512, seed=0):
    return nebula.panorama(width, seed)


def rays(picture):
    """The direction and the solid angle of each pixel."""
    height, width, _ = picture.shape
    pitch = 90 - (np.arange(height)[:, None] + 0.5) * 180 / height
    yaw = (np.arange(width) + 0.5) * 360 / width - 180
    return direction(yaw, pitch), np.cos(np.radians(pitch)) * (np.pi / height) * (2 * np.pi / width)


def thumbnail(picture):
    return np.asarray(Image.fromarray(picture).resize((64, 32), Image.Resampling.BOX), float)


@pytest.mark.parametrize("width", [2, 7, 64, 250, 602])
def test_any_width(width):
    for picture, dtype in (
        (day(width), np.uint8),
        (day(width, hdr=True), np.float32),
        (space(width), np.uint8),
    ):
        assert (picture.shape, picture.dtype) == ((width // 2, width, 3), dtype)


@pytest.mark.parametrize("pitch", [-90, -5, -0.3, 0, 90])
@pytest.mark.parametrize("turbidity", [1, 10, 100])
def test_any_sun_gives_finite_light(pitch, turbidity):
    light = day(128, -170, pitch, turbidity, True)
    color, irradiance = daylight.sun(pitch, turbidity, True)
    assert np.isfinite(light).all() and light.min() >= 0 and light.max() > 0
    assert max(color) == 1 and 0 <= irradiance < 10


@pytest.mark.parametrize(("draw", "full"), [(day, 4096), (space, nebula.SIZE)])
def test_the_preview_shows_the_same_scene(draw, full):
    assert np.abs(thumbnail(draw(512)) - thumbnail(draw(full))).mean() < 6


@pytest.mark.parametrize(("draw", "full"), [(day, 4096), (space, nebula.SIZE)])
def test_no_seam_and_no_pinch(draw, full):
    picture = draw(full)
    columns = picture[:, np.arange(-20, 20)].astype(float)
    steps = np.abs(np.diff(columns, axis=1)).mean(axis=(0, 2))
    assert steps[19] < 1.5 * np.median(steps)
    assert picture[[0, -1]].std(axis=1).max() < 4


def test_the_8_bit_sky_is_the_hdr_sky_tone_mapped():
    difference = day().astype(int) - tonemap(day(hdr=True))
    assert np.abs(difference).max() <= 2 and abs(difference.mean()) < 0.1


@pytest.mark.parametrize(("width", "yaw", "pitch"), [(128, 30, 25), (512, 180, 4), (512, -75, 90), (1024, -400, 50)])
def test_the_disc_is_where_asked_and_holds_the_suns_energy(width, yaw, pitch):
    light = day(width, yaw, pitch, hdr=True)
    ray, solid_angle = rays(light)
    near = ray @ direction(yaw, pitch) > np.cos(np.radians(4))
    energy = (light * solid_angle[..., None])[near]
    color, irradiance = daylight.sun(pitch, 3, True)
    assert energy.sum(axis=0) == pytest.approx(np.multiply(color, irradiance), rel=0.04)
    centre = energy[:, 0] @ ray[near]
    assert centre @ direction(yaw, pitch) / np.linalg.norm(centre) > np.cos(np.radians(200 / width))


def test_the_sun_fits_half_floats():
    light = daylight.panorama(2048, 0, 12, 1, True)
    assert 1000 < light.max() < np.finfo(np.float16).max / 2


def test_a_sinking_sun_reddens_and_leaves_dusk():
    blues = [daylight.sun(pitch, 3, True)[0][2] for pitch in (60, 25, 8, 1)]
    assert blues == sorted(blues, reverse=True) and blues[0] > 0.7 and blues[-1] < 0.1
    assert daylight.sun(-2, 3, True)[1] == daylight.sun(-2, 3, False)[1] == 0
    assert day().mean() > day(pitch=2).mean() > day(pitch=-4).mean() > day(pitch=-12).mean() > 2
    red, _, blue = day(pitch=-2)[125, 298]
    assert red > 1.5 * blue


def test_haze_pales_the_sky():
    clear, hazy = (np.median(day(turbidity=t, hdr=True)[:60], axis=(0, 1)) for t in (1, 9))
    assert clear[2] / clear[0] > 1.3 * hazy[2] / hazy[0] > 1.3


def test_a_white_ball_in_8_bit_sunlight_is_bright_but_not_burnt_out():
    assert 0.55 < daylight.sun(25, 3, False)[1] / np.pi < 0.7


def test_nebulae_are_blue_and_violet_and_follow_the_seed():
    assert np.array_equal(space(), nebula.panorama(512, 0))
    for seed in (1, -1, 2**70 + 5):
        red, green, blue = space(256, seed).mean(axis=(0, 1))
        assert blue > red and blue > 1.5 * green
        assert np.abs(thumbnail(space(256, seed)) - thumbnail(space())).mean() > 10


def test_a_star_is_round_and_as_bright_at_any_pitch(monkeypatch):
    energies = []
    for rise in (0.5, 0.97, 0.99999):
        star = np.array([[rise], [0.001], [0], [0.5]])
        monkeypatch.setattr(nebula, "uniform", lambda *_, star=star: star)
        index, light = nebula._stars(0, np.ones((4, 8)), 1024, 2048)
        pitch, yaw = 90 - (index // 2048 + 0.5) * 180 / 1024, (index % 2048 + 0.5) * 360 / 2048 - 180
        energy = light[1] * np.cos(np.radians(pitch))
        _, narrow, wide = np.linalg.eigvalsh(np.cov(direction(yaw, pitch).T, aweights=energy))
        assert wide < 1.1 * narrow
        energies.append(energy.sum())
    assert max(energies) < 1.02 * min(energies)


@pytest.mark.parametrize("height", [40, 80])
def test_doubling_agrees_with_pillow(height):
    plane = noise.uniform(1, (40, 1000))
    expected = noise.enlarge(plane, height, 2000, Image.Resampling.BILINEAR)
    assert np.abs(noise.stretch(plane, height, 2000) - expected).max() < 1e-5


def test_grid_faces_are_distinct_and_named():
    faces = Sky.grid().faces(256)
    assert list(faces) == ["front", "right", "back", "left", "up", "down"]
    for a, b in itertools.combinations(faces.values(), 2):
        assert np.abs(np.median(a, axis=(0, 1)) - np.median(b, axis=(0, 1))).max() > 30
        names = [face[105:125, 96:160].min(axis=2) > 220 for face in (a, b)]
        assert names[0].sum() > 20 and (names[0] != names[1]).sum() > 20
    assert grid.face("up", grid.SIZE).shape == (1, 1, 3)


def test_grid_lines_lie_on_multiples_of_15_degrees_and_meet_at_the_edges():
    size = grid.SIZE
    faces = Sky.grid().faces()
    ink = {name: 255 - face[..., 1] < 0.8 * np.median(255 - face[..., 1]) for name, face in faces.items()}
    edge = (np.arange(size) + 0.5) * 2 / size - 1
    ones = np.ones(size)
    for a, b, points in (
        (ink["front"][:, -1], ink["right"][:, 0], (ones, -edge, -ones)),
        (ink["front"][0], ink["up"][-1], (edge, ones, -ones)),
        (ink["front"][-1], ink["down"][0], (edge, -ones, -ones)),
    ):
        # The 45 degree parallel grazes the middle of an edge, where half a pixel changes its length.
        assert (a != b)[np.abs(edge) > 0.15].mean() < 0.005 and a.sum() > 10
        off_line = np.abs((np.array(angles(np.stack(points, axis=-1))) + 7.5) % 15 - 7.5).min(axis=0)
        assert off_line[a | b].max() < 0.4
