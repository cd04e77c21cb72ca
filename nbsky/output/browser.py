"""The process's one headless browser, with the engine loaded in it.

Playwright runs on an event loop and thread of its own, so it works whether or not the caller is inside a loop.
Its driver closes the browser when this process dies, however that happens.
"""

import asyncio
import atexit
import base64
import gzip
import os
import sys
import threading
import time
from collections.abc import Awaitable, Coroutine, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from playwright.async_api import Error, async_playwright

from nbsky.output.errors import RenderError
from nbsky.output.launching import launch
from nbsky.sky.io.tiles import Tiles
from nbsky.widgets.base.sharing import static_file

#: Seconds for which the GPU may finish nothing, and for which an unused browser stays open.
PATIENCE = 30.0
IDLE = 60.0
#: Bytes in one message to the page.
_CHUNK = 6_000_000
#: Nothing is fetched from it.
_ORIGIN = "https://nbsky.invalid/"
_START = """async (code) => {
  const { Headless } = await import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  globalThis.nbsky = new Headless();
  return nbsky.renderer();
}"""
_CALL = """async ([method, values]) => {
  try { return { result: await nbsky[method](...values) }; }
  catch ({ name, message }) { return { name, message }; }
}"""
_ENDLESS = "Look for a loop that never ends."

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
        self._skies: Mapping[str, Tiles] = {}
        self._driver = self._submit(async_playwright().start())
        self.broken = False

    def _submit(self, work: Coroutine[Any, Any, Result]) -> "Future[Result]":
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def start(self) -> None:
        outcome(self._driver)
        #: The name of what draws: a GPU, or SwiftShader.
        self.renderer: str = outcome(self._submit(self._open_page()))

    async def _open_page(self) -> str:
        browser = await launch(self._driver.result())
        browser.on("disconnected", self._break)
        try:
            self._page = page = await browser.new_page(offline=True)
            page.set_default_timeout(0)
            page.on("crash", self._break)
            await page.route("**/*", lambda route: route.fulfill(body="<body>", content_type="text/html"), times=1)
            await page.expose_function("nbskyTiles", self._cut)
            await page.goto(_ORIGIN)
            return str(await page.evaluate(_START, gzip.decompress(static_file("engine.js.gz")).decode()))
        except Error as error:
            raise RenderError(f"The browser cannot draw: {error.message.splitlines()[0]}") from None

    def _break(self, cause: object) -> None:
        self.broken = True

    def give(self, blobs: Mapping[str, bytes], skies: Mapping[str, Tiles]) -> None:
        """Send the page the blobs that it lacks, and let it ask for tiles. Its next `open` drops all others."""
        self._skies = skies
        for name in set(blobs) - self._blobs:
            for start in range(0, len(blobs[name]), _CHUNK):
                self.call("add", name, base64.b64encode(blobs[name][start : start + _CHUNK]).decode())
        self._blobs = set(blobs)

    async def _cut(self, id: str, names: list[str]) -> list[tuple[str, str]]:
        tiles = self._skies[id]
        pictures = await asyncio.to_thread(tiles.pictures, map(tiles.place, names))
        return [(picture.format, base64.b64encode(picture.data).decode()) for picture in pictures]

    def call(self, method: str, *values: Any) -> Any:
        return outcome(self._submit(self._watched(self._call(method, values))))

    def fetch(self, method: str, *values: Any) -> "Future[tuple[Any, bytes]]":
        """Start a method that hands over bytes beside its result."""
        return self._submit(self._watched(self._fetch(method, values)))

    async def _call(self, method: str, values: tuple[Any, ...]) -> Any:
        reply = await self._page.evaluate(_CALL, [method, list(values)])
        if reply.get("name") == "AbortError":
            raise RenderError(f"The GPU was reset while drawing. {_ENDLESS}")
        if "message" in reply:
            raise RenderError(f"nbsky cannot draw: {reply['message']}")
        return reply["result"]

    async def _fetch(self, method: str, values: tuple[Any, ...]) -> tuple[Any, bytes]:
        async with self._page.expect_download() as expected:
            result = await self._call(method, values)
        download = await expected.value
        data = (await download.path()).read_bytes()
        await download.delete()
        return result, data

    async def _watched(self, work: Awaitable[Result]) -> Result:
        """Slow work may take as long as it likes, provided that the GPU keeps finishing parts of it."""
        task = asyncio.ensure_future(work)
        progress, since = None, time.monotonic()
        try:
            while not (await asyncio.wait([task], timeout=0.5))[0]:
                with suppress(TimeoutError):
                    now = await asyncio.wait_for(self._page.evaluate("nbsky.progress()"), 1)
                    if now != progress:
                        progress, since = now, time.monotonic()
                if time.monotonic() > since + PATIENCE:
                    raise RenderError(f"The GPU finished nothing for {PATIENCE:g} seconds. {_ENDLESS}")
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

    @contextmanager
    def use(self) -> Iterator[Browser]:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                if not self._browser or self._browser.broken:
                    self.close()
                    self._browser = Browser()
                    self._browser.start()
                yield self._browser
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
