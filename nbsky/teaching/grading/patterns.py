"""The wrong pictures that a class draws most often."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from nbsky.teaching.grading.gradebook import Row

#: Levels in 255 by which two sketches of one picture may differ, as when its edges are smoothed otherwise.
_ALIKE = 16
_SHOWN = 3


def _groups(rows: list[Row]) -> list[list[Row]]:
    """The rows failed the same check, so their pictures were drawn on the same inputs."""
    sketches = np.array([np.frombuffer(row.sketch, np.uint8) for row in rows], np.int16)
    left, groups = np.arange(len(rows)), []
    while len(left):
        is_alike = np.abs(sketches[left] - sketches[left[0]]).max(axis=1) <= _ALIKE
        groups.append([rows[at] for at in left[is_alike]])
        left = left[~is_alike]
    return groups


def commonest(rows: Sequence[Row]) -> dict[str, list[list[Row]]]:
    """For each exercise, the largest groups of answers that draw one wrong picture."""
    by_check: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        if row.sketch and not row.passed:
            by_check[row.exercise, row.check].append(row)
    found: dict[str, list[list[Row]]] = defaultdict(list)
    for (exercise, _), own in by_check.items():
        found[exercise] += _groups(own)
    return {exercise: sorted(groups, key=len, reverse=True)[:_SHOWN] for exercise, groups in found.items()}
