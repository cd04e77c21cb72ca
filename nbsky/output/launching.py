"""Finds a Chrome, Chromium or Edge, and starts it with no window and no network."""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any, Literal

from playwright.async_api import Browser, Error, Playwright

from nbsky.output.errors import NoBrowserError

#: What a browser is asked to draw with. "software" is SwiftShader, which comes with it and is the same everywhere.
Device = Literal["gpu", "software"]

#: The headless shell is Chromium without its windows and toolbars, and starts in half the time.
_PROGRAMS = ("chromium-headless-shell", "google-chrome", "chromium", "chromium-browser", "microsoft-edge")
_ON_MAC = "/Applications/Chromium.app/Contents/MacOS/Chromium"
#: Playwright knows where the first two install themselves. The last is the one that it downloads.
_CHANNELS = ("chrome", "msedge", "chromium")


def _candidates() -> Iterator[dict[str, Any]]:
    if chosen := os.environ.get("NBSKY_BROWSER"):
        yield {"executable_path": shutil.which(chosen) or chosen}
        return
    for path in filter(None, map(shutil.which, (*_PROGRAMS, _ON_MAC))):
        yield {"executable_path": path}
    yield from ({"channel": channel} for channel in _CHANNELS)


def _options(device: Device) -> dict[str, Any]:
    # Chromium's own watchdog goes by the clock on the wall, and would end sound work on a busy computer.
    flags = ["--enable-unsafe-swiftshader", "--disable-gpu-watchdog"]
    # There is no window to composite, and a browser that composites on a GPU which is stuck cannot close.
    flags += ["--disable-gpu-compositing"]
    flags += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    if device == "software":
        # SwiftShader needs no screen, but does not start if it is told of one that is gone.
        environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
        return {"args": [*flags, "--use-angle=swiftshader"], "env": environment}
    # With no screen, Linux has a GPU only through Vulkan.
    is_screenless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    return {"args": [*flags, "--enable-gpu", *["--use-angle=vulkan"] * is_screenless]}


async def launch(playwright: Playwright, device: Device) -> tuple[Browser, str]:
    """A browser, and the program that it is. Playwright talks to it through a pipe, so it listens on no port."""
    failures = []
    for candidate in _candidates():
        (program,) = candidate.values()
        # The sandbox cannot start for root, nor in most containers.
        for sandbox in (True, False):
            try:
                options = candidate | _options(device)
                browser = await playwright.chromium.launch(**options, chromium_sandbox=sandbox, handle_sigint=False)
                return browser, program
            except Error as error:
                if not sandbox and "executable_path" in candidate:
                    failures.append(f"{program} did not start: {error.message.splitlines()[0]}")
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    advice = "Drawing from Python needs Chrome, Chromium or Edge. To get one, run:"
    raise NoBrowserError("\n".join([*failures, advice, f"    {python} -m playwright install chromium"]))
