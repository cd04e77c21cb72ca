"""The global variables and functions of a shader. It skips what it cannot read: the compiler reports that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

_QUALIFIER = re.compile("const|uniform|varying|attribute|in|out|highp|mediump|lowp|flat|smooth|centroid|invariant")


class Token(NamedTuple):
    text: str
    #: The name of the text that it is in, and its line there. For a macro's tokens, where the macro is used.
    source: str
    line: int


@dataclass(frozen=True)
class Variable:
    name: str
    type: str
    qualifiers: tuple[str, ...]
    #: What is between an array's brackets, and what follows the "=".
    length: str | None
    initialiser: str
    #: Where its name is.
    source: str
    line: int


def _split(tokens: list[Token], separator: str, opening: str, closing: str) -> Iterator[list[Token]]:
    """At each separator outside all brackets, and after the "}" that ends a function."""
    start = depth = 0
    is_function = False
    for at, (text, *_) in enumerate(tokens):
        if text == "{" and not depth:
            is_function = at > 0 and tokens[at - 1].text == ")"
        depth = max(0, depth + (text in opening) - (text in closing))
        if not depth and (text == separator or (text == "}" and is_function)):
            yield tokens[start:at]
            start = at + 1
    yield tokens[start:]


def _between(words: list[str], opening: str, closing: str) -> tuple[str | None, list[str]]:
    """What is in the brackets that the words start with, if they do, and the words after that."""
    if words[:1] != [opening] or closing not in words:
        return None, words
    end = words.index(closing)
    return " ".join(words[1:end]), words[end + 1 :]


def _variables(statement: list[Token]) -> Iterator[Variable]:
    words = [token.text for token in statement]
    words = _between(words[1:], "(", ")")[1] if words[:1] == ["layout"] else words
    count = next((at for at, word in enumerate(words) if not _QUALIFIER.fullmatch(word)), None)
    if count is None or words[count] in ("precision", "struct"):
        return
    shared_length, rest = _between(words[count + 1 :], "[", "]")
    for name, *after in filter(None, _split(statement[len(statement) - len(rest) :], ",", "([", ")]")):
        length, value = _between([token.text for token in after], "[", "]")
        if name.text.isidentifier() and value[:1] in ([], ["="]):
            sizing = length if shared_length is None else shared_length
            yield Variable(name.text, words[count], tuple(words[:count]), sizing, " ".join(value[1:]), *name[1:])


def scan(tokens: list[Token]) -> tuple[list[Variable], set[str]]:
    """The variables, and the names of the functions."""
    variables: list[Variable] = []
    functions = set()
    for statement in _split(tokens, ";", "{", "}"):
        words = [token.text for token in statement]
        if "{" not in words:
            variables += _variables(statement)
        elif "(" in words[1 : words.index("{")]:
            functions.add(words[words.index("(", 1) - 1])
    return variables, functions
