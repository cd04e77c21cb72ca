"""The widgets that a notebook has shown, as elements and as data. `frontend/site/host.ts` brings them to life."""

import json
from html import escape
from typing import Any

import ipywidgets
from ipywidgets import Widget
from ipywidgets.widgets.widget_link import DirectionalLink, Link

from nbsky.output.description import describe
from nbsky.teaching import Exercise
from nbsky.teaching.sealing.making import sealed_copy
from nbsky.teaching.site.solutions import Solution
from nbsky.teaching.site.text import Writer
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.widget import EngineWidget

_NEEDS_PYTHON = '<p class="note">This control needs Python. Open the notebook to use it.</p>'


class Widgets:
    """Those of one page."""

    def __init__(self, writer: Writer, is_sealed: bool) -> None:
        self._writer, self._is_sealed = writer, is_sealed
        self.made: list[Widget] = []
        self._shown: dict[str, PictureWidget] = {}
        #: What goes on the page in place of each exercise, if they are sealed.
        self._sealed: dict[str, Exercise] = {}
        #: The models and the bytes that each widget needs, by their ids.
        self._models: dict[str, dict[str, dict[str, Any]]] = {}
        self._blobs: dict[str, dict[str, bytes]] = {}
        self._withheld: set[str] = set()
        self.exercises: list[dict[str, Any]] = []

    def find(self, model_id: str) -> Widget | None:
        return next((each for each in self.made if each.comm and each.model_id == model_id), None)

    def take(self, widget: Widget) -> None:
        """Describe what a cell has shown, in case a later cell closes it."""
        if isinstance(widget, PictureWidget) and widget.comm:
            if isinstance(widget, Exercise) and widget.model_id not in self._shown:
                self.exercises.append({name: widget._origin[name] for name in ("key", "name", "code")})
                self.exercises[-1] |= {"id": widget.model_id, "starter": widget.starter, "points": widget.points}
                if self._is_sealed:
                    self._sealed[widget.model_id] = sealed_copy(widget)
            self._shown[widget.model_id] = widget
            self._describe(widget)
        elif not isinstance(widget, EngineWidget):
            for child in getattr(widget, "children", ()):
                self.take(child)

    def _describe(self, shown: PictureWidget) -> None:
        id, widget = shown.model_id, self._sealed.get(shown.model_id, shown)
        start, script = widget._fresh_copy()
        if isinstance(widget, Exercise):
            start |= {"source": widget.starter, "_verdict": None}  # A teacher may have tried the solution.
        description, self._blobs[id] = describe(widget, start | {"_peers": getattr(widget, "_peers", [])}, script)
        self._models[id] = {
            id if name == widget.model_id else name: each for name, each in description["models"].items()
        }

    def html(self, widget: Widget, model_id: str) -> str:
        if model_id in self._withheld:
            return ""
        if model_id in self._shown:
            height = self._models[model_id][model_id]["height"]
            return f'<div class="widget" data-widget="{model_id}" style="--height: {height}px"></div>'
        if isinstance(widget, EngineWidget) or widget.comm is None:
            return _NEEDS_PYTHON
        if isinstance(widget, ipywidgets.Box):
            parts = [self.html(child, child.model_id) for child in widget.children if child.comm]
            kept = [part for at, part in enumerate(parts) if part != _NEEDS_PYTHON or part not in parts[:at]]
            return f'<div class="{"row" if isinstance(widget, ipywidgets.HBox) else "column"}">{"".join(kept)}</div>'
        if isinstance(widget, ipywidgets.HTML | ipywidgets.Label):
            text = escape(widget.value) if isinstance(widget, ipywidgets.Label) else self._writer.safe(widget.value)
            return f"<div>{text}</div>"
        return "" if isinstance(widget, ipywidgets.Output) else self._control(widget)

    def _control(self, widget: Widget) -> str:
        """A slider or a checkbox that `jslink` ties to a picture works without Python."""
        if not any(widget.model_id in (link[0], link[2]) for link in self._links()):
            return _NEEDS_PYTHON
        if isinstance(widget, ipywidgets.FloatSlider | ipywidgets.IntSlider):
            kind = f'type="range" min="{widget.min}" max="{widget.max}" step="{widget.step}"'
        elif isinstance(widget, ipywidgets.Checkbox):
            kind = 'type="checkbox"'
        else:
            return _NEEDS_PYTHON
        self._models[widget.model_id] = {widget.model_id: {"value": widget.value}}
        control = f'<input {kind} data-model="{widget.model_id}"><output></output>'
        return f'<label class="control">{escape(widget.description)}{control}</label>'

    def _links(self) -> list[tuple[str, str, str, str]]:
        """From a model and its key, to a model and its key."""
        links = []
        for link in self.made:
            if isinstance(link, Link) and link.comm and link.source[0].comm and link.target[0].comm:
                source, target = ((each.model_id, key) for each, key in (link.source, link.target))
                links += [source + target] + [target + source] * (not isinstance(link, DirectionalLink))
        return links

    def finish(self, solutions: list[Solution]) -> None:
        """Describe the widgets again as the last cell has left them, as Run All shows them."""
        for widget in self._shown.values():
            if widget.comm:
                self._describe(widget)
        for model_id, widget in list(self._shown.items()):
            texts = [] if isinstance(widget, Exercise) else [json.dumps(self._models[model_id], ensure_ascii=False)]
            if self._is_sealed and any(solution.is_in(text) for solution in solutions for text in texts):
                self._writer.remarks.append(f"without a {type(widget).__name__}, which holds a solution")
                self._withheld.add(model_id)
                del self._shown[model_id], self._models[model_id], self._blobs[model_id]
        for model_id in self._shown:
            state = self._models[model_id][model_id]
            state["_peers"] = [peer for peer in state["_peers"] if peer in self._shown]

    def data(self) -> dict[str, Any]:
        blobs = {name: data for each in self._blobs.values() for name, data in each.items()}
        files = {name: self._writer.assets.add_bytes(data) for name, data in blobs.items()}
        models: dict[str, dict[str, Any]] = {}
        for id, state in (pair for each in self._models.values() for pair in each.items()):
            # Widgets that share a sky may need different tiles of it.
            models[id] = state | ({"sent": models[id]["sent"] | state["sent"]} if "sent" in models.get(id, ()) else {})
        return {"models": models, "files": files, "links": self._links()}
