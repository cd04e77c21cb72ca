"""Videos, sounds, sequences and simulations, drawn from Python."""

import json
import struct

import numpy as np
import pytest
import pythreejs as three
from PIL import Image

from nbsky import Buffer, Channel, Layer, Reveal, Sequence, Shader, Sky, Skybox
from tests.browser.picture import difference
from tests.media import specimens
from tests.media.specimens import RATE, SHOW, color_of, number_in, numbered, tone, write_sound, write_video

TINY, SMALL = (16, 8), (96, 48)
FETCH = "void mainImage(out vec4 c, in vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two seconds, with frames out of order, and a tone that rises an octave half way."""
    sound = np.r_[tone(440, 1), tone(880, 1)]
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mp4", numbered(60), sound=sound, g=20, bf=2)


def numbers(folder):
    return [number_in(np.asarray(Image.open(file))[4, 8]) for file in sorted(folder.iterdir())]


def test_a_time_has_the_frame_that_covers_it_and_a_film_loops(clip, tmp_path):
    shader = Shader(SHOW, channels=[clip])
    assert [number_in(shader.render(time, TINY)[4, 8]) for time in (0, 0.999, 1, 2.1)] == [0, 29, 30, 3]
    assert numbers(shader.record(tmp_path / "a", 0.4, 20, TINY, start=1.8)) == [54, 55, 57, 58, 0, 1, 3, 4]
    facts = "void mainImage(out vec4 c, in vec2 p) { c = vec4(iChannelResolution[1], iChannelTime[1]); }"
    assert Shader(facts, channels=[None, clip]).render(2.5, TINY, "image")[0, 0, :3].tolist() == [128, 64, 1]
    timed = Shader("void mainImage(out vec4 c, in vec2 p) { c = vec4(iChannelTime[0]); }", channels=[clip])
    assert timed.render(2.5, TINY, "image")[0, 0, 0] == 0.5

    box = Skybox(clip, frame=10)
    assert numbers(box.record(tmp_path / "b", 0.2, 15, TINY)) == [10, 12, 14]
    gif = specimens.write_gif(tmp_path / "a.gif", 3, [100, 300, 100])
    for widget in (Shader(SHOW, channels=[gif]), Reveal(gif, show="hidden"), Reveal(base=gif)):
        assert [number_in(widget.render(time, TINY)[4, 8]) for time in (0.1, 0.39, 0.4, 0.5)] == [1, 1, 2, 0]


def test_a_buffer_sees_each_frame_on_the_way(clip):
    total = """void mainImage(out vec4 c, in vec2 p) {
        c = texelFetch(iChannel1, ivec2(0), 0) + floor(texture(iChannel0, vec2(0.5)) * 8.0); }"""
    shader = Shader(FETCH, channels=["A"], buffers={"A": Buffer(total, [clip, "A"], size=(1, 1))})
    assert shader.render(0.25, buffer="A")[0, 0, 0] == sum(step // 2 for step in range(16))


def analysed(samples, end):
    """Web Audio's analyser, read 60 times a second, as its specification has it."""
    padded, size = np.r_[np.zeros(2048), samples], 2048
    angles = 2 * np.pi * np.arange(size) / size
    window, smoothed = 0.42 - 0.5 * np.cos(angles) + 0.08 * np.cos(2 * angles), 0
    for at in range(0, end + 1, RATE // 60):
        smoothed = 0.8 * smoothed + 0.2 * np.abs(np.fft.rfft(padded[at : at + size] * window))[:512] / size
    spectrum = 255 / 70 * (20 * np.log10(smoothed) + 100)
    return np.floor([spectrum, 128 * (1 + padded[end : end + 512])]).clip(0, 255)


def test_a_sound_is_the_analysers_spectrum_over_its_wave(tmp_path):
    samples = np.r_[tone(1000, 1.9, 0.05), tone(5000, 1, 0.3)] + np.random.default_rng(0).normal(
        0, 0.01, round(2.9 * RATE)
    )
    shader = Shader(FETCH, channels=[write_sound(tmp_path / "a.wav", samples)])
    for time in (0.5, 2.05):  # The second reaches back into the piece before.
        texture = shader.render(time, (512, 2))[::-1, :, 0]
        assert np.abs(texture - analysed(samples, round(time * RATE))).max() <= 1


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_film_has_the_sound_from_where_it_starts(clip, tmp_path, suffix):
    film = Skybox(clip, frame=15).record(tmp_path / f"a{suffix}", 0.5, 10, TINY, start=0.25)
    samples, rate = specimens.read_sound(film)
    assert len(samples) / rate == pytest.approx(0.5, abs=0.03) and samples.std() == pytest.approx(0.35, abs=0.03)
    halves = samples[: rate // 5], samples[3 * rate // 10 : rate // 2]
    assert [specimens.pitch_of(half, rate) for half in halves] == pytest.approx([440, 880], abs=5)


def test_shadertoys_sound_pass_video_and_volume_run(clip, tmp_path):
    cube = np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10
    (tmp_path / "noise.bin").write_bytes(struct.pack("<4s3IBBH", b"BIN\n", 4, 3, 2, 1, 0, 0) + cube.tobytes())
    image = """void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel2, p).rrrr + vec4(
        texelFetch(iChannel0, ivec3(p, 1), 0).r, texture(iChannel1, p).r, iChannelResolution[0].z / 255.0, 1); }"""
    kinds = [("volume", "/media/a/noise.bin"), ("video", "/media/a/x.webm"), ("mic", "/presets/mic.png")]
    inputs = [{"channel": at, "type": kind, "filepath": path} for at, (kind, path) in enumerate(kinds)]
    sound = "vec2 mainSound(int samp, float time) { return vec2(0.5 * sin(6.2831853 * PITCH * time), samp < 0); }"
    passes = {"image": image, "common": "#define PITCH 660.0", "sound": sound}
    export = [{"type": kind, "code": code, "inputs": inputs * (kind == "image")} for kind, code in passes.items()]
    (tmp_path / "a.json").write_text(json.dumps({"renderpass": export}))
    shader = Shader.from_file(tmp_path / "a.json", media={"x.webm": clip})
    picture = shader.render(0.1, (4, 3))[::-1].astype(int)
    assert not shader.missing and (picture[..., 0] == cube[1]).all() and (picture[..., 2] == 2).all()
    assert np.abs(picture[..., 1] - color_of(3)[0]).max() <= 3

    old = "vec2 mainSound(float time) { return vec2(sin(6.2831853 * pitch * time)); }"
    for each in (
        Shader(SHOW, common=passes["common"], sound=sound, channels=["keyboard"]),
        Shader(f"uniform float pitch; // 660\n{old}\n{SHOW}", channels=["keyboard"]),
        Reveal(shader),
    ):
        samples, rate = specimens.read_sound(each.record(tmp_path / "a.mp4", 0.4, 5, TINY, True, start=1.8))
        assert specimens.pitch_of(samples, rate) == pytest.approx(660, abs=3)


@pytest.mark.parametrize("kind", ["equirect", "eac", "posed"])
def test_a_video_is_drawn_as_its_frame_is_in_every_projection(tmp_path, kind):
    pixels = Sky.daylight(size=512).equirect(512)
    if kind == "eac":
        pixels = specimens.through_filter(pixels, "v360", "e:eac:w=480:h=270")
    path = write_video(
        tmp_path / "a.mp4", [np.vstack([pixels, 255 - pixels]) if kind == "posed" else pixels] * 2, crf=8
    )
    box = Skybox(
        specimens.spherical(path, (30, 20, 10), 1, (0.1, 0.2, 0.1, 0.2)) if kind == "posed" else path, 20, 10, 5, 75
    )
    for box.projection in ("perspective", "fisheye", "planet", "equirect"):
        assert difference(box.render(size=(256, 128)), box.snapshot((256, 128))) < 1.5


def test_frames_light_the_objects_and_a_sequence_with_no_fps_stays(tmp_path):
    tints = [np.broadcast_to(np.uint8(tint), (32, 64, 3)) for tint in ([200, 20, 20], [20, 20, 200])]
    ball = three.Mesh(three.SphereGeometry(1), three.MeshToonMaterial(color="white"), position=(0, 0, -3))
    plain = three.Mesh(three.SphereGeometry(1), three.MeshLambertMaterial(color="gray"), position=(2.5, 0, -3))

    def drawn(source, time=0, **options):
        box = Skybox(source, **options)
        box.add(ball, plain)
        return box.render(time, SMALL)

    blue = drawn(tints[1])
    assert difference(drawn(write_video(tmp_path / "a.mp4", tints, fps=1), 1), blue) < 2
    assert difference(drawn(Sequence(tints, fps=2), 0.5), blue) < 1
    assert difference(drawn(Sequence(tints), 1, frame=1), blue) == 0


def test_a_layers_sequence_follows_the_frame_with_one_range():
    depths = [np.full((8, 16), value, np.float32) for value in (2, 4, 10)]
    box = Skybox(Sequence(numbered(4), fps=1), layers=[Layer(Sequence(depths), ["black", "white"], opacity=1)])
    seen = [box.render(time, TINY, lettering=False)[4, 8].tolist() for time in range(4)]
    assert np.abs(np.array(seen) - [[0] * 3, [64] * 3, [255] * 3, color_of(3)]).max() <= 1
    masks = Layer(Sequence([np.full((8, 16), label) for label in (2, 1)]), {1: "red", 2: "blue"}, opacity=1)
    still = Skybox(numbered(1)[0], layers=[masks], frame=1)
    assert still.render(size=TINY, lettering=False)[4, 8].tolist() == [255, 0, 0] and masks.sample(0, 0) == 1


def test_a_simulation_starts_from_numpy_and_is_read_back():
    heat = """void mainImage(out vec4 c, in vec2 p) { ivec2 n = ivec2(iResolution.xy), at = ivec2(p);
        c = 0.5 * (texelFetch(iChannel0, at, 0) + texelFetch(iChannel0, (at + ivec2(1, 2)) % n, 0)); }"""
    state = np.random.default_rng(0).normal(size=(6, 10, 2)).astype(np.float32)
    shader = Shader(SHOW, channels=["A"], buffers={"A": Buffer(heat, ["A"], initial=state, steps=4)})
    for _ in range(3 * 4):
        state = (state + np.roll(state, (2, -1), (0, 1))) / 2
    assert np.abs(shader.render(2 / 60, buffer="A")[..., :2] - state).max() < 1e-6
    assert np.abs(shader.inspect("c.x", time=2 / 60, stage="A")[..., 0] - state[..., 0]).max() < 1e-6


def test_on_frame_sets_traits_for_that_very_frame(clip, tmp_path):
    shader, calls = (
        Shader("uniform float red;\n" + SHOW.replace("; }", "; c.r += red; }"), channels=[numbered(1)[0]]),
        [],
    )

    def steer(index, seconds):
        calls.append((index, seconds))
        shader.uniforms.red, shader.channels = index / 8, [numbered(25)[8 * index]]

    assert numbers(shader.record(tmp_path / "a", 1.5, 2, TINY, start=1, on_frame=steer)) == [0, 9, 18]
    assert calls == [(0, 1), (1, 1.5), (2, 2)]
    box = Skybox(clip)
    assert numbers(box.record(tmp_path / "b", 1.5, 2, TINY, on_frame=lambda n, _: setattr(box, "frame", 50 - n))) == [
        50,
        49,
        48,
    ]
    assert numbers(
        box.record(tmp_path / "c", 1.5, 2, TINY, on_frame=lambda n, _: setattr(box, "sky", numbered(9)[n + 5]))
    ) == [5, 6, 7]
    reveal = Reveal(numbered(8)[7], "black", decay=1, grain=0, halo=0, brush_radius=1)
    assert numbers(
        reveal.record(tmp_path / "d", 1.5, 2, TINY, on_frame=lambda n, _: n == 1 and reveal.stroke([(0.5, 0.5)]))
    ) == [0, 7, 7]
    with pytest.raises(ValueError, match="on_frame cannot render"):
        box.record(tmp_path / "e", 1, 2, TINY, on_frame=lambda *_: shader.render(size=TINY))
    assert not (tmp_path / "e").exists()


@pytest.mark.parametrize(
    "code",
    [
        "void mainImage(out vec4 c, in vec2 p) { c = vec4(p.x, gl_FragCoord.y, iResolution.x, 1); }",
        "varying vec2 v_texcoord; uniform vec2 u_resolution;"
        "void main() { gl_FragColor = vec4(v_texcoord * u_resolution, u_resolution); }",
    ],
)
def test_a_large_picture_is_drawn_in_tiles(code):
    for width, height in ((9000, 3), (2, 4500)):
        picture = Shader(code).render(size=(width, height), buffer="image")[::-1]
        y, x = np.mgrid[:height, :width] + 0.5
        assert np.abs(picture[..., :3] - np.dstack([x, y, x * 0 + width])).max() < 0.01
    with pytest.raises(ValueError, match="1 to 32768"):
        Shader(code).render(size=(32_769, 1))
    with pytest.raises(ValueError, match=r"1 to 8192.*no buffers"):
        Shader(SHOW, channels=["A"], buffers={"A": SHOW}).render(size=(9000, 1))


def test_a_reveals_layers_take_shaders_skies_and_channels(clip, tmp_path):
    green = "uniform float level; // 0.5\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(0, level, 0, 1); }"
    for base in (green, Shader(green)):
        assert Reveal(base=base, uniforms={"level": 1}).render(size=TINY)[4, 8].tolist() == [0, 255, 0]
    sky = Sky.daylight(size=512)
    assert difference(Reveal(base=sky).render(size=SMALL), Reveal(sky, show="hidden").render(size=SMALL)) < 1
    assert number_in(Reveal(base=Channel(clip, "nearest")).render(1, TINY)[4, 8]) == 30
    song = Reveal(write_sound(tmp_path / "a.mp3", tone(440, 1)), show="hidden")
    assert difference(song.render(0, SMALL), song.render(0.5, SMALL)) > 3
    assert Reveal(np.full((5, 5, 5), 0.5), show="hidden").render(size=TINY)[4, 8].tolist() == pytest.approx(
        [128] * 3, abs=1
    )
