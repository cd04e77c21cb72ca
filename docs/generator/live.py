"""Runs each ```python live block, and puts the widgets that it shows beside its code.

The page is then like a lesson of `nbsky site`: the engine and the skies are files that all pages share.
With ```python live wide, the widgets go above the code.
"""

import tempfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

from docs.generator.examples import Example, examples_in
from nbsky.output import html
from nbsky.teaching import notebooks
from nbsky.teaching.site.assets import FOLDER, Assets
from nbsky.teaching.site.text import Writer
from nbsky.teaching.site.widgets import Widgets
from nbsky.widgets.transport.shared import static_file

_LOG = logging.getLogger(__name__)
_FRAME = """<div class="{marks}"><div class="live-picture">{picture}</div>

{code}

</div>
"""


class LivePages:
    def __init__(self) -> None:
        self._assets = Assets()
        #: For `frontend/site/embed.ts`, by the page's name.
        self._data: dict[str, dict[str, Any]] = {}

    def _run(self, name: str, examples: list[Example]) -> list[str]:
        """As one notebook in an empty folder. Returns the HTML of what each example shows."""
        with tempfile.TemporaryDirectory() as folder:
            notebook = Path(folder, "manual.ipynb")
            widgets = Widgets(Writer(notebook, notebook.parent, {}, self._assets), is_sealed=False)
            with notebooks.running(notebook) as run_cell:
                results = [run_cell(notebooks.Cell("code", each.code, str(each.line))) for each in examples]
                widgets.made += [widget for result in results for widget in result.widgets]
                pictures = []
                for example, result in zip(examples, results, strict=True):
                    ids = filter(None, map(notebooks.view_of, result.outputs))
                    shown = list(filter(None, map(widgets.find, ids)))
                    if result.error:
                        _LOG.warning("This example failed. %s", result.error, location=(name, example.line))
                    for widget in shown:
                        widgets.take(widget)
                    pictures.append("".join(widgets.html(widget, widget.model_id) for widget in shown))
                widgets.finish([])
                self._data[name] = widgets.data()
        return pictures

    def read(self, app: Sphinx, name: str, source: list[str]) -> None:
        examples = [each for each in examples_in(source[0]) if each.is_live]
        if not examples:
            return
        lines = source[0].split("\n")
        for example, picture in reversed(list(zip(examples, self._run(name, examples), strict=True))):
            block = slice(example.line - 1, example.last_line)
            language = "glsl" if example.code.startswith("%%shader") else "python"
            code = f"````{language}\n{example.code}````"
            if picture:
                lines[block] = [_FRAME.format(marks=" ".join(example.marks), picture=picture, code=code)]
        source[0] = "\n".join(lines)

    def add_scripts(self, app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
        if name not in self._data:
            return
        root, data = "../" * name.count("/"), self._data[name]
        engine = root + self._assets.add_bytes(static_file("engine.js.gz"))
        files = {id: root + address for id, address in data["files"].items()}
        context["metatags"] += html.data_script("nbsky-widgets", data | {"engine": engine, "files": files})
        context["metatags"] += f'<script src="{root}{self._assets.add(static_file("site-embed.js"), ".js")}"></script>'

    def write(self, app: Sphinx, error: Exception | None) -> None:
        Path(app.outdir, FOLDER).mkdir(exist_ok=True)
        for address, content in (self._assets | {f"{FOLDER}/LICENSES.txt": static_file("LICENSES.txt")}).items():
            Path(app.outdir, address).write_bytes(content)


def setup(app: Sphinx) -> None:
    pages = LivePages()
    app.connect("source-read", pages.read)
    app.connect("html-page-context", pages.add_scripts)
    app.connect("build-finished", pages.write)
