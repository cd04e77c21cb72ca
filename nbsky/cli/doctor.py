"""`nbsky doctor`: whether this computer can draw from Python, and if not, the way out."""

import argparse
import platform
import sys
import textwrap
from importlib import metadata
from typing import Any

from nbsky import __version__

#: Each library, and for one that a platform may lack, what goes without it.
_LIBRARIES = {
    **dict.fromkeys(["numpy", "pillow", "ipywidgets", "anywidget", "ipyevents", "pythreejs", "ipykernel"], ""),
    "jupyterlab": "only `nbsky demo` needs it",
    "playwright": "render, record and grade need it",
    "av": "only videos, sounds and films need it; record can still write a folder of PNGs",
    "OpenImageIO": "only OpenEXR, Radiance and some TIFF skies need it",
}
_NO_WEBGL = "Update the browser, or name another with NBSKY_BROWSER. `python -m playwright install chromium` gets one."
_WRONG_ON_GPU = "Update the graphics driver, or set NBSKY_SOFTWARE=1 to draw in software, which is slower but right."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def _say(name: str, text: str) -> None:
    indented = textwrap.indent(text, " " * 13).lstrip()
    print(f"{name:12} {indented}", flush=True)


def _version(library: str, needed_for: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return f"not installed ({needed_for})" if needed_for else "not installed"


def _check(device: Any, answers: bytes, checked: set[str]) -> bool:
    """Run the known answers on a device, unless what stands in for it is among those `checked` already."""
    from nbsky.output.copies import headless

    with headless(device) as browser:
        if not checked:
            _say("browser", f"{browser.program} {browser.version}")
        _say("drawing" if device == "gpu" else "marking", browser.renderer)
        if browser.renderer in checked:
            return True
        checked.add(browser.renderer)
        browser.give({"answers": answers}, {})
        findings = browser.call("check", "answers")
    failed = [each for each in findings if each.get("fault")]
    for each in failed:
        _say("FAILED", f"{each['name']}: {each['fault']}")
    _say("checks", f"{len(findings) - len(failed)} of {len(findings)} known answers are right")
    if failed:
        _say("way out", _WRONG_ON_GPU if browser.device == "gpu" else _NO_WEBGL)
    return not failed


def run(args: argparse.Namespace) -> int:
    from nbsky.output.errors import NoBrowserError, RenderError
    from nbsky.teaching.checkup.answers import known_answers

    _say("nbsky", __version__)
    _say("python", f"{platform.python_version()} on {platform.platform()}, at {sys.executable}")
    for library, needed_for in _LIBRARIES.items():
        _say(library, _version(library, needed_for))
    answers = known_answers()
    checked: set[str] = set()
    try:
        results = [_check(device, answers, checked) for device in ("gpu", "software")]
    except RenderError as error:
        _say("FAILED", str(error).replace(" `nbsky doctor` says more.", ""))
        if not isinstance(error, NoBrowserError):  # That one says the way out itself.
            _say("way out", _NO_WEBGL)
        results = [False]
    else:
        from nbsky.output.browser import shared

        if "gpu" in shared.failures:
            _say("GPU", f"not used, so drawing is slower. Asked for one, the browser said: {shared.failures['gpu']}")
    print(f"\nThis computer {'can' if all(results) else 'cannot'} draw and mark from Python.")
    print("Widgets in a notebook are drawn by the browser that shows it. A site's index can check that one.")
    return int(not all(results))
