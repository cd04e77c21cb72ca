"""Pictures read back from the GPU."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from ipywidgets import CallbackDispatcher
from numpy.typing import NDArray

MAX_SIDE = 8192


def checked_size(size: Any, most: int = MAX_SIDE) -> dict[str, int] | None:
    if size is None:
        return None
    sides = np.asarray(size)
    if sides.shape != (2,) or sides.dtype.kind not in "iu" or sides.min() < 1 or sides.max() > most:
        raise ValueError(f"size must be (width, height) in whole pixels from 1 to {most}, not {size!r}.")
    return {"width": int(sides[0]), "height": int(sides[1])}


def unpacked(data: bytes | bytearray, format: dict[str, Any]) -> NDArray[Any]:
    """The frames that `packed` in `frontend/runtime/capture.ts` made, each upright and with straight alpha."""
    frames = np.frombuffer(data, format["dtype"]).reshape(-1, *format["shape"])[:, ::-1].copy()
    if frames.dtype == np.uint8 and frames.shape[-1] == 4:
        alpha = np.maximum(frames[..., 3:], 1).astype(np.uint16)
        frames[..., :3] = np.minimum((frames[..., :3] * np.uint16(255) + alpha // 2) // alpha, 255)
    return frames


class Capture:
    """A picture that the browser will send. Nothing here waits: the reply cannot arrive while a cell runs."""

    def __init__(self) -> None:
        self._outcome: NDArray[Any] | RuntimeError | None = None
        self._callbacks = CallbackDispatcher()
        self._chunks: dict[str, bytearray] = defaultdict(bytearray)

    def done(self) -> bool:
        """Whether the picture has arrived, or has failed."""
        return self._outcome is not None

    def result(self) -> NDArray[Any]:
        """The array, top row first. Raises RuntimeError if it failed or has not arrived."""
        if self._outcome is None:
            raise RuntimeError(
                "The capture has not arrived. The widget must be shown, and the browser's reply comes only after "
                "the running and queued cells end: read it in a later cell, or use add_done_callback()."
            )
        if isinstance(self._outcome, RuntimeError):
            raise self._outcome
        return self._outcome

    def add_done_callback(self, callback: Callable[["Capture"], object]) -> None:
        """Call `callback(capture)` when it is done, or now if it already is."""
        if self.done():
            callback(self)
        else:
            self._callbacks.register_callback(callback)

    def __repr__(self) -> str:
        if isinstance(self._outcome, np.ndarray):
            return f"<Capture: {self._outcome.dtype} {self._outcome.shape}>"
        return f"<Capture: {self._outcome or 'waiting for the browser'}>"

    def _receive(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """Take one chunk. Every open page replies; the first to finish wins."""
        if "error" in content:
            return self._settle(RuntimeError(f"The capture failed: {content['error']}"))
        data = self._chunks[content["page"]]
        data += buffers[0]
        if content["last"]:
            self._settle(unpacked(data, content)[0])

    def _settle(self, outcome: NDArray[Any] | RuntimeError) -> None:
        self._outcome = outcome
        self._chunks.clear()
        self._callbacks(self)
