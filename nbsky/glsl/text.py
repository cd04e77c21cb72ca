"""Source text as editors save it and browsers paste it."""

import re

# A backslash at the end of a line carries a // comment on to the next.
COMMENT = re.compile(r"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_ZERO_WIDTH = re.compile("[\ufeff\u200b]")
_ODD_SPACE = re.compile(r"[^\S\n\t ]")


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, as PowerShell saves it. Bytes of other encodings can only be in comments."""
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")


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
