"""The frame of every web page that nbsky writes."""

import json
from html import escape
from pathlib import Path
from typing import Any

from nbsky.digests import key_of

#: A script takes this away. <noscript> would not show where scripts are only blocked, or cannot be fetched.
NO_SCRIPTS = (
    '<p id="no-scripts">Nothing here moves, because this page\'s scripts could not run. A preview of a file often '
    "forbids them. Download it, with any folder that it came in, and open it in a browser.</p>"
)


def _mark(generator: str) -> str:
    return f'<meta name="generator" content="{generator}">'


def document(generator: str, title: str, head: str, body: str) -> bytes:
    """`generator` is what `is_written_by` later knows it by. `title` is text, and the others are HTML."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
{_mark(generator)}
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
{head}
</head>
<body>
{body}
</body>
</html>
""".encode(errors="replace")


def data_script(id: str, data: Any) -> str:
    """JSON for a page's script to read."""
    text = json.dumps(data).replace("<", "\\u003c")  # No label can then end the element.
    return f'<script type="application/json" id="{id}">{text}</script>'


def id_of(path: Path) -> str:
    """For a page or a site that is being made. Its readers' work is found by it, so making it again gives the same."""
    return key_of(str(path.resolve()))


def is_written_by(generator: str, path: Path) -> bool:
    with path.open("rb") as file:
        return _mark(generator).encode() in file.read(200)
