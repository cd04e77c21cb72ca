"""Keeps text in a CSV file from being read as something else. Quotes do not: a spreadsheet guesses inside them too."""

import csv
import io
import re
from collections.abc import Sequence

#: In English, German, French, Spanish, Italian, Dutch and Portuguese. Three letters of one make a date too.
_MONTHS = """
    january february march april may june july august september october november december
    januar februar märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août octobre décembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    gennaio febbraio aprile maggio giugno luglio settembre ottobre novembre dicembre
    januari februari maart mrt mei augustus janeiro fevereiro março maio junho julho setembro outubro novembro dezembro
"""
#: The words that may stand in a number, a date or a time.
_OF_NUMBERS = {month[:end] for month in _MONTHS.split() for end in range(3, len(month) + 1)} | {
    "e",
    "t",
    "a",
    "p",
    "am",
    "pm",
}
_TRUTHS = {
    "true",
    "false",
    "wahr",
    "falsch",
    "vrai",
    "faux",
    "verdadero",
    "verdadeiro",
    "vero",
    "falso",
    "waar",
    "onwaar",
}
#: The start of a formula or of an error, such as #N/A. East Asian versions take the full-width signs too.
_FORMULA = re.compile(r"\s*[-=+@#\uff1d\uff0b\uff0d\uff20]")
#: A whole number that comes back as it was written.
_PLAIN = re.compile(r"[1-9][0-9]{0,10}")


def as_text(value: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run it or show it otherwise."""
    words = re.findall(r"[^\W\d_]+", value.casefold())
    is_number = any(map(str.isdigit, value)) and _OF_NUMBERS.issuperset(words) and not _PLAIN.fullmatch(value)
    return f"'{value}" if is_number or _FORMULA.match(value) or value.strip().casefold() in _TRUTHS else value


def without_formula(cell: str) -> str:
    """For a cell of a platform's own file, whose numbers, dates and dashes must stay as they are."""
    return f"'{cell}" if _FORMULA.match(cell) and not re.fullmatch(r"\s*-?[\d.,]*\s*", cell) else cell


def as_table(rows: Sequence[Sequence[object]]) -> bytes:
    """The first row is the headings."""
    file = io.StringIO()
    # Quoted, or a spreadsheet that splits at semicolons would find a formula after one.
    is_plain = all(str(heading).isidentifier() for heading in rows[0])
    csv.writer(file, quoting=csv.QUOTE_MINIMAL if is_plain else csv.QUOTE_NONNUMERIC).writerow(rows[0])
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows[1:])
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # Excel knows UTF-8 only by its mark.
