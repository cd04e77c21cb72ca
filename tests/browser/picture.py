"""One widget's canvas in a page, as a user sees and touches it."""

import base64
import io

import numpy as np
from PIL import Image

from tests.browser.hosts import until

CANVASES = ".nbsky-drawn > canvas"
#: The width of a slider's handle.
HANDLE = 14

WATCH = """(slider) => {
  window.shown = [];
  window.watcher?.disconnect();
  const note = () => shown.push([document.timeline.currentTime, Number(slider.ariaValueText)]);
  window.watcher = new MutationObserver(note);
  watcher.observe(slider, {attributeFilter: ["aria-valuetext"]});
}"""

#: Notes the colour in the middle of each frame that is shown.
WATCH_COLORS = """() => {
  const copy = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const {prototype} = ImageBitmapRenderingContext;
  const show = (window.unwatched ??= prototype.transferFromImageBitmap);
  window.colors = [];
  prototype.transferFromImageBitmap = function (bitmap) {
    if (bitmap) copy.drawImage(bitmap, bitmap.width / 2, bitmap.height / 2, 1, 1, 0, 0, 1, 1);
    if (bitmap) colors.push([...copy.getImageData(0, 0, 1, 1).data]);
    show.call(this, bitmap);
  };
}"""
UNWATCH = "() => { ImageBitmapRenderingContext.prototype.transferFromImageBitmap = unwatched; return colors; }"

PASTE = """(content, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  content.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""

LOCATE = """(content, text) => {
  const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  const letters = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!node.parentElement.closest(".nbsky-notes")) letters.push(...[...node.data].map((_, at) => [node, at]));
  }
  const start = letters.map(([node, at]) => node.data[at]).join("").indexOf(text);
  letters[start][0].parentElement.scrollIntoView({block: "nearest", inline: "nearest"});
  return [start, start + text.length - 1].map((index, end) => {
    const [[node, at], range] = [letters[index], new Range()];
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    const {x, y, width, height} = range.getBoundingClientRect();
    return [x + width * (end ? 0.8 : 0.2), y + height / 2];
  });
}"""

READ = """async (canvas) => {
  const {width, height} = canvas;
  const copy = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true});
  copy.drawImage(canvas, 0, 0);
  const bytes = new Uint8Array(copy.getImageData(0, 0, width, height).data.buffer);
  const reader = new FileReader();
  await new Promise((resolve) => { reader.onload = resolve; reader.readAsDataURL(new Blob([bytes])); });
  return [height, width, reader.result.split(",")[1]];
}"""


def decode(read):
    """The pixels that READ returned."""
    height, width, data = read
    return np.frombuffer(base64.b64decode(data), np.uint8).reshape(height, width, 4)[..., :3].astype(int)


def difference(a, b):
    """The mean absolute difference of two pictures, in levels."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    assert a.shape == b.shape or b.ndim == 1, f"shapes differ: {a.shape} and {b.shape}"
    return float(np.abs(a - b).mean())


def frames(page, count=2):
    """Let the page draw `count` frames."""
    page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame); }", count)


def activity(page, count=15):
    """The draw calls and the messages to the kernel during the next `count` frames."""
    return page.evaluate(
        """async (n) => {
          const [draws, sent] = [probes.draws, probes.sent.length];
          while (n--) await new Promise(requestAnimationFrame);
          return {draws: probes.draws - draws, sent: probes.sent.length - sent};
        }""",
        count,
    )


def rest(page):
    """Wait until the page neither draws nor sends."""
    until(lambda: activity(page, 8) == {"draws": 0, "sent": 0}, what="the page never came to rest")


class Picture:
    """Positions are (x, y) from 0 to 1, from the top left."""

    def __init__(self, page, index=0, within=None):
        self.page = page
        self.canvas = (within or page).locator(CANVASES).nth(index)
        self.widget = self.canvas.locator("xpath=ancestor::*[contains(concat(' ', @class, ' '), ' nbsky ')][1]")
        self.canvas.wait_for()

    def pixels(self):
        """The canvas's own pixels, as (height, width, 3) integers. Faster than a screenshot."""
        return decode(self.canvas.evaluate(READ))

    def screenshot(self):
        """What reaches the screen, overlays included."""
        return np.asarray(Image.open(io.BytesIO(self.canvas.screenshot())).convert("RGB")).astype(int)

    def at(self, x, y):
        pixels = self.pixels()
        return pixels[int(y * pixels.shape[0]), int(x * pixels.shape[1])]

    def expect(self, expected, tolerance=1.0, at=None):
        """Wait until the picture, or the pixel `at`, is within a mean `tolerance` of a picture or a colour."""

        def check():
            seen = self.pixels() if at is None else self.at(*at)
            gap = difference(seen, expected)
            assert gap <= tolerance, f"off by {gap:.2f} levels" + (f": {seen}" if at else "")
            return seen

        return until(check)

    def point(self, x, y):
        box = self.canvas.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def move(self, x, y, steps=1):
        self.page.mouse.move(*self.point(x, y), steps=steps)

    def click(self, x, y):
        self.page.mouse.click(*self.point(x, y))

    def drag(self, start, end, steps=5):
        """Drag and come to a stop before letting go, so that there is no inertia."""
        self.move(*start)
        self.page.mouse.down()
        self.move(*end, steps=steps)
        self.page.wait_for_timeout(150)
        self.page.mouse.up()

    def control(self, label):
        """The control with this label."""
        return self.widget.locator(f".nbsky-control:has(> .nbsky-name:text-is('{label}'))")

    def slide(self, label, share):
        """Drag a slider's handle to a share of its track."""
        slider = self.widget.get_by_role("slider", name=label, exact=True)
        slider.hover()
        track = slider.bounding_box()
        x = track["x"] + HANDLE / 2 + share * (track["width"] - HANDLE)
        self.page.mouse.down()
        self.page.mouse.move(x, track["y"] + track["height"] / 2, steps=3)
        self.page.mouse.up()

    def readout(self, label):
        return float(self.widget.get_by_label(f"{label} value", exact=True).input_value())

    def watch(self, label):
        """From now on, note each value that a slider shows, with the frame's time, in the page's `shown`."""
        self.widget.get_by_role("slider", name=label, exact=True).evaluate(WATCH)

    @property
    def messages(self):
        return self.widget.locator(".nbsky-messages")

    def editor(self, label="Image code"):
        return Editor(self.widget, label)


class Editor:
    """A CodeMirror editor in a page or a widget."""

    def __init__(self, within, label):
        self.content = within.locator(f".cm-content[aria-label='{label}']")

    def text(self):
        return "\n".join(self.content.locator(".cm-line").all_text_contents())

    def click(self, text):
        """On the first letter of some text."""
        self.content.page.mouse.click(*self.content.evaluate(LOCATE, text)[0])

    def select(self, text):
        mouse, (start, end) = self.content.page.mouse, self.content.evaluate(LOCATE, text)
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=2)
        mouse.up()

    def fill(self, text):
        """Paste over all that is there."""
        self.content.focus()
        self.content.press("ControlOrMeta+a")
        self.content.evaluate(PASTE, text)
