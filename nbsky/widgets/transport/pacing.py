"""Keeps a loop from sending frames faster than a page can take them. A running cell hears nothing back to go by."""

import contextvars
import sys
import threading
import time
from collections.abc import Callable

#: The most frames and bytes a second.
_FRAMES, _BYTES = 60, 32e6


class Pacer:
    """Of the frames that come too soon, only the newest goes, as soon as its time comes.

    By then the cell may be asleep, so a timer's thread sends it. Nothing else is sent from a thread.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: Callable[[], int] | None = None
        self._timer: threading.Timer | None = None
        self._free_at = 0.0

    def offer(self, send: Callable[[], int]) -> None:
        """`send` returns how many bytes it has sent."""
        with self._lock:
            self._waiting = send
            early = self._free_at - time.monotonic()
            if early <= 0 or sys.platform == "emscripten":  # Pyodide has no threads.
                self.flush()
            elif self._timer is None:
                # ipykernel 7 keeps the running cell in a context variable, and raises in a thread that lacks it.
                self._timer = threading.Timer(early, contextvars.copy_context().run, [self.flush])
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        """Send now what is waiting."""
        with self._lock:
            send, began = self._waiting, time.monotonic()
            self.cancel()
            if send:
                count = send()
                # Packing takes at most half of a loop's time.
                self._free_at = began + max(1 / _FRAMES, count / _BYTES, 2 * (time.monotonic() - began))

    def cancel(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._waiting = self._timer = None
