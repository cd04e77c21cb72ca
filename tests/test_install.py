"""nbsky installed outside the checkout. The slow tests start from nothing and need a package index."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
import urllib.request
import zipfile
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these tests assume a POSIX environment's layout")

ROOT = Path(__file__).parent.parent
TOKEN = "install-test"


def call(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def files(folder):
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    }


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("nbsky", "notebooks", "binder"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "run.py"):
        shutil.copy(ROOT / name, folder)
    (folder / "notebooks/.ipynb_checkpoints").mkdir(exist_ok=True)
    (folder / "notebooks/.ipynb_checkpoints/stray.ipynb").write_text("{}")
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    call(*git, "init")
    call(*git, "add", ".")
    call(*git, "commit", "--no-gpg-sign", "--message", "Test")
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source distribution, with nothing on PATH: no Node and no compiler."""
    folder = tmp_path_factory.mktemp("dist")
    build = (sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
    call(*build, env={**os.environ, "PATH": ""})
    return next(folder.glob("*.whl"))


@pytest.fixture(params=["wheel", "git"])
def requirement(request, repository, wheel):
    return wheel if request.param == "wheel" else f"git+{repository.as_uri()}"


@contextlib.contextmanager
def jupyter(command, folder, patience=60):
    """Run a command that starts JupyterLab in `folder`, and yield a function that requests a path from it."""
    # A "python3" kernel of the user's own, which the demo must not pick.
    decoy = folder / "data/kernels/python3"
    decoy.mkdir(parents=True)
    (decoy / "kernel.json").write_text(json.dumps({"argv": ["another-python"], "display_name": "Other"}))
    environment = os.environ | {
        "JUPYTER_TOKEN": TOKEN,
        "JUPYTER_PREFER_ENV_PATH": "0",
        "JUPYTER_DATA_DIR": str(folder / "data"),
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
    }
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.addheaders = [("Authorization", f"token {TOKEN}")]

    def get(path):
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.url, response.read()

    options = ["--no-browser", "--port", str(port), "--jupyter", "--ip=127.0.0.1", "--port-retries=0"]
    log = folder / "log.txt"
    with log.open("w") as output:
        server = psutil.Popen([*command, *options], cwd=folder, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + patience
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield get
    finally:
        if server.poll() is None:
            server.terminate()
            server.wait(30)


def check_demo(command, python, folder, patience=60):
    with jupyter(command, folder, patience) as get:
        assert files(folder / "nbsky-notebooks") == files(ROOT / "notebooks")
        url, page = get("/")
        assert "/lab/tree/welcome.ipynb" in url and b"JupyterLab" in page
        assert json.loads(get("/api/contents/welcome.ipynb")[1])["content"]["cells"]
        kernel = json.loads(get("/api/kernelspecs")[1])["kernelspecs"]["python3"]
        assert Path(kernel["spec"]["argv"][0]).parent == python.parent


def test_the_wheel_is_pure_python_and_complete(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name.removeprefix("nbsky/") for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == files(ROOT / "nbsky") | {f"notebooks/{name}" for name in files(ROOT / "notebooks")}
    assert {Path(name).suffix for name in packed} >= {".py", ".js", ".glsl", ".css", ".ipynb"}


def test_demo_outside_the_checkout(requirement, tmp_path):
    venv = tmp_path / "venv"
    python = venv / "bin/python"
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    # Borrow this environment's packages. Its own .pth files, which point at the checkout, are not followed.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (venv / "share").symlink_to(Path(sys.prefix, "share"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    call(python, "-m", "pip", "install", *offline, requirement, cwd=tmp_path)
    assert str(venv) in call(python, "-c", "import nbsky; print(nbsky.__file__)", cwd=tmp_path)
    check_demo([venv / "bin/nbsky", "demo"], python, tmp_path)


def check_widgets_build(python, folder):
    call(python, "-c", "import nbsky; nbsky.Skybox().snapshot(); nbsky.Reveal()", cwd=folder)


@pytest.mark.slow
def test_clean_install(requirement, tmp_path):
    python = tmp_path / "venv/bin/python"
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(python, "-m", "pip", "install", requirement, cwd=tmp_path)
    check_demo([python.with_name("nbsky"), "demo"], python, tmp_path)
    check_widgets_build(python, tmp_path)


@pytest.mark.slow
def test_the_readme_command_in_a_fresh_clone(repository, tmp_path):
    clone = tmp_path / "a clone"
    call("git", "clone", repository, clone)
    check_demo([sys.executable, clone / "run.py", "demo"], clone / ".venv/bin/python", tmp_path, patience=900)


@pytest.mark.slow
def test_binders_install_step(repository, tmp_path):
    python = tmp_path / "venv/bin/python"
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    path = os.pathsep.join([str(python.parent), os.environ["PATH"]])
    call("./binder/postBuild", cwd=repository, env={**os.environ, "PATH": path})
    check_widgets_build(python, tmp_path)
