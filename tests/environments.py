"""nbsky as users get it: built from a repository, and installed beside other versions of its libraries."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("nbsky", "notebooks", "binder"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("static"))
    for path in filter(Path.is_file, ROOT.iterdir()):
        if path.name != ".git":
            shutil.copy(path, folder)
    (folder / "notebooks/.ipynb_checkpoints").mkdir(exist_ok=True)
    (folder / "notebooks/.ipynb_checkpoints/stray.ipynb").write_text("{}")
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "--message", "Test")
    return folder


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    """Built by way of the source distribution, with nothing on PATH: no Node and no compiler."""
    folder = tmp_path_factory.mktemp("dist")
    build = (sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
    call(*build, env={**os.environ, "PATH": ""})
    return next(folder.glob("*.whl"))


class Environment:
    """A new virtual environment."""

    def __init__(self, folder, python=sys.executable):
        """`python` may also be a version that is installed on this computer."""
        self.python = Path(folder, "bin/python")
        call(sys.executable, "-m", "uv", "venv", "--no-python-downloads", "--python", python, folder)

    def pip(self, command, *arguments):
        return call(sys.executable, "-m", "uv", "pip", command, "--python", self.python, *arguments)

    def packages(self):
        return set(self.pip("freeze").splitlines())
