"""One notebook for students, and the files that it needs. Each step runs in a process of its own."""

import json
import os
import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbsky.output.errors import RenderError, ShaderError
from nbsky.teaching import course, notebooks
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.handout import editing
from nbsky.teaching.handout.statements import Statement, run_all
from nbsky.teaching.notebooks import Cell
from nbsky.teaching.sealing.making import sealed_file
from nbsky.teaching.site.hidden import hidden_parts
from nbsky.teaching.site.lesson import Source, in_words
from nbsky.teaching.site.solutions import Code, Solution, exercise_cells, without_tries

#: Beside the notebook, for its sealed exercises.
FOLDER = "exercises"
#: Of a notebook's metadata. The rest may hold answers, widgets' states and authors' names.
_KEPT = ("kernelspec", "language_info")


@dataclass
class Handout:
    #: Each cell's new text, or None if it is left out.
    sources: list[str | None]
    #: Sealed exercises, by their paths from the notebook.
    sealed: dict[str, bytes] = field(default_factory=dict)
    solutions: list[Solution] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    has_course_exercises: bool = False
    #: Why it must not be given out.
    fault: str = ""


def _is_within(file: Any, folder: Path) -> bool:
    """A teacher's folder may hold the environment that nbsky runs in."""
    path = Path(os.fsdecode(file)).resolve()
    others = (sys.prefix, sys.base_prefix, Path(notebooks.__file__).parents[1])
    is_tool = any(path.is_relative_to(Path(each).resolve()) and not folder.is_relative_to(each) for each in others)
    return path.is_relative_to(folder) and not is_tool and "__pycache__" not in path.parts


def _cell_text(parts: list[str], has_nbsky: bool) -> str | None:
    text = "".join(part if part.endswith("\n") else f"{part}\n" for part in parts).strip("\n")
    text = re.sub(r"(?m)^display\((\w+|nbsky\.Exercise\.open\(.*\))\)\Z", r"\1", text)
    return "import nbsky\n\n" * ("nbsky.Exercise.open" in text and not has_nbsky) + text or None


def _sources(cells: list[Cell], statements: list[Statement], texts: dict[Statement, str]) -> list[str | None]:
    sources: list[str | None] = []
    has_nbsky = False
    for at, cell in enumerate(cells):
        own = [each for each in statements if each.cell == at]
        has_nbsky |= any(re.search(r"(?m)^import nbsky$", texts.get(each, "")) for each in own)
        if all(texts.get(each) is each.code.source for each in own):
            sources.append(None if "cell" in hidden_parts(cell) and not own else cell.source)
        else:
            sources.append(_cell_text([texts[each] for each in own if each in texts], has_nbsky))
            has_nbsky |= "nbsky.Exercise.open" in (sources[-1] or "")
    return [
        without_tries(text) if text and cell.kind == "code" else text for cell, text in zip(cells, sources, strict=True)
    ]


def edit(source: Source, is_sealed: bool) -> Handout:
    """Runs the teacher's notebook."""
    cells, handout = notebooks.read(source.path), Handout([])
    hidden = {at for at, cell in enumerate(cells) if "cell" in hidden_parts(cell)}
    making = exercise_cells({at: Code(cell.source) for at, cell in enumerate(cells)}, source.path.parent)

    def address(exercise: Exercise) -> str:
        words = "-".join(re.findall(r"[a-z0-9]+", exercise.name.lower())[:6]) or "exercise"
        name = f"{FOLDER}/{words}-{exercise._key[:6]}.nbsky"
        handout.sealed[name] = handout.sealed.get(name) or sealed_file(exercise)
        return name

    with notebooks.running(source.path) as run_cell:
        statements = run_all(
            cells, run_cell, lambda each: _is_within(getattr(each, "__file__", None) or "/", source.folder)
        )
        if failed := next((each for each in statements if each.error and each.cell in making), None):
            return replace(handout, fault=f"cell {failed.cell + 1} makes an exercise, and failed ({failed.error})")
        made = [exercise for each in statements for exercise in each.made if not exercise.sealed]
        own = [each for each in made if not course.has(each.starter, each.solution)]
        handout.solutions, handout.has_course_exercises = list(map(Solution.of, own)), len(own) < len(made)
        handout.keys = {
            each._key for statement in statements if statement.cell not in hidden for each in statement.shown
        }
        known = [*handout.solutions, *(Solution(each.starter, code) for each in own for code in each.mistakes)]
        try:
            texts = (
                editing.sealed(statements, hidden, known, address)
                if is_sealed
                else editing.unsealed(statements, hidden)
            )
        except (ValueError, ShaderError, RenderError) as error:
            return replace(handout, fault=in_words(error))
    return replace(handout, sources=_sources(cells, statements, texts))


def try_out(source: Source, handout: Handout, scratch: Path) -> tuple[set[Path], set[str], list[str]]:
    """Runs the students' notebook in the teacher's folder, with its sealed exercises in `scratch`.

    Returns the teacher's files that it reads, the keys of the exercises that it makes, and what goes wrong.
    """
    read: set[Path] = set()
    written: set[Path] = set()

    def note(event: str, values: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(values[0], int):
            path = Path(os.fsdecode(values[0])).absolute()
            (written if values[2] & (os.O_WRONLY | os.O_RDWR) and path not in read else read).add(path)

    keys, faults = set(), []
    cells = notebooks.read(source.path)
    with notebooks.running(source.path) as run_cell:
        sys.addaudithook(note)
        for at, (cell, text) in enumerate(zip(cells, handout.sources, strict=True), 1):
            if text and cell.kind == "code":
                for name in handout.sealed:
                    text = text.replace(f'"{name}"', repr(str(scratch / name)))
                result = run_cell(replace(cell, source=text))
                keys |= {each._key for each in result.widgets if isinstance(each, Exercise) and each._is_built}
                faults += [f"cell {at} fails ({result.error})"] * bool(result.error)
        # A module that has been compiled before is not opened.
        read |= {Path(file) for each in list(sys.modules.values()) if (file := vars(each).get("__file__"))}
    files = {path.resolve() for path in read - written if _is_within(path, source.folder) and path.is_file()}
    return files, keys, faults


def as_json(path: Path, handout: Handout) -> bytes:
    """With no outputs, since any may hold an answer."""
    whole = json.loads(path.read_bytes())
    cells: list[dict[str, Any]] = []
    for cell, text in zip(whole["cells"], handout.sources, strict=True):
        if text is not None:
            kept = {name: cell[name] for name in ("cell_type", "id", "attachments") if name in cell}
            facts = {name: value for name, value in (cell.get("metadata") or {}).items() if name != "execution"}
            kept |= {"metadata": facts, "source": text.splitlines(keepends=True)}
            cells.append(kept | ({"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}))
    metadata = {name: value for name, value in (whole.get("metadata") or {}).items() if name in _KEPT}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": whole.get("nbformat_minor", 4)}
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode(errors="replace")
