"""The exercises that a class may have answered: a teacher's own, and the course's."""

import re
import textwrap
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from nbsky.files import natural
from nbsky.teaching import course, notebooks
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.grading.file_names import names_in, numbers_in
from nbsky.teaching.handin import Answer
from nbsky.teaching.marking import Markable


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
        # Of an exercise and its sealed copy, the one with the solution.
        self._own = list({each.key: each for each in sorted(own, key=lambda each: not each.is_sealed)}.values())
        #: Some make a sky, so each waits until it is needed.
        self._from_course = cache(lambda number: Exercise.from_course(number)._markable())
        self._labels: dict[str, str] = {}
        self._labelled: list[Markable] = []

    def find(self, answer: Answer, path: Sequence[str]) -> list[Markable]:
        """The exercise that is answered in the file with this path. Plain GLSL may have a name that fits several."""
        if not answer.key:
            return self._named_by(path)
        for wanted in (numbers_in(answer.name), course.numbers() if answer.code else []):
            candidates = [*self._own, *map(self._from_course, wanted)]
            best = max(candidates, key=lambda each: answer.kinship(each.origin), default=None)
            if best and answer.kinship(best.origin):
                return [best]
        return []

    def identify(self, path: Sequence[str]) -> str:
        """The key of the exercise that plain GLSL with this path answers, or ""."""
        return " ".join(each.key for each in self._named_by(path))

    def _named_by(self, path: Sequence[str]) -> list[Markable]:
        for name in reversed(path):
            names = names_in(name, [each.name for each in self._own])
            if found := [each for each in self._own if each.name in names] or list(
                map(self._numbered, numbers_in(name))
            ):
                return found
        return self._own if len(self._own) == 1 else []

    def _numbered(self, number: str) -> Markable:
        """A teacher's own exercise may have a number that the course has too."""
        own = (each for each in self._own if numbers_in(each.name) == [number])
        return next(own, None) or self._from_course(number)

    @property
    def sealed(self) -> list[Markable]:
        return [each for each in self._own if each.is_sealed]

    def points(self, answered: Collection[str]) -> dict[str, float]:
        """By label, for what counts in a total: the teacher's exercises, or with none of those the `answered` ones."""
        counted = self._own or [each for each in self._labelled if self.label(each) in answered]
        return dict(sorted(((self.label(each), each.points) for each in counted), key=lambda pair: natural(pair[0])))

    def label(self, exercise: Markable) -> str:
        """The course's number, or else the name, or else the start of the prompt. No two have the same."""
        if exercise.key not in self._labels:
            self._labelled.append(exercise)
            number = re.match(r"Exercise (\d+\.\d+):", exercise.name)
            label = number[1] if number else exercise.name or textwrap.shorten(exercise.prompt, 50, placeholder="...")
            is_taken = not label or label in self._labels.values()
            self._labels[exercise.key] = f"{label} ({exercise.key[:6]})".strip() if is_taken else label
        return self._labels[exercise.key]
