"""What everything that moves has in common. The page's half is `frontend/assets/reel.ts`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nbsky.sky.model.wire import Part

#: Over nine hours at 30 a second.
MAX_FRAMES = 1_000_000
#: Seconds by which a time may fall short of a frame's start through rounding alone.
_SAME = 1e-6


class Timing(NamedTuple):
    """When frames start. With no `fps`, time does not move them. `starts` is for those that are not evenly spaced."""

    length: int
    fps: float | None
    starts: np.ndarray | None = None

    @classmethod
    def of(cls, starts: np.ndarray, end: float) -> Timing:
        """From seconds, which begin at 0."""
        return cls(len(starts), len(starts) / end, starts)

    @property
    def duration(self) -> float:
        return self.length / (self.fps or 1)

    def start(self, index: int) -> float:
        if self.starts is None or index >= self.length:
            return index / (self.fps or 1)
        return float(self.starts[index])

    def part(self, frames: range) -> Timing:
        """Frames that do not follow each other are evenly spaced."""
        if self.starts is None or frames.step != 1:
            return Timing(len(frames), self.fps)
        first = self.start(frames.start)
        return Timing.of(self.starts[frames.start : frames.stop] - first, self.start(frames.stop) - first)

    def frame_at(self, seconds: float) -> int:
        if self.starts is None:
            return int((seconds + _SAME) * (self.fps or 1))
        return int(np.searchsorted(self.starts, seconds + _SAME)) - 1


class Reel(ABC):
    """A part's name is a word and a number, such as "frame 12"."""

    #: What to call it in a message.
    name: str
    #: Equal for reels with the same content.
    fingerprint: str
    timing: Timing
    #: Whether its parts take so long to make that a page should ask for them.
    is_slow = False

    def info(self) -> dict[str, Any]:
        """What a page must know before any part."""
        length, fps, starts = self.timing
        return {"length": length, "fps": fps, "uneven": starts is not None}

    def part(self, name: str) -> Part:
        """Raises SkyError if the file is damaged there."""
        kind, _, number = name.partition(" ")
        if kind == "starts":
            return Part({}, np.asarray(self.timing.starts, "<f8").tobytes())
        if not number.isdecimal():
            raise ValueError(f"There is no part {name!r}.")
        return self._part(kind, int(number))

    @abstractmethod
    def _part(self, kind: str, number: int) -> Part: ...

    def essentials(self) -> list[str]:
        """The parts that a page needs whichever frame it shows."""
        return ["starts"] * (self.timing.starts is not None)

    def parts_at(self, index: int) -> list[str]:
        """The parts that show one frame."""
        return [f"frame {index}"]

    def parts_from(self, index: int) -> Iterator[str]:
        """All that a page with no Python needs, in the order of playing from a frame. Some come more than once."""
        for step in range(self.timing.length):
            yield from self.parts_at((index + step) % self.timing.length)
