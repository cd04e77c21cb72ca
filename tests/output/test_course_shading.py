"""The figures of lessons 12 to 14 do as their text says, and the last solution draws what three.js does."""

import numpy as np

import nbsky
from nbsky.teaching import SideBySide, course, lit_by, textures
from tests.teaching.test_lessons import LESSONS, cells

EVENING = {"sun_yaw": -115, "sun_pitch": 5, "hdr": True, "size": 1024}


def cell_with(lesson, words):
    (source,) = (text for cell in cells(LESSONS[lesson - 1]) if words in (text := "".join(cell["source"])))
    return source


def figure(lesson, switch, size, **options):
    """A function that draws the lesson's figure with some switches changed."""
    shader = nbsky.Shader(cell_with(lesson, f"uniform bool {switch};").partition("\n")[2], **options)
    usual = {name: shader.uniforms[name] for name in shader.uniforms}

    def drawn(scale=1, **switches):
        shader.uniforms = usual | switches
        return shader.render(size=(scale * size[0], scale * size[1])).astype(float)

    return drawn


def test_each_filter_brings_the_distant_floor_closer_to_its_true_average():
    drawn = figure(12, "anisotropic", (120, 80), channels=[textures.tile()])
    true = drawn(8, bilinear=True).reshape(80, 8, 120, 8, 3).mean(axis=(1, 3))
    steps = [{}, {"mipmaps": True, "bilinear": True, "trilinear": True}]
    plain, mipmapped, anisotropic = (
        np.abs(drawn(**each) - true)[12:40].mean() for each in (*steps, steps[1] | {"anisotropic": True})
    )
    assert anisotropic < 0.8 * mipmapped < 0.8 * 0.8 * plain


def test_the_rings_bumps_follow_its_surface_only_in_tangent_space():
    vertex = cell_with(13, "VERTEX = ").split('"""')[1]
    channels = [textures.bricks(), textures.normal_map(textures.brick_heights())]
    drawn = figure(13, "greenUp", (200, 200), vertex=vertex, geometry="torus", channels=channels)
    smooth = drawn(showNormals=True, normalMap=False)
    ring = smooth.max(axis=2) > 100
    bumps, flat, flipped = (
        (drawn(showNormals=True, **each) - smooth)[ring] for each in ({}, {"tangentSpace": False}, {"greenUp": False})
    )
    assert np.median(np.abs(bumps)) < 10 < 20 < np.median(np.abs(flat))
    assert np.abs(bumps).mean() > 5 and np.abs(flipped - bumps).mean() > 5


def test_white_balls_vanish_in_the_furnace_only_with_the_bounces():
    drawn = figure(14, "furnace", (260, 110), **lit_by(nbsky.Sky.daylight(**EVENING)))
    assert np.ptp(drawn(furnace=True, bounces=True)) <= 1
    lossy = drawn(furnace=True)
    assert lossy[30, 230, 0] < lossy[0, 0, 0] - 40 and np.ptp(lossy[56:]) <= 1
    matt = drawn(sun=False, skySpecular=False)
    assert matt[30, 130].max() == 0 and matt[80, 130, 0] > 40


def test_the_last_solution_draws_what_three_js_does():
    exercise = nbsky.Exercise.from_course("14.3", source=course.exercise("14.3")["solution"])
    both = SideBySide(exercise, nbsky.Sky.daylight(**EVENING))
    # The lesson says that rough metal differs.
    for metalness, roughness, least, most in ((1, 0.25, 0, 6), (0, 0.25, 0, 2), (1, 0.9, 15, 35)):
        both.metalness.value, both.roughness.value = metalness, roughness
        yours, theirs = (each.render(size=(340, 340)).astype(int) for each in (both.yours, both.theirs))
        vase = yours.max(axis=2) > 0
        for axis in (0, 1):  # The outline is blended with two different backgrounds.
            vase &= np.roll(vase, 2, axis) & np.roll(vase, -2, axis)
        error = np.abs(yours - theirs)[vase].mean()
        print(f"Metalness {metalness}, roughness {roughness}: {error:.1f} levels in 255")
        assert vase.mean() > 0.3 and least <= error < most
