"""The global variables and functions of a shader. It skips what it cannot read: the compiler reports that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .conditionals import active_code
from .text import without_comments

_QUALIFIER = "const|uniform|varying|in|out|highp|mediump|lowp|flat|smooth|centroid|invariant"
_START = re.compile(
    rf"\s*(?:layout\s*\([^()]*\)\s*)?(?P<qualifiers>(?:(?:{_QUALIFIER})\s+)*)"
    r"(?P<type>\w+)\b\s*(?:\[(?P<length>[^\[\]]*)\]\s*)?(?=[A-Za-z_])"
)
_DECLARATOR = re.compile(r"\s*(?P<name>\w+)\s*(?:\[(?P<length>[^\[\]]*)\]\s*)?(?:=(?P<value>.*))?", re.DOTALL)
_FUNCTION = re.compile(r"\b(\w+)\s*\([^()]*\)\s*\Z")


@dataclass(frozen=True)
class Variable:
    """A global. Offsets are into its stage's text."""

    name: str
    type: str
    qualifiers: tuple[str, ...]
    #: What is between an array's brackets.
    length: str | None
    offset: int
    #: From the "=" to the end of the initialiser.
    initialiser: tuple[int, int] | None
    #: Just after the declaration's semicolon.
    end: int


@dataclass
class Declarations:
    """What one stage's text declares in one pass."""

    source: str
    #: The text without comments, and the same without directives and skipped branches. Offsets agree.
    code: str
    active: str
    variables: list[Variable] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)


def _statements(code: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each top-level statement, up to its ";" or "{", and which of the two that is."""
    start = depth = 0
    for match in re.finditer("[;{}]", code):
        if depth == 0 and match[0] != "}":
            yield start, match.start(), match[0]
        depth = max(0, depth + {"{": 1, "}": -1, ";": 0}[match[0]])
        start = match.end()


def _between_commas(code: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    depth = 0
    for match in re.compile(r"[,()\[\]]").finditer(code, start, end):
        depth += (match[0] in "([") - (match[0] in ")]")
        if match[0] == "," and depth == 0:
            yield start, match.start()
            start = match.end()
    yield start, end


def _variables(code: str, start: int, end: int) -> Iterator[Variable]:
    head = _START.match(code, start, end)
    if not head or head["type"] in ("precision", "struct"):
        return
    qualifiers = tuple(head["qualifiers"].split())
    for span in _between_commas(code, head.end(), end):
        if match := _DECLARATOR.fullmatch(code, *span):
            initialiser = None if match["value"] is None else (match.start("value") - 1, match.end())
            length = match["length"] if head["length"] is None else head["length"]
            yield Variable(match["name"], head["type"], qualifiers, length, match.start("name"), initialiser, end + 1)


def scan(source: str, macros: dict[str, str]) -> Declarations:
    """Read clean `source` with `macros` defined. `macros` gains those that the source defines."""
    code = without_comments(source)
    found = Declarations(source, code, active_code(code, macros))
    for start, end, closer in _statements(found.active):
        if closer == ";":
            found.variables += _variables(found.active, start, end)
        elif function := _FUNCTION.search(found.active, start, end):
            found.functions.add(function[1])
    return found
