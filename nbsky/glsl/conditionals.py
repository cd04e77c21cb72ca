"""Enough of the preprocessor to tell which lines a pass compiles. The browser runs the real one."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from .text import blank

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)((?:\\\n|.)*)", re.MULTILINE)
_MAX_EXPANSIONS = 8
_MAX_CONDITION = 2000
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.RShift: operator.rshift,
    ast.LShift: lambda number, places: number << min(places, 32),
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.not_,  # "!" is rewritten to "~", which binds as tightly. Python's "not" does not.
}


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(op, operand):
            return int(_OPERATORS[type(op)](_value(operand)))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return int(_OPERATORS[type(op)](_value(left), _value(right)))
        case ast.BoolOp(op, values):
            return int((all if isinstance(op, ast.And) else any)(map(_value, values)))
    raise ValueError(node)


def evaluate(expression: str, macros: dict[str, str]) -> int | None:
    """The value of an integer expression, or None where it cannot be told."""
    defined = r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))"
    text = re.sub(defined, lambda match: str(int((match[1] or match[2]) in macros)), expression)
    for _ in range(_MAX_EXPANSIONS):
        text = re.sub(r"\b[A-Za-z_]\w*", lambda match: macros.get(match[0], "0"), text)
        if len(text) > _MAX_CONDITION:
            return None
    text = re.sub("!(?!=)", "~", text).replace("&&", " and ").replace("||", " or ")
    try:
        return _value(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ZeroDivisionError, RecursionError):
        return None


def active_code(code: str, macros: dict[str, str]) -> str:
    """`code`, which has no comments, with its directives and skipped branches blanked.

    `macros` gains what the code defines. A condition that cannot be worked out counts as true.
    """
    pieces, position = [], 0
    # For each open #if: whether this branch is compiled, and whether no later branch can be.
    branches = [(True, True)]
    for match in _DIRECTIVE.finditer(code):
        before = code[position : match.start()]
        pieces += [before if branches[-1][0] else blank(before), blank(match[0])]
        position = match.end()
        word, rest = match[1], match[2].replace("\\\n", " ").strip()
        if word in ("if", "ifdef", "ifndef"):
            branches.append((False, not branches[-1][0]))
        if word in ("if", "ifdef", "ifndef", "elif", "else") and len(branches) > 1:
            condition = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}", "else": "1"}.get(word, rest)
            decided = branches[-1][1]
            taken = not decided and evaluate(condition, macros) != 0
            branches[-1] = (taken, decided or taken)
        elif word == "endif" and len(branches) > 1:
            branches.pop()
        elif word == "define" and branches[-1][0] and (macro := re.match(r"(\w+)(.*)", rest)):
            macros[macro[1]] = macro[2].strip()
        elif word == "undef" and branches[-1][0]:
            macros.pop(rest, None)
    rest = code[position:]
    return "".join([*pieces, rest if branches[-1][0] else blank(rest)])
