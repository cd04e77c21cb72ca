"""A widget as plain data, for a page with no kernel. `frontend/hosts/page.ts` reads it."""

from typing import Any

from nbsky.widgets.base import commands
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import Blob

#: What only means something in the notebook.
_UNTIED: dict[str, Any] = {
    "_peers": [],
    "_listening": [],
    "_halted": "",
    "_heard": {},
    "_stamp": {},
    "_compiled": None,
    "_keeps_still": False,
}


def describe(
    widget: PictureWidget, start: dict[str, Any], script: list[commands.Command]
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """A copy of a widget that starts with other traits and commands, and its bytes by their ids.

    It has the models that it reads, and no others of the kernel's.
    """
    present = {key: value for key, value in widget.get_state().items() if not key.startswith("_command")}
    state = present | {name: value for name, value in _UNTIED.items() if name in present} | start
    others = set(widget._models())
    models = {each.model_id: each.get_state() for each in others if not isinstance(each, Blob)}
    description = {"widget": widget.model_id, "models": models | {widget.model_id: state | commands.records(script)}}
    return description, {each.id: each.value for each in others if isinstance(each, Blob)}
