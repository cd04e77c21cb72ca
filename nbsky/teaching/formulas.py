"""Finds TeX as JupyterLab does: before Markdown can spoil it, and anywhere but in code. The page typesets it."""

import re
from html import escape, unescape

_TOKEN = re.compile(
    r"""(?P<code>^[ >]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ >]*(?P=fence)|\Z)
            | (?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\s*\n))+?(?<!`)(?P=ticks)(?!`))
        | (?P<reference>\\(?:eq)?ref\{[^{}]*\})
        | (?P<gap>\n[ \t]*\n)
        | \\(?:begin|end)\{[a-zA-Z]+\*?\} | \\\\[()[\]$] | \\[^\n] | \$\$? | [{}]""",
    re.MULTILINE | re.VERBOSE,
)
#: Markdown takes one backslash from each of the last two.
_CLOSERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_PLACE = re.compile(r"nbskyformula(\d+)x")
#: In HTML, the parts that hold no formula.
_VERBATIM = re.compile(
    r"(<pre\b.*?</pre>|<code\b.*?</code>|<(?:script|style)\b.*?</(?:script|style)>|<[^<>]*>)", re.DOTALL
)
#: Tokens in one formula. Without a limit, a text of many unmatched dollars would take a time that grows as its square.
_LONGEST = 5000


def _closer(tokens: list[re.Match[str]], at: int, wanted: str) -> int | None:
    """The first that is outside braces, or else the last before the paragraph ends."""
    depth, last = 0, None
    for index in range(at + 1, min(at + _LONGEST, len(tokens))):
        token = tokens[index][0]
        if tokens[index]["gap"] or tokens[index]["fence"]:
            break
        if token == wanted:
            last = index
            if not depth:
                break
        # An environment may hold another of its kind.
        opens, closes = ("{", tokens[at][0]), ("}", wanted)
        nests = 2 if wanted.startswith(r"\end") else 1
        depth = max(0, depth + (token in opens[:nests]) - (token in closes[:nests]))
    return last


class Formulas:
    """Those of one text. `hide` leaves a plain word for each, and `restore` puts them into the HTML that was made."""

    def __init__(self) -> None:
        #: Each as it was written, and as HTML.
        self._found: list[tuple[str, str]] = []

    def _word(self, written: str, html: str) -> str:
        self._found.append((written, html))
        return f"nbskyformula{len(self._found) - 1}x"

    def _formula(self, written: str, opener: str, is_quoted: bool) -> str:
        tex = written[len(opener) : -len(opener)] if opener in _CLOSERS else written
        tex = re.sub(r"\n[ >]*>", "\n", tex) if is_quoted else tex
        kind = "math" if opener in ("$", r"\\(", "") else "math block"
        # People write &lt; where a < would be taken for a tag.
        tex = re.sub(r"&(lt|gt|amp);", lambda entity: unescape(entity[0]), tex)
        return self._word(written, f'<span class="{kind}">{escape(tex)}</span>')

    def hide(self, text: str) -> str:
        tokens = list(_TOKEN.finditer(text))
        parts, done, at = [], 0, 0
        while at < len(tokens):
            token, end, word = tokens[at], at, None
            opener = token[0]
            wanted = opener.replace("begin", "end", 1) if opener.startswith(r"\begin") else _CLOSERS.get(opener)
            if wanted and (found := _closer(tokens, at, wanted)) is not None:
                written, after = text[token.start() : tokens[found].end()], text[tokens[found].end() :][:1]
                are_prices = opener == "$" and written[1].isdigit() and after.isdigit()
                is_quoted = text[text.rfind("\n", 0, token.start()) + 1 :][:4].lstrip().startswith(">")
                if not are_prices:
                    end, word = found, self._formula(written, opener, is_quoted)
            elif token["reference"]:
                word = self._formula(opener, "", False)
            elif opener == r"\\$":
                word = self._word(opener, "$")
            if word:
                parts += [text[done : token.start()], word]
                done = tokens[end].end()
            at = end + 1
        return "".join([*parts, text[done:]])

    def restore(self, html: str) -> str:
        def put(part: str, is_verbatim: bool) -> str:
            def back(word: re.Match[str]) -> str:
                written, typeset = self._found[int(word[1])]
                return escape(written) if is_verbatim else typeset

            return _PLACE.sub(back, part)

        return "".join(put(part, at % 2 == 1) for at, part in enumerate(_VERBATIM.split(html)))


def in_html(html: str) -> str:
    """Mark the formulas in the text of an output's HTML."""
    formulas = Formulas()

    def hide(text: str) -> str:
        return formulas.hide(re.sub(r"\\(?=[()[\]])", r"\\\\", text) if re.search(r"\\\(|\\\[", text) else text)

    return formulas.restore("".join(part if at % 2 else hide(part) for at, part in enumerate(_VERBATIM.split(html))))
