"""Finds a Chrome, Chromium or Edge, and starts it with no window and no network."""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any

from playwright.async_api import Browser, Error, Playwright

from nbsky.output.errors import RenderError

_PROGRAMS = ("google-chrome", "chromium", "chromium-browser", "microsoft-edge")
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


def _flags() -> list[str]:
    # A headless Chromium draws in software unless told otherwise. With no screen, Linux has a GPU only through Vulkan.
    gpu = ["--enable-gpu", *["--use-angle=vulkan"] * (sys.platform == "linux" and not os.environ.get("DISPLAY"))]
    return [*gpu, "--enable-unsafe-swiftshader", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]


async def launch(playwright: Playwright) -> Browser:
    """Playwright talks to it through a pipe, so it listens on no port."""
    failures = []
    for candidate in _candidates():
        # The sandbox cannot start for root, nor in most containers.
        for sandbox in (True, False):
            try:
                return await playwright.chromium.launch(
                    **candidate, args=_flags(), chromium_sandbox=sandbox, handle_sigint=False
                )
            except Error as error:
                if not sandbox and "executable_path" in candidate:
                    failures.append(f"{candidate['executable_path']} did not start: {error.message.splitlines()[0]}")
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    advice = "Drawing from Python needs Chrome, Chromium or Edge. To get one, run:"
    raise RenderError("\n".join([*failures, advice, f"    {python} -m playwright install chromium"]))
