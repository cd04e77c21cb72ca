import shutil

import pytest

from nbsky.output import browser
from nbsky.output.errors import NoBrowserError
from tests.browser.computers import MESA, lacks
from tests.browser.conftest import lacking


@pytest.fixture(scope="session")
def program():
    """Only the lack of any browser is a reason to skip. One that starts and cannot draw is a failure."""
    try:
        with browser.shared.use() as running:
            return running.program
    except NoBrowserError as error:
        lacking(str(error))


@pytest.fixture(autouse=True)
def _browser(models, program):
    pass


@pytest.fixture
def wrapped(program, tmp_path, monkeypatch):
    """`wrapped(line)` has nbsky start a shell script in place of Chromium. In it, $CHROMIUM is the real one."""
    real = shutil.which(program)
    if not real:
        lacking("These tests need a Chromium on PATH.")

    def wrap(line):
        script = tmp_path / "browser"
        script.write_text(f"#!/bin/sh\nexport CHROMIUM={real}\n{line}\n")
        script.chmod(0o755)
        monkeypatch.setenv("NBSKY_BROWSER", str(script))
        monkeypatch.setattr(browser.shared, "failures", {})
        browser.shared.close()

    yield wrap
    browser.shared.close()


@pytest.fixture(params=["swiftshader", "mesa"])
def either_compiler(request):
    if request.param == "mesa":
        if packages := lacks("mesa"):
            lacking(f"Mesa needs {packages}.")
        request.getfixturevalue("wrapped")(f'exec $CHROMIUM "$@" {" ".join(MESA)}')
    with browser.shared.use("software") as running:
        assert ("llvmpipe" in running.renderer) == (request.param == "mesa")
