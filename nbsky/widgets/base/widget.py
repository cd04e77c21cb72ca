"""What every nbsky widget has: a view that runs the engine, checked attributes, and clean-up."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

import anywidget
from ipywidgets import Layout, Widget
from traitlets import Bool, Dict, Unicode

from nbsky.widgets.base.names import check_settable
from nbsky.widgets.transport.shared import bundle, static_file
from nbsky.widgets.transport.synced import SyncedBox

Model = TypeVar("Model", bound=Widget)


class View(anywidget.AnyWidget):
    """Shows a widget in any notebook.

    Nothing here changes after creation: an anywidget model that takes over 2 s to start drops later messages.
    """

    _esm = Unicode().tag(sync=True)
    layout = None  # The frontend sizes it.
    widget = Unicode(help="The id of the Box that holds the state.").tag(sync=True)
    engine = Dict().tag(sync=True)
    eager = Bool(help="Whether the widget has work to do even if it is never shown.").tag(sync=True)


class EngineWidget(SyncedBox):
    """A Box that holds the state, and has the view as its one child. Subclasses fill in `_build`."""

    _kind = Unicode(help="The class in `frontend/widgets/open.ts` that runs it.").tag(sync=True)
    _closed = Bool(False).tag(sync=True)
    _eager: ClassVar[bool] = False
    _is_built = False

    def __init__(self, layout: Layout | dict[str, Any] | None = None, **traits: Any) -> None:
        """Traits are set in the order given, so each is checked against those before it."""
        self._owned: list[Widget] = []
        try:
            for name, value in traits.items():
                setattr(self, name, value)
            self._build()
            _, engine = bundle("engine")
            self.layout = self._own(Layout()) if layout is None else layout
        except BaseException:
            self._release()
            raise
        super().__init__(_dom_classes=["nbsky-box"])
        loader = static_file("notebook-loader.js").decode()
        self._view = self._own(View(_esm=loader, widget=self.model_id, engine=engine, eager=self._eager))
        self.children = [self._view]
        self._is_built = True

    def _build(self) -> None:
        """Hold assets and start observing. The traits have their values."""

    def _own(self, model: Model) -> Model:
        """Close `model` with this widget."""
        self._owned.append(model)
        return model

    def _settable(self) -> Iterable[str]:
        """What a user may have meant by a name that does not exist."""
        return [name for name, trait in self.traits().items() if not name.startswith("_") and not trait.read_only]

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_built:
            check_settable(self, name, value, self._settable)
        super().__setattr__(name, value)

    def _display_(self) -> View:
        """marimo shows what this returns. It has anywidget's views, but not ipywidgets'."""
        return self._view

    def _repr_keys(self) -> list[str]:
        return [name for name in super()._repr_keys() if not isinstance(getattr(self, name), Widget | tuple)]

    def close(self) -> None:
        """Free every model and GPU resource that this widget made."""
        if self.comm is not None:
            self._closed = True
            super().close()
            self._release()

    def __del__(self) -> None:
        """ipywidgets holds a widget until it is closed, so an open one gets here only at exit: too late to send."""

    def _release(self) -> None:
        self.unobserve_all()
        while self._owned:
            model = self._owned.pop()
            model.close()
            model.unobserve_all()  # No cycle then keeps a closed widget's pictures until the collector runs.
