"""One widget as a web page that needs nothing else."""

import base64
from pathlib import Path

from nbsky import files
from nbsky.output import html
from nbsky.output.description import describe
from nbsky.widgets.base import still
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.transport.shared import bundle, static_file

_GENERATOR = "nbsky"


def _style(widget: PictureWidget, fill: bool) -> str:
    """The still picture shows until the widget takes its place."""
    width = f"{widget.width}px" if widget.width else "auto"
    size = "height: 100dvh;" if fill else f"width: {width}; height: {widget.height}px;"
    picture = "none" if widget._transparent else f"url({still.address(widget._still())})"
    return f"""<style>
body {{ {"margin: 0;" if fill else "max-width: 1280px; margin: 16px auto; padding: 0 16px;"} }}
main {{ --nbsky-still: {picture}; }}
main:empty {{ {size} max-width: 100%; background: var(--nbsky-still) center / cover; }}
#no-scripts {{ position: fixed; inset: auto 0 0; margin: 0; padding: 8px 12px; }}
#no-scripts {{ background: #fff3d6; color: #222; font: 14px system-ui, sans-serif; }}
</style>"""


def _page(widget: PictureWidget, path: Path, fill: bool, full_detail: bool) -> bytes:
    description, blobs = describe(widget, *widget._fresh_copy(), "full" if full_detail else "screen")
    engine, address = bundle("engine")
    texts = {name: base64.b64encode(data).decode() for name, data in (blobs | {engine.id: bytes(engine.value)}).items()}
    body = [
        html.NO_SCRIPTS,
        '<script>document.getElementById("no-scripts").remove()</script>',
        f'<main class="{"nbsky-fill" * fill}"></main>',
        html.data_script(
            "nbsky-description", description | {"id": html.id_of(path), "engine": address, "bytes": texts}
        ),
        f'<script type="module">{static_file("page-loader.js").decode()}</script>',
    ]
    return html.document(_GENERATOR, path.stem, _style(widget, fill), "\n".join(body))


def write(widget: PictureWidget, path: Path, overwrite: bool, fill: bool, full_detail: bool) -> Path:
    if path.is_file() and path.stat().st_size and not overwrite and not html.is_written_by(_GENERATOR, path):
        raise FileExistsError(f"{path} exists and is not a page that nbsky wrote. Pass overwrite=True to replace it.")
    files.write(path, _page(widget, path, fill, full_detail), overwrite=True)
    return path
