"""Tells work that will never end from work that is only slow, however busy the computer is."""

from dataclasses import dataclass

from nbsky.output.errors import OverworkedError, StarvedError

#: A browser that gets no processor time for this many times the patience is waiting for something that will not come.
_STARVED = 20


@dataclass
class Reading:
    """The time in seconds, the processor seconds that the browser has had, and how much it has finished."""

    time: float
    processor: float
    finished: int


class Watchdog:
    """Counts only the seconds in which the browser really ran. Those that went to other programs, or to sleep, do not.

    `patience` is how many it may take to finish any part of its work, and `limit` how many for the whole.
    """

    def __init__(self, first: Reading, in_software: bool, patience: float, limit: float) -> None:
        self._last, self._in_software = first, in_software
        self._patience, self._limit = patience, limit
        self._worked = self._stuck = self._waited = 0.0

    def check(self, now: Reading) -> None:
        """Call about twice a second. Raises RenderError when it is time to give up."""
        last, self._last = self._last, now
        # A longer gap means that this process was not running either.
        waited = min(now.time - last.time, 1)
        # A real GPU works without the processor, so there the clock is all that there is to go by.
        worked = min(waited, max(0, now.processor - last.processor)) if self._in_software else waited
        self._worked += worked
        is_stuck = now.finished == last.finished
        self._stuck, self._waited = (self._stuck + worked, self._waited + waited) if is_stuck else (0, 0)
        if self._stuck > self._patience:
            raise OverworkedError(
                f"The GPU worked for {self._patience:g} seconds and finished no part of the picture. "
                "That is what a loop that never ends does."
            )
        if self._worked > self._limit:
            raise OverworkedError(f"The GPU worked on it for {self._limit:g} seconds. A very long loop would do that.")
        if self._waited > _STARVED * self._patience:
            raise StarvedError(f"The browser has done next to nothing for {self._waited:.0f} seconds. Try again.")
