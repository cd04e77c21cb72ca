"""The tone map, the sun and spherical harmonics."""

import math

import numpy as np
import pytest

from nbsky.sky import Sky
from nbsky.sky.model.tone import to_linear, to_srgb, tonemap
from nbsky.sky.procedural import daylight
from tests.sky.specimens import eight_bit, face_directions, panorama, panorama_directions, photo, received, unit

RAYS = panorama_directions(1024)


def degrees_from(yaw, pitch, rays=RAYS):
    return np.degrees(np.arccos(np.clip(rays @ unit(yaw, pitch) / np.linalg.norm(rays, axis=-1), -1, 1)))


def miss(sun, yaw, pitch):
    return degrees_from(yaw, pitch, unit(sun.yaw, sun.pitch))


def sunny(yaw, pitch, radius=1.0, rays=RAYS):
    return np.where(degrees_from(yaw, pitch, rays)[..., None] < radius, (5000, 4000, 2500), (0.2, 0.3, 0.5))


def test_the_tone_map():
    # By hand: 0.18 gives x = 0.1296, y = 0.17895, which sRGB encodes as 117.3.
    assert tonemap(np.array([0, 0.18, 1, 11, 3e38, np.inf, np.nan, -1])).tolist() == [
        0,
        117,
        221,
        255,
        255,
        255,
        0,
        0,
    ]
    assert tonemap(np.array([0.045]), exposure=2) == 117
    levels = np.arange(256, dtype=np.uint8)
    assert np.array_equal(tonemap(levels), levels)
    assert np.array_equal(to_srgb(to_linear(levels)), levels)
    assert tonemap(levels, 1)[[0, 128, 200]].tolist() == [0, 176, 255]


def test_tonemapped_skies():
    light = (panorama() / 50).astype(np.float32)
    assert np.array_equal(Sky.open(light).tonemapped(-1).equirect(), tonemap(light, -1))
    assert np.array_equal(Sky.open(panorama()).mirrored().tonemapped(1).equirect(), tonemap(panorama(), 1)[:, ::-1])


# Each function of direction, its index, and the integral of its product with that harmonic.
ANALYTIC = [
    (lambda x, y, z: y, 1, math.sqrt(4 * math.pi / 3)),
    (lambda x, y, z: z, 2, math.sqrt(4 * math.pi / 3)),
    (lambda x, y, z: x, 3, math.sqrt(4 * math.pi / 3)),
    (lambda x, y, z: x * y, 4, math.sqrt(4 * math.pi / 15)),
    (lambda x, y, z: y * z, 5, math.sqrt(4 * math.pi / 15)),
    (lambda x, y, z: 3 * z * z - 1, 6, math.sqrt(16 * math.pi / 5)),
    (lambda x, y, z: x * z, 7, math.sqrt(4 * math.pi / 15)),
    (lambda x, y, z: x * x - y * y, 8, math.sqrt(16 * math.pi / 15)),
]


@pytest.mark.parametrize(("function", "index", "value"), ANALYTIC)
@pytest.mark.parametrize(
    "rays", [panorama_directions(128), np.stack(list(face_directions(32).values()))], ids=["panorama", "cube"]
)
def test_harmonics_match_analytic_cases(function, index, value, rays):
    x, y, z = np.moveaxis(rays / np.linalg.norm(rays, axis=-1, keepdims=True), -1, 0)
    expected = np.zeros(9)
    expected[[0, index]] = 2 * math.sqrt(4 * math.pi), value
    found = Sky.open((2 + function(x, y, z))[..., None] * [1, 2, 3]).harmonics()
    np.testing.assert_allclose(found, np.outer(expected, [1, 2, 3]), atol=0.01)


def test_harmonics_of_8_bit_skies_are_in_linear_light():
    harmonics = Sky.open(np.full((8, 16), 128, np.uint8)).harmonics()
    assert harmonics[0] == pytest.approx([0.21586 * math.sqrt(4 * math.pi)] * 3, rel=1e-4)


@pytest.mark.parametrize(("yaw", "pitch"), [(30, 25), (180, 10), (-100, 88), (45, 35.3), (0, -20)])
@pytest.mark.parametrize("radius", [0.5, 6])
def test_the_sun_of_an_hdr_sky(yaw, pitch, radius):
    sky = Sky.open(sunny(yaw, pitch, radius))
    assert miss(sky.sun(), yaw, pitch) < 0.5
    assert sky.sun().color == pytest.approx((1, 0.8, 0.5), abs=0.01)
    assert miss(Sky.open(sky.faces(128)).sun(), yaw, pitch) < 1


def test_the_suns_energy_is_counted_once():
    sky = Sky.open(sunny(30, 25, 3))
    sun, ambient, radius, ceiling = sky.lighting()
    assert sun.irradiance == pytest.approx(5000 * math.pi * math.radians(3) ** 2, rel=0.02)
    assert ambient[0] / math.sqrt(4 * math.pi) == pytest.approx((0.2, 0.3, 0.5), abs=0.002)
    assert sky.harmonics()[0, 0] - ambient[0, 0] == pytest.approx(sun.irradiance / math.sqrt(4 * math.pi))
    assert 3 < radius < 8
    assert ceiling == pytest.approx(0.5)


def test_light_turns_with_the_sky():
    turned = Sky.open(sunny(30, 25)).rotated(yaw=50).mirrored()
    assert miss(turned.sun(), 20, 25) < 0.5
    np.testing.assert_allclose(turned.harmonics(), Sky.open(turned.equirect()).harmonics(), atol=0.03)
    assert miss(Sky.daylight(30, 25).rotated(30, 25).sun(), 0, 0) < 1e-3


@pytest.mark.parametrize("kind", ["disc", "glow among clouds"])
def test_the_sun_of_an_8_bit_sky(kind):
    away = degrees_from(-120, 35)[..., None]
    if kind == "disc":
        sky = np.where(away < 2, 1, (0.3, 0.5, 0.8))
    else:
        sky = np.minimum((0.3, 0.5, 0.8) + 0.9 * np.exp(-away / 6), 1)
        sky[150:190, 500:700] = 1
    sun = Sky.open(eight_bit(sky)).sun()
    assert miss(sun, -120, 35) < 1
    assert max(sun.color) == 1
    assert 0.3 < sun.irradiance < 5


def test_skies_without_a_sun():
    overcast = np.repeat(0.6 + 0.6 * RAYS[..., 1:2].clip(0), 3, axis=-1)
    stars = 0.01 + 20.0 * (np.random.default_rng(0).random((512, 1024, 1)) > 0.999)
    lamps = sum(sunny(yaw, 5) for yaw in range(0, 360, 60))
    window = np.where(degrees_from(0, 0) < 30, 50, np.where(degrees_from(150, 20) < 2, 30, 0.2))
    assert Sky.open(window).sun() is None
    moon = eight_bit(np.where(degrees_from(0, 40) < 1.5, 1, 0.04))
    for source in (
        overcast,
        eight_bit(overcast.clip(0, 1)),
        stars,
        lamps,
        moon,
        photo((512, 256)),
        np.zeros((4, 8)),
    ):
        assert Sky.open(source).sun() is None
    for sky in (Sky.nebula(), Sky.grid(), Sky.daylight(sun_pitch=-4)):
        assert sky.sun() is None
        assert sky.lighting()[2:] == (0, 0)
        assert np.array_equal(sky.lighting().ambient, sky.harmonics())


@pytest.mark.parametrize("hdr", [False, True])
def test_daylight_knows_its_sun(hdr):
    sky = Sky.daylight(200, 40, hdr=hdr)
    assert sky.is_hdr == hdr
    assert sky.sun()[:2] == (-160, 40)
    assert sky is Sky.daylight(-160.0, 40, hdr=hdr)
    assert sky.lighting().ambient[0].min() > 0


@pytest.mark.parametrize(
    "make", [lambda: Sky.daylight(sun_pitch=91), lambda: Sky.daylight(turbidity="3"), lambda: Sky.nebula(-1)]
)
def test_procedural_arguments_are_checked_at_once(make):
    with pytest.raises(ValueError, match="must be"):
        make()


@pytest.mark.parametrize("pitch", [-0.5, 3, 30])
def test_the_whitest_stretch_of_a_band_of_haze_is_no_sun(pitch):
    band = np.exp(-np.abs(np.degrees(np.arcsin(RAYS[..., 1])) - pitch) / 25)
    stretch = 0.975 + 0.025 * np.exp(-((degrees_from(50, pitch) / 14) ** 2))
    assert Sky.open(eight_bit(np.minimum(1.06 * band, 1) * stretch)).sun() is None


def test_daylight_is_drawn_at_the_size_asked_for(monkeypatch):
    widths, draw = [], daylight.panorama
    monkeypatch.setattr(daylight, "panorama", lambda width, *others: widths.append(width) or draw(width, *others))
    sky = Sky.daylight(11, 22, hdr=True, size=256)
    received(sky), sky.faces()
    assert (sky.size, sky.sun()[:2], widths) == ((256, 128), (11, 22), [256])
    assert sky is Sky.daylight(11, 22, hdr=True, size=(256, 128))
    assert sky.fingerprint != Sky.daylight(11, 22, hdr=True, size=512).fingerprint
    for size in (1, 2.5, (100, 100), 10**6):
        with pytest.raises(ValueError, match=r"size|too large"):
            Sky.daylight(size=size)
