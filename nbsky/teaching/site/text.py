"""A notebook's Markdown, code and saved outputs as HTML."""

import base64
import json
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.tasklists import tasklists_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from nbsky.teaching import formulas
from nbsky.teaching.notebooks import Output, joined
from nbsky.teaching.site import markup, media
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.hidden import is_private

MAX_FILE = 1_000_000_000
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_TERMINAL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[^\n]*\r(?!\n)")
_HOME = re.compile(r"(?<![\w/.])(?:/home/|/Users/|[A-Za-z]:\\+Users\\+)[^/\\\s'\"]+")
#: Stands for the address of a picture or a film that is left out, until a note takes its element's place.
_OMITTED = "#omitted"
_OMITTED_ELEMENT = re.compile(rf'<(?P<name>img|video|audio|source)\b[^<>]*src="{_OMITTED}"[^<>]*>')


def highlighted(code: str, language: str, attributes: str = "") -> str:
    try:
        return str(pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return escape(code)


_MARKDOWN = (
    MarkdownIt("gfm-like", {"highlight": highlighted})
    .use(tasklists_plugin)
    .use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))  # As Jupyter names headings.
)
# GitHub and JupyterLab make a link of an address, but not of a file's name, such as setup.py.
_MARKDOWN.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]
_MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]  # `markup.clean` decides that.


def heading_and_summary(markdown: str) -> tuple[str, str]:
    """The first heading and the first paragraph, as plain text."""
    tokens = _MARKDOWN.parse(markdown)

    def first(kind: str) -> str:
        inline = next((tokens[at + 1] for at, token in enumerate(tokens) if token.type == kind), None)
        parts = (inline and inline.children) or []
        return "".join(" " if each.type == "softbreak" else each.content * ("html" not in each.type) for each in parts)

    return first("heading_open"), first("paragraph_open")


class Writer:
    """For one notebook, which may show the files in `root`.

    `pages` has the address of each notebook of the site, or "" where a link must not lead to it.
    """

    def __init__(self, notebook: Path, root: Path, pages: Mapping[Path, str], assets: Assets) -> None:
        self.folder, self.root, self.pages, self.assets = notebook.parent, root, pages, assets
        self.warnings: list[str] = []
        self.remarks: list[str] = []
        #: The files that it has taken from the disk, as they are given out.
        self.taken: dict[Path, bytes] = {}

    def markdown(self, source: str, attachments: Mapping[str, Any] | None = None) -> str:
        found = formulas.Formulas()
        html = found.restore(_MARKDOWN.render(found.hide(source.replace("\r\n", "\n"))))
        diagram = markup.note("JupyterLab draws this as a diagram.")
        return self.safe(html.replace('<pre><code class="language-mermaid"', f"{diagram}<pre><code"), attachments)

    def safe(self, html: str, attachments: Mapping[str, Any] | None = None) -> str:
        html, needs_script = markup.with_links_for_frames(html)
        cleaned = markup.clean(html, self._link, lambda address: self._media(address, attachments or {}))
        omitted = markup.note("A picture or a film is left out here.")
        cleaned = _OMITTED_ELEMENT.sub(
            lambda tag: omitted + ("" if tag["name"] == "img" else f"<{tag['name']} hidden>"), cleaned
        )
        return cleaned + (self._needs_script() if needs_script else "")

    def _needs_script(self) -> str:
        self.warnings.append("something in it needs a script, so a note stands in its place")
        return markup.note(markup.NEEDS_SCRIPT)

    def _link(self, address: str) -> str | None:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc or not parts.path:
            return None if parts.scheme in ("data", "attachment") else address
        file = (self.folder / unquote(parts.path)).resolve()
        try:
            target = self.pages[file] if file in self.pages else self._linked(file)
        except ValueError as error:
            self.warnings.append(f"its link to {parts.path} leads nowhere, since that {error}")
            return address
        return quote(target) + f"#{parts.fragment}" * bool(parts.fragment) if target else None

    def _linked(self, file: Path) -> str:
        content = self._read(file)
        if file.suffix.lower() == ".ipynb":
            raise ValueError("is not among the notebooks")
        if is_private(file, self.root, []) or any(part.startswith(".") for part in file.relative_to(self.root).parts):
            raise ValueError("seems not to be for students. To give it out, rename it or move it")
        name = file.name
        if media.is_media(file.suffix.lower()):
            content, suffix = media.bare(content, file.suffix.lower())
            name = file.stem + suffix
        self._take(file, content)
        return self.assets.add_named(content, name)

    def _media(self, address: str, attachments: Mapping[str, Any]) -> str:
        parts = urlsplit(address)
        if parts.netloc:
            self.warnings.append(f"{address} needs a network")
            return address
        name = "an embedded file" if parts.scheme == "data" else unquote(parts.path)
        try:
            if parts.scheme == "attachment":
                if (picture := self._picture(attachments.get(name) or attachments.get(parts.path, {}))) is None:
                    raise ValueError("is not attached")
                return picture
            if parts.scheme == "data":
                return self.assets.add(*media.bare(*media.from_data_address(address)))
            return self._file((self.folder / name).resolve())
        except ValueError as error:
            self.warnings.append(f"{name} {error}, and is left out")
            return _OMITTED

    def _read(self, file: Path) -> bytes:
        if not file.is_relative_to(self.root):
            raise ValueError(f"lies outside {self.root.name}/")
        if not file.is_file():
            raise ValueError("is not there")
        if file.stat().st_size > MAX_FILE:
            raise ValueError(f"is over the limit of {MAX_FILE // 10**6:,} MB")
        return file.read_bytes()

    def _take(self, file: Path, content: bytes) -> None:
        self.taken[file] = content
        self.remarks.append(f"with {file.relative_to(self.root).as_posix()}")

    def _file(self, file: Path) -> str:
        content, suffix = media.bare(self._read(file), file.suffix.lower())
        self._take(file, content)
        return self.assets.add(content, suffix)

    def _picture(self, data: Mapping[str, Any]) -> str | None:
        kind = next((each for each in _PICTURES if each in data), None)
        if kind is None:
            return None
        content = data[kind]
        if not isinstance(content, bytes):
            is_text = joined(content).lstrip().startswith("<")  # An attached SVG file is in base64.
            content = joined(content).encode() if is_text else base64.b64decode(joined(content))
        return self.assets.add(*media.bare(content, media.suffix_of(kind)))

    def code(self, source: str) -> str:
        language = "glsl" if source.lstrip().startswith("%%shader") else "python"
        return f'<pre class="code" tabindex="0"><code>{highlighted(source, language)}</code></pre>'

    def output(self, output: Output) -> str:
        data = output.get("data", {})
        html = joined(data.get("text/html", ""))
        try:
            picture = self._picture(data)
        except ValueError as error:
            self.warnings.append(f"a saved picture {error}, and is left out")
            return markup.note("A picture is left out here.")
        # HTML with a script or a style sheet of its own, as a chart or a still has, is little without it.
        if html and not (picture and re.search("<script|<style", html)):
            safe = self.safe(formulas.in_html(_HOME.sub("~", html)))
            return f'<div class="output">{safe}</div>' if safe.strip() else ""
        if picture:
            return f'<div class="output"><img src="{picture}" alt="The cell\'s saved picture" loading="lazy"></div>'
        if marked_up := data.get("text/markdown"):
            return f'<div class="output">{self.markdown(joined(marked_up))}</div>'
        if latex := data.get("text/latex"):
            return f'<div class="output">{formulas.in_html(escape(joined(latex), quote=False))}</div>'
        if "application/json" in data:
            data = {"text/plain": json.dumps(data["application/json"], indent=2, ensure_ascii=False)}
        if any(not kind.startswith("text/") for kind in data):
            return f'<div class="output">{self._needs_script()}</div>'
        # A traceback has the author's folders and code, which may be a hidden cell's.
        raised = f"{output['ename']}: {output.get('evalue', '')}" if "ename" in output else ""
        text = _HOME.sub("~", _TERMINAL.sub("", joined(output.get("text") or data.get("text/plain") or raised)))
        return f'<pre class="output" tabindex="0">{escape(text.rstrip())}</pre>' if text.strip() else ""
