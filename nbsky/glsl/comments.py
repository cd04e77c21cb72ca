"""The comments that give a uniform its default and its range, as people type them.

uniform float speed;  // 1.0 in [0, 5]
uniform float turn;   // default 0, range -180..180, step 15: in degrees
uniform vec3 ink;     // #ff8800
"""

import re
from dataclasses import dataclass

NUMBER = r"[-+]?(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?"
_ITEM = rf"(?:{NUMBER}[fu]?|true|false)"
#: A number of its own, and not a part of a word such as "2D".
_START, _END = r"(?<![\w.,#+-])", r"(?!\w|[.,]\d)"
_IS = r'"?\s*(?:[:=]|is|to|at)?\s*'
_BOUND = rf"\s*({NUMBER})f?\s*"
_LEAD = r'(?:"?\b(?:in|range|from|between)\b"?[\s:=]*)'
_RANGE = (
    rf"{_LEAD}{{0,2}}[(\[]{_BOUND}(?:[,;:~ -]|\.\.\.?|to){_BOUND}[)\]]"
    rf"|{_LEAD}{{1,2}}{_BOUND}(?:[,~-]|\.\.\.?|to|and){_BOUND}{_END}"
    rf"|{_START}({NUMBER})f?\s*(?:\.\.\.?|to)\s*({NUMBER})f?{_END}"
)
#: Without a range, only a clear break tells a default from prose such as "2 is a good start".
_BREAK = r"\s*(?:$|[:;]|//|[,-]\s+[a-z]|\([a-z]|,?\s*(?:step|min|max|colou?r))"


@dataclass(frozen=True)
class Comment:
    """The parts that it has, as typed."""

    value: str | None
    low: str | None
    high: str | None
    step: str | None
    is_color: bool
    #: The words that are left.
    help: str


def read_comment(comment: str, size: int) -> Comment:
    """`size` is how many numbers the uniform has."""
    rest = re.sub("[\u2212\u2013]", "-", comment).replace("\u2026", "..")

    def take(pattern: str) -> list[str]:
        """Cut the first match out of the text, and return its groups."""
        nonlocal rest
        match = re.search(pattern, rest, re.IGNORECASE | re.ASCII)
        rest = f"{rest[: match.start()]} {rest[match.end() :]}" if match else rest
        return [group for group in match.groups() if group] if match else []

    def named(name: str, what: str = f"{NUMBER}f?") -> list[str]:
        return take(rf'"?\b(?:{name}){_IS}({what}){_END}')

    items = rf"{_ITEM}(?:\s*,\s*{_ITEM}){{{size - 1}}}"
    value = rf"#[0-9a-f]{{3,8}}\b|(?:[biu]?vec[234]\s*)?[(\[]\s*(?:{items}|{_ITEM})\s*[)\]]|{items}|{_ITEM}"
    before_range = rf"(?:,?\s+|(?=[(\[]))(?={_RANGE})"
    is_color = bool(take(r"^[=\s]*(colou?r)\b(?=[\s:=]*(?:$|[\d.#(\[]|vec|in\b))"))
    default = (
        take(rf"^[=:\s]*({value})(?:(?={_BREAK})|{before_range})")
        or named("default(?: value)?|value|initial|init|starts?", value)
        or take(rf"{_START}({value}){before_range}")
    )
    ends = [[end] for end in take(_RANGE)] or [named("min(?:imum)?"), named("max(?:imum)?")]
    step = named("step(?: ?size)?")
    is_color |= bool(default and take(r"^[\s,]*(colou?r)\b"))
    words = re.sub(r"^[\s,:;/{}-]+|[\s,:;{}-]+$|\([\s,]*\)", "", rest).strip()
    value_text, low, high, step_text = (found[0] if found else None for found in (default, *ends, step))
    return Comment(value_text, low, high, step_text, is_color, " ".join(words.split()))


def has_numbers(words: str, anywhere: bool) -> bool:
    """Whether words that were not read hold what looks like a setting: `anywhere`, or at their start."""
    start = "" if anywhere else r"^[(\[]?"
    return bool(re.search(rf"{start}{_START}(?:#\w|{NUMBER}(?!\w|\.\d))", words, re.ASCII))
