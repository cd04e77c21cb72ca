"""The command line."""

import subprocess
import sys

import pytest
from PIL import Image

from nbsky.cli import main
from nbsky.sky import Sky
from tests.sky.specimens import WORDS, assert_shows_scene, contents, disk_that_holds, panorama, photo, write_faces


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_faces(tmp_path / "cube", [f"{name}.png" for name in WORDS])
    Image.fromarray(panorama()).save("a.png")
    Image.fromarray(panorama(256, 1)).save("a.bmp")
    Image.fromarray(photo((160, 90))).save("photo.png")


def test_info(capsys):
    assert main(["info", "photo.png", "cube/up.png"]) == 1
    out, err = capsys.readouterr()
    assert "layout: faces" in out
    assert "48 x 48 a face" in out
    assert "--from-layout 'equirect'" in err


def test_convert_one(capsys):
    arguments = ["convert", "a.png", "out.png", "--layout", "cross", "--size", "32"]
    assert main(arguments) == 0
    assert Image.open("out.png").size == (128, 96)
    assert_shows_scene(Sky.open("out.png"))
    assert main(arguments) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert main([*arguments, "--overwrite"]) == 0


@pytest.mark.parametrize("dest", ["out.png", "out"])
def test_a_shell_pattern_that_matches_six_faces_is_one_sky(tmp_path, dest):
    assert main(["convert", *(f"cube/{name}.png" for name in sorted(WORDS)), dest]) == 0
    assert_shows_scene(Sky.open(dest))


def test_convert_many_carries_on_and_keeps_namesakes_apart(capsys):
    assert main(["convert", "a.png", "photo.png", "a.bmp", "cube", "out", "--layout", "quake", "--format", "TGA"]) == 1
    err = capsys.readouterr().err
    assert "4/4" in err
    assert "ordinary photo" in err
    for path, seed in [("out/a/a_up.tga", 0), ("out/a-2", 1), ("out/cube", 0)]:
        assert_shows_scene(Sky.open(path), seed=seed)


def test_several_skies_do_not_go_into_one_file(tmp_path, capsys):
    assert main(["convert", "a.png", "a.bmp", "out.png"]) == 1
    assert "Make DEST a folder" in capsys.readouterr().err
    assert not (tmp_path / "out.png").exists()


def test_no_widget_library_is_imported():
    command = [sys.executable, "-X", "importtime", "-m", "nbsky", "convert", "a.png", "cube", "out"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "nbsky.sky.io.saving" in imports
    for library in ("ipywidgets", "traitlets", "pythreejs", "anywidget", "IPython", "OpenImageIO"):
        assert library not in imports


def test_converting_in_place_on_a_full_disk_fails_and_loses_nothing(tmp_path, capsys):
    assert main(["convert", "a.png", "a.jpg"]) == 0
    before = contents(tmp_path)
    with disk_that_holds(len(before["a.jpg"]) - 300):
        assert main(["convert", "a.jpg", "a.jpg", "--overwrite"]) == 1
    assert "a.jpg cannot be written" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("sources", [["a.bmp", "a.png"], ["a.png", "a.bmp"], ["a.bmp", "./cube/../a.png"], ["a.*"]])
def test_a_result_never_replaces_another_source(sources):
    assert main(["convert", *sources, ".", "--overwrite"]) == 0
    assert_shows_scene(Sky.open("a.png"))
    assert_shows_scene(Sky.open("a-2.png"), seed=1)


@pytest.mark.parametrize("sources", [["cube", "up.bmp"], ["up.bmp", "cube/front.png"]])
def test_nor_a_face_of_a_set(sources):
    Image.fromarray(panorama(256, 1)).save("up.bmp")
    assert main(["convert", *sources, "cube", "--overwrite"]) == 0
    assert_shows_scene(Sky.open("cube/up.png"))
    assert_shows_scene(Sky.open("cube/up-2.png"), seed=1)


def test_patterns_that_the_shell_left_alone(tmp_path, capsys):
    (tmp_path / "[2024] trip").mkdir()
    for name in ("[2024] trip/b.png", "[2024] trip/c[1].png", "[2024] trip/c1.png"):
        Image.fromarray(panorama()).save(name)
    assert main(["convert", "[2024] trip/c[1].png", "[2024] trip/b*", "[a].bm?", "cube/*.png", "out"]) == 0
    assert sorted(contents(tmp_path / "out")) == ["a.png", "b.png", "back.png", "c[1].png"]
    assert main(["info", "a.*"]) == 0
    assert capsys.readouterr().out.count("layout:") == 2
    assert main(["convert", "*.hdr", "out"]) == 1
    assert "*.hdr was not found" in capsys.readouterr().err
    assert main(["convert", "*.png", "*.jpg"]) == 1
    assert "DEST is the pattern" in capsys.readouterr().err


def test_span_and_quality(tmp_path, capsys):
    assert main(["info", "photo.png", "--span", "70"]) == 0
    assert "covers: 70 x" in capsys.readouterr().out
    for quality in ("20", "90"):
        assert main(["convert", "a.png", f"{quality}.jpg", "--quality", quality]) == 0
    assert (tmp_path / "20.jpg").stat().st_size < (tmp_path / "90.jpg").stat().st_size / 2
