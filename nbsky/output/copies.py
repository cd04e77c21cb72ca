"""Fresh copies of widgets in the headless browser, and their frames."""

import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from nbsky import glsl
from nbsky.output.description import describe
from nbsky.output.errors import NoBrowserError, RenderError, ShaderError
from nbsky.widgets.base.assets import SkyAsset
from nbsky.widgets.base.capture import MAX_SIDE, checked_size, unpacked
from nbsky.widgets.base.picture import PictureWidget

if TYPE_CHECKING:
    from nbsky.output.browser import Browser
    from nbsky.output.launching import Device

#: The most frames to ask for at once. The page sends as many of them as make a batch.
_AHEAD = 64


class Copy:
    """A widget that runs from time 0 in the browser."""

    def __init__(self, browser: "Browser") -> None:
        self.browser = browser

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


@contextmanager
def opened(
    widget: PictureWidget, size: Any = None, buffer: str | None = None, device: "Device" = "gpu", **traits: Any
) -> Iterator[Copy]:
    """Start a copy, with any other `traits`.

    Raises ShaderError if its code does not compile, and RenderError if the browser fails.
    """
    sides = checked_size((widget.width or min(2 * widget.height, MAX_SIDE), widget.height) if size is None else size)
    start, script = widget._replayed()
    description, blobs = describe(widget, start | traits, script, "none")
    with headless(device) as browser:
        browser.give(blobs, {each.id: each.tiles for each in widget._models() if isinstance(each, SkyAsset)})
        _check(browser.call("open", json.dumps(description), list(blobs), sides, buffer))
        yield Copy(browser)
