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


def _without_layouts(statement: list[Token]) -> list[Token]:
    words = [token.text for token in statement]
    while "layout" in words and words[(at := words.index("layout")) + 1 : at + 2] == ["("] and ")" in words[at:]:
        end = words.index(")", at) + 1
        statement, words = statement[:at] + statement[end:], words[:at] + words[end:]
    return statement


def _variables(statement: list[Token]) -> Iterator[Variable]:
    statement = _without_layouts(statement)
    words = [token.text for token in statement]
    count = next((at for at, word in enumerate(words) if not _QUALIFIER.fullmatch(word)), None)
    if count is None or words[count] in ("precision", "struct"):
        return
    type = re.sub(r"^(mat(\d))x\2$", r"\1", words[count])
    shared_length, rest = _between(words[count + 1 :], "[", "]")
    for name, *after in filter(None, _split(statement[len(statement) - len(rest) :], ",", "([{", ")]}")):
        length, value = _between([token.text for token in after], "[", "]")
        if name.text.isidentifier() and value[:1] in ([], ["="]):
            sizing = length if shared_length is None else shared_length
            yield Variable(name.text, type, tuple(words[:count]), sizing, " ".join(value[1:]), *name[1:])


def scan(tokens: list[Token]) -> tuple[list[Variable], set[str], dict[str, list[Variable]]]:
    """The variables, the names of the functions, and each struct's members.

    A block, such as `uniform Matrices { ... }`, counts as a struct. If it has no variable, its members are variables.
    """
    variables: list[Variable] = []
    functions = set()
    structs: dict[str, list[Variable]] = {}
    for statement in _split(tokens, ";", "{", "}"):
        words = [token.text for token in statement]
        start = words.index("{") if "{" in words else 0
        if not start or words[start - 1] == "=":
            variables += _variables(statement)
        elif words[start - 1] == ")" and "(" in words[1:]:
            functions.add(words[words.index("(", 1) - 1])
        elif "}" in words:
            end = len(words) - words[::-1].index("}")
            head = [token for token in statement[: start - 1] if token.text != "struct"]
            name = f"struct {len(structs)}" if words[start - 1] == "struct" else words[start - 1]
            members = list(_split(statement[start + 1 : end - 1], ";", "{", "}"))
            structs[name] = [each for member in members for each in _variables(member)]
            is_bare = "struct" not in words and end == len(words)
            for declaration in members if is_bare else [[statement[start - 1]._replace(text=name), *statement[end:]]]:
                variables += _variables(head + declaration)
    return variables, functions, structs
