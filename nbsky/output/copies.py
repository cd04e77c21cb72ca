"""Fresh copies of widgets in the headless browser, and their frames."""

import base64
import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import NDArray

from nbsky import glsl
from nbsky.output.description import Detail, describe
from nbsky.output.errors import NoBrowserError, RenderError, ShaderError
from nbsky.sky.io.tiles import Tiles
from nbsky.widgets.base.capture import MAX_SIDE, checked_size, unpacked
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.transport.assets import SkyAsset
from nbsky.widgets.transport.shared import static_file

if TYPE_CHECKING:
    from nbsky.output.browser import Browser
    from nbsky.output.launching import Device

#: The most frames to ask for at once. The page sends as many of them as make a batch.
_AHEAD = 64


class Snapshot(NamedTuple):
    """A widget as JSON, its bytes by their ids, the skies whose tiles the browser may ask for, and its own size."""

    description: str
    blobs: dict[str, bytes]
    skies: dict[str, Tiles]
    size: tuple[int, int]


class Copy:
    """A widget that runs from time 0 in the browser."""

    def __init__(self, browser: "Browser") -> None:
        self.browser = browser

    def inspect(self, watch: dict[str, Any], time: float) -> tuple[dict[str, Any], bytes]:
        """An expression's values, after their format or the reason that there are none."""
        from nbsky.output.browser import outcome

        # Not as a widget's model: that would go to an open notebook too.
        self.browser.call("add", "inspector", base64.b64encode(static_file("inspector.js.gz")).decode())
        return outcome(self.browser.fetch("inspect", watch, time))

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
    description, blobs = describe(widget, start | traits, script, detail)
    skies = [each for each in widget._models() if isinstance(each, SkyAsset) and detail == "none"]
    size = widget.width or min(2 * widget.height, MAX_SIDE), widget.height
    return Snapshot(json.dumps(description), blobs, {each.id: each.tiles for each in skies}, size)


@contextmanager
def opened(taken: Snapshot, size: Any = None, buffer: str | None = None, device: "Device" = "gpu") -> Iterator[Copy]:
    """Start a copy. Raises ShaderError if its code does not compile, and RenderError if the browser fails."""
    sides = checked_size(taken.size if size is None else size)
    with headless(device) as browser:
        browser.give(taken.blobs, taken.skies)
        _check(browser.call("open", taken.description, list(taken.blobs), list(taken.skies), sides, buffer))
        yield Copy(browser)
