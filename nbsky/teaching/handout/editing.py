"""Decides which of a notebook's statements students get, and what stands in for the others."""

import re
from collections.abc import Callable, Collection, Iterable

from nbsky.teaching.exercise import Exercise
from nbsky.teaching.handout.statements import Statement
from nbsky.teaching.site.solutions import Solution

#: What a sealed exercise lacks, or would fail at.
_PRIVATE = re.compile(r"\.\s*(solution\b|mistakes\b|seal\s*\()")


def _needed_by(users: Iterable[Statement], statements: list[Statement]) -> set[Statement]:
    """The statements that some others draw on, however far back. A function may use a name that is set after it."""
    users = set(users)
    needed: set[str] = set()
    found: set[Statement] = set()
    while True:
        count = len(found), len(needed)
        needed |= {name for each in users | found for name in each.code.reads}
        found |= {each for each in statements if each.sets & needed}
        if count == (len(found), len(needed)):
            return found - users


def unsealed(statements: list[Statement], hidden: Collection[int]) -> dict[Statement, str]:
    """The text of each that stays. Of a `hidden` cell, that is only what makes an exercise."""
    makers = [each for each in statements if each.made]
    needed = {*makers, *_needed_by(makers, statements)}
    tried = {each for each in statements if not each.made and (each.answers or ".seal(" in each.code.source)}
    answers = [answer for each in statements for answer in each.tried]
    serving = _needed_by(tried, statements)
    tried |= {
        each
        for each in set(statements) - needed
        for answer in answers
        if answer.is_in(each.code.source) or (each in serving and answer.has_part_in(each.code.texts, alone=True))
    } - {each for each in statements if each.is_import}
    kept = (each for each in statements if each.cell not in hidden or each in needed or each.is_import)
    return {each: each.code.source for each in kept if each not in tried}


def _stand_in(statement: Statement, names: dict[int, str], address: Callable[[Exercise], str]) -> str:
    """What opens the exercises that a statement named or showed. `names` has those that are open, by their ids."""

    def opened(exercise: Exercise) -> str:
        return names.get(id(exercise)) or f'nbsky.Exercise.open("{address(exercise)}")'

    lines = []
    for name, exercise in statement.named.items():
        lines.append(f"{name} = {opened(exercise)}\n")
        names[id(exercise)] = name
    return "".join(lines + [f"display({opened(exercise)})\n" for exercise in statement.shown])


def sealed(
    statements: list[Statement], hidden: Collection[int], solutions: list[Solution], address: Callable[[Exercise], str]
) -> dict[Statement, str]:
    """The same with no solution. What made an exercise opens its file, and what only served that goes."""
    makers = [each for each in statements if any(not made.sealed for made in each.made)]
    behind = _needed_by([*makers, *(each for each in statements if each.answers)], statements)
    solutions = [*solutions, *(answer for each in statements for answer in each.tried)]
    texts: dict[Statement, str] = {}
    lost: set[str] = set()
    names: dict[int, str] = {}
    for each in statements:
        code = each.code
        tells = any(
            solution.is_in(code.source) or (each in behind and solution.has_part_in(code.texts, alone=True))
            for solution in solutions
        )
        is_private = tells or each.answers or _PRIVATE.search(code.source) or (each.imports_own and each in behind)
        is_hidden = each.cell in hidden and not each.is_import
        if each in makers or is_private or lost & code.reads or (is_hidden and each.named):
            lost = (lost | each.sets - {"nbsky"}) - set(each.named) - set(names.values())
            texts[each] = "" if each.cell in hidden and not each.named else _stand_in(each, names, address)
        elif not is_hidden:
            texts[each], lost = code.source, lost - each.sets
            names |= {id(exercise): name for name, exercise in each.named.items()}
    as_written = [each for each in texts if texts[each] is each.code.source]
    wanted = [each for each in as_written if each not in behind or each.is_import or each.code.is_shown]
    spare = set(as_written) - {*wanted, *_needed_by(wanted, as_written)}
    return {each: text for each, text in texts.items() if text and each not in spare}
