"""Marks answers in the headless browser, with the grader that a student's page runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from nbsky.output import copies
from nbsky.output.errors import RenderError, ShaderError

if TYPE_CHECKING:
    from nbsky.teaching.exercise import Exercise

#: The answer, the target and their difference, side by side.
SIZE = (768, 160)
#: Seconds for one answer. The browser's own watchdog stops only a loop that never ends, not one that takes hours.
LIMIT = 120


@dataclass(frozen=True)
class Mark:
    #: As `frontend/widgets/exercise/score.ts` has it.
    verdict: dict[str, Any]
    picture: NDArray[Any] | None = None


class _Stopped(Exception):
    """An answer has left the browser unfit for the next."""


def _mark(copy: copies.Copy, source: str, picture: bool) -> Mark:
    try:
        verdict = copy.browser.call("mark", source, LIMIT)
        if verdict.get("hangs"):
            raise _Stopped(verdict["feedback"])
        return Mark(verdict, next(copy.frames([0])) if picture and not verdict["errors"] else None)
    except RenderError as error:
        raise _Stopped(str(error)) from None


def marks(exercise: "Exercise", sources: Iterable[str], pictures: bool = False) -> Iterator[Mark]:
    """A mark for each source. One that stops the GPU fails, and the rest get a new browser.

    Raises ShaderError if the solution does not compile, and RenderError if there is no browser.
    """
    waiting = list(sources)[::-1]
    while waiting:
        try:
            with copies.opened(exercise, SIZE, source=exercise.solution) as copy:
                while waiting:
                    yield _mark(copy, waiting.pop(), pictures)
        except _Stopped as error:
            yield Mark({"score": 0, "passed": False, "feedback": str(error), "errors": []})
        except ShaderError as error:
            error.add_note(f"This is the solution of {exercise.name or 'the exercise'}.")
            raise
