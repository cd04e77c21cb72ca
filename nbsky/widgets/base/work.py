"""The kernel's part in keeping what is typed into a widget's editor. See `frontend/work/`."""

import os
from collections import Counter
from pathlib import Path
from typing import Any, ClassVar

from traitlets import Dict, observe

from nbsky.digests import key_of
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Data
from nbsky.widgets.transport import jupyter

#: How many widgets of each kind the running request has made.
_made: Counter[tuple[str, str]] = Counter()


def _slot(kind: str) -> str:
    message = jupyter.present_request()
    cell = message.get("metadata", {}).get("cellId")
    if not cell:
        return ""
    run = message["header"]["msg_id"]
    if all(earlier != run for earlier, _ in _made):
        _made.clear()
    _made[run, kind] += 1
    return f"{cell} {_made[run, kind]}"


def origin(kind: str, code: str) -> dict[str, Any]:
    """For a widget that is being made from the code with this digest. Its key lasts through changes to its cell."""
    slot, path = _slot(kind), jupyter.notebook_path()
    account = str(Path.home()), os.environ.get("JUPYTERHUB_USER")
    facts = {"slot": slot, "notebook": key_of(path, *account) if path else "", "account": key_of(*account)}
    return {"key": key_of(slot) if slot else code, "code": code, **facts}


class EditedWidget(PictureWidget):
    """Holds a copy of what has been typed: the only one where a page's storage does not last, as in Colab."""

    _origin = Dict(help="What it was made from, by which a page finds its edits.").tag(sync=True)
    _kept = Data(help="An entry, as `frontend/work/entries.ts` has it.")
    _all_kept = Data(help="The entries of all the widgets of its kind, when a page asks.")
    #: By kind and notebook, then by key. A widget that is made again finds its own here.
    _entries: ClassVar[dict[tuple[str, str], dict[str, Any]]] = {}

    @property
    def _shelf(self) -> dict[str, Any]:
        return self._entries.setdefault((self._kind, self._origin["notebook"]), {})

    def _find_work(self, origin: dict[str, Any]) -> None:
        self._origin = origin
        self._kept = self._shelf.get(origin["key"])

    @observe("_kept")
    def _keep_work(self, change: Any) -> None:
        self._shelf[self._origin["key"]] = change.new

    def _on_all_kept(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        self._all_kept = {"entries": dict(self._shelf), "asked": (self._all_kept or {}).get("asked", 0) + 1}
