"""Fills in the reference pages. A comment such as <!-- api: nbsky.Skybox --> becomes that name's entry.

<!-- commands --> becomes the command line's help, and <!-- include: FILE --> a Markdown file without its title.
Whatever follows <!-- on GitHub --> in its paragraph is for readers of the repository, and is left out.
"""

import re
from pathlib import Path

from sphinx.application import Sphinx

from docs.generator.api import entry
from docs.generator.commands import commands


def fill_in(app: Sphinx, name: str, source: list[str]) -> None:
    def included(match: re.Match[str]) -> str:
        return (Path(app.srcdir, name).parent / match[1]).read_text("utf-8").partition("\n")[2]

    text = re.sub(r"^<!-- on GitHub -->\n(.+\n)+", "", source[0], flags=re.MULTILINE)
    text = re.sub(r"^<!-- api: (\S+) -->$", lambda match: entry(match[1], name), text, flags=re.MULTILINE)
    text = re.sub(r"^<!-- commands -->$", lambda match: commands(), text, flags=re.MULTILINE)
    source[0] = re.sub(r"^<!-- include: (\S+) -->$", included, text, flags=re.MULTILINE)


def setup(app: Sphinx) -> None:
    app.connect("source-read", fill_in)
