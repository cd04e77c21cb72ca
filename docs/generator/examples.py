"""Finds the code examples in a Markdown page. The manual's build and the tests both run what this finds."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

_PYTHON = {"python", "python3", "py", "ipython", "ipython3"}
_SHELL = {"sh", "bash", "shell", "console", ""}


@dataclass(frozen=True)
class Example:
    """A fenced block. GitHub reads only the first word after the fence, so the `marks` that follow stay unseen."""

    language: str
    marks: tuple[str, ...]
    code: str
    #: Of the opening and the closing fence, counted from 1.
    line: int
    last_line: int

    @property
    def is_python(self) -> bool:
        return self.language in _PYTHON

    @property
    def is_live(self) -> bool:
        """Whether the manual's build runs it, and puts its widgets on the page."""
        return self.is_python and "live" in self.marks

    @property
    def commands(self) -> list[str]:
        """Its lines that run nbsky in a terminal."""
        lines = self.code.replace("\\\n", " ") if self.language in _SHELL else ""
        return re.findall(r"^(?:\$ )?(?:python3? -m )?(nbsky .*)", lines, re.MULTILINE)


def examples_in(page: str) -> list[Example]:
    found = []
    for token in MarkdownIt().parse(page):
        if token.type == "fence" and token.map:
            language, *marks = token.info.split() or [""]
            found.append(Example(language, tuple(marks), token.content, token.map[0] + 1, token.map[1]))
    return [each for each in found if each.is_python or each.commands]
