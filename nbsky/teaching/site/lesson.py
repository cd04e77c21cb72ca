"""Turns one notebook into the body of a page. Each runs in a process of its own, as it would have its own kernel."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ipywidgets import Widget

from nbsky.output.errors import RenderError, ShaderError
from nbsky.teaching import Exercise, course, notebooks
from nbsky.teaching.marking import review
from nbsky.teaching.notebooks import VIEW, Cell, Output, Result, joined, view_of
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.hidden import hidden_parts
from nbsky.teaching.site.markup import note
from nbsky.teaching.site.solutions import Code, Solution, exercise_cells, without_tries
from nbsky.teaching.site.text import Writer, heading_and_summary
from nbsky.teaching.site.widgets import Widgets
from nbsky.widgets.shader.shader import Shader

_ONLY_IMPORTS = re.compile(r"(\s*(import nbsky|from nbsky[\w.]* import [\w, ]+|%load_ext nbsky))*\s*")


@dataclass(frozen=True)
class Source:
    """A notebook, and the folder that was named for it. Its page may show the pictures in that folder."""

    path: Path
    folder: Path


@dataclass
class Lesson:
    title: str
    summary: str
    body: str
    #: For `frontend/site/host.ts`.
    data: dict[str, Any]
    exercises: list[dict[str, Any]]
    assets: Assets
    #: What it takes from the disk, and what it leaves out on purpose.
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: Why it must not be published.
    fault: str = ""
    #: Those of the teacher's own exercises.
    solutions: list[Solution] = field(default_factory=list)
    has_course_exercises: bool = False


def in_words(error: Exception) -> str:
    return " ".join([str(error), *getattr(error, "__notes__", ())]).rstrip(".")


def _is_magic(cell: Cell) -> bool:
    return cell.source.lstrip().startswith("%%shader")


def _is_still(output: Output) -> bool:
    return "nbsky-still" in joined(output.get("data", {}).get("text/html", ""))


def _words_of(output: Output) -> str:
    texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
    return "\n".join(map(joined, [output.get("text", ""), *texts]))


class _Page:
    def __init__(self, source: Source, pages: Mapping[Path, str], is_sealed: bool) -> None:
        self.path, self.cells = source.path, notebooks.read(source.path)
        self.writer = Writer(source.path, source.folder, pages, Assets())
        self.widgets, self._is_sealed = Widgets(self.writer, is_sealed), is_sealed
        self._code = {at: Code(cell.source) for at, cell in enumerate(self.cells) if cell.kind == "code"}
        self.exercise_cells = exercise_cells(self._code, self.path.parent)
        self.fault = ""
        self._hidden = [hidden_parts(cell) for cell in self.cells]
        self._results: dict[int, Result] = {}
        #: What has been displayed, by model id.
        self._displayed: dict[str, Widget] = {}
        self._solutions: list[Solution] = []
        #: Those, the answers that the teacher has tried, and in a sealed page the known mistakes.
        self._withheld: list[Solution] = []
        #: The cells whose code would give a solution away.
        self._telling: set[int] = set()

    def run(self) -> None:
        tried: dict[tuple[str, str], int] = {}
        with notebooks.running(self.path) as run_cell:
            for at in self._code:
                self._results[at] = result = run_cell(self.cells[at])
                for each in (made for cell in self._results for made in self._made(cell)):
                    if each.source != each.starter:
                        tried.setdefault((each.starter, each.source), at)
                if self._code[at].tries(notebooks.namespace()):
                    self._withhold({at}, "an answer")
                try:
                    self._take(at, result)
                except (ValueError, ShaderError, RenderError) as error:  # An exercise cannot be sealed.
                    self.fault = in_words(error)
                    return
                if result.error and (at in self.exercise_cells or self._made(at)):
                    self.fault = f"cell {at + 1} makes an exercise, and failed ({result.error})"
                    return
                if result.error:
                    self.writer.warnings.append(f"cell {at + 1} shows its saved output only ({result.error})")
        for at in self._code:
            for exercise in self._made(at):
                self._hide_solution(at, exercise)
                self._check(exercise)
        for (starter, source), at in tried.items():
            self._hide(Solution(starter, source), at, "an answer")
        for at in self._code:
            for widget in self._results[at].widgets:
                if isinstance(widget, Shader) and widget.comm and _is_magic(self.cells[at]):  # Its editor is the cell.
                    widget.editor = at not in self._telling and (widget.editor or "input" not in self._hidden[at])
                    widget._origin = widget._origin | {"first_line": 1}
        self.widgets.finish(self._withheld)

    def _made(self, at: int) -> list[Exercise]:
        """Those with a solution."""
        made = (each for each in self._results[at].widgets if isinstance(each, Exercise) and each._is_built)
        return [each for each in made if not each.sealed]

    def _hide_solution(self, at: int, exercise: Exercise) -> None:
        self._telling.add(at)
        if course.has(exercise.starter, exercise.solution):
            return  # Later lessons build on these.
        self._solutions.append(Solution.of(exercise))
        self._hide(self._solutions[-1], at, "a solution")
        for mistake in (Solution(exercise.starter, code) for code in exercise.mistakes):  # Each is most of a solution.
            self._withhold(mistake.cells_behind(self._code, at), "a known mistake")
            if self._is_sealed:
                self._hide(mistake, at, "a known mistake")

    def _hide(self, secret: Solution, at: int, what: str) -> None:
        """`at` is the cell that gave it to an exercise."""
        self._withheld.append(secret)
        python = (each for each in self._code if not _is_magic(self.cells[each]))
        holding = {each for each in python if secret.is_in(self.cells[each].source)}
        self._withhold({at} | holding | secret.cells_behind(self._code, at), what)

    def _withhold(self, cells: set[int], what: str) -> None:
        self.writer.remarks += [
            f"without cell {at + 1}'s code, which holds {what}" for at in sorted(cells - self._telling)
        ]
        self._telling |= cells

    def _check(self, exercise: Exercise) -> None:
        """Sealing has done this already."""
        if exercise.comm and not (self.fault or self._is_sealed or course.has(exercise.starter, exercise.solution)):
            try:
                review(exercise._markable(), exercise.solution, exercise.mistakes)
            except (ValueError, ShaderError) as error:
                self.fault = in_words(error)
            except RenderError:
                self.writer.warnings.append("its exercises were not tried, as no browser could draw. See nbsky doctor")

    def _take(self, at: int, result: Result) -> None:
        self.widgets.made += result.widgets
        for output in [] if {"cell", "output"} & self._hidden[at] else result.outputs:
            model_id = view_of(output)
            if model_id and (widget := self.widgets.find(model_id)):
                self._displayed[model_id] = widget
                self.widgets.take(widget)

    def _output(self, at: int, output: Output) -> str:
        model_id = view_of(output)
        if model_id in self._displayed:
            return self.widgets.html(self._displayed[model_id], model_id)
        if output.get("name") == "stderr" or ("stdout" in self._hidden[at] and "text" in output):
            return ""
        words = _words_of(output)
        if any(each.is_in(words) or (self._is_sealed and each.is_quoted_by(words)) for each in self._withheld):
            self.writer.remarks.append(f"without an output of cell {at + 1}, which holds a solution")
            return ""
        if model_id and "image/png" not in output["data"]:
            return note("A widget here needs Python. Open the notebook to use it.")
        return self.writer.output(output)

    def html(self, at: int) -> str:
        cell, hidden = self.cells[at], self._hidden[at]
        if hidden and cell.source.strip():
            part = "" if "cell" in hidden else f"'s {' and '.join(sorted(hidden))}"
            self.writer.remarks.append(f"without cell {at + 1}{part}, which is hidden")
        if "cell" in hidden or cell.kind == "raw" or not cell.source.strip():
            return ""
        if cell.kind != "code":
            return f'<section class="text">{self.writer.markdown(cell.source, cell.attachments)}</section>'
        result = self._results.get(at, Result())
        fresh = [each for each in result.outputs if not _is_still(each)]
        live = [each for each in fresh if VIEW in each.get("data", {})]
        saved = [each for each in cell.saved if not (live and (_is_still(each) or VIEW in each.get("data", {})))]
        outputs = saved + live if saved or result.error else fresh
        is_needless = (live and _is_magic(cell)) or _ONLY_IMPORTS.fullmatch(cell.source)
        parts = (
            []
            if at in self._telling or is_needless or "input" in hidden
            else [self.writer.code(without_tries(cell.source))]
        )
        parts += [] if "output" in hidden else [self._output(at, each) for each in outputs]
        return f'<section class="cell">{"".join(parts)}</section>' if any(parts) else ""

    def lesson(self) -> Lesson:
        writer, widgets = self.writer, self.widgets
        body = "" if self.fault else "\n".join(filter(None, map(self.html, range(len(self.cells)))))
        shown = (cell for cell, hidden in zip(self.cells, self._hidden, strict=True) if "cell" not in hidden)
        title, summary = heading_and_summary("\n\n".join(cell.source for cell in shown if cell.kind == "markdown"))
        data = widgets.data()
        used = body + repr(data["files"])
        assets = Assets({address: content for address, content in writer.assets.items() if quote(address) in used})
        said = list(dict.fromkeys(writer.remarks)), list(dict.fromkeys(writer.warnings))
        parts = summary, body, data, widgets.exercises, assets
        has_others = sum(len(self._made(at)) for at in self._results) > len(self._solutions)
        return Lesson(title or self.path.stem, *parts, *said, self.fault, self._solutions, has_others)


def _run(source: Source, pages: Mapping[Path, str], is_sealed: bool) -> Lesson:
    page = _Page(source, pages, is_sealed)
    page.run()
    return page.lesson()


def uses_nbsky(path: Path, cells: list[Cell]) -> bool:
    """One that does not has no widget to make, and is not run."""
    beside = [file.stem for file in path.parent.glob("*.py") if b"nbsky" in file.read_bytes()]
    return any(word in cell.source for cell in cells if cell.kind == "code" for word in ("nbsky", "%%shader", *beside))


def convert(source: Source, pages: Mapping[Path, str], is_sealed: bool) -> Lesson:
    page = _Page(source, pages, is_sealed)
    if uses_nbsky(source.path, page.cells):
        try:
            return notebooks.in_own_process(_run, source, pages, is_sealed)
        except ChildProcessError as error:
            page.writer.warnings.append(f"it shows its saved outputs only, as {error}")
            page.fault = f"it makes an exercise, and {error}" if page.exercise_cells else ""
    return page.lesson()
