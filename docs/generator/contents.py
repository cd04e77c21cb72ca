"""Makes the sidebar from the links under "Contents" in index.md, which GitHub can show too."""

import re

from sphinx.application import Sphinx

#: Each group is a heading, then a list whose items start with a link.
_GROUP = re.compile(r"^### (.+)\n((?:(?!#).*\n)+)", re.MULTILINE)
_ENTRY = re.compile(r"^- \[(.+?)\]\((.+?)\.md\)", re.MULTILINE)


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    if name != app.config.root_doc:
        return
    for caption, items in _GROUP.findall(source[0].partition("\n## Contents\n")[2]):
        entries = "".join(f"{title} <{page}>\n" for title, page in _ENTRY.findall(items))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}```\n"


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
