"""The command line."""

import subprocess
import sys

import pytest
from PIL import Image

from nbsky.cli import main
from nbsky.sky import Sky
from tests.sky.specimens import WORDS, assert_shows_scene, panorama, photo, write_faces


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
