"""A notebook's Markdown, code and saved outputs as HTML. As in Jupyter, none of it can bring a script."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import nh3
import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from nbsky.teaching.notebooks import Output, joined
from nbsky.teaching.site.assets import Assets

_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp")
_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {
    "*": {"class", "id", "style", "title", "align"},
    "video": {"src", "controls", "loop", "muted", "width", "height"},
    "audio": {"src", "controls"},
    "source": {"src", "type"},
}
_TERMINAL = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[^\n]*\r(?!\n)")


def highlighted(code: str, language: str, attributes: str = "") -> str:
    try:
        return str(pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return escape(code)


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": highlighted})
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, double_inline=True, allow_digits=False, allow_labels=False)
    .use(amsmath_plugin)
    .use(anchors_plugin, max_level=6, slug_func=lambda title: title.replace(" ", "-"))  # As Jupyter names headings.
)


def heading_and_summary(markdown: str) -> tuple[str, str]:
    """The first heading and the first paragraph, as plain text."""
    tokens = _MARKDOWN.parse(markdown)

    def first(kind: str) -> str:
        inline = next((tokens[at + 1] for at, token in enumerate(tokens) if token.type == kind), None)
        parts = (inline and inline.children) or []
        return "".join(" " if each.type == "softbreak" else each.content * ("html" not in each.type) for each in parts)

    return first("heading_open"), first("paragraph_open")


class Writer:
    """For one notebook. `pages` has the address of each notebook of the site."""

    def __init__(self, notebook: Path, pages: Mapping[Path, str], assets: Assets) -> None:
        self.folder, self.pages, self.assets = notebook.parent, pages, assets
        self.warnings: list[str] = []

    def markdown(self, source: str, attachments: Mapping[str, Any] | None = None) -> str:
        return self.safe(_MARKDOWN.render(source), attachments)

    def safe(self, html: str, attachments: Mapping[str, Any] | None = None) -> str:
        def rewrite(tag: str, name: str, value: str) -> str | None:
            return self._link(value) if name == "href" else self._media(value, attachments) if name == "src" else value

        return nh3.clean(
            html,
            tags=nh3.ALLOWED_TAGS | {"video", "audio", "source", "tfoot"},
            attributes=_ATTRIBUTES,
            attribute_filter=rewrite,
            url_schemes={"http", "https", "mailto", "data", "attachment"},
        )

    def _link(self, address: str) -> str | None:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc or not parts.path:
            return None if parts.scheme in ("data", "attachment") else address
        page = self.pages.get((self.folder / unquote(parts.path)).resolve())
        if page is None:
            self.warnings.append(f"its link to {parts.path} leads to no page of the site")
        return quote(page) + f"#{parts.fragment}" * bool(parts.fragment) if page else address

    def _media(self, address: str, attachments: Mapping[str, Any] | None) -> str | None:
        parts = urlsplit(address)
        if parts.scheme == "attachment":
            return self._picture((attachments or {}).get(unquote(parts.path), {}))
        if parts.scheme == "data":
            return address
        file = self.folder / unquote(parts.path)
        kind = mimetypes.guess_type(file.name)[0] or ""
        if not parts.netloc and kind.startswith(("image/", "video/", "audio/")) and file.is_file():
            return self.assets.add(file.read_bytes(), file.suffix.lower())
        self.warnings.append(f"{address} {'needs a network' if parts.netloc else 'is not there'}")
        return address

    def _picture(self, data: Mapping[str, Any]) -> str | None:
        kind = next((each for each in _PICTURES if each in data), None)
        if kind is None:
            return None
        content = data[kind]
        if not isinstance(content, bytes):
            content = joined(content).encode() if "svg" in kind else base64.b64decode(joined(content))
        return self.assets.add(content, "." + re.split("[/+]", kind)[1])

    def code(self, source: str) -> str:
        language = "glsl" if source.lstrip().startswith("%%shader") else "python"
        return f'<pre class="code" tabindex="0"><code>{highlighted(source, language)}</code></pre>'

    def output(self, output: Output) -> str:
        data = output.get("data", {})
        html = joined(data.get("text/html", ""))
        picture = self._picture(data)
        # HTML with a script or a style sheet of its own, as a chart or a still has, is little without it.
        if html and not (picture and re.search("<script|<style", html)) and (safe := self.safe(html)).strip():
            return f'<div class="output">{safe}</div>'
        if picture:
            return f'<div class="output"><img src="{picture}" alt="The cell\'s saved picture" loading="lazy"></div>'
        if marked_up := data.get("text/markdown") or data.get("text/latex"):
            return f'<div class="output">{self.markdown(joined(marked_up))}</div>'
        text = joined(output.get("text") or data.get("text/plain") or "\n".join(output.get("traceback", [])))
        return (
            f'<pre class="output" tabindex="0">{escape(_TERMINAL.sub("", text).rstrip())}</pre>' if text.strip() else ""
        )
