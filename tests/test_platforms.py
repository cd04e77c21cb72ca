"""nbsky on platforms and in shells other than the one that it is developed on."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

import nbsky
from nbsky.teaching import hand_in, handin
from tests.environments import ROOT, Environment, call

#: uv's name for each, the macOS that it has, and what it goes without.
PLATFORMS = [
    ("aarch64-apple-darwin", "13.0", set()),
    ("aarch64-apple-darwin", "14.0", set()),
    ("x86_64-apple-darwin", "13.0", set()),
    ("x86_64-pc-windows-msvc", "", set()),
    ("aarch64-pc-windows-msvc", "", {"openimageio"}),
    ("x86_64-manylinux_2_28", "", set()),
    ("aarch64-manylinux_2_28", "", set()),
]


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize(("platform", "macos", "lacking"), PLATFORMS)
def test_everything_resolves_to_wheels(platform, macos, lacking, python):
    options = [f"--python-platform={platform}", f"--python-version={python}", "--only-binary=:all:"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos or "13.0"}
    pinned = call(sys.executable, "-m", "uv", "pip", "compile", *options, ROOT / "pyproject.toml", env=environment)
    assert {"av", "playwright", "openimageio"} - set(re.findall(r"^([\w-]+)==", pinned, re.M)) == lacking


@pytest.mark.parametrize(
    ("darwin", "python", "allowed"),
    [(21, "3.12", []), (22, "3.14", ["15.1.0"]), (22, "3.15", []), (23, "3.11", ["15.1.0", "19.1.0"])],
)
def test_pip_is_never_offered_a_pyav_that_it_would_have_to_build_on_apple_silicon(darwin, python, allowed):
    """pip takes the newest version that is allowed, whether or not that has a wheel."""
    mac = {"sys_platform": "darwin", "platform_machine": "arm64", "python_version": python}
    mac["platform_version"] = f"Darwin Kernel Version {darwin}.6.0: root:xnu-8796.141.3~6/RELEASE_ARM64_T8103"
    listed = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    asked = [each.specifier for each in listed if each.name == "av" and each.marker.evaluate(mac)]
    assert [version for each in asked for version in each.filter(["15.1.0", "19.1.0"])] == allowed


@pytest.mark.slow
@pytest.mark.parametrize(("python", "version"), [("3.11", "15.1.0"), ("3.12", "19.*")])
def test_films_with_the_oldest_and_newest_pyav(wheel, tmp_path, python, version):
    other = Environment(tmp_path / "venv", python)
    other.pip("install", wheel)
    other.pip("install", f"av=={version}")
    script = """
import av, numpy as np, pathlib, warnings
from nbsky.output.encoders import encode
warnings.simplefilter("error")
for suffix in (".mp4", ".gif", ".webp", ".webm"):
    encode([np.full((33, 65, 3), (0, 153, 51), "uint8")] * 3, pathlib.Path("a" + suffix), 30)
for plane in next(av.open("a.webm").decode()).planes:
    assert np.ptp(np.frombuffer(plane, "uint8").reshape(plane.height, -1)[:, : plane.width]) <= 2
"""
    call(other.python, "-c", script, cwd=tmp_path)


def test_without_pyav_a_film_is_refused_before_any_drawing(monkeypatch, tmp_path, models):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(nbsky.RenderError, match=r"needs PyAV.*folder of PNGs"):
        nbsky.Reveal().record(tmp_path / "a.mp4")


def test_a_script_that_leaves_its_widgets_open_ends_quietly():
    made = "nbsky.Skybox(nbsky.Sky.grid()), nbsky.Reveal(), nbsky.Exercise.from_course('1.1'), nbsky.Model.figure()"
    ended = subprocess.run([sys.executable, "-c", f"import nbsky; all = {made}"], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_name_in_any_script_can_be_printed_to_windowss_pipes(tmp_path, encoding):
    (path,) = (
        nbsky.Sky.grid()
        .preview()
        .save(tmp_path / "\N{CJK UNIFIED IDEOGRAPH-7A7A} \N{LATIN SMALL LETTER L WITH STROKE}.png")
    )
    command = [sys.executable, "-m", "nbsky", "info", path]
    assert "\\u7a7a \\u0142.png" in call(*command, env=os.environ | {"PYTHONIOENCODING": encoding})


def test_hand_in_passes_over_the_files_that_macos_leaves(tmp_path):
    answers = {"key": {"source": "mine", "time": 1}}
    (tmp_path / "1.ipynb").write_text(json.dumps({"metadata": {"nbsky": {"version": 1, "answers": answers}}}))
    (tmp_path / "._1.ipynb").write_bytes(b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X\xb0")
    for number, notebooks in enumerate([tmp_path, sorted(tmp_path.glob("*.ipynb"))]):
        (answer,) = handin.read(hand_in("Ada", tmp_path / f"{number}.json", notebooks)).answers
        assert answer.source == "mine"
