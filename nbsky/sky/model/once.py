"""Results that are worked out once, whichever threads ask."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Once(Generic[Value]):
    """Calls `make` on first use. Unlike `cached_property`, it blocks only those who wait for this value."""

    def __init__(self, make: Callable[[], Value]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self.done = False

    def __call__(self) -> Value:
        with self._lock:
            if not self.done:
                self._value = self._make()
                self.done = True
                del self._make  # lets go of whatever it was made from
        return self._value
