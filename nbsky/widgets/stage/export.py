"""One widget as a web page."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ipywidgets import Widget, embed, widget_serialization

from nbsky.widgets.stage.sharing import MODEL_PREFIX

_MARK = b'<meta name="generator" content="nbsky">'
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta name="generator" content="nbsky">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ max-width: 1280px; margin: 16px auto; padding: 0 16px; font-family: system-ui, sans-serif; }}</style>
</head>
<body>
{scripts}
<script type="application/vnd.jupyter.widget-state+json">{state}</script>
<script type="application/vnd.jupyter.widget-view+json">{view}</script>
</body>
</html>
"""


def _referenced(value: Any) -> Iterator[Widget]:
    if isinstance(value, str) and value.startswith(MODEL_PREFIX):
        widget = widget_serialization["from_json"](value, None)
        if isinstance(widget, Widget):
            yield widget
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _referenced(item)


def _page(root: Widget, title: str) -> str:
    """The HTML for `root` and the models it names, at any depth, and for no other widget of the kernel."""
    states: dict[str, Any] = {}
    waiting = [root]
    while waiting:
        widget = waiting.pop()
        if widget.model_id not in states:
            # Defaults stay in: the browser does not know the defaults of traits added to stock models.
            states[widget.model_id] = widget._get_embed_state(drop_defaults=False)
            waiting.extend(_referenced(states[widget.model_id]["state"]))
    embed.add_resolved_links(states, drop_defaults=False)
    state = json.dumps({"version_major": 2, "version_minor": 0, "state": states})
    return _PAGE.format(
        title=html.escape(title),
        scripts=embed.load_requirejs_template.format(
            embed_url=embed.DEFAULT_EMBED_REQUIREJS_URL, use_cors=' crossorigin="anonymous"'
        ),
        state=state.replace("<", "\\u003c"),  # No label or shader can then end the script element.
        view=json.dumps(root.get_view_spec()),
    )


def write_page(root: Widget, path: Path, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        with path.open("rb") as file:
            start = file.read(200)
        if start and _MARK not in start:
            raise FileExistsError(
                f"{path} exists and is not a page that nbsky wrote. Pass overwrite=True to replace it."
            )
    path.write_text(_page(root, path.stem), encoding="utf-8")
    return path
