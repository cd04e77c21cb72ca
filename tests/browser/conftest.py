"""One JupyterLab, browser, page and kernel serve most tests; `lab` is emptied after each."""

import os
import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.exported import open_exported
from tests.browser.hosts import SKIES, Server, launch_chromium, new_page
from tests.browser.lab import Lab


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        browser = launch_chromium(playwright)
    except Error as error:
        lacking(f"No Chromium; `python run.py test` gets one. {error.message}")
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("lab"))
    yield server
    server.stop()


@pytest.fixture(scope="session")
def shared_lab(server, browser):
    return Lab(server, new_page(browser, has_touch=True), "shared.ipynb")


@pytest.fixture
def lab(shared_lab):
    shared_lab.page.errors.clear()
    shared_lab.page.evaluate("probes.kernelErrors = []")
    yield shared_lab
    errors = [error for error in shared_lab.page.errors if "nbsky" in error]
    # What a page's message makes the kernel raise shows in no cell, only in the log.
    errors += shared_lab.page.evaluate("probes.kernelErrors.filter((message) => message.includes('comm_msg'))")
    shared_lab.reset()
    assert not errors


@pytest.fixture
def open_lab(server, browser):
    """`open_lab(name, **page_options)` opens another window, which takes seconds. Equal names share a kernel."""
    opened = []

    def open_window(name, **options):
        opened.append(Lab(server, new_page(browser, **options), name))
        return opened[-1]

    yield open_window
    for window in opened:
        window.page.context.close() if window.name == "shared.ipynb" else window.close()


@pytest.fixture
def exported(browser, request):
    """`exported(path)` opens a page written by `to_html`."""
    if not shutil.which("npm"):
        lacking("npm is needed to fetch the standard widget scripts.")
    pages = []

    def open_page(path):
        pages.append(open_exported(browser, path, request.config.cache.mkdir("npm")))
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()


@pytest.fixture
def skies():
    if not SKIES.is_dir():
        pytest.skip("The real skies are not beside this checkout.")
    return SKIES
