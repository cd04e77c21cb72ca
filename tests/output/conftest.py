import shutil

import pytest

import nbsky
from nbsky.output import browser
from nbsky.output.errors import NoBrowserError
from tests.browser.computers import MESA, lacks
from tests.browser.conftest import lacking


@pytest.fixture(autouse=True)
def _browser(models):
    """Only the lack of any browser is a reason to skip. One that starts and cannot draw is a failure."""
    try:
        nbsky.Reveal().render(size=(1, 1))
    except NoBrowserError as error:
        lacking(str(error))


@pytest.fixture
def wrapped(tmp_path, monkeypatch):
    """`wrapped(line)` has nbsky start a shell script in place of Chromium. In it, $CHROMIUM is the real one."""
    with browser.shared.use() as running:
        real = shutil.which(running.program)
    if not real:
        lacking("These tests need a Chromium on PATH.")

    def start_afresh():
        browser.shared.close()
        browser.shared.failures.clear()

    def wrap(line):
        script = tmp_path / "browser"
        script.write_text(f"#!/bin/sh\nexport CHROMIUM={real}\n{line}\n")
        script.chmod(0o755)
        monkeypatch.setenv("NBSKY_BROWSER", str(script))
        start_afresh()

    yield wrap
    start_afresh()


@pytest.fixture(params=["swiftshader", "mesa"])
def either_compiler(request):
    if request.param == "mesa":
        if packages := lacks("mesa"):
            lacking(f"Mesa needs {packages}.")
        request.getfixturevalue("wrapped")(f'exec $CHROMIUM "$@" {" ".join(MESA)}')
    with browser.shared.use("software") as running:
        assert ("llvmpipe" in running.renderer) == (request.param == "mesa")
