"""The life of the headless browser."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import nbsky
from nbsky.output import browser
from tests.browser.conftest import lacking
from tests.browser.hosts import until
from tests.output.shaders import ENDLESS, GRADIENT, image

WHITE = image("1.0")


def works():
    return nbsky.Shader(WHITE).render(size=(4, 4)).min() == 255


@pytest.fixture(autouse=True)
def _running():
    assert works()


def processes():
    """Those of the shared browser. The tests of pages have a browser too."""
    ours = [each for each in psutil.Process().children(True) if any("MAP *" in word for word in words_of(each))]
    return {each for root in ours for each in (root, *root.children(True))}


def words_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def gone(some):
    return until(lambda: not any(map(words_of, some)), what="a browser outlived its use")


def test_one_browser_serves_all_with_no_port_and_no_network_until_idle(monkeypatch):
    before = processes()
    assert works() and before and before <= processes()
    assert not [socket for each in before for socket in each.net_connections("inet") if socket.status == "LISTEN"]
    monkeypatch.setattr(browser, "IDLE", 0.1)
    assert works()
    gone(before)
    assert works()


def test_the_page_cannot_reach_even_this_machine(tmp_path):
    import socket

    with socket.create_server(("127.0.0.1", 0)) as server, browser.shared.use() as ours:
        fetch = f"fetch('http://127.0.0.1:{server.getsockname()[1]}').then(() => 'reached', () => 'refused')"
        assert browser.outcome(ours._submit(ours._page.evaluate(fetch))) == "refused"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_endless_loop_ends_in_an_error_and_leaves_nothing(monkeypatch, tmp_path):
    before = processes()
    with monkeypatch.context() as patch, pytest.raises(nbsky.RenderError, match="loop that never ends"):
        patch.setattr(browser, "PATIENCE", 2)
        nbsky.Shader(ENDLESS).record(tmp_path / "a.mp4")
    gone(before)
    assert not list(tmp_path.iterdir()) and works()


def test_a_slow_shader_may_take_longer_than_the_patience(monkeypatch):
    monkeypatch.setattr(browser, "PATIENCE", 2)
    slow = "void mainImage(out vec4 c, in vec2 p) { c = vec4(0); for (int i = 0; i < 3000; i++) c = sin(c + p.xyxy); }"
    assert nbsky.Shader(slow).render(size=(512, 384)).std() > 10


@pytest.mark.parametrize("part", ["--type=renderer", "MAP *"])
def test_a_crash_ends_in_an_error_and_leaves_nothing(tmp_path, monkeypatch, part):
    victims = [each for each in processes() if part in " ".join(words_of(each))]
    fetch = browser.Browser.fetch

    def fetch_then_kill(*arguments):
        coming = fetch(*arguments)
        while victims:
            with suppress(psutil.NoSuchProcess):
                victims.pop().kill()
        return coming

    monkeypatch.setattr(browser.Browser, "fetch", fetch_then_kill)
    with pytest.raises(nbsky.RenderError, match="browser stopped"):
        nbsky.Shader(WHITE).record(tmp_path / "frames", 100, size=(640, 360))
    assert not list(tmp_path.iterdir()) and works()


def test_a_whole_chromium_draws_what_its_headless_shell_does(monkeypatch):
    """Most users have only the whole browser. A picture of this size comes back as a download."""
    whole = shutil.which("chromium") or lacking("This needs a Chromium on PATH.")
    shader = nbsky.Shader(GRADIENT)
    usual = shader.render(size=(1024, 512))
    browser.shared.close()
    monkeypatch.setenv("NBSKY_BROWSER", whole)
    assert (shader.render(size=(1024, 512)) == usual).all() and usual.std() > 10
    browser.shared.close()


def test_without_a_browser_the_error_has_the_command(monkeypatch):
    browser.shared.close()
    monkeypatch.setenv("NBSKY_BROWSER", "no-such-browser")
    with pytest.raises(nbsky.RenderError, match=r"python\S* -m playwright install chromium"):
        works()


def test_ctrl_c_leaves_nothing_and_a_killed_process_takes_its_browser_along(tmp_path):
    script = f"""
import nbsky, pathlib, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore it.
white, endless = nbsky.Shader({WHITE!r}), nbsky.Shader({ENDLESS!r})
try:
    print(white.render().min(), flush=True)
    white.record("a.mp4", 1000)
except KeyboardInterrupt:
    print(white.render().min(), list(pathlib.Path().iterdir()), flush=True)
endless.render()
"""
    options = {"cwd": tmp_path, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", script], **options) as python:
        try:
            assert python.stdout.readline() == "255\n"
            until(lambda: any(file.stat().st_size for file in tmp_path.iterdir()))
            os.killpg(python.pid, signal.SIGINT)  # As a terminal and Jupyter both do.
            assert python.stdout.readline() == "255 []\n"
            children = psutil.Process(python.pid).children(True)
            (gpu,) = (each for each in children if "--type=gpu-process" in " ".join(words_of(each)))
            busy = gpu.cpu_times().user
            until(lambda: gpu.cpu_times().user > busy + 0.5)
        finally:
            python.kill()
    gone(children)
