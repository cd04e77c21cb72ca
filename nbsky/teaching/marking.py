"""Marks answers in the headless browser, with the grader that a student's page runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from nbsky.output import copies
from nbsky.output.errors import OverworkedError, RenderError, ShaderError, StarvedError

#: The answer, the target and their difference, side by side.
SIZE = (768, 160)
#: Seconds of the browser's work for one answer. Its watchdog alone stops an endless loop, but not one of hours.
LIMIT = 120


@dataclass(frozen=True)
class Markable:
    """All that marking needs of an exercise, with no widget in it."""

    name: str
    prompt: str
    starter: str
    #: As `nbsky.widgets.base.work` has it. Answers name their exercise by its parts.
    origin: dict[str, Any]
    snapshot: copies.Snapshot
    points: float
    is_sealed: bool

    @property
    def key(self) -> str:
        return str(self.origin["key"])

    @property
    def title(self) -> str:
        return self.name or self.prompt[:50]


@dataclass(frozen=True)
class Mark:
    #: As `frontend/widgets/exercise/score.ts` has it.
    verdict: dict[str, Any]
    picture: NDArray[Any] | None = None


def _mark(copy: copies.Copy, source: str, picture: bool, unseen: bool = False) -> Mark:
    verdict = copy.browser.call("mark", source, unseen, limit=LIMIT)
    if verdict.get("hangs"):
        raise RenderError(verdict["feedback"])
    return Mark(verdict, next(copy.frames([0])) if picture and not verdict["errors"] else None)


def marks(exercise: Markable, sources: Iterable[str], pictures: bool = False, unseen: bool = False) -> Iterator[Mark]:
    """A mark for each source. It is drawn in software, so that every teacher's computer gives the same.

    With `unseen`, an answer must also bear out its mark on trials that no student has.

    An answer fails if the browser has worked on it for too long, or has stopped under it twice. Once may have been the
    computer's doing. Raises ShaderError if the solution does not compile, ValueError if the starter passes, and
    RenderError if there is no browser.
    """
    waiting = list(sources)[::-1]
    stops = 0
    while waiting:
        is_open = False
        try:
            with copies.opened(exercise.snapshot, SIZE, device="software") as copy:
                is_open = True
                while waiting:
                    mark = _mark(copy, waiting[-1], pictures, unseen)
                    if mark.verdict.get("isFaulty"):
                        raise ValueError(f"{exercise.title}: {mark.verdict['feedback']}")
                    yield mark
                    waiting.pop()
                    stops = 0
        except ShaderError as error:
            error.add_note(f"This is the solution of {exercise.name or 'the exercise'}.")
            raise
        except RenderError as error:
            if not is_open or isinstance(error, StarvedError):
                raise
            stops += 1
            if stops > 1 or isinstance(error, OverworkedError):
                yield Mark({"score": 0, "passed": False, "feedback": str(error), "errors": []})
                waiting.pop()
                stops = 0


def review(exercise: Markable, solution: str, mistakes: Iterable[str]) -> None:
    """Raises as `marks` does, and ValueError for a known mistake that does not compile or is no mistake."""
    _, *others = (mark.verdict for mark in marks(exercise, [solution, *mistakes]))
    for number, verdict in enumerate(others, 1):
        if verdict["errors"]:
            line, message = (verdict["errors"][0][name] for name in ("line", "message"))
            raise ValueError(f"{exercise.title}: its mistake {number} does not compile. Line {line}: {message}")
        if verdict["passed"]:
            raise ValueError(f"{exercise.title}: its mistake {number} passes, as it draws what the solution does.")
