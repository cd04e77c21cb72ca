"""What every nbsky widget has: a picture of some size, controls, callbacks, capture, export and clean-up."""

import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import pythreejs
from IPython.display import display
from ipywidgets import CallbackDispatcher, Widget, widget_serialization
from PIL import Image
from traitlets import Bool, Dict, Instance, List, Unicode

from nbsky.widgets.stage import export, still
from nbsky.widgets.stage.assets import Holdings
from nbsky.widgets.stage.capture import MAX_SIDE, Capture, checked_size
from nbsky.widgets.stage.controls import Panel
from nbsky.widgets.stage.events import Click, KeyPress
from nbsky.widgets.stage.runtime import Code, Driver, Seed, shader_source
from nbsky.widgets.stage.sharing import SharedModel, reference
from nbsky.widgets.stage.synced import SyncedBox
from nbsky.widgets.stage.traits import Pixels

Model = TypeVar("Model", bound=Widget)
_CORE_FOLDERS = ("stage", "gpu", "assets")


class _Screen(pythreejs.Mesh):
    # Every page reports this, and its echo would count as a change and cost a frame.
    morphTargetInfluences: Any = List().tag(sync=True, echo_update=False)


class Stage(SyncedBox):
    """The base of every widget. Subclasses fill in `_build`, `_fill_panel` and `_still`."""

    width = Pixels(None, 16, MAX_SIDE, help="CSS pixels; None fills the cell.").tag(sync=True)
    height = Pixels(420, 16, MAX_SIDE, help="CSS pixels.").tag(sync=True)
    controls = Bool(True, help="Whether sliders show under the picture.").tag(sync=True)
    scene = Instance(pythreejs.Scene, read_only=True).tag(sync=True, **widget_serialization)

    #: The frontend module whose default export draws this widget, and the folders it needs beyond the core.
    _module: ClassVar[str]
    _folders: ClassVar[tuple[str, ...]]
    #: Names that `capture(buffer=...)` accepts.
    _buffers: tuple[str, ...] = ()

    _frontend = Dict().tag(sync=True)
    _screen = Instance(pythreejs.Mesh).tag(sync=True, **widget_serialization)
    _bindings = Dict().tag(sync=True)
    _listening = List(Unicode(), help="The events that have callbacks.").tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        self._owned: list[Widget] = []
        self._holdings = Holdings()
        self._captures: dict[int, Capture] = {}
        self._callbacks: dict[str, CallbackDispatcher] = {}
        self._panel: Panel | None = None
        self._aim: dict[str, Any] = {}
        self._id = uuid.uuid4().hex

        for name in traits:
            if name.startswith("_") or not self.has_trait(name) or self.traits()[name].read_only:
                raise TypeError(f"{type(self).__name__}() got an unexpected keyword argument {name!r}")
        # A trait tagged `slow` is set last, so that the page makes the other models while Python reads its file.
        slow = {name: traits.pop(name) for name in self.trait_names(slow=True) if name in traits}
        for name, value in traits.items():
            setattr(self, name, value)
        try:
            folders = (_CORE_FOLDERS, *((folder,) for folder in self._folders))
            self._seed = self._own(Seed.acquire(None))
            self._frontend = {
                "module": self._module,
                "code": [reference(self._own(Code.acquire(names, *names))) for names in folders],
                "seed": reference(self._seed),
            }
            self._driver = self._part("picture")
            self._build()
            self._refresh_controls()
            if "layout" not in traits:
                self._own(self.layout)
            for name, value in slow.items():
                setattr(self, name, value)
        except BaseException:
            self._release()
            raise
        self.observe(self._refresh_controls, "controls")
        super().__init__(self.children, model_id=self._id, _dom_classes=["nbsky", *self._dom_classes])

    # For subclasses.

    def _build(self) -> None:
        """Make the scene (`_make_scene`), hold assets and start observing. Traits have their values, unless slow."""
        raise NotImplementedError

    def _fill_panel(self, panel: Panel) -> None:
        """Add the controls."""

    def _arrange(self) -> list[Widget]:
        """The box's children."""
        return [self._driver] if self._panel is None else [self._driver, self._panel]

    def _still(self) -> Image.Image:
        """An RGB picture of `still.SIZE` for the saved notebook, made without a browser."""
        raise NotImplementedError

    def _pinned(self) -> dict[str, Any]:
        """The traits, tagged `pinned`, that a capture draws with as they were when it was asked for."""
        return self.get_state(self.trait_names(pinned=True))

    def _click_event(self, x: float, y: float) -> Click | None:
        return Click(x, y)

    def _own(self, model: Model) -> Model:
        """Close `model` with this widget."""
        self._owned.append(model)
        return model

    def _part(self, name: str) -> Driver:
        """A child whose element the frontend fills in, in its `mount(name, element)`."""
        return self._own(Driver(stage=self._id, part=name, _dom_classes=[f"nbsky-{name}"]))

    def _material(self, fragment: str, vertex: str = "triangle.vert.glsl") -> pythreejs.RawShaderMaterial:
        sources = {"vertexShader": shader_source(vertex), "fragmentShader": shader_source(fragment)}
        return self._own(pythreejs.RawShaderMaterial(**sources, depthTest=False, depthWrite=False))

    def _make_scene(self, material: pythreejs.RawShaderMaterial, *others: pythreejs.Object3D) -> None:
        """The scene: one triangle that covers the screen, drawn first and without depth, then `others`."""
        geometry = self._seed.triangle
        self._screen = self._own(_Screen(geometry, material, name="screen", frustumCulled=False, renderOrder=-(2**31)))
        self.set_trait("scene", self._own(pythreejs.Scene(children=[self._screen, *others], background=None)))

    def _hold(self, slot: Any, source: Any) -> str | None:
        """Send a Sky or FlatPicture (None frees the slot). Returns the reference for the frontend's `asset()`."""
        ref = self._holdings.hold(slot, source)
        if self.comm is not None:
            self._sharpen()
        return ref

    def _sharpen(self) -> None:
        for asset in self._holdings.values():
            asset.sharpen()

    def _refresh_controls(self, change: Any = None) -> None:
        old, self._panel = self._panel, Panel(self) if self.controls else None
        if self._panel is not None:
            self._fill_panel(self._panel)
        with self.hold_sync():
            self._bindings = {} if self._panel is None else self._panel.finish()
            self.children = self._arrange()
        if old is not None:
            old.close()

    # Callbacks.

    def on_click(self, callback: Callable[[Any], object], remove: bool = False) -> None:
        """Call `callback(event)` for each click or tap on the picture. A drag is not a click."""
        if "click" not in self._callbacks:
            from ipyevents import Event

            # Clicks only: watching keys, ipyevents takes the focus whenever the pointer passes over.
            self._own(Event(source=self._driver, watched_events=["click"])).on_dom_event(self._clicked)
        self._register("click", callback, remove)

    def on_key(self, callback: Callable[[KeyPress], object], remove: bool = False) -> None:
        """Call `callback(event)` for each key pressed while the picture has focus."""
        self._register("key", callback, remove)

    def _register(self, kind: str, callback: Callable[[Any], object], remove: bool) -> None:
        if not callable(callback):
            raise TypeError(f"The callback must be a function that takes the event, not {callback!r}.")
        self._callbacks.setdefault(kind, CallbackDispatcher()).register_callback(callback, remove=remove)
        self._listening = [name for name, each in self._callbacks.items() if each.callbacks]

    def _on_aim(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """The page's own state at a click, sent just ahead of it: the traits may lag behind a moving picture."""
        self._aim = content

    def _clicked(self, event: dict[str, Any]) -> None:
        x, y = (event[f"relative{a}"] / event[f"boundingRect{b}"] for a, b in (("X", "Width"), ("Y", "Height")))
        if click := self._click_event(min(max(x, 0), 1), min(max(y, 0), 1)):
            self._callbacks["click"](click)

    def _on_key(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._callbacks["key"](KeyPress(**content["event"]))

    # Taking the picture away.

    def capture(self, buffer: str | None = None, size: tuple[int, int] | None = None) -> Capture:
        """Ask for what the GPU draws, at `size` or the size on screen. Returns at once; see `Capture`."""
        if buffer is not None and buffer not in self._buffers:
            names = ", ".join(map(repr, (None, *self._buffers)))
            raise ValueError(f"This {type(self).__name__} has no buffer {buffer!r}. Choose from {names}.")
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} is closed, so there is nothing to capture.")
        number = self._command("capture", buffer=buffer, size=checked_size(size), state=self._pinned())
        self._captures[number] = Capture(self._holdings.copy())
        return self._captures[number]

    def _on_capture(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if capture := self._captures.get(content["id"]):
            capture._receive(content, buffers)
            if capture.done():
                self._captures.pop(content["id"], None)

    def to_html(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write a page that works without a kernel. It loads the standard widget scripts from the network.

        It replaces an earlier export, and any other file only with `overwrite`.
        """
        if self.comm is None:
            raise RuntimeError(f"This {type(self).__name__} is closed, so there is nothing to export.")
        return export.write_page(self, Path(path).expanduser(), overwrite)

    def _repr_mimebundle_(self, picture: Image.Image | None = None, **kwargs: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**kwargs), "image/png": still.png(picture or self._still())}

    def _ipython_display_(self) -> None:
        if self.comm is None:
            return display({"text/plain": f"<closed {type(self).__name__}>"}, raw=True)
        picture = self._still()
        display(self._repr_mimebundle_(picture), raw=True)
        self._sharpen()
        display({"text/html": still.stand_in(picture, self._id), "text/plain": ""}, raw=True)

    def _repr_keys(self) -> list[str]:
        return [name for name in super()._repr_keys() if not isinstance(getattr(self, name), Widget | tuple)]

    def close(self) -> None:
        """Free every model and GPU resource that this widget made."""
        if self.comm is not None:
            super().close()
            self._release()

    def _release(self) -> None:
        self.unobserve_all()
        while self._captures:
            self._captures.popitem()[1]._settle(RuntimeError("The widget was closed before the capture arrived."))
        if self._panel is not None:
            self._panel.close()
        self._holdings.release()
        while self._owned:
            model = self._owned.pop()
            if isinstance(model, SharedModel):
                model.release()
            else:
                model.close()
                model.unobserve_all()  # No cycle then keeps a closed widget's pictures until the collector runs.
