"""One widget as a web page that needs nothing else."""

import base64
import html
import json
from pathlib import Path

from nbsky import files
from nbsky.output.description import describe
from nbsky.widgets.base import still
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import bundle, static_file

_MARK = '<meta name="generator" content="nbsky">'
#: A script takes this away. <noscript> would not show where scripts are only blocked, or cannot be fetched.
NO_SCRIPTS = (
    "Nothing here moves, because this page's scripts could not run. A preview of a file often forbids them. "
    "Download it, with any folder that it came in, and open it in a browser."
)
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
{mark}
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
body {{ {frame} }}
main {{ --nbsky-still: {still}; }}
main:empty {{ {size} max-width: 100%; background: var(--nbsky-still) center / cover; }}
#no-scripts {{ margin: 0; padding: 8px 12px; background: #fff3d6; color: #222; font: 14px system-ui, sans-serif; }}
</style>
</head>
<body>
<p id="no-scripts">{no_scripts}</p>
<script>document.getElementById("no-scripts").remove()</script>
<main class="{classes}"></main>
<script type="application/json" id="nbsky-description">{description}</script>
<script type="module">{loader}</script>
</body>
</html>
"""


def _page(widget: PictureWidget, title: str, fill: bool, full_detail: bool) -> str:
    width = f"{widget.width}px" if widget.width else "auto"
    description, blobs = describe(widget, *widget._fresh_copy(), "full" if full_detail else "screen")
    engine, address = bundle("engine")
    texts = {name: base64.b64encode(data).decode() for name, data in (blobs | {engine.id: bytes(engine.value)}).items()}
    whole = json.dumps(description | {"engine": address, "bytes": texts})
    return _PAGE.format(
        mark=_MARK,
        no_scripts=NO_SCRIPTS,
        title=html.escape(title),
        frame="margin: 0;" if fill else "max-width: 1280px; margin: 16px auto; padding: 0 16px;",
        size="height: 100dvh;" if fill else f"width: {width}; height: {widget.height}px;",
        classes="nbsky-fill" * fill,
        still="none" if widget._transparent else f"url({still.address(widget._still())})",
        description=whole.replace("<", "\\u003c"),  # No label can then end the script element.
        loader=static_file("page-loader.js").decode(),
    )


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(200)
    return not start or _MARK.encode() in start


def write(widget: PictureWidget, path: Path, overwrite: bool, fill: bool, full_detail: bool) -> Path:
    if path.is_file() and not overwrite and not _is_ours(path):
        raise FileExistsError(f"{path} exists and is not a page that nbsky wrote. Pass overwrite=True to replace it.")
    files.write(path, _page(widget, path.stem, fill, full_detail).encode(), overwrite=True)
    return path
