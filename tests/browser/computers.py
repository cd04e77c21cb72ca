"""Four browsers for a class's computers. Each has `open(url)`, and `evaluate(expression)`, which may await."""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.webkitgtk.options import Options

from tests.browser import firefox
from tests.browser.hosts import free_port, kill, launch_chromium, listening, new_page, until

#: Mesa's llvmpipe has another compiler than SwiftShader, and 16 bits for `mediump`, as many Android phones have.
MESA = ("--enable-gpu", "--use-gl=angle", "--use-angle=gles-egl", "--ignore-gpu-blocklist")
WEBKIT_DRIVER = shutil.which("WebKitWebDriver")
MINI_BROWSER = next(Path("/usr").glob("lib*/**/webkit2gtk-*/MiniBrowser"), None) if WEBKIT_DRIVER else None


def lacks(name):
    """The Debian packages that a computer needs, if any is missing."""
    has_screen = shutil.which("xvfb-run")
    present, packages = {
        "swiftshader": (True, ""),
        "mesa": (any(Path("/usr/share/glvnd/egl_vendor.d").glob("*mesa*")), "libegl-mesa0 libegl1 libgles2"),
        "firefox": (firefox.PROGRAM and has_screen, "firefox-esr xvfb xauth"),
        "webkit": (
            MINI_BROWSER and has_screen and shutil.which("dbus-run-session"),
            "webkit2gtk-driver xvfb xauth dbus",
        ),
    }[name]
    return "" if present else packages


class Chromium:
    def __init__(self, page):
        self.page = page

    def open(self, url):
        self.page.goto(url)

    def evaluate(self, expression):
        return self.page.evaluate(f"(async () => {expression})()")


class WebKit:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(({expression}) ?? null))().catch(String).then(arguments[0])"
        return json.loads(self.driver.execute_async_script(script))


@contextlib.contextmanager
def open_webkit():
    port = free_port()
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1200x24", "dbus-run-session"]
    # Its sandbox cannot start in a container.
    environment = os.environ | {"WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*screen, WEBKIT_DRIVER, f"--port={port}"], env=environment, **quiet)
    try:
        until(lambda: listening(port), timeout=90, what="WebKit's driver did not start")
        options = Options()
        options.binary_location = str(MINI_BROWSER)
        options.add_argument("--automation")
        driver = webdriver.Remote(
            RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}")), options=options
        )
        driver.set_window_size(1100, 900)
        yield WebKit(driver)
    finally:
        kill(process)


@contextlib.contextmanager
def open_computer(name, playwright):
    if name in ("firefox", "webkit"):
        with firefox.open_firefox() if name == "firefox" else open_webkit() as computer:
            yield computer
    else:
        with launch_chromium(playwright, *(MESA if name == "mesa" else ())) as browser:
            yield Chromium(new_page(browser))
