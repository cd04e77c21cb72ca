"""nbsky installed outside the checkout. A build needs npm's registry, and the slow tests a package index too."""

import contextlib
import json
import os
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

from tests.browser.hosts import listening
from tests.environments import ROOT, Environment, call

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these tests assume a POSIX environment's layout")

TOKEN = "install-test"


def files(folder):
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts)
    }


@pytest.fixture(params=["wheel", "git"])
def requirement(request, repository, wheel):
    return wheel.as_uri() if request.param == "wheel" else f"git+file://localhost{repository}"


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
        while "is running at" not in log.read_text() or not listening(port):  # It says so a moment before it listens.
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
        licences = archive.read("nbsky/static/LICENSES.txt").decode()
    own = {name for name in files(ROOT / "nbsky") if not name.startswith("frontend/")}
    assert packed == own | {f"notebooks/{name}" for name in files(ROOT / "notebooks")}
    assert packed >= {"py.typed", "static/engine.js.gz", "static/editor.js.gz"}
    assert "three.js authors" in licences and "@codemirror/view" in licences


def test_a_type_checker_sees_the_widgets(tmp_path):
    (tmp_path / "user.py").write_text("import nbsky\nreveal_type(nbsky.Skybox())\nnbsky.Reveal(brush_size=1)")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={tmp_path}", "user.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "skybox.Skybox" in said and 'Unexpected keyword argument "brush_size"' in said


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


def test_the_lowest_versions_that_are_allowed(wheel, tmp_path):
    lowest = Environment(tmp_path / "venv")
    lowest.pip("install", "--resolution=lowest-direct", "--only-binary=:all:", "-r", ROOT / "pyproject.toml")
    lowest.pip("install", wheel, "pytest", "hypothesis")
    assert {"ipywidgets==7.7.1", "traitlets==5.7.1", "numpy==2.0.0"} <= lowest.packages()
    folders = ["tests/widgets", "tests/teaching", "tests/glsl", "tests/sky/test_formats.py", "tests/sky/test_saving.py"]
    # ipywidgets 7 imports pyzmq itself.
    call(lowest.python, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not pyodide", *folders, cwd=ROOT)


def check_widgets_build(python, folder):
    call(python, "-c", "import nbsky; nbsky.Skybox().snapshot(); nbsky.Reveal()", cwd=folder)


@pytest.mark.slow
def test_clean_install(requirement, tmp_path):
    python = tmp_path / "venv/bin/python"
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(python, "-m", "pip", "install", f"nbsky[demo] @ {requirement}", cwd=tmp_path)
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
