"""What every widget that draws has: a size, controls, a scene, callbacks, and ways to take its picture away."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from IPython import get_ipython
from IPython.display import display
from ipywidgets import CallbackDispatcher, Widget
from numpy.typing import NDArray
from PIL import Image
from traitlets import Bool, Dict, List, Unicode, default

from nbsky.widgets.base import still
from nbsky.widgets.base.capture import MAX_SIDE, Capture, checked_size
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.events import Click, DomEvent, KeyPress
from nbsky.widgets.base.traits import LazyObject, Pixels, finite
from nbsky.widgets.base.widget import EngineWidget
from nbsky.widgets.transport import opening
from nbsky.widgets.transport.assets import AssetSlots
from nbsky.widgets.transport.commands import Command, CommandQueue
from nbsky.widgets.transport.viewport import Viewport

if TYPE_CHECKING:
    from nbsky.widgets.scene.description import SceneDescription

#: The most seconds that are replayed step by step.
MAX_SECONDS = 1800
#: The widest that a picture which fills its cell is likely to be, in CSS pixels.
_CELL_WIDTH = 1400
_VIEW = "application/vnd.jupyter.widget-view+json"


class PictureWidget(EngineWidget):
    """The base of every widget that draws a picture, such as `Skybox`, `Reveal` and `Shader`."""

    width = Pixels(None, 16, MAX_SIDE, help="The picture's width in CSS pixels. None fills the cell.").tag(sync=True)
    height = Pixels(420, 16, MAX_SIDE, help="The picture's height in CSS pixels.").tag(sync=True)
    controls = Bool(True, help="Whether sliders show under the picture.").tag(sync=True)
    scene = LazyObject(help="The pythreejs scene that is drawn.")

    _panel = List(Dict()).tag(sync=True)
    _listening = List(Unicode(), help="The events that have callbacks.").tag(sync=True)
    _halted = Unicode(help="The user's GLSL that was running when the GPU was reset.").tag(sync=True)
    _keeps_still = Bool(False, help="Whether a notebook has an output for its still picture.").tag(sync=True)
    _latest_time: float = MAX_SECONDS
    _description: SceneDescription | None = None
    _dom_events: Any = None

    def __init__(self, **traits: Any) -> None:
        self._assets = AssetSlots()
        self._queue = CommandQueue(self._publish)
        self._captures: dict[int, Capture] = {}
        self._callbacks: dict[str, CallbackDispatcher] = {}
        self._stills: list[still.Still] = []
        if shell := get_ipython():
            shell.events.register("post_run_cell", still.after_cell)  # IPython keeps it only once.
        super().__init__(**traits)
        self._refresh_controls()
        opening.add(self)

    # For subclasses, which fill in at least `_build`, `_controls` and `_still`.

    def _controls(self) -> list[Control]:
        return []

    def _refresh_controls(self, change: Any = None) -> None:
        self._panel = [control.describe(self) for control in self._controls()]

    def _still(self) -> Image.Image:
        """An RGB picture of `still.SIZE` that stands in until a page has drawn, made without a browser."""
        raise NotImplementedError

    @property
    def _transparent(self) -> bool:
        return False

    @property
    def _buffers(self) -> tuple[str, ...]:
        """The names that `capture(buffer=...)` accepts."""
        return ()

    def _pinned(self) -> dict[str, Any]:
        """The traits, tagged `pinned`, that a command draws with as they were when it was given."""
        return self.get_state(self.trait_names(pinned=True))

    def _command(self, name: str, pinned: dict[str, Any] | None = None, **arguments: Any) -> int:
        """Have the frontend do something, in order, once the widget is shown. Returns the command's id."""
        return self._queue.add(Command(name, arguments, pinned or {}), self._assets)

    def _on_done(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._queue.acknowledge(content["id"])

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        """How a copy on another page starts: the traits that differ from the present ones, and its commands."""
        return {}, [command for command in self._queue.waiting if command.name != "capture"]

    def _replayed(self) -> tuple[dict[str, Any], list[Command]]:
        """The same for `render` and `record`, which run it from time 0."""
        start, commands = self._fresh_copy()
        return start | {"paused": False}, commands

    def _models(self) -> Iterable[Widget]:
        """The other models that the frontend reads."""
        yield from dict.fromkeys([*self._assets.values(), *self._queue.assets])
        yield from self._description.blobs if self._description else ()

    def _viewport(self) -> Viewport:
        """The picture's size in CSS pixels, and how it looks at its skies."""
        return Viewport(self.width or _CELL_WIDTH, self.height)

    def _first_frame(self) -> int:
        """Where its videos and sequences start."""
        return 0

    def _buffer_size(self, buffer: str | None) -> tuple[int, int] | None:
        """For a buffer that has a size of its own."""
        return None

    def _why_not_in_tiles(self) -> str:
        """Why a picture cannot be drawn a piece at a time; "" if it can."""
        return f"Only a Shader is drawn larger than {MAX_SIDE}."

    # The scene. pythreejs is slow to import, so its objects are made when they are first asked for.

    def _show(self, role: str, thing: Any) -> Any:
        """Describe one of the widget's own pythreejs objects to the frontend, now and as it changes."""
        from nbsky.widgets.scene.description import SceneDescription

        self._description = self._description or SceneDescription(self._publish)
        self._description.cast(role, self._own(thing))
        return thing

    @default("scene")
    def _default_scene(self) -> Any:
        return self._make_scene()

    def _make_scene(self) -> Any:
        import pythreejs

        return self._show("scene", pythreejs.Scene(background=None))

    # Callbacks.

    def on_click(self, callback: Callable[[Any], object], remove: bool = False) -> None:
        """Call `callback(event)` for each click or tap on the picture. A drag is not a click.

        The event is a `Click`. Here and in the other `on_` methods, `remove=True` takes the callback off again.
        """
        self._register("click", callback, remove)

    def on_event(
        self, events: str | Iterable[str], callback: Callable[[DomEvent], object], remove: bool = False
    ) -> None:
        """Call `callback(event)` for each mouse or touch event of these types, such as "dblclick". See `DomEvent`."""
        from ipyevents import Event

        self._check_open("listen to")
        if self._dom_events is None:
            self._dom_events = self._own(Event(source=self._view))
            self._dom_events.on_dom_event(self._take_dom_event)
        kinds = [events] if isinstance(events, str) else list(events)
        source = self._dom_events
        # Not keys: ipyevents takes those from the whole page, the widget included, and may never give them back.
        known = [*source.supported_mouse_events, *source.supported_touch_events]
        if unknown := [kind for kind in kinds if kind not in known]:
            raise ValueError(f"on_event has no event {unknown[0]!r}. Choose from {', '.join(known)}, or use on_key.")
        for kind in kinds:
            self._register(f"dom {kind}", callback, remove)
        source.watched_events = [kind for kind in known if f"dom {kind}" in self._listening]

    def on_key(self, callback: Callable[[KeyPress], object], remove: bool = False) -> None:
        """Call `callback(event)` for each key pressed while the picture has focus."""
        self._register("key", callback, remove)

    def _register(self, kind: str, callback: Callable[[Any], object], remove: bool) -> None:
        if not callable(callback):
            raise TypeError(f"The callback must be a function that takes the event, not {callback!r}.")
        self._callbacks.setdefault(kind, CallbackDispatcher()).register_callback(callback, remove=remove)
        self._listening = [name for name, each in self._callbacks.items() if each.callbacks]

    def _take_dom_event(self, details: dict[str, Any]) -> None:
        self._callbacks[f"dom {details['event']}"](DomEvent.from_details(details))

    def _on_click(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._callbacks["click"](Click(content["x"], content["y"]))

    def _on_key(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._callbacks["key"](KeyPress(**content["event"]))

    # Taking the picture away.

    def capture(self, buffer: str | None = None, size: tuple[int, int] | None = None) -> Capture:
        """Ask the browser for the picture, at `size` or the size on screen. Returns a `Capture` at once.

        `buffer` names one of the widget's float pictures to take instead, such as a shader's "A" or a reveal's "trail".
        """
        buffer = self._checked_buffer(buffer)
        self._check_open("capture")
        sides = checked_size(self._buffer_size(buffer) if size is None else size)
        number = self._command("capture", self._pinned(), buffer=buffer, size=sides, urgent=True)
        self._captures[number] = Capture()
        return self._captures[number]

    def _checked_buffer(self, buffer: str | None) -> str | None:
        if buffer is not None and buffer not in self._buffers:
            names = ", ".join(map(repr, (None, *self._buffers)))
            raise ValueError(f"This {type(self).__name__} has no buffer {buffer!r}. Choose from {names}.")
        return buffer

    def render(
        self, time: float = 0.0, size: tuple[int, int] | None = None, buffer: str | None = None, lettering: bool = True
    ) -> NDArray[Any]:
        """The picture `time` seconds after a fresh start, as an array with the top row first. It needs no open page.

        `size` is by default the widget's, and 2:1 if that has no width. `lettering` is the labels, legends and caption.
        Raises `nbsky.ShaderError` for code that does not compile, and `nbsky.RenderError` if there is no browser or it
        fails. docs/rendering.md has the details.
        """
        from nbsky.output import copies

        self._check_open("render")
        times = [finite("time", time, 0, self._latest_time)]
        buffer = self._checked_buffer(buffer)
        size = self._buffer_size(buffer) if size is None else size
        if copies.needs_tiles(self, size):
            return copies.in_tiles(self, times[0], size, buffer)
        with copies.opened(copies.snapshot(self), size, buffer) as copy:
            (frame,) = copy.frames(times, bool(lettering) and buffer is None)
        return frame

    def record(
        self,
        path: str | os.PathLike[str],
        seconds: float = 4,
        fps: float = 30,
        size: tuple[int, int] | None = None,
        overwrite: bool = False,
        *,
        start: float = 0,
        on_frame: Callable[[int, float], object] | None = None,
    ) -> Path:
        """Film the widget from a fresh start, as .mp4, .webm, .gif, .webp or a folder of PNGs. It needs no open page.

        Frame n is `render(time=start + n / fps)`. `on_frame(n, seconds)` runs before each, and may set traits. MP4 and
        WebM get the widget's sound. The path that it returns plays in a notebook.
        """
        from nbsky.output import film

        self._check_open("record")
        if not (on_frame is None or callable(on_frame)):
            raise TypeError(f"on_frame must be a function that takes the frame's number and time, not {on_frame!r}.")
        start = finite("start", start, 0, self._latest_time)
        return film.record(self, Path(path).expanduser(), film.Timeline(start, seconds, fps), size, overwrite, on_frame)

    def _on_capture(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if capture := self._captures.get(content["id"]):
            capture._receive(content, buffers)
            if capture.done():
                self._captures.pop(content["id"], None)

    def to_html(
        self, path: str | os.PathLike[str], overwrite: bool = False, *, fill: bool = False, full_detail: bool = False
    ) -> Path:
        """Write the widget as one web page, which needs no kernel and no network.

        With `fill` it takes the whole window, or the whole of an iframe. Its skies are sharp at full screen, and with
        `full_detail` at any zoom. It replaces an earlier export, and any other file only with `overwrite`.
        """
        from nbsky.output import page

        self._check_open("export")
        return page.write(self, Path(path).expanduser(), overwrite, fill, full_detail)

    def _check_open(self, action: str) -> None:
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} is closed, so there is nothing to {action}.")

    def _on_still(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """Only outputs get what was drawn. In an export, it could show a sky that has been replaced since."""
        for each in self._stills:
            each.update(self, bytes(buffers[0]))

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return self._live_output()[0] | {"image/png": still.png(self._still())}

    def _live_output(self) -> tuple[dict[str, Any], dict[str, Any]]:
        # The view's metadata has Colab load widgets that are not its own.
        data, metadata = cast(Any, self._view._repr_mimebundle_())
        return {_VIEW: data[_VIEW] | {"model_id": self.model_id}, "text/plain": f"<{type(self).__name__}>"}, metadata

    def _ipython_display_(self) -> None:
        if self.comm is None:
            return display({"text/plain": f"<closed {type(self).__name__}>"}, raw=True)
        self._keeps_still = True  # Before it is shown, since any change has a page draw again.
        data, metadata = self._live_output()
        display(data, metadata=metadata, raw=True)
        still.Still([self])

    def _display_(self) -> Any:
        opening.send(self)  # marimo tells nobody of its outputs.
        return super()._display_()

    def _release(self) -> None:
        while self._captures:
            self._captures.popitem()[1]._settle(RuntimeError("The widget was closed before the capture arrived."))
        opening.remove(self)
        if self._description:
            self._description.close()
        self._description = None
        self._queue.close()
        self._assets.release()
        super()._release()
