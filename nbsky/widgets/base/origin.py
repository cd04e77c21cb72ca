"""What a widget was made from, by which a page finds the edits that were typed into it. See `frontend/work/`."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from nbsky.digests import key_of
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


def _notebook() -> str:
    """Tells this user's notebook from others in one browser. Only Jupyter Server says which notebook it is."""
    path = os.environ.get("JPY_SESSION_NAME")
    return key_of(path, str(Path.home()), os.environ.get("JUPYTERHUB_USER")) if path else ""


def origin(kind: str, code: str) -> dict[str, Any]:
    """For a widget that is being made from the code with this digest. Its key lasts through changes to its cell."""
    slot = _slot(kind)
    return {"key": key_of(slot) if slot else code, "code": code, "slot": slot, "notebook": _notebook()}
