"""`record` and `nbsky render`."""

import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from traitlets import TraitError

import nbsky
from nbsky import files
from nbsky.cli import main
from nbsky.output.encoders import encode
from tests.browser.picture import difference
from tests.output.shaders import COUNTER, GRADIENT, image
from tests.sky.specimens import disk_that_holds

RAMP = image("iTime, 0.6, 0.2, 1.0")


def read(path):
    """A film's frames, and its length in seconds."""
    if path.is_dir():
        return [np.asarray(Image.open(file)) for file in sorted(path.glob("frame_*"))], None
    if path.suffix.lower() in (".gif", ".webp"):
        pictures = [each.convert("RGB") for each in ImageSequence.Iterator(Image.open(path))]
        return list(map(np.asarray, pictures)), sum(each.info["duration"] for each in pictures) / 1000
    with av.open(path) as film:
        return [frame.to_ndarray(format="rgb24") for frame in film.decode()], film.duration / 1e6


@pytest.mark.parametrize("name", ["a.mp4", "a.WebM", "a.gif", "a.webp", "frames"])
def test_every_frame_is_there_in_its_colours_at_an_odd_size(tmp_path, name, capsys):
    path = nbsky.Shader(RAMP).record(str(tmp_path / name), 1, 24, (65, 33))
    frames, seconds = read(path)
    assert path == tmp_path / name and list(tmp_path.iterdir()) == [path]
    assert len(frames) == 24 and seconds in (None, pytest.approx(1, abs=0.015))
    assert frames[0].shape == ((34, 66, 3) if name == "a.mp4" else (33, 65, 3))
    for number, frame in enumerate(frames):
        assert difference(frame, (255 * number / 24, 153, 51)) < 3.5  # Neighbouring frames differ by more.
    assert "/24" in "".join(capsys.readouterr())
    assert ("<video" if name in ("a.mp4", "a.WebM") else "<img") + ' src="data:' in path._repr_html_()


def test_an_mp4_is_what_slide_software_plays(tmp_path):
    path = nbsky.Shader(RAMP).record(tmp_path / "a.mp4", 0.2, 29.97, (64, 32))
    with av.open(path) as film:
        video = film.streams.video[0].codec_context
        assert (video.name, video.pix_fmt, video.colorspace) == ("h264", "yuv420p", 1)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_a_gif_of_a_gradient_has_no_bands(tmp_path):
    shader = nbsky.Shader(GRADIENT, width=320, height=160)
    (_, frame), _ = read(shader.record(tmp_path / "a.gif", 2, 1))
    error = (frame - shader.render(1).astype(float)).reshape(40, 4, 80, 4, 3).mean((1, 3))
    assert np.abs(error).mean() < 0.6


def test_frames_are_the_renders_at_their_times_at_any_rate(tmp_path):
    shader = nbsky.Shader(
        image("texelFetch(iChannel0, ivec2(0), 0).r / 255.0, iTime, 0.0, 1.0"),
        channels=["A"],
        buffers={"A": nbsky.Buffer(COUNTER, ["A"])},
    )
    reveal = nbsky.Reveal(shader)
    reveal.stroke([(0.1, 0.2), (0.9, 0.8)], 0.4)
    for widget, fps, slack in [(shader, 24, 0), (shader, 100, 0), (reveal, 30, 0), (reveal, 24, 0.1)]:
        frames, _ = read(widget.record(tmp_path / "frames", 8 / fps, fps, (64, 32), overwrite=True))
        assert difference(frames[7], widget.render(7 / fps, (64, 32))) <= slack


def test_a_film_has_captions_and_labels(tmp_path):
    box = nbsky.Skybox(np.full((8, 16, 3), 200, "uint8"), markers=[nbsky.Marker(0, 0, "Here")], width=320, height=160)
    box.play([nbsky.Stop(0, caption="<b>First</b>", duration=0, hold=0.7), nbsky.Stop(0, duration=0)])
    first, second = read(box.record(tmp_path / "frames", 2, 1))[0]
    caption, label = np.s_[104:142, 110:210], np.s_[70:90, 172:205]
    assert first[caption].min() < 90 and first[caption].max() > 240 and np.ptp(second[caption]) == 0
    assert second[label].min() < 90 and second[label].max() > 240


def test_a_transparent_reveal_lies_on_paper_unless_the_format_has_alpha(tmp_path):
    reveal = nbsky.Reveal(base="transparent", width=32, height=16)
    assert read(reveal.record(tmp_path / "frames", 1, 1))[0][0][..., 3].max() == 0
    assert difference(read(reveal.record(tmp_path / "a.mp4", 1, 1))[0][0], (245, 244, 239)) < 2
    with av.open(reveal.record(tmp_path / "a.webm", 1, 1)) as film:
        assert {key.lower(): value for key, value in film.streams.video[0].metadata.items()}["alpha_mode"] == "1"


def test_nothing_is_replaced_unasked_and_no_old_frame_stays(tmp_path):
    shader = nbsky.Shader(RAMP, width=16, height=16)
    folder = shader.record(tmp_path / "frames", 1, 5)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        shader.record(folder, 1, 2)
    shader.record(folder, 1, 2, overwrite=True)
    assert sorted(file.name for file in folder.iterdir()) == ["frame_00000.png", "frame_00001.png", "notes.txt"]

    film = shader.record(tmp_path / "a.mp4", 1, 2)
    before = film.read_bytes()
    shader.source = image("oops")
    with pytest.raises(nbsky.ShaderError):
        shader.record(film, overwrite=True)
    assert film.read_bytes() == before and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.avi", {}, r"\.mp4"),
        ("a.gif", {"fps": 60}, "at most 50"),
        ("a.mp4", {"seconds": 0}, "no frame"),
        ("a.mp4", {"seconds": 1e6}, "1800"),
        ("a.mp4", {"fps": 0}, "fps"),
    ],
)
def test_a_bad_request_is_refused(tmp_path, name, options, words):
    with pytest.raises((ValueError, TraitError), match=words):
        nbsky.Shader(RAMP).record(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_makes_pictures_and_films(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.glsl").write_text(image("iTime, tint, 1.0", "uniform vec2 tint;"))
    assert main(["render", "a.glsl", "a.PNG", "--time", "0.2", "--size", "30X20", "--set", "tint=1, .4"]) == 0
    assert np.asarray(Image.open("a.PNG")).tolist() == [[[51, 255, 102]] * 30] * 20
    assert main(["render", "a.glsl", "a.webp", "--seconds", "1", "--fps", "3", "--size", "30x20"]) == 0
    assert len(read(tmp_path / "a.webp")[0]) == 3
    (tmp_path / "bad.glsl").write_text(image("oops"))
    for arguments, words in [
        (["a.glsl", "a.PNG"], "--overwrite"),
        (["bad.glsl", "b.png"], "line 2"),
        (["none.glsl", "b.png"], "none.glsl"),
        (["a.glsl", "b.png", "--seconds", "2"], "one picture"),
        (["a.glsl", "b.png", "--set", "hue=2"], "It has tint"),
    ]:
        assert main(["render", *arguments]) == 1
        assert words in capsys.readouterr().err
    assert not (tmp_path / "b.png").exists()


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".mp4", ".webm", ".gif", ".webp"])
def test_memory_is_flat_at_ten_times_the_length(tmp_path, suffix):
    script = f"""
import sys, threading, time, psutil, nbsky
peak, me = 0, psutil.Process()
def watch():
    global peak
    while True:
        try: peak = max(peak, sum(each.memory_full_info().pss for each in [me, *me.children(True)]))
        except psutil.Error: pass
        time.sleep(0.2)
threading.Thread(target=watch, daemon=True).start()
nbsky.Shader({GRADIENT!r}).record(sys.argv[1], float(sys.argv[2]), size=(640, 360), overwrite=True)
print(peak)
"""
    command = [sys.executable, "-c", script, tmp_path / f"a{suffix}"]
    short, long = (int(subprocess.check_output([*command, seconds])) for seconds in ("4", "40"))
    assert long < 1.2 * short, (short, long)


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a limit on the size of files.")
@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_a_failed_write_names_the_film(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 255, (40, 64, 64, 3), "uint8")
    with (
        pytest.raises(OSError, match=f"film{suffix}"),
        disk_that_holds(2000),
        files.staged([tmp_path / f"film{suffix}"]) as (new,),
    ):
        encode(noise, new, 30)
    assert not list(tmp_path.iterdir())
