"""One JupyterLab, browser, page and kernel serve most tests; `lab` is emptied after each."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from nbsky.cli import main
from tests.browser.hosts import ROOT, SKIES, Server, launch_chromium, new_page
from tests.browser.lab import Lab
from tests.browser.picture import Picture

expect.set_options(timeout=30_000)
FAKE_DEVICES = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser(playwright):
    try:
        # Compositing a notebook on SwiftShader would take a third of the tests' time. The benchmarks do that.
        browser = launch_chromium(playwright, "--disable-gpu-compositing", *FAKE_DEVICES, shell=True)
    except Error as error:
        lacking(f"No Chromium; `python run.py test` gets one. {error.message}")
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lab")) as running:
        yield running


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
def exported(browser, tmp_path, request):
    """`exported(widget_or_path, **page_options)` opens an export with no network, and returns its picture."""
    request.getfixturevalue("models")
    pages, requests = [], []

    def open_page(source, **options):
        path = source if isinstance(source, Path) else source.to_html(tmp_path / f"{len(pages)}.html")
        pages.append(new_page(browser, offline=True, **options))
        pages[-1].on("request", lambda request: requests.append(request.url))
        pages[-1].goto(path.as_uri())
        return Picture(pages[-1])

    yield open_page
    for page in pages:
        page.context.close()
    assert not [error for page in pages for error in page.errors]
    assert all(url.startswith(("blob:", "data:")) or url.endswith(".html") for url in requests)


@pytest.fixture(scope="session")
def small_site(tmp_path_factory):
    """The folder of a site with lesson 1 alone."""
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", str(ROOT / "notebooks/course/1-pixels.ipynb"), str(folder)]) == 0
    return folder


@pytest.fixture
def page_of(browser):
    """`page_of(path_or_url, **page_options)` opens a page, which must throw no error."""
    pages = []

    def open_page(address, **options):
        pages.append(new_page(browser, **options))
        pages[-1].goto(address.as_uri() if isinstance(address, Path) else address)
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert not [error for page in pages for error in page.errors]


@pytest.fixture
def skies():
    if not SKIES.is_dir():
        pytest.skip("The real skies are not beside this checkout.")
    return SKIES
