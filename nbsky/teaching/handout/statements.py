"""A notebook's Python, run a statement at a time to learn what each does with exercises."""

import ast
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from nbsky.teaching.exercise import Exercise
from nbsky.teaching.notebooks import Cell, Result, namespace, view_of
from nbsky.teaching.site.solutions import Code, Solution


@dataclass(eq=False)
class Statement:
    """With the comments above it."""

    cell: int
    code: Code
    #: The names that it gave a value, or whose value it may have changed.
    sets: set[str] = field(default_factory=set)
    made: list[Exercise] = field(default_factory=list)
    shown: list[Exercise] = field(default_factory=list)
    named: dict[str, Exercise] = field(default_factory=dict)
    #: Whether it put code into an exercise that was there, as a teacher does to try one.
    answers: bool = False
    tried: list[Solution] = field(default_factory=list)
    #: Whether it imported a module of the teacher's.
    imports_own: bool = False
    error: str = ""

    @property
    def is_import(self) -> bool:
        return bool(re.fullmatch(r"(\s*#.*\n)*\s*(import|from|%load_ext)\s(?s:.*)", self.code.source))


def split(source: str) -> list[str]:
    """A cell that IPython rewrites over several lines, or that is no Python, stays whole."""
    lines = source.replace("\r\n", "\n").lstrip("\n").splitlines(keepends=True)
    try:
        python = TransformerManager().transform_cell("".join(lines))
        ends = sorted({node.end_lineno or 0 for node in ast.parse(python).body})[:-1]
    except (SyntaxError, ValueError):
        return [source]
    if len(python.splitlines()) != len(lines):
        return [source]
    return ["".join(lines[start:end]) for start, end in zip([0, *ends], [*ends, None], strict=True)]


def _changed_in_place(source: str) -> set[str]:
    """As by `table["a"] = ...` or `lines.append(...)`."""
    return set(re.findall(r"(?m)^\s*(\w+)(?:\[.*\]\s*[-+*/|]?=|\.\w+\s*[-+*/|]?=|\.\w+\()", source)) - {"nbsky"}


def _exercises_in(widget: Any) -> Iterator[Exercise]:
    if isinstance(widget, Exercise):
        yield widget
    else:
        for child in getattr(widget, "children", ()):
            yield from _exercises_in(child)


def run_all(cells: list[Cell], run_cell: Callable[[Cell], Result], is_own: Callable[[Any], bool]) -> list[Statement]:
    """Inside `notebooks.running`. `is_own` says whether a module is the teacher's."""
    statements: list[Statement] = []
    widgets: dict[str | None, Any] = {}
    for at, cell in enumerate(cells):
        for source in split(cell.source) if cell.kind == "code" else ():
            before, modules = namespace(), set(sys.modules)
            sources = [(each, each.source) for each in widgets.values() if isinstance(each, Exercise)]
            result = run_cell(replace(cell, source=source))
            widgets |= {each.model_id: each for each in result.widgets if each.comm}
            new = {name: value for name, value in namespace().items() if before.get(name, before) is not value}
            code = Code(source)
            views = [view_of(each) for each in result.outputs]
            statement = Statement(at, code, {*new, *code.declared, *_changed_in_place(source)}, error=result.error)
            statement.made = [each for each in result.widgets if isinstance(each, Exercise) and each._is_built]
            statement.shown = [each for view in views for each in _exercises_in(widgets.get(view))]
            statement.named = {name: value for name, value in new.items() if isinstance(value, Exercise)}
            changed = [each for each, earlier in sources if each.source != earlier]
            statement.answers = bool(changed) or code.tries(before)
            statement.tried = [Solution(each.starter, each.source) for each in changed if each.source != each.starter]
            statement.imports_own = any(is_own(sys.modules[name]) for name in set(sys.modules) - modules)
            statements.append(statement)
    return statements
