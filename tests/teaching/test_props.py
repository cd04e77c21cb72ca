"""The textures, the light and the comparison that lessons 12 to 14 use, without a browser."""

import numpy as np
import pytest

from nbsky import Exercise, Sky
from nbsky.teaching import SideBySide, lit_by, textures


def test_a_normal_map_leans_away_from_uphill_with_green_upwards():
    wave = np.tile(np.sin(2 * np.pi * np.arange(64) / 64), (64, 1))  # It rises to the right in column 0.
    steep = 1 / (2 * np.pi)  # That makes its slope 1 there.
    assert textures.normal_map(wave, steep)[5, 0] == pytest.approx((37, 128, 218), abs=1)
    assert textures.normal_map(wave.T, steep)[0, 5] == pytest.approx((128, 218, 218), abs=1)  # Rows run downwards.
    for heights in (np.zeros((4, 4, 3)), np.zeros((4, 4), np.uint8), np.full((4, 4), np.nan)):
        with pytest.raises(ValueError, match="2D array of finite floats"):
            textures.normal_map(heights)


@pytest.mark.parametrize("make", [textures.tile, textures.bricks, textures.brick_heights, textures.dents])
def test_a_texture_repeats_with_no_seam(make):
    texels = make().astype(float)
    for rows in (texels, texels.swapaxes(0, 1)):
        steps = np.abs(rows - np.roll(rows, 1, axis=0)).reshape(len(rows), -1).mean(axis=1)
        assert steps[0] <= 1.1 * steps[1:].max()


def test_a_sky_without_a_sun_gives_no_sunlight():
    assert "SUNLIGHT = vec3(0, 0, 0)" in lit_by(np.ones((8, 16, 3), np.float32))["common"]


def test_the_comparison_gives_both_sides_one_material_and_frees_its_models(models):
    exercise = Exercise.from_course("14.3", source="void main() { half typed")
    source, both = exercise.starter, SideBySide(exercise, Sky.daylight(size=64))
    assert both.yours.source == exercise.source
    both.color.value, both.roughness.value = "teal", 0.6
    (model,) = both.theirs.objects
    assert (model.material.color, model.material.roughness) == ("#008080", 0.6)
    both.yours.source = source.replace("uniform float roughness;", "")
    both.yours.source = source
    assert both.yours.uniforms.roughness == 0.6
    assert both.yours.uniforms.baseColor == pytest.approx((0, 0.216, 0.216), abs=0.001)
    with pytest.raises(TypeError, match=r"14\.3"):
        SideBySide(source, Sky.daylight(size=64))
    both.close()
    exercise.close()
    assert not models()
