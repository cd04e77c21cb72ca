"""Fresh copies of widgets in the headless browser, and their frames."""

import base64
import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbsky import glsl
from nbsky.output.description import Detail, describe
from nbsky.output.errors import NoBrowserError, RenderError, ShaderError
from nbsky.output.progress import progress
from nbsky.widgets.base.capture import MAX_SIDE, checked_size, unpacked
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.transport.assets import SkyAsset
from nbsky.widgets.transport.commands import Command
from nbsky.widgets.transport.queue import Maker
from nbsky.widgets.transport.reels import ReelAsset
from nbsky.widgets.transport.shared import static_file

if TYPE_CHECKING:
    from nbsky.output.browser import Browser
    from nbsky.output.launching import Device

#: The most frames to ask for at once. The page sends as many of them as make a batch.
_AHEAD = 64
#: A picture with a side that not every GPU draws is drawn in tiles of this side, where it can be, up to a limit.
_SAFE_SIDE, _TILE, MAX_TILED = 4096, 2048, 32_768


class Snapshot(NamedTuple):
    """A widget as JSON, its bytes by their ids, what makes the parts that the browser may ask for, and its size."""

    description: str
    blobs: dict[str, bytes]
    makers: dict[str, Maker]
    size: tuple[int, int]


class Copy:
    """A widget that runs from time 0 in the browser."""

    def __init__(self, browser: "Browser", taken: Snapshot) -> None:
        self.browser, self._taken = browser, taken
        browser.copy = self

    def inspect(self, watch: dict[str, Any], time: float) -> tuple[dict[str, Any], bytes]:
        """An expression's values, after their format or the reason that there are none."""
        from nbsky.output.browser import outcome

        # Not as a widget's model: that would go to an open notebook too.
        self.browser.call("add", "inspector", base64.b64encode(static_file("inspector.js.gz")).decode())
        return outcome(self.browser.fetch("inspect", watch, time))

    def follow(self, widget: PictureWidget, commands: list[Command]) -> None:
        """Have the next frame take on what Python has changed in the widget, and these commands."""
        if self.browser.copy is not self:
            raise ValueError("on_frame cannot render or record, since the browser is busy with this film.")
        widget._replayed()  # It brings the traits up to date.
        before, self._taken = self._taken, _snapshot(widget, {}, commands, "none")
        blobs = before.blobs | self._taken.blobs  # It is still as it was on the way to that frame.
        self.browser.give(blobs, before.makers | self._taken.makers)
        self.browser.call("follow", self._taken.description, list(blobs), list(self._taken.makers))

    def sound(self, start: int, count: int) -> NDArray[np.float32] | None:
        """Pairs of samples, from the number of the first. None if the widget makes no sound."""
        from nbsky.output.browser import outcome

        has_sound, data = outcome(self.browser.fetch("sound", start, count))
        return np.frombuffer(data, "<f4").reshape(-1, 2) if has_sound else None

    def frames(self, times: Sequence[float], lettered: bool = False) -> Iterator[NDArray[Any]]:
        """The picture at each of some rising times. The browser draws the next while these are being used."""
        from nbsky.output.browser import outcome

        def ask(start: int) -> Any:
            return self.browser.fetch("frames", list(times[start : start + _AHEAD]), lettered)

        done, coming = 0, ask(0)
        while done < len(times):
            reply, data = outcome(coming)
            _check(reply)
            batch = unpacked(data, reply)
            done += len(batch)
            if done < len(times):
                coming = ask(done)
            yield from batch


def _check(reply: dict[str, Any]) -> None:
    if reply["errors"]:
        raise ShaderError(map(glsl.CompileError.from_page, reply["errors"]))
    if reply["faults"]:
        raise RenderError("\n".join(reply["faults"]))
    if reply.get("warning"):
        warnings.warn(reply["warning"], stacklevel=5)


@contextmanager
def headless(device: "Device" = "gpu") -> Iterator["Browser"]:
    """The process's browser, for the length of the block."""
    try:
        from nbsky.output.browser import shared
    except ModuleNotFoundError:
        raise NoBrowserError("Drawing from Python needs Playwright, which is not installed. Use capture().") from None
    with shared.use(device) as browser:
        yield browser


def snapshot(widget: PictureWidget, detail: Detail = "none", **traits: Any) -> Snapshot:
    """A widget as it would start afresh, with any other `traits`."""
    start, script = widget._replayed()
    return _snapshot(widget, start | traits, script, detail)


def _snapshot(widget: PictureWidget, start: dict[str, Any], script: list[Command], detail: Detail) -> Snapshot:
    description, blobs = describe(widget, start, script, detail)
    asked = [each for each in widget._models() if isinstance(each, SkyAsset | ReelAsset) and detail == "none"]
    size = widget.width or min(2 * widget.height, MAX_SIDE), widget.height
    return Snapshot(json.dumps(description), blobs, {each.id: each.parts for each in asked}, size)


@contextmanager
def opened(taken: Snapshot, size: Any = None, buffer: str | None = None, device: "Device" = "gpu") -> Iterator[Copy]:
    """Start a copy. Raises ShaderError if its code does not compile, and RenderError if the browser fails."""
    sides = checked_size(taken.size if size is None else size)
    with headless(device) as browser:
        browser.give(taken.blobs, taken.makers)
        _check(browser.call("open", taken.description, list(taken.blobs), list(taken.makers), sides, buffer))
        yield Copy(browser, taken)


def needs_tiles(widget: PictureWidget, size: Any) -> bool:
    """Raises ValueError for a size that cannot be drawn either way."""
    refusal = widget._why_not_in_tiles()
    try:
        sides = checked_size(size, MAX_SIDE if refusal else MAX_TILED)
    except ValueError as error:
        raise ValueError(f"{error} {refusal}".strip()) from None
    return sides is not None and not refusal and max(sides.values()) > _SAFE_SIDE


def in_tiles(widget: PictureWidget, time: float, size: Any, buffer: str | None) -> NDArray[Any]:
    """A picture of any size. The shader sees the whole in iResolution and gl_FragCoord."""
    width, height = map(int, size)
    across, down = min(width, _TILE), min(height, _TILE)
    corners = [(x, y) for y in range(0, height, down) for x in range(0, width, across)]
    whole = np.empty((height, width, 4 if buffer else 3), np.float32 if buffer else np.uint8)
    with progress(corners, "render", len(corners), "tile", delay=2) as places:
        for x, y in places:
            tile = {"x": x, "y": y, "width": width, "height": height}
            with opened(snapshot(widget, _tile=tile), (across, down), buffer) as copy:
                (frame,) = copy.frames([time])
            whole[::-1][y : y + down, x : x + across] = frame[::-1][: height - y, : width - x]
    return whole
