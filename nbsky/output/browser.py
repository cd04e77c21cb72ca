"""The process's one headless browser, with the engine loaded in it.

Playwright runs on an event loop and thread of its own, so it works whether or not the caller is inside a loop.
Its driver closes the browser when this process dies, however that happens.
"""

import asyncio
import atexit
import base64
import gzip
import math
import os
import re
import sys
import threading
import time
from collections.abc import Awaitable, Coroutine, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from playwright.async_api import Error, async_playwright

from nbsky.output.errors import NoBrowserError, RenderError
from nbsky.output.launching import Device, launch
from nbsky.output.watchdog import Reading, Watchdog
from nbsky.sky.model.wire import Part
from nbsky.widgets.transport import queue
from nbsky.widgets.transport.shared import static_file

#: Seconds for which the GPU may work and finish nothing, and for which an unused browser stays open.
PATIENCE = 30.0
IDLE = 60.0
#: Bytes in one message to the page.
_CHUNK = 6_000_000
#: Up to this many bytes come back sooner through the pipe than as a download.
_PIPED = 1_000_000
#: Tiles that are cut together.
_BATCH = 4
_SOFTWARE = re.compile("SwiftShader|llvmpipe|Basic Render")
#: Nothing is fetched from it.
_ORIGIN = "https://nbsky.invalid/"
_START = """async (code) => {
  const { Headless } = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  globalThis.nbsky = new Headless();
}"""
_CALL = """async ([method, values]) => {
  try { return { result: await nbsky[method](...values), size: nbsky.outbox.size }; }
  catch ({ name, message }) { return { name, message }; }
}"""

Result = TypeVar("Result")


def outcome(future: "Future[Result]") -> Result:
    """Wait in short spells, between which Windows can deliver Ctrl+C."""
    while not wait([future], 0.2).done:
        pass
    return future.result()


class Browser:
    """Calls the methods of `frontend/hosts/headless.ts`."""

    def __init__(self) -> None:
        # Jupyter sets a kind of loop on Windows that cannot start a process.
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="nbsky browser", daemon=True)
        self._thread.start()
        self._blobs: set[str] = set()
        self._makers: Mapping[str, queue.Maker] = {}
        self._driver = self._submit(async_playwright().start())
        self.broken = False
        #: The one that is open. Opening another ends it.
        self.copy: object = None

    def _submit(self, work: Coroutine[Any, Any, Result]) -> "Future[Result]":
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def start(self, device: Device) -> None:
        """Raises RenderError unless the browser draws a known pattern rightly."""
        outcome(self._driver)
        outcome(self._submit(self._open_page(device)))
        #: The name of what draws: a GPU, or a program that stands in for one.
        self.renderer = "SwiftShader" if device == "software" else ""
        self.renderer = self.call("renderer")
        self._downloads = outcome(self._submit(self._can_download()))

    @property
    def device(self) -> Device:
        """Asked for a GPU where there is none, Chromium may turn to software by itself."""
        return "software" if "SwiftShader" in self.renderer else "gpu"

    async def _open_page(self, device: Device) -> None:
        browser, self.program = await launch(self._driver.result(), device)
        self.version = browser.version
        browser.on("disconnected", self._break)
        try:
            self._page = page = await browser.new_page(offline=True)
            self._page_protocol = await page.context.new_cdp_session(page)
            self._browser_protocol = await browser.new_browser_cdp_session()
            page.set_default_timeout(0)
            page.on("crash", self._break)
            await page.route("**/*", lambda route: route.fulfill(body="<body>", content_type="text/html"), times=1)
            await page.expose_function("nbskyRequest", self._answer)
            await page.goto(_ORIGIN)
            await page.evaluate(_START, gzip.decompress(static_file("engine.js.gz")).decode())
        except Error as error:
            raise RenderError(f"The browser cannot draw: {error.message.splitlines()[0]}") from None

    def _break(self, cause: object) -> None:
        self.broken = True

    def give(self, blobs: Mapping[str, bytes], makers: Mapping[str, queue.Maker]) -> None:
        """Send the page the blobs that it lacks, and let it ask for parts. Its next `open` drops all others."""
        self._makers = makers
        for name in set(blobs) - self._blobs:
            for start in range(0, len(blobs[name]) or 1, _CHUNK):
                self.call("add", name, base64.b64encode(blobs[name][start : start + _CHUNK]).decode())
        self._blobs = set(blobs)

    async def _answer(self, items: list[tuple[str, str]]) -> list[tuple[str, str, Any, str]]:
        """A request from the page's queue. Returns each part's asset, name, note and bytes."""
        answer = []

        def stream(id: str) -> queue.Stream:
            def emit(name: str, part: Part) -> None:
                answer.append((id, name, part.note, base64.b64encode(part.data).decode()))

            return queue.Stream(self._makers[id], emit, _BATCH)

        streams = {id: stream(id) for id, _ in items if id in self._makers}
        wanted = dict.fromkeys((streams[id], name) for id, name in items if id in streams)
        await asyncio.to_thread(queue.send, wanted, _CHUNK)
        return answer

    def call(self, method: str, *values: Any, limit: float = math.inf) -> Any:
        """`limit` is the seconds of work that it may take in all."""
        return outcome(self._submit(self._watched(self._call(method, values), limit)))["result"]

    def fetch(self, method: str, *values: Any) -> "Future[tuple[Any, bytes]]":
        """Start a method that leaves bytes in the page's outbox, beside its result."""
        return self._submit(self._watched(self._fetch(method, values)))

    async def _call(self, method: str, values: tuple[Any, ...]) -> dict[str, Any]:
        reply: dict[str, Any] = await self._page.evaluate(_CALL, [method, list(values)])
        if reply.get("name") == "AbortError":
            raise RenderError("The GPU was reset while drawing.")
        if "message" in reply:
            raise RenderError(f"nbsky cannot draw: {reply['message']}")
        return reply

    async def _fetch(self, method: str, values: tuple[Any, ...]) -> tuple[Any, bytes]:
        reply = await self._call(method, values)
        is_large = reply["size"] > _PIPED and self._downloads
        return reply["result"], await (self._download() if is_large else self._pipe(reply["size"]))

    async def _download(self) -> bytes:
        async with self._page.expect_download(timeout=1000 * 20 * PATIENCE) as expected:
            await self._page.evaluate("nbsky.download()")
        download = await expected.value
        data = (await download.path()).read_bytes()
        await download.delete()
        return data

    async def _can_download(self) -> bool:
        """A snap or a Flatpak has a /tmp of its own, so that what it downloads never gets here."""
        try:
            await self._download()
        except (Error, OSError):
            return False
        return True

    async def _pipe(self, size: int) -> bytes:
        parts = []
        for start in range(0, size, _CHUNK):
            request = {"expression": f"nbsky.base64({start}, {start + _CHUNK})", "awaitPromise": True}
            # Not by `evaluate`, which takes twice as long over a long text.
            parts.append((await self._page_protocol.send("Runtime.evaluate", request))["result"]["value"])
        return b"".join(map(base64.b64decode, parts))

    async def _reading(self, finished: int) -> Reading:
        with suppress(TimeoutError):  # The page may be waiting for the GPU.
            finished = await asyncio.wait_for(self._page.evaluate("nbsky.progress()"), 0.5)
        processes = (await self._browser_protocol.send("SystemInfo.getProcessInfo"))["processInfo"]
        return Reading(time.monotonic(), sum(each["cpuTime"] for each in processes), finished)

    async def _watched(self, work: Awaitable[Result], limit: float = math.inf) -> Result:
        """Slow work may take as long as it likes, provided that the GPU keeps finishing parts of it."""
        task = asyncio.ensure_future(work)
        watchdog, finished = None, 0
        try:
            while not (await asyncio.wait([task], timeout=0.5))[0]:
                reading = await self._reading(finished)
                finished = reading.finished
                watchdog = watchdog or Watchdog(reading, bool(_SOFTWARE.search(self.renderer)), PATIENCE, limit)
                watchdog.check(reading)
            return task.result()
        except Error as error:
            reason = error.message.splitlines()[0]
            raise RenderError(f"The browser stopped while drawing. It may have run out of memory. ({reason})") from None
        finally:
            task.cancel()
            task.add_done_callback(lambda done: done.cancelled() or done.exception())  # Or asyncio would log it.

    def close(self) -> None:
        self.broken = True
        with suppress(Exception):  # It may be gone already.
            outcome(self._submit(self._stop()))
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _stop(self) -> None:
        playwright = await asyncio.wrap_future(self._driver)
        await playwright.stop()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


class _Keeper:
    """Lets one caller at a time have the browser. It starts on first use, and ends when idle or broken."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.RLock()
        self._browser: Browser | None = None
        self._timer: threading.Timer | None = None
        #: Why each device cannot be used. One that has failed is not tried again, unless all have.
        self.failures: dict[Device, RenderError] = {}

    def _ready(self, first: Device) -> Browser:
        order: list[Device] = [first, "software" if first == "gpu" else "gpu"]
        if os.environ.get("NBSKY_SOFTWARE"):
            order = ["software"]
        for device in order:
            if device in self.failures:
                continue
            if self._browser and not self._browser.broken and self._browser.device == device:
                return self._browser
            self.close()
            self._browser = browser = Browser()
            try:
                browser.start(device)
            except RenderError as error:
                self.failures[device] = error
                self.close()
                continue
            if browser.device != device and device == "gpu":
                self.failures[device] = RenderError("The browser found none.")
            return browser
        failures, self.failures = self.failures, {}
        if isinstance(failures["software"], NoBrowserError):
            raise failures["software"]
        lines = [f"{'On the GPU' if device == 'gpu' else 'In software'}: {why}" for device, why in failures.items()]
        raise RenderError("\n".join(["The browser starts, but cannot draw. `nbsky doctor` says more.", *lines]))

    @contextmanager
    def use(self, device: Device = "gpu") -> Iterator[Browser]:
        """The other device stands in if this one cannot draw."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                yield self._ready(device)
            except BaseException as error:
                if not isinstance(error, ValueError):  # Anything else may have left it in the middle of a frame.
                    self.close()
                raise
            finally:
                self._timer = threading.Timer(IDLE, self.close)
                self._timer.daemon = True
                self._timer.start()

    def close(self) -> None:
        with self._lock:
            browser, self._browser = self._browser, None
            if browser:
                browser.close()


shared = _Keeper()
atexit.register(shared.close)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=shared.forget)  # The thread stays with the parent.
