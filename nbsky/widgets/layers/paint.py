"""A layer's paint: the strokes, how far each has faded, and the steps that can be undone.

This is the one record of it. A page at rest shows exactly these strokes at these strengths, and so does `mask()`.
"""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from nbsky.widgets.layers.strokes import Stroke

MAX_UNDO = 100
_order = count(1)

#: Strokes that come before some number, and after the last such pair's, have faded to some strength.
Faded = list[tuple[int, float]]


class Step(NamedTuple):
    """What there was before a stroke, a clearing or a fade. One `gesture` may make a step in several layers."""

    order: int
    gesture: object
    first: int
    end: int
    faded: Faded
    is_fade: bool


class Paint:
    def __init__(self) -> None:
        #: By number. Those from `first` up to `end` show, and earlier ones wait in case a clearing is undone.
        self.strokes: dict[int, Stroke] = {}
        self.first = self.end = 0
        self.faded: Faded = []
        #: Rises whenever paint that has been drawn is taken back.
        self.revision = 0
        self.steps: deque[Step] = deque()
        self._oldest = 0

    def _begin(self, gesture: object = None, is_fade: bool = False) -> None:
        if gesture is not None and self.steps and self.steps[-1].gesture == gesture:
            return
        order = next(_order)
        self.steps.append(Step(order, order if gesture is None else gesture, self.first, self.end, self.faded, is_fade))
        if len(self.steps) > MAX_UNDO:
            self.steps.popleft()
            while self._oldest < self.steps[0].first:
                del self.strokes[self._oldest]
                self._oldest += 1

    def add(self, stroke: Stroke, gesture: object = None) -> None:
        """Strokes of one `gesture` are undone together."""
        self._begin(gesture)
        self.strokes[self.end] = stroke
        self.end += 1

    def clear(self, gesture: object = None) -> None:
        if self.first < self.end:
            self._begin(gesture)
        self.first, self.faded = self.end, []
        self.revision += 1  # A page may have a trail of its own.

    def start_fading(self) -> None:
        if self.first < self.end:
            self._begin(is_fade=True)

    def fade(self, faded: Faded) -> None:
        """As a page has drawn it. Of two pages, the one that is further on counts."""
        steps = sorted({*self.faded, *((min(int(end), self.end), float(strength)) for end, strength in faded)})
        kept: Faded = []
        for end, strength in steps:  # No stroke is stronger than a later one.
            while kept and kept[-1][1] >= strength:
                kept.pop()
            if end > (kept[-1][0] if kept else self.first) and strength < 1:
                kept.append((end, strength))
        self.faded = kept

    def undo(self) -> Step | None:
        if not self.steps:
            return None
        step = self.steps.pop()
        for number in range(step.end, self.end):
            del self.strokes[number]
        # Taking a stroke back does not bring back others that have faded meanwhile.
        faded = [] if step.is_fade or step.first < self.first else self.faded
        self.first, self.end, self.faded = step.first, step.end, step.faded
        self.fade(faded)
        self.revision += 1
        return step

    def showing(self) -> Iterator[tuple[Stroke, float]]:
        """Each stroke, with its strength."""
        start = self.first
        for end, strength in [*self.faded, (self.end, 1.0)]:
            yield from ((self.strokes[number], strength) for number in range(start, end) if strength)
            start = end

    def describe(self) -> dict[str, Any]:
        """`Painted` in `frontend/widgets/skybox/layers/description.ts`."""
        numbers = {"first": self.first, "end": self.end, "revision": self.revision}
        return numbers | {"faded": self.faded, "undoable": bool(self.steps)}
