"""An exercise's prompt, hints and feedback as HTML. Markdown and formulas count, and HTML stays text."""

import inspect
import re
from functools import cache
from typing import Any

from nbsky.teaching.formulas import Formulas

#: In 2*x*y the stars multiply.
_TIMES = re.compile(r"(?<=[\w)\]])\*+(?=[\w(])")


def _times(state: Any, silent: bool) -> bool:
    if found := _TIMES.match(state.src, state.pos):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _link(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    """Following it must not take a student away from their work."""
    tokens[at].attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return str(renderer.renderToken(tokens, at, options, env))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    # A picture would be fetched, which tells its host who is reading.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")
    markdown.inline.ruler.before("emphasis", "times", _times)
    markdown.add_render_rule("link_open", _link)
    return markdown


def as_html(text: str) -> str:
    formulas = Formulas()
    return formulas.restore(_markdown().render(formulas.hide(inspect.cleandoc(text.replace("\r\n", "\n")))))
