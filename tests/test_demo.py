"""`nbsky demo`'s copying, and run.py's set-up."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import run
from nbsky.cli import demo
from tests.sky.specimens import disk_that_holds


@pytest.fixture
def originals(tmp_path, monkeypatch):
    source = tmp_path / "originals"
    for name in ("welcome.ipynb", "lessons/one.ipynb", ".ipynb_checkpoints/welcome-checkpoint.ipynb"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(name)
    monkeypatch.setattr(demo, "notebooks_folder", lambda: source)
    monkeypatch.chdir(tmp_path)


def nbsky_demo(*arguments):
    parser = argparse.ArgumentParser()
    demo.add_arguments(parser)
    return demo.run(parser.parse_args(arguments))


def test_copies_subfolders_but_not_checkpoints(originals):
    assert nbsky_demo("--copy-only") == 0
    copies = {path.as_posix(): path.read_text() for path in Path("nbsky-notebooks").rglob("*.ipynb")}
    assert copies == {f"nbsky-notebooks/{name}": name for name in ("welcome.ipynb", "lessons/one.ipynb")}


def test_keeps_edits_and_restores_what_was_deleted(originals, capsys):
    nbsky_demo("my class", "--copy-only")
    Path("my class/welcome.ipynb").write_text("my work")
    Path("my class/lessons/one.ipynb").unlink()
    assert nbsky_demo("my class", "--copy-only") == 0
    assert Path("my class/welcome.ipynb").read_text() == "my work"
    assert Path("my class/lessons/one.ipynb").read_text() == "lessons/one.ipynb"
    assert "Kept your welcome.ipynb" in capsys.readouterr().out


def test_a_file_in_the_folders_place_is_a_clear_error(originals, capsys):
    Path("taken").write_text("mine")
    assert nbsky_demo("taken") == 1
    assert "Name another folder" in capsys.readouterr().err
    assert Path("taken").read_text() == "mine"


@pytest.mark.parametrize("failure", ["full disk", "interruption"])
def test_a_copy_that_fails_leaves_no_half_lesson(originals, monkeypatch, capsys, failure):
    def interrupted(path, data):
        path.write_text("half")
        raise KeyboardInterrupt

    if failure == "full disk":
        with disk_that_holds(15):
            assert nbsky_demo("--copy-only") == 1
    else:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "write_bytes", interrupted)
            nbsky_demo("--copy-only")
    assert not Path("nbsky-notebooks").exists()
    assert nbsky_demo("--copy-only") == 0
    assert "Kept your" not in capsys.readouterr().out


def test_without_jupyterlab_it_says_how_to_get_it_and_can_still_copy(originals, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert nbsky_demo() == 1
    assert "pip install jupyterlab" in capsys.readouterr().err
    assert not Path("nbsky-notebooks").exists()
    assert nbsky_demo("--copy-only") == 0
    assert Path("nbsky-notebooks/welcome.ipynb").exists()


def test_importing_the_command_loads_no_library():
    code = "import sys, nbsky.cli.demo; print({'numpy', 'jupyterlab', 'ipykernel'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_run_refuses_an_old_python(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 12))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later, and this is 3\.10"):
        run.main(["demo"])


def test_run_installs_only_when_something_changed(tmp_path, monkeypatch):
    venv, targets = tmp_path / ".venv", []

    def call(*command):
        venv.mkdir(exist_ok=True)
        if "pip" in command:
            targets.append(command[-1])
        return 0

    for name, value in {"ROOT": tmp_path, "VENV": venv, "PYTHON": sys.executable, "call": call}.items():
        monkeypatch.setattr(run, name, value)
    (tmp_path / "pyproject.toml").write_text("one")
    for extras in [(), (), ("test",), ("lint",), ("test",), ()]:
        run.install(*extras)
    assert targets == [".", ".[test]", ".[lint]"]
    (tmp_path / "pyproject.toml").write_text("two")
    run.install("lint")
    run.install("test")
    assert targets[3:] == [".[lint]", ".[test]"]


@pytest.mark.parametrize("download_works", [True, False])
def test_run_downloads_a_browser_or_else_asks_apt(download_works, monkeypatch):
    installed = []

    def call(*command, quiet=False):
        if run.LAUNCH_BROWSER in command:
            return 0 if installed else 1
        if "playwright" in command and not download_works:
            return 1
        if "chromium" in command:
            installed.append("apt" if "apt-get" in command else "playwright")
        return 0

    monkeypatch.setattr(run, "call", call)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("os.geteuid", lambda: 0, raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: name if name == "apt-get" else None)
    run.install_browser()
    assert installed == ["playwright" if download_works else "apt"]
