"""Turns one notebook into the body of a page. Each runs in a process of its own, as it would have its own kernel."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ipywidgets import Widget

from nbsky.teaching import Exercise, notebooks
from nbsky.teaching.notebooks import Cell, Output, Result, joined
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.text import Writer, heading_and_summary
from nbsky.teaching.site.widgets import Widgets
from nbsky.widgets.shader.shader import Shader

_VIEW = "application/vnd.jupyter.widget-view+json"
_ONLY_IMPORTS = re.compile(r"(\s*(import nbsky|from nbsky[\w.]* import [\w, ]+|%load_ext nbsky))*\s*")


@dataclass
class Lesson:
    title: str
    summary: str
    body: str
    #: For `frontend/site/host.ts`.
    data: dict[str, Any]
    exercises: list[dict[str, Any]]
    assets: Assets
    warnings: list[str] = field(default_factory=list)


def _is_magic(cell: Cell) -> bool:
    return cell.source.lstrip().startswith("%%shader")


def _is_still(output: Output) -> bool:
    return "nbsky-still" in joined(output.get("data", {}).get("text/html", ""))


class _Page:
    def __init__(self, path: Path, pages: Mapping[Path, str]) -> None:
        self.writer = Writer(path, pages, Assets())
        self.widgets = Widgets(self.writer)
        self._results: dict[int, Result] = {}
        #: What has been displayed, by model id.
        self._displayed: dict[str, Widget] = {}

    def run(self, path: Path, cells: list[Cell]) -> None:
        with notebooks.running(path) as run_cell:
            for at, cell in enumerate(cells):
                if cell.kind == "code":
                    self._results[at] = result = run_cell(cell)
                    self._take(cell, result)
                    if result.error:
                        self.writer.warnings.append(f"cell {at + 1} shows its saved output only ({result.error})")
        self.widgets.finish()

    def _take(self, cell: Cell, result: Result) -> None:
        self.widgets.made += result.widgets
        for output in [] if {"remove-cell", "remove-output"} & set(cell.tags) else result.outputs:
            model_id = output.get("data", {}).get(_VIEW, {}).get("model_id")
            if model_id and (widget := self.widgets.find(model_id)):
                if _is_magic(cell) and isinstance(widget, Shader):
                    # Its editor is the cell.
                    widget.editor, widget._origin = True, widget._origin | {"first_line": 1}
                self._displayed[model_id] = widget
                self.widgets.take(widget)

    def _output(self, output: Output) -> str:
        model_id = output.get("data", {}).get(_VIEW, {}).get("model_id")
        if model_id in self._displayed:
            return self.widgets.html(self._displayed[model_id], model_id)
        is_bare = model_id and "image/png" not in output["data"]
        return "" if is_bare else self.writer.output(output)

    def html(self, at: int, cell: Cell) -> str:
        if "remove-cell" in cell.tags or cell.kind == "raw" or not cell.source.strip():
            return ""
        if cell.kind != "code":
            return f'<section class="text">{self.writer.markdown(cell.source, cell.attachments)}</section>'
        result = self._results.get(at, Result())
        fresh = [each for each in result.outputs if not _is_still(each)]
        live = [each for each in fresh if _VIEW in each.get("data", {})]
        saved = [each for each in cell.saved if not (live and (_is_still(each) or _VIEW in each.get("data", {})))]
        outputs = saved + live if saved or result.error else fresh
        # The cell that makes an exercise may hold its solution.
        sets_exercise = any(isinstance(each, Exercise) for each in result.widgets)
        is_needless = (live and _is_magic(cell)) or _ONLY_IMPORTS.fullmatch(cell.source)
        is_hidden = sets_exercise or is_needless or "remove-input" in cell.tags
        parts = [] if is_hidden else [self.writer.code(cell.source)]
        parts += [] if "remove-output" in cell.tags else map(self._output, outputs)
        return f'<section class="cell">{"".join(parts)}</section>' if any(parts) else ""


def _convert(path: Path, pages: Mapping[Path, str], run: bool) -> Lesson:
    cells, page = notebooks.read(path), _Page(path, pages)
    if run:
        page.run(path, cells)
    body = "\n".join(filter(None, (page.html(at, cell) for at, cell in enumerate(cells))))
    shown = (cell.source for cell in cells if cell.kind == "markdown" and "remove-cell" not in cell.tags)
    title, summary = heading_and_summary("\n\n".join(shown))
    data, (writer, widgets) = page.widgets.data(), (page.writer, page.widgets)
    used = body + repr(data["files"])
    assets = Assets({address: content for address, content in writer.assets.items() if address in used})
    return Lesson(title or path.stem, summary, body, data, widgets.exercises, assets, writer.warnings)


def convert(path: Path, pages: Mapping[Path, str]) -> Lesson:
    """A notebook that does not use nbsky has no widget to make, and is not run."""
    code = [cell.source for cell in notebooks.read(path) if cell.kind == "code"]
    beside = [file.stem for file in path.parent.glob("*.py") if b"nbsky" in file.read_bytes()]
    if not any(word in source for source in code for word in ("nbsky", "%%shader", *beside)):
        return _convert(path, pages, run=False)
    try:
        return notebooks.in_own_process(_convert, path, pages, True)
    except ChildProcessError as error:
        lesson = _convert(path, pages, run=False)
        lesson.warnings.append(f"it shows its saved outputs only, as {error}")
        return lesson
