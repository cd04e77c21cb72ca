"""Work on large pictures a band of rows at a time, so that temporaries stay in the CPU's cache."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

BAND_PIXELS = 2**16
# numpy and Pillow release the GIL, but past a few threads they mostly queue to get it back.
_THREADS = min(4, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` applied to each item, in order.

    Workers start no workers of their own: glibc gives each thread a heap, and each heap keeps some tens of MB.
    """
    items = list(items)
    if len(items) < 2 or _THREADS < 2 or threading.current_thread().name.startswith(__name__):
        return [work(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS, thread_name_prefix=__name__) as pool:
        try:
            results = pool.map(work, items)  # Errors in `work` come later, with the results.
        except RuntimeError:  # No thread can start, as in Pyodide.
            pool.shutdown(cancel_futures=True)
            results = map(work, items)
        return list(results)


def each_band(height: int, work: Callable[[slice], object], row_pixels: int) -> None:
    """Call `work` with the rows of every band. One row takes `row_pixels` pixels of work."""
    # glibc hands freed memory back after every band, and faulting it in again doubles the time. Freeing one
    # large block, never touched, raises its threshold for that (M_MMAP_THRESHOLD in mallopt(3)).
    np.empty(2**24, np.uint8)
    step = max(1, BAND_PIXELS // max(1, row_pixels))
    in_threads(work, (slice(top, min(top + step, height)) for top in range(0, height, step)))


def fill_bands(out: np.ndarray, make: Callable[[slice], np.ndarray], row_pixels: int) -> np.ndarray:
    """Set `out[rows] = make(rows)` for every band."""

    def fill(rows: slice) -> None:
        out[rows] = make(rows)

    each_band(len(out), fill, row_pixels)
    return out


def map_bands(function: Callable[[np.ndarray], np.ndarray], pixels: np.ndarray, dtype: type) -> np.ndarray:
    """`function(pixels)`, for a function that treats each value alone."""
    if pixels.size <= BAND_PIXELS:
        return function(pixels).astype(dtype, copy=False)
    return fill_bands(np.empty(pixels.shape, dtype), lambda rows: function(pixels[rows]), pixels[0].size // 3)
