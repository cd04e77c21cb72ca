"""The one queue by which bytes go to a page: a sky's tiles, a film's parts, and what a reloaded page lacks.

It sends things in the order given, until it has sent enough. The page's half is `frontend/assets/requests.ts`.
"""

import math
import time
from collections.abc import Callable, Iterable
from itertools import groupby, islice
from operator import itemgetter
from typing import Protocol

from nbsky.sky.model.wire import Part

#: Colab drops larger messages than 1 MB, and they grow by a third on the way. A server's pings also wait behind each.
MESSAGE_BYTES = 700_000


class Source(Protocol):
    """Something that has parts to send, each with a name."""

    #: How many to send at a time. Tiles are cut together, on several threads, and the page hears of each batch.
    @property
    def batch_size(self) -> int: ...

    def page_lacks(self, part: str) -> bool: ...

    def send_parts(self, parts: list[str]) -> int:
        """Returns how many bytes that was."""


Item = tuple[Source, str]
#: Makes parts, given their names.
Maker = Callable[[list[str]], list[Part]]


def send(items: Iterable[Item], allowance: float = math.inf, seconds: float = math.inf) -> int:
    """Send those that the page lacks, until about `allowance` bytes have gone or `seconds` have passed.

    Returns how many bytes that was. `items` may be very many, and are looked at only as far as they are sent.
    """
    total, end = 0, time.monotonic() + seconds
    for source, run in groupby(items, itemgetter(0)):
        lacking = (part for _, part in run if source.page_lacks(part))
        while parts := list(dict.fromkeys(islice(lacking, source.batch_size))):
            if total >= allowance or time.monotonic() > end:
                return total
            total += source.send_parts(parts)
    return total


class Stream:
    """Parts for a page that keeps them itself, so that no model need hold them. `emit` gets each, after its name."""

    def __init__(self, make: Maker, emit: Callable[[str, Part], object], batch_size: int = 1) -> None:
        self._make, self._emit, self.batch_size = make, emit, batch_size

    def page_lacks(self, part: str) -> bool:
        return True

    def send_parts(self, parts: list[str]) -> int:
        made = self._make(parts)
        for name, part in zip(parts, made, strict=True):
            self._emit(name, part)
        return sum(len(part.data) for part in made)
