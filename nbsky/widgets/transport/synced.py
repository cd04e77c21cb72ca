"""The wire between a widget and its pages, and who wins a race for a trait.

The other half is `frontend/runtime/state.ts`.
"""

from collections.abc import Iterable
from typing import Any

from ipywidgets import Box
from traitlets import Dict

Keys = str | Iterable[str] | None

_BOX_TRAITS = {*Box.class_trait_names(), "_written", "_stamp", "_heard"}


def _listed(keys: str | Iterable[str]) -> list[str]:
    return [keys] if isinstance(keys, str) else list(keys)


class SyncedBox(Box):
    """A Box whose own traits hold a widget's state.

    Beside its traits it has records: JSON values under keys that come and go, and that only Python writes. With one
    key for each command or object, a change costs the same however many there are.
    """

    _written = Dict(help="For each trait, how often Python has sent it.").tag(sync=True)
    _stamp = Dict(help="Who sent a report, and how much of `_written` it had seen.").tag(sync=True, echo_update=False)
    #: The same on its way to every page. A page is not sent the echo of a trait that it is setting itself.
    _heard = Dict().tag(sync=True)
    _records = Dict()
    #: The traits that a page is setting just now.
    _reported: Iterable[str] = ()

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(_dispatch)

    def _publish(self, records: dict[str, Any]) -> None:
        """Set records. None deletes one."""
        self._records.update(records)
        if self.comm is not None:
            self.send_state(records)
        for key, value in records.items():
            if value is None:
                del self._records[key]

    def send_state(self, key: Keys = None) -> None:
        if key is None:
            return super().send_state()
        keys = _listed(key)
        own = [name for name in keys if name not in self._records and name not in _BOX_TRAITS]
        self._written.update({name: self._written.get(name, 0) + 1 for name in own})
        super().send_state([*keys, "_written"] if own else keys)

    def get_state(self, key: Keys = None, drop_defaults: bool = False) -> dict[str, Any]:
        keys = [*self.keys, *self._records] if key is None else _listed(key)
        state = super().get_state([name for name in keys if name not in self._records], drop_defaults)
        if "_written" in keys:  # It also tells the page which traits there are.
            state["_written"] = {name: self._written.get(name, 0) for name in self.keys if name not in _BOX_TRAITS}
        return state | {name: self._records[name] for name in keys if name in self._records}

    def set_state(self, sync_data: dict[str, Any]) -> None:
        # A page's report can wait behind a running cell. What Python has set since then is newer, and stays.
        seen = sync_data.get("_stamp", {}).get("seen", {})
        overtaken = [name for name in sync_data if name in seen and self._written.get(name, 0) > seen[name]]
        self._reported = sync_data
        try:
            kept = self.get_state([name for name in overtaken if name in self.keys])
            super().set_state(sync_data | kept | {"_heard": sync_data.get("_stamp", self._heard)})
        finally:
            self._reported = ()


def _dispatch(widget: SyncedBox, content: dict[str, Any], buffers: list[memoryview]) -> None:
    """A page's message of type "x" goes to the method `_on_x`."""
    if handler := getattr(widget, f"_on_{content.get('type')}", None):
        handler(content, buffers)
