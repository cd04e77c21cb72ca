"""Where a uniform starts if no comment says: at its initialiser, or at what suits its name. A book sets these in C++.

`frontend/textbook/starts.ts` does the same, and tests/test_twins.py holds the two together.
"""

import re

from .comments import NUMBER, read_comment
from .conventions import table
from .declarations import Variable

_CONSTRUCTOR = re.compile(r"(?:float|u?int|bool|[biu]?vec[234]|mat[234])(?:\[\w*])?\(|[(){}]")
_MAX_LENGTH = 4096


def _size_of(type: str) -> int:
    """0 for what is not made of numbers."""
    shape = re.fullmatch("float|u?int|bool|[biu]?vec([234])|mat([234])", type)
    return 0 if not shape else int(shape[1] or 1) * int(shape[2] or 1) ** 2


def _initial_value(variable: Variable) -> str | None:
    """The numbers of an initialiser, as a comment gives them. Empty if there is none, and None if it is not plain."""
    if not variable.initialiser:
        return ""
    items, size = _CONSTRUCTOR.sub("", variable.initialiser.replace(" ", "")).split(","), _size_of(variable.type)
    if not size or not all(re.fullmatch(f"{NUMBER}[fu]?|true|false", item.lower()) for item in items):
        return None
    if variable.length is not None:
        return ", ".join(items) if variable.length.isdigit() and len(items) == int(variable.length) * size else None
    if len(items) == 1 and variable.type.startswith("mat"):
        return "" if re.fullmatch(r"1(\.0*)?f?", items[0].lower()) else None
    return ", ".join(items) if len(items) in (1, size) else None


def _usual_value(variable: Variable, length: int | None, code: str) -> str:
    """Of several lights, only the first is on."""
    path, own = re.sub(r"_|\[\d+]", "", variable.name.lower()), re.split(r"\W", variable.name)[-1]
    for row in table()["starts"]:
        fits = re.fullmatch(row["type"], variable.type) and re.search(row["name"], path)
        if fits and re.search(row.get("code", "").replace("NAME", own), code):
            break
    else:
        return ""
    numbers: list[float] = []
    for at in range(min(1 if length is None else length, _MAX_LENGTH)):
        is_off = row.get("isLight") and (at > 0 or re.search(r"\[[1-9]", variable.name))
        numbers += [0] * len(row["value"]) if is_off else row["value"]
        numbers += [row.get("w", 1)] * (variable.type == "vec4")
    return f"{', '.join(map(str, numbers))} " + (f"in {row['range']}" if "range" in row else "color")


def with_start(variable: Variable, comment: str, length: int | None, pair: str | None) -> str | None:
    """A uniform's comment, with a starting value if it has none. None for one that cannot be set.

    `pair` is the code of both stages, if they are as a book writes them.
    """
    if (start := _initial_value(variable)) is None:
        return None
    if not start and not pair:
        return comment
    said = read_comment(comment, max(_size_of(variable.type) * (length or 1), 1))
    if said.value:
        return comment
    if pair and not (variable.initialiser or said.low or said.high):
        start = _usual_value(variable, length, pair)
    return f"{start}: {comment}" if start and comment else start or comment
