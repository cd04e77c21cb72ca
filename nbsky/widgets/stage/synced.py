"""The wire between a widget and its pages: who wins a race for a trait, and commands that wait their turn.

The other half is `frontend/stage/sync.js` and `frontend/stage/commands.js`.
"""

from collections.abc import Iterable
from typing import Any

from ipywidgets import Box
from traitlets import Dict, Int

COMMAND_PREFIX = "_command_"


class SyncedBox(Box):
    """A Box whose own traits hold a widget's state."""

    _revision = Int(0, help="Counts Python's updates. Its presence tells an update from an echo.").tag(sync=True)
    _stamp = Dict(help="Which page sent an update, and the last revision it had seen.").tag(sync=True)
    _written = Dict(help="The revision at which Python last sent each trait.")
    _commands = Dict(help="Commands that no page has carried out yet, by their key in the state.")
    _issued = 0

    def send_state(self, key: str | Iterable[str] | None = None) -> None:
        if key is None:
            return super().send_state()
        keys = [key] if isinstance(key, str) else list(key)
        if keys:
            self._trait_values["_revision"] = self._revision + 1
            self._written.update({name: self._revision for name in keys if name not in self._commands})
            super().send_state([*keys, "_revision"])

    def set_state(self, sync_data: dict[str, Any]) -> None:
        # A page's update can wait behind a running cell. What Python has set since then is newer, and stays.
        seen = sync_data.get("_stamp", {}).get("seen", self._revision)
        overtaken = [name for name in sync_data if self._written.get(name, 0) > seen]
        super().set_state({**sync_data, **self.get_state(overtaken)})

    def get_state(self, key: str | Iterable[str] | None = None, drop_defaults: bool = False) -> dict[str, Any]:
        keys = [*self.keys, *self._commands] if key is None else [key] if isinstance(key, str) else list(key)
        commands = {name: self._commands[name] for name in keys if name in self._commands}
        return super().get_state([name for name in keys if name not in commands], drop_defaults) | commands

    def _command(self, name: str, **arguments: Any) -> int:
        """Have the frontend call its command `name`, in order, once the widget is shown. Returns its number.

        A message would be lost if no view were listening yet, so each command is a key of the model's state.
        One key a command, rather than one growing list, keeps a long run of commands linear.
        """
        self._issued += 1
        key = f"{COMMAND_PREFIX}{self._issued}"
        self._commands[key] = {"id": self._issued, "name": name, **arguments}
        self.send_state(key)
        return self._issued

    def _on_done(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        for number in content["ids"]:
            self._commands.pop(f"{COMMAND_PREFIX}{number}", None)

    def _handle_custom_msg(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """A page's message of type "x" goes to the method `_on_x`."""
        if handler := getattr(self, f"_on_{content.get('type')}", None):
            handler(content, buffers)
        super()._handle_custom_msg(content, buffers)

    def _from_page(self, name: str) -> bool:
        """Whether the change of `name` that is being announced came from a browser."""
        return name in self._property_lock and self._property_lock[name] == _as_json(getattr(self, name))


def _as_json(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def set_quietly(widget: Any, **values: Any) -> None:
    """Set traits in Python alone, where every page works out the same values by itself."""
    outer = widget._property_lock
    widget._property_lock = outer | {name: _as_json(value) for name, value in values.items()}
    try:
        with widget.hold_trait_notifications():
            for name, value in values.items():
                setattr(widget, name, value)
    finally:
        widget._property_lock = outer
