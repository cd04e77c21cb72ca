"""Which exercise a file of plain GLSL answers. Only its name, or its folder's, can say."""

import re
from collections.abc import Sequence

from nbsky.teaching import course
from nbsky.teaching.grading.entries import words

#: Dates and versions, which look like exercises' numbers.
_OTHER = re.compile(r"\d{4}([._-])\d\d?\1\d\d?|\d\d?([._-])\d\d?\2\d{4}|(?<![a-z])v\d+\.\d+", re.IGNORECASE)
#: The surest first: 1.2, then 1_2 that stands alone, then 1_2 as in ex1_2. Matches may overlap.
_NUMBERS = [
    re.compile(rf"(?<!{before})(?=0?(\d\d?){between}0?(\d)(?!\d))")
    for before, between in ((r"\d", "[.,]"), (r"[^\W_]", "[ _-]"), (r"\d", "[ _-]"))
]


def numbers_in(name: str) -> list[str]:
    """The numbers of the course that a name may give. Several make it ambiguous."""
    for pattern in _NUMBERS:
        found = dict.fromkeys(map(".".join, pattern.findall(_OTHER.sub("|", name))))
        if known := [number for number in found if number in course.numbers()]:
            return known
    return []


def names_in(name: str, names: Sequence[str]) -> list[str]:
    """Those of some exercises' names that a file's has, but for those that are part of another."""

    def has(whole: str, part: str) -> bool:
        return f" {' '.join(words(part))} " in f" {' '.join(words(whole))} "

    found = [each for each in names if words(each) and has(name, each)]
    return [each for each in found if not any(has(other, each) and not has(each, other) for other in found)]
