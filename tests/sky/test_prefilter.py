"""irradiance, blurred, without_sun and the chain of mipmaps, against brute-force integrals."""

import pickle

import numpy as np
import pytest

from nbsky.sky import Sky
from nbsky.sky.model.tone import to_linear
from tests.sky.integrals import around, cube_texels, normalised, panorama_texels, reflected, sampled
from tests.sky.specimens import SHARED, WORDS, needs_shared, panorama, scene, unit

PANORAMA, CUBE = panorama_texels(256, 128), cube_texels(100)
PLACES = {
    "pole": (PANORAMA, (0, 70)),
    "seam": (PANORAMA, (50, 0)),
    "corner": (CUBE, (0, 0, 0)),
    "edge": (CUBE, (2, 40, 99)),
    "middle of the floor": (CUBE, (5, 50, 50)),
}


def opened(light, **options):
    return Sky.open(light if light.ndim == 3 else dict(zip(WORDS, light, strict=True)), hdr=True, **options)


def sunny(texels, at, irradiance=4.0):
    """A dim sky, with a sun of one texel."""
    rays, areas = texels
    light = 0.6 * scene(rays)
    light[at] += np.array([1, 0.8, 0.5]) * irradiance / areas[at]
    return light.astype(np.float32)


def flux(sky):
    return np.einsum("yxc,yx->c", sky.equirect(), panorama_texels(*sky.size)[1])


@pytest.mark.parametrize(
    "place", ["pole", "seam", "corner", *(pytest.param(name, marks=pytest.mark.slow) for name in list(PLACES)[3:])]
)
def test_a_sun_of_one_texel(place):
    (rays, areas), at = PLACES[place]
    light = sunny((rays, areas), at)
    sky, normals = opened(light), around(rays[at], 90)
    for roughness, tolerance in [(None, 0.03), (0.7, 0.03), (0.3, 0.08)]:
        result = sky.blurred(roughness) if roughness else sky.irradiance()
        expected = reflected(light, rays, areas, normals, roughness)
        np.testing.assert_allclose(sampled(result, normals), expected, rtol=tolerance)
        np.testing.assert_allclose(flux(result), (light * areas[..., None]).reshape(-1, 3).sum(axis=0), rtol=0.005)


def test_a_large_cube_has_its_texels_merged_without_moving_the_sun():
    light = np.zeros((6, 1001, 1001, 3), np.uint8)
    light[0, 1000, 1000] = 255
    levels = Sky.open(dict(zip(WORDS, light, strict=True)))._prefiltered(8, 2)
    corner, area = np.array([1000 / 1001, -1000 / 1001, -1]), (2 / 1001) ** 2 / 3**1.5
    expected = np.maximum(cube_texels(4)[0] @ normalised(corner), 0) * area / np.pi
    # Where the light ends, a grid of 512 cells rounds it off by a third of one.
    np.testing.assert_allclose(levels[1][..., 0], expected, rtol=0.01, atol=2 * np.pi / 512 / 3 * expected.max())


def test_a_narrow_lobe_is_right_from_its_peak_to_its_tail():
    texels = panorama_texels(1024, 512)
    light = sunny(texels, (100, 1023), 200)
    normals = around(texels[0][100, 1023], 45)
    found = sampled(opened(light).blurred(0.15), normals)
    np.testing.assert_allclose(found, reflected(light, *texels, normals, 0.15), rtol=0.08)


def test_the_shadow_of_a_blinding_sun_is_clean():
    light = np.full((128, 256, 3), 1e-3, np.float32)
    light[64, 128] = 1e9
    behind = opened(light).irradiance().view(yaw=180, fov=120, size=(32, 32))
    np.testing.assert_allclose(behind, 1e-3, rtol=1e-3)


@pytest.mark.parametrize("roughness", [1e-200, 0.01, 0.06])
@pytest.mark.parametrize("place", ["pole", "edge"])
def test_a_lobe_narrower_than_a_texel_keeps_the_picture(place, roughness):
    texels, at = PLACES[place]
    sky = opened(sunny(texels, at))
    result, far = sky.blurred(roughness), -around(texels[0][at], 30)[:10]
    np.testing.assert_allclose(sampled(result, far), sampled(sky, far), rtol=0.02)
    np.testing.assert_allclose(flux(result), flux(sky.blurred(0.5)), rtol=0.04)
    assert result.equirect().min() > 0


@pytest.mark.parametrize("shape", [(1, 2), (5, 10), (33, 70), (6, 1, 1), (6, 7, 7)])
def test_a_uniform_sky_gives_itself(shape):
    color = np.float32([0.25, 3, 700])
    sky = opened(np.ones((*shape, 3), np.float32) * color, **({"layout": "equirect"} if len(shape) == 2 else {}))
    for result in (sky.irradiance(), sky.blurred(0.4), sky.blurred(0.02), sky.without_sun()):
        np.testing.assert_allclose(result.equirect() / color, 1, rtol=1e-5)
    assert sky.blurred(0) is sky.without_sun() is sky


def test_black_stays_black():
    sky = opened(np.zeros((8, 16, 3), np.float32))
    assert not sky.irradiance().equirect().any()
    assert not any(level.any() for level in sky._prefiltered(8))


def test_an_8_bit_sky_is_mixed_as_light_and_stays_8_bit():
    halves = np.full((32, 64, 3), 100, np.uint8)
    halves[:16] = 255
    assert Sky.open(halves).irradiance().sample(0, [90, 0, -90])[:, 0].tolist() == [255, 198, 100]
    assert (Sky.open(np.full((8, 16, 3), 77, np.uint8)).blurred(0.5).equirect() == 77).all()
    normals = around(unit(0, 0), 30)
    expected = reflected(to_linear(panorama()), *PANORAMA, normals, 0.5)
    np.testing.assert_allclose(to_linear(sampled(Sky.open(panorama()).blurred(0.5), normals)), expected, rtol=0.03)


@pytest.mark.parametrize(
    "span", [(150, 260, 40, -15), pytest.param((-180, 180, 90, 0), marks=pytest.mark.slow), (-13, 346, 90, -90)]
)
def test_what_a_partial_sky_leaves_out_is_black(span):
    rays, areas = panorama_texels(150, 75, span)
    light, normals = sunny((rays, areas), (20, 149), 1), around(rays[20, 149], 60)
    found = sampled(opened(light, span=span).blurred(0.5), normals)
    np.testing.assert_allclose(found, reflected(light, rays, areas, normals, 0.5), rtol=0.03, atol=1e-4)


def test_the_light_turns_with_the_sky():
    sky = opened(sunny(CUBE, (0, 10, 10)))
    before, after = sky.rotated(40, 30, 20).mirrored().blurred(0.5), sky.blurred(0.5).rotated(40, 30, 20).mirrored()
    np.testing.assert_allclose(before.equirect(64), after.equirect(64), rtol=0.01)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(before)).equirect(64), after.equirect(64), rtol=0.03)


@pytest.mark.parametrize("roughness", [-0.1, 1.1, float("nan"), "0.5", None])
def test_roughness_is_checked(roughness):
    with pytest.raises(ValueError, match="roughness must be"):
        Sky.grid().blurred(roughness)


@pytest.mark.parametrize("place", ["pole", "corner"])
def test_each_level_of_the_chain_has_its_roughness_and_all_the_light(place):
    (rays, areas), at = PLACES[place]
    light = sunny((rays, areas), at)
    levels = opened(light).rotated(yaw=90)._prefiltered(32, 3)
    assert [level.shape for level in levels] == [(6, side, side, 3) for side in (32, 16, 8)]
    total = (light * areas[..., None]).reshape(-1, 3).sum(axis=0)
    for index, level in enumerate(levels):
        normals, sizes = cube_texels(level.shape[1])
        np.testing.assert_allclose(np.einsum("fyxc,fyx->c", level, sizes), total, rtol=0.03)
        if index:
            turned = normals.reshape(-1, 3)[::7, [2, 1, 0]] * [-1, 1, 1]
            expected = reflected(light, rays, areas, turned, index / 2)
            np.testing.assert_allclose(level.reshape(-1, 3)[::7], expected, rtol=0.03)


@pytest.mark.parametrize(
    ("texels", "at"),
    [(panorama_texels(1024, 512), (0, 70)), PLACES["seam"], PLACES["corner"]],
    ids=["pole", "seam", "corner"],
)
def test_a_sky_is_its_sun_and_the_rest(texels, at):
    sky = opened(sunny(texels, at)).rotated(20, 30)
    rest, sun = sky.without_sun(), sky.sun()
    assert rest.sun() is None
    assert (rest.size, rest.layout) == (sky.size, sky.layout)
    np.testing.assert_allclose(np.multiply(sun.color, sun.irradiance), [4, 3.2, 2], rtol=0.02)
    sunless = opened(sunny(texels, at, 0)).rotated(20, 30)
    np.testing.assert_allclose(rest.equirect(256), sunless.equirect(256), rtol=0.08)
    np.testing.assert_allclose(rest.harmonics(), sky.lighting().ambient, atol=0.01)


def test_a_red_sun_leaves_no_spot_and_what_hides_it_stays():
    rays = panorama_texels(512, 256)[0]
    light = np.where((rays @ unit(0, 1) > np.cos(0.02))[..., None], (900, 100, 0), (1, 0.8, 0.7))
    light[128:] = 0.05
    rest = opened(light).without_sun().equirect()
    np.testing.assert_allclose(rest[:128] / (1, 0.8, 0.7), 1, rtol=0.05)
    np.testing.assert_allclose(rest[128:], 0.05, rtol=1e-6)


@pytest.mark.parametrize("hdr", [False, True])
def test_daylight_loses_its_disc_and_nothing_else(hdr):
    sky = Sky.daylight(40, 30, hdr=hdr, size=512)
    before, after = sky.equirect(), sky.without_sun().equirect()
    changed = panorama_texels(512, 256)[0][(before != after).any(axis=2)]
    assert (changed @ unit(40, 30)).min() > np.cos(np.radians(3.1))
    assert after.dtype == before.dtype
    assert (sky.without_sun().sample(40, 30) < sky.sample(40, 30)).all()


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("name", ["polyhaven_hdr/venice_sunset_1k.hdr", "polyhaven_sunrise_hdr/sunrise.hdr"])
def test_real_skies(name):
    sky = Sky.open(SHARED / name)
    sun, texels = sky.sun(), panorama_texels(*sky.size)
    normals = around(unit(sun.yaw, sun.pitch), 30)
    expected = reflected(sky.equirect(), *texels, normals, None)
    np.testing.assert_allclose(sampled(sky.irradiance(), normals), expected, rtol=0.03)
    # The sun is a disc, so a point does not stand for it where it is half below the horizon.
    normals, expected = normals[:10], expected[:10]
    direct = np.maximum(normals @ unit(sun.yaw, sun.pitch), 0)[:, None] * sun.color * sun.irradiance / np.pi
    np.testing.assert_allclose(sampled(sky.without_sun().irradiance(), normals) + direct, expected, rtol=0.03)
