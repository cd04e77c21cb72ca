"""From an exercise to its sealed copy, or to its file."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from nbsky.glsl.includes import gather
from nbsky.teaching.marking import review
from nbsky.teaching.sealing import file
from nbsky.teaching.sealing.recording import record
from nbsky.teaching.sealing.seal import Seal

if TYPE_CHECKING:
    from nbsky.teaching.exercise import Exercise


def _seal_of(exercise: Exercise) -> Seal:
    """Raises ValueError if it must not be given out."""
    markable, folders = exercise._markable(), exercise._folders
    includes = gather(exercise._public, folders)
    if private := gather([*exercise._public, exercise.solution], folders).files.keys() - includes.files.keys():
        raise ValueError(
            f"{markable.title} cannot be sealed: only its solution includes {min(private)}. If students may read "
            "that file, include it in the starter too. If not, put its code into the solution."
        )
    review(markable, exercise.solution, exercise.mistakes)
    words = list(exercise.mistakes.values())
    return Seal(markable.key, markable.origin["code"], exercise._rules.settings(), includes, words, *record(markable))


def sealed_copy(exercise: Exercise) -> Exercise:
    return exercise if exercise.sealed else exercise._twin(exercise._arguments, _seal_of(exercise))


def sealed_file(exercise: Exercise) -> bytes:
    """Its pictures are drawn from its channels as they will come out of the file."""
    if exercise._rules.seal:
        return file.pack(exercise._arguments, exercise._rules.seal)
    stored = file.as_stored(exercise._arguments)
    twin = exercise._twin(stored, exercise.solution, mistakes=exercise.mistakes, include=exercise._folders)
    with closing(twin):
        return file.pack(exercise._arguments, _seal_of(twin))
