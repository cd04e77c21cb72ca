"""The exercises that a class may have answered: a teacher's own, and the course's."""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from nbsky.teaching import course, notebooks
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.handin import Answer
from nbsky.teaching.marking import Markable

_NUMBER = re.compile(r"(?<![\d.])(\d{1,2})[._-](\d)(?!\d)")


def _run(path: Path, cells: list[notebooks.Cell]) -> tuple[list[Markable], list[str]]:
    """A notebook's exercises, and what went wrong in its cells."""
    found, faults = [], []
    with notebooks.running(path) as run_cell:
        for number, cell in enumerate(cells, 1):
            result = run_cell(cell) if cell.kind == "code" else notebooks.Result()
            made = (each for each in result.widgets if isinstance(each, Exercise) and each.comm)
            found += [each._markable("screen") for each in made]
            faults += [f"cell {number} of {path} failed: {result.error}"] * bool(result.error)
    return found, faults


def exercises_in(source: Path, handed_in: Path, warn: Callable[[str], object]) -> list[Markable]:
    """Run a teacher's notebook, Python file or folder of notebooks, each in a process of its own."""
    found: list[Markable] = []
    for path in notebooks.notebooks_in(source):
        if path.resolve().is_relative_to(handed_in.resolve()):
            raise ValueError(f"{path} is among the students' files, which are never run. Keep your own elsewhere.")
        try:
            exercises, faults = notebooks.in_own_process(_run, path, notebooks.read(path))
        except ChildProcessError as error:
            raise ValueError(f"The exercises of {path} cannot be had: {error}.") from None
        found += exercises
        for fault in faults:
            warn(fault)
    if not found:
        raise ValueError(f"{source} makes no Exercise.")
    return found


class Syllabus:
    """A teacher's own exercises, and then the course's."""

    def __init__(self, own: Sequence[Markable]) -> None:
        self._own = list({each.key: each for each in own}.values())
        #: Some make a sky, so each waits until it is needed.
        self._from_course = cache(lambda number: Exercise.from_course(number)._markable())
        self._labels: dict[str, str] = {}

    def find(self, answer: Answer, file: str) -> Markable | None:
        words = answer.name if answer.key else file
        numbers = [number for number in map(".".join, _NUMBER.findall(words)) if number in course.numbers()]
        if not answer.key:
            return self._named_by(file) or (self._from_course(numbers[0]) if numbers else None)
        for wanted in (numbers, course.numbers() if answer.code else []):
            candidates = [*self._own, *map(self._from_course, wanted)]
            best = max(candidates, key=lambda each: answer.kinship(each.origin), default=None)
            if best and answer.kinship(best.origin):
                return best
        return None

    def _named_by(self, file: str) -> Markable | None:
        """Plain GLSL says nothing of its exercise, but its file's name may."""

        def words(text: str) -> str:
            return "-".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])

        named = [each for each in self._own if each.name and words(each.name) in words(file)]
        only = self._own[0] if len(self._own) == 1 and not _NUMBER.search(file) else None
        return max(named, key=lambda each: len(each.name), default=only)

    def label(self, exercise: Markable) -> str:
        """The course's number, or else the name, or else the start of the prompt. No two have the same."""
        if exercise.key not in self._labels:
            number = re.match(r"Exercise (\d+\.\d+):", exercise.name)
            label = number[1] if number else exercise.name or textwrap.shorten(exercise.prompt, 50, placeholder="...")
            is_taken = not label or label in self._labels.values()
            self._labels[exercise.key] = f"{label} ({exercise.key[:6]})".strip() if is_taken else label
        return self._labels[exercise.key]
