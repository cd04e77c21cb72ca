"""A process that is told to end leaves nothing behind."""

import signal
import subprocess
import sys

import psutil
import pytest

from tests.browser.hosts import until
from tests.teaching.notebook_files import write_notebook

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it.")


def test_no_hidden_file_stays(tmp_path):
    code = "import pathlib, time, nbsky.files\nwith nbsky.files.staged([pathlib.Path('out/a.mp4')]): time.sleep(99)"
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as process:
        until(lambda: list(tmp_path.glob("out/.nbsky-*")), timeout=90)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and not list(tmp_path.iterdir())


def test_a_sites_notebook_stops_with_it(tmp_path):
    notebook = write_notebook(tmp_path / "a.ipynb", "import nbsky, time\nopen('running', 'w')\ntime.sleep(99)")
    with subprocess.Popen([sys.executable, "-m", "nbsky", "site", notebook, tmp_path / "site"]) as process:
        until((tmp_path / "running").exists, timeout=180)
        children = psutil.Process(process.pid).children()
        process.terminate()
    assert children and not psutil.wait_procs(children, 20)[1]
