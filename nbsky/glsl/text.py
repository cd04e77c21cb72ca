"""Source text as editors save it and browsers paste it."""

import re
from pathlib import Path

# A backslash at the end of a line carries a // comment on to the next.
COMMENT = re.compile(r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_ZERO_WIDTH = re.compile("[\ufeff\u200b]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")


def read_text(file: Path) -> str:
    """A shader's file. Bytes that are not UTF-8 can only be in its comments, so they do no harm."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise ValueError(f"{file.name} is not UTF-8 text. If it is a shader, save it as UTF-8.")
    return text


def clean(source: str) -> str:
    """`source` without a BOM, with plain line ends, and with plain spaces for those that web pages use."""
    return _ODD_SPACE.sub(" ", _ZERO_WIDTH.sub("", re.sub(r"\r\n?", "\n", source)))


def blank(text: str) -> str:
    """Spaces in place of `text`, so that what follows keeps its offset and its line."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def without_comments(source: str) -> str:
    return COMMENT.sub(lambda match: blank(match[0]), source)


def is_source(text: object) -> bool:
    """Whether `text` is shader code, even broken code, rather than a path, a URL or a colour."""
    if not isinstance(text, str):
        return False
    return bool(re.search(r"\bvoid\s+\w+\s*\(|\bmainImage\b\s*\(|\{[^{};]*;|\n", text.strip()))
