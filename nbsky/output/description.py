"""A widget as plain data, for a page with no kernel. `frontend/hosts/page.ts` reads it."""

import base64
from typing import Any

from nbsky.widgets.base import commands
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import Blob, bundle

#: What only means something in the notebook.
_UNTIED: dict[str, Any] = {
    "_peers": [],
    "_listening": [],
    "_halted": "",
    "_heard": {},
    "_stamp": {},
    "_compiled": None,
    "_notebook": "",
}


def describe(widget: PictureWidget) -> dict[str, Any]:
    """A fresh copy of a widget, with the models that it reads and no others of the kernel's."""
    start, script = widget._fresh_copy()
    present = {key: value for key, value in widget.get_state().items() if not key.startswith("_command")}
    state = present | {name: value for name, value in _UNTIED.items() if name in present} | start
    engine, address = bundle("engine")
    others = {engine, *widget._models()}
    return {
        "widget": widget.model_id,
        "engine": address,
        "models": {each.model_id: each.get_state() for each in others if not isinstance(each, Blob)}
        | {widget.model_id: state | commands.records(script)},
        "bytes": {each.id: base64.b64encode(each.value).decode() for each in others if isinstance(each, Blob)},
    }
