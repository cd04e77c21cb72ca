"""The code that a pass compiles, from pcpp, a C preprocessor. GLSL's directives are a subset of C's."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pcpp

from .declarations import Token
from .includes import Includes
from .text import without_comments

#: A few lines of macros that each double the last would otherwise run for years.
_MAX_EXPANSIONS = 20_000
#: What binds no more tightly than a shift.
_ENDS_A_COUNT = {"<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", "?", ":", ",", ")"}
_NEEDS_WORDS = ("if", "ifdef", "ifndef", "elif", "define", "undef")


def _outline(source: str) -> str:
    """Without comments, and with functions emptied unless they hold a directive: pcpp is slow, and globals matter."""
    pieces: list[str] = []
    opened: list[int] = []
    for piece in re.split("([{}#])", without_comments(source)):
        if piece == "#":
            opened.clear()
        elif piece == "{" and (opened or pieces[-1].rstrip().endswith(")")):
            opened.append(len(pieces) + 1)
        elif piece == "}" and opened:
            start = opened.pop()
            pieces[start:] = [re.sub(r"[^\\\n]+|\\(?!\n)", "", "".join(pieces[start:]))]
        pieces.append(piece)
    return "".join(pieces) + "\n"


class Preprocessor(pcpp.Preprocessor):
    """Reads no files and says nothing of errors: the browser reports them."""

    evaluator: Callable[..., object]

    def __init__(self, defines: Mapping[str, str], includes: Includes) -> None:
        super().__init__()
        self.auto_pragma_once_enabled = self.expand_filemacro = False
        #: The texts that have been read, by name.
        self.texts: dict[str, str] = {}
        self._includes = includes
        self._expansions = 0
        evaluator = self.evaluator
        self.evaluator = lambda tokens, **names: evaluator(self._with_bounded_shifts(tokens), **names)
        for name, value in defines.items():
            self.define(f"{name} {value}")

    def read(self, name: str, text: str) -> list[Token]:
        """As far as it can be read: pcpp fails in several ways on a directive that is half typed."""
        tokens: list[Token] = []
        with suppress(LookupError, RecursionError):
            live = (each for each in self._tokens(name, text) if each.value.strip())
            tokens.extend(Token(each.value, each.source, each.lineno) for each in live)
        return tokens

    def evaluate(self, expression: str) -> int:
        """The value of an integer expression, or 0 where it cannot be told."""
        with suppress(RecursionError):
            return int(self.evalexpr(self.tokenize(expression))[0])
        return 0

    def _tokens(self, name: str, text: str) -> Iterator[Any]:
        self.texts[name] = text
        return self.parsegen(_outline(text), name)

    def _with_bounded_shifts(self, tokens: list[Any]) -> list[Any]:
        """Each shift's count within 31, as in the page. pcpp works out all of `1 << 10000000000` before cutting it."""
        bounded: list[Any] = []
        #: For each open bracket, whether a count is being read in it.
        counting = [False]
        for token in [*tokens, None]:
            if counting[-1] and (token is None or token.value in _ENDS_A_COUNT):
                bounded += self.tokenize(")&31)")
                counting[-1] = False
            if token is None:
                break
            bounded.append(token)
            if token.value == "(":
                counting.append(False)
            elif token.value == ")" and len(counting) > 1:
                counting.pop()
            elif token.value == "<<":
                bounded += self.tokenize("((")
                counting[-1] = True
        return bounded

    # pcpp's own methods.

    def include(self, tokens: list[Any], original_line: list[Any]) -> Iterator[Any]:
        written = "".join(each.value for each in tokens)[1:-1]
        name = self._includes.named(original_line[0].source, written)
        if name is not None and name not in self.texts:
            yield from self._tokens(name, self._includes.files[name])

    def expand_macros(self, tokens: list[Any], expanding_from: list[str] | None = None) -> list[Any]:
        self._expansions += bool(expanding_from)
        if self._expansions > _MAX_EXPANSIONS:
            raise RecursionError
        return super().expand_macros(tokens, expanding_from or [])

    def on_directive_handle(self, directive: Any, toks: list[Any], *context: Any) -> bool:
        if directive.value in _NEEDS_WORDS and not toks:
            raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)
        return True

    def on_directive_unknown(self, *directive: Any) -> bool:
        return True

    def on_error(self, *error: Any) -> None:
        pass
