"""What one student costs a server: `python -m tests.benchmarks.classroom [LESSON...]`.

Each lesson runs in JupyterLab with a kernel of its own, as it would for a student. It needs Linux.
"""

from __future__ import annotations

import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tests.browser.hosts import ROOT, Server, launch_chromium, new_page, until
from tests.browser.lab import Lab

IDLE_SECONDS = 10
MB = 1e6
MARKED = "all(w.graded for w in ipywidgets.widgets.widget._instances.values() if isinstance(w, nbsky.Exercise))"


def cpu(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def peak_memory(process: psutil.Process) -> int:
    """getrusage would report the server's, which a kernel inherits when it is forked."""
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])


def measure(server: Server, browser, lesson: Path) -> str:
    """One row. The idle spell has the first exercise on screen, drawing if it moves."""
    shutil.copy(lesson, server.folder)
    lab = Lab(server, new_page(browser), lesson.name)
    kernel = psutil.Process(lab.value("__import__('os').getpid()"))
    lab.run_all()
    until(lambda: lab.value(MARKED), timeout=300)
    busy = cpu(kernel)
    sources = lab.page.evaluate(
        "jupyterapp.shell.currentWidget.content.model.toJSON().cells.map((cell) => cell.source)"
    )
    lab.scroll_to(next(index for index, source in enumerate(sources) if "Exercise" in source))
    lab.page.locator(".nbsky-exercise .nbsky-drawn").first.wait_for()

    before, began = cpu(kernel), time.monotonic()
    lab.page.wait_for_timeout(1000 * IDLE_SECONDS)
    idle = (cpu(kernel) - before) / (time.monotonic() - began)
    held, peak, sent = kernel.memory_info().rss, peak_memory(kernel), lab.page.evaluate("probes.receivedBytes")
    lab.close()
    return (
        f"| {lesson.stem} | {held / MB:.0f} MB | {peak / MB:.0f} MB | {busy:.1f} s | {idle:.1%} | {sent / MB:.1f} MB |"
    )


def main(numbers: list[str]) -> None:
    lessons = sorted((ROOT / "notebooks" / "course").glob("*.ipynb"), key=lambda path: int(path.name.split("-")[0]))
    print("| Lesson | Kernel memory | At its peak | CPU to start and run | Idle CPU | Sent to the browser |")
    print("|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Server(folder) as server:
        browser = launch_chromium(playwright)
        for lesson in lessons:
            if not numbers or lesson.name.partition("-")[0] in numbers:
                print(measure(server, browser, lesson), flush=True)
        print(f"\nJupyterLab's server holds {psutil.Process(server.process.pid).memory_info().rss / MB:.0f} MB.")


if __name__ == "__main__":
    main(sys.argv[1:])
