"""A shader's frame with the inspector open, beside the same frame with it closed, in exported pages."""

import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from nbsky import Buffer, Shader
from tests.benchmarks.browser import SHADER, interleaved
from tests.benchmarks.table import Row, show
from tests.browser.hosts import launch_chromium, new_page
from tests.browser.picture import Picture

SIZE = {"width": 1280, "height": 720}
COPY = "void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"
#: Milliseconds for each frame that reaches the page, over some seconds.
FRAME = """async (seconds) => {
  const [start, shown] = [performance.now(), probes.shown];
  while (performance.now() < start + 1000 * seconds) await new Promise(requestAnimationFrame);
  return (performance.now() - start) / (probes.shown - shown);
}"""


def frame_time(browser, path):
    page = new_page(browser, viewport={"width": 1800, "height": 1000})
    page.goto(path.as_uri())
    Picture(page).move(0.5, 0.4)
    page.evaluate(FRAME, 2.5)  # The inspector loads, compiles and finds its first range.
    time = page.evaluate(FRAME, 3)
    page.context.close()
    return time


def cases():
    """The value is the code's last, so the compiler can leave nothing out."""
    for rounds in (2, 6, 24):
        yield f"{rounds} rounds", {"source": f"#define ROUNDS {rounds}\n{SHADER}"}, {"expression": "color.r"}
    source = f"#define ROUNDS 6\n{SHADER}"
    yield "6 rounds, a pixel pinned", {"source": source}, {"expression": "color.r", "pin": (0.3, 0.3)}
    yield "6 rounds, as arrows", {"source": source}, {"expression": "color.rg", "view": "arrows"}
    buffered = {"source": COPY, "channels": ["A"], "buffers": {"A": Buffer(source)}}
    yield "6 rounds in a buffer", buffered, {"expression": "color.r", "stage": "A"}


def measure():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name, code, watch in cases():
            shaders = (Shader(**code, **SIZE, editor=True, inspector=each) for each in (watch, False))
            pages = [shader.to_html(Path(folder, f"{at}.html")) for at, shader in enumerate(shaders)]
            opened, closed = interleaved(*(partial(frame_time, browser, page) for page in pages))
            yield Row(f"Inspected frame, {name}", opened, closed, "ms", "inspector closed", 1.5)


if __name__ == "__main__":
    show(measure())
