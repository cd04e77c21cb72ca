"""Finds the cells that take part in making an exercise, so that none puts its solution on the page as text."""

import ast
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from IPython.core.inputtransformer2 import TransformerManager

from nbsky.glsl.text import without_comments
from nbsky.teaching.exercise import Exercise

#: A shorter piece of code is in any line by chance.
_TELLING = 5


def _squashed(text: str) -> str:
    return re.sub(r"\\[nt]|\s", "", text)


def _names(nodes: Iterable[ast.AST], use: type = ast.expr_context) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _bound_by(node: ast.AST) -> set[str]:
    """A loop's, a `with`'s or a function's own variables."""
    if isinstance(node, ast.For | ast.comprehension):
        return _names(ast.walk(node.target))
    if isinstance(node, ast.withitem) and node.optional_vars:
        return _names(ast.walk(node.optional_vars))
    if isinstance(node, ast.FunctionDef):
        return _names(ast.walk(node), ast.Store)
    return {node.arg} if isinstance(node, ast.arg) else set()


class Code:
    """What a cell's Python reads and sets. One that is no Python only reads its words."""

    def __init__(self, source: str) -> None:
        self.source, self.words = source, set(re.findall(r"\w+", source))
        try:
            tree = ast.parse(TransformerManager().transform_cell(source))
        except (SyntaxError, ValueError):
            tree = ast.parse("")
        nodes = list(ast.walk(tree))
        #: Whether it has an expression for its own sake, such as one that shows or prints something.
        self.is_shown = any(isinstance(node, ast.Expr) for node in tree.body)
        self.texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        self.declared = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        self.declared |= {(node.asname or node.name).partition(".")[0] for node in nodes if isinstance(node, ast.alias)}
        #: Any name may be changed in place, as by `solutions["a"] = ...` or `lines.append(...)`.
        self.names = self.declared | {node.id for node in nodes if isinstance(node, ast.Name)} - {"nbsky", "print"}
        #: The names whose values it takes from earlier code.
        self.reads = _names(nodes, ast.Load) | _names(
            [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        )
        self.reads -= self.declared | {name for node in nodes for name in _bound_by(node)} | {"nbsky"}

    def tries(self, namespace: Mapping[str, Any]) -> bool:
        """Whether it is written to put code into an exercise."""
        names = re.findall(r"(?m)^[^#\n]*?(\w+)\.(?:source\s*=(?!=)|load\()", self.source)
        return any(isinstance(namespace.get(name), Exercise) for name in names)


def without_tries(source: str) -> str:
    """Without the runs of comments in which a teacher has left an answer that they tried."""
    return re.sub(r"(?m)(?:^[ \t]*#.*\n?)+", lambda run: "" if re.search(r"\.source\s*=", run[0]) else run[0], source)


def exercise_cells(cells: Mapping[int, Code], folder: Path) -> set[int]:
    """Those that name Exercise, or a module beside the notebook or a function that does."""
    makers = {"Exercise", *(file.stem for file in folder.glob("*.py") if b"Exercise" in file.read_bytes())}
    found = set()
    for at, cell in cells.items():
        is_named = "Exercise" in cell.words and re.search(r"\bExercise\s*[.(]|import.*Exercise", cell.source)
        if is_named or makers & cell.names:
            found.add(at)
            makers |= cell.declared - {"nbsky"} if re.search(r"\b(def|class|from|as)\b", cell.source) else set()
    return found


class Solution:
    def __init__(self, starter: str, solution: str, title: str = "") -> None:
        self.title, self._bare = title, _squashed(without_comments(solution))
        self._whole, self._given = _squashed(solution), _squashed(starter)
        lines = [_squashed(line) for line in without_comments(solution).splitlines()]
        #: The lines that the student is to find.
        self._secrets = [line for line in lines if line not in self._given] or [self._whole]

    @classmethod
    def of(cls, exercise: Exercise) -> Self:
        return cls(exercise.starter, exercise.solution, exercise.name or repr(exercise.prompt[:50]))

    def is_whole_in(self, text: str) -> bool:
        squashed = _squashed(text)
        return self._whole in squashed or self._bare in squashed

    def is_in(self, text: str) -> bool:
        squashed = _squashed(text)
        return all(secret in squashed for secret in self._secrets)

    def has_part_in(self, texts: Iterable[str], alone: bool = False) -> bool:
        """With `alone`, a text that the starter has too is no part."""
        pieces = [piece for piece in map(_squashed, texts) if piece and not (alone and piece in self._given)]
        return any(secret in piece or piece in secret for piece in pieces for secret in self._secrets)

    def is_quoted_by(self, text: str) -> bool:
        """Whether a line of some output is a piece of the lines that the student is to find."""
        pieces = (_squashed(line.strip("'\"")) for line in text.splitlines())
        telling = [piece for piece in pieces if len(piece) >= _TELLING and piece not in self._given]
        return any(piece in secret for piece in telling for secret in self._secrets)

    def cells_behind(self, cells: Mapping[int, Code], maker: int) -> set[int]:
        """The earlier cells that the one which made the exercise draws on, and that hold a part of the solution."""
        needed, found = set(cells[maker].names), set()
        for at in sorted((at for at in cells if at < maker), reverse=True):
            cell = cells[at]
            # A %%shader cell sets the name on its first line. Its other lines are there to be read.
            if is_shader := cell.source.lstrip().startswith("%%shader"):
                is_used = bool(needed & set(cell.source.split()[1:2]))
            else:
                is_used = bool(needed & cell.names)
            if is_used:
                needed |= cell.names
                found |= {at} if (self.is_in(cell.source) if is_shader else self.has_part_in(cell.texts)) else set()
        return found
