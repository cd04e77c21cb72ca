"""The two halves of the split sum, as a shader reads them."""

import numpy as np
import pytest
from traitlets import TraitError

from nbsky import Channel, Shader, Sky

SKY = Sky.daylight(hdr=True, size=256).rotated(yaw=20, roll=30)
PANORAMA = """
uniform float level;
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 angle = (pixel / iResolution.xy - 0.5) * radians(vec2(360, 180));
    vec3 ray = vec3(sin(angle.x) * cos(angle.y), sin(angle.y), cos(angle.x) * cos(angle.y));
    color = textureLod(iChannel0, ray, level);
}"""
YAW, PITCH = np.meshgrid(np.arange(-177.5, 180, 5), np.arange(87.5, -90, -5))


def level_of(shader, level):
    shader.uniforms.level = level
    return shader.render(size=(72, 36), buffer="image")[..., :3]


def test_each_level_is_the_sky_blurred_for_a_quarter_more_roughness():
    sky = SKY.without_sun()
    shader = Shader(PANORAMA, channels=[Channel(sky, prefiltered=True)])
    for level in range(6):
        error = np.abs(level_of(shader, level) / sky.blurred(min(level / 4, 1)).sample(YAW, PITCH) - 1)
        assert error.mean() < 0.01 and np.percentile(error, 99) < 0.08


def test_the_last_level_holds_the_suns_light():
    shader = Shader(PANORAMA, channels=[Channel(SKY, prefiltered=True)])
    read, exact = level_of(shader, 4), SKY.irradiance().sample(YAW, PITCH)
    # Its 16 texels a face round off the crease where sunlight ends.
    assert np.abs(read - exact).max() < 0.04 * exact.max() and read.mean() == pytest.approx(exact.mean(), rel=0.01)


def test_a_file_of_8_bits_is_read_as_linear_light_and_can_be_replaced(tmp_path):
    Sky.open(np.full((8, 16, 3), (255, 128, 0), np.uint8)).save(tmp_path / "sky.png")
    shader = Shader(PANORAMA, channels=[Channel(SKY, prefiltered=True)])
    shader.channels = [Channel(tmp_path / "sky.png", prefiltered=True)]
    assert np.abs(level_of(shader, 1.5) - (1, 0.216, 0)).max() < 0.005


def test_what_cannot_be_prefiltered_says_why():
    for source, options, words in (
        ("A", {}, "Only a Sky"),
        ("webcam", {}, "Only a Sky"),
        (SKY, {"filter": "linear"}, "Leave out filter='linear'"),
        (SKY, {"prefiltered": "yes"}, "True or False"),
    ):
        with pytest.raises(TraitError, match=words):
            Channel(source, **{"prefiltered": True} | options)


def reflected(view, roughness):
    """The table's two integrals, over a fine grid of directions to the light."""
    light, turn = np.meshgrid((np.arange(600) + 0.5) / 600, (np.arange(600) + 0.5) * np.pi / 600)
    between = np.sqrt((1 - view**2) * (1 - light**2)) * np.cos(turn) + view * light
    facing = np.sqrt((1 + between) / 2)
    square, facet = roughness**4, (view + light) / (2 * facing)
    facets = square / (np.pi * (facet**2 * (square - 1) + 1) ** 2)
    hidden = sum(np.sqrt(1 + square * (1 / cosine**2 - 1)) - 1 for cosine in (view, light)) / 2
    weights, rim = 2 * np.pi * facets / (1 + hidden) / (4 * view), (1 - facing) ** 5
    return (weights * (1 - rim)).mean(), (weights * rim).mean()


def test_the_table_is_the_integral_of_the_brdf_and_ends_at_its_edges():
    source = "void mainImage(out vec4 color, in vec2 pixel) { color = texture(iChannel0, floor(pixel) / 10.0); }"
    table = Shader(source, channels=[Channel.brdf_table()]).render(size=(16, 16), buffer="image")[::-1, :, :2]
    for view in (1, 3, 6, 9):
        for roughness in (3, 5, 7, 9):
            assert table[roughness, view] == pytest.approx(reflected(view / 10, roughness / 10), abs=0.004)
    assert table[0, 10] == pytest.approx((1, 0), abs=0.002)  # A mirror, head on.
    assert table[0, 5] == pytest.approx((1 - 0.5**5, 0.5**5), abs=0.002)
