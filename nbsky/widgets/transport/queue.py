"""The one queue by which bytes go to a page: a sky's tiles, and what a reloaded page lacks.

It sends things in the order given, until it has sent enough. The page's half is `frontend/assets/requests.ts`.
"""

import math
from collections.abc import Callable, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Protocol

from nbsky.sky.io.tiles import Tiles
from nbsky.sky.model.wire import Picture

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


def send(items: Iterable[Item], allowance: float = math.inf) -> int:
    """Send those that the page lacks, until about `allowance` bytes have gone. Returns how many bytes that was."""
    total = 0
    for source, run in groupby(dict.fromkeys(items), itemgetter(0)):
        parts = [part for _, part in run if source.page_lacks(part)]
        while parts and total < allowance:
            count = source.batch_size
            total += source.send_parts(parts[:count])
            del parts[:count]
    return total


class TileStream:
    """A sky's tiles for a page that keeps them itself, so that no model need hold them. `emit` gets each."""

    batch_size = 4

    def __init__(self, tiles: Tiles, emit: Callable[[str, Picture], object]) -> None:
        self._tiles, self._emit = tiles, emit

    def page_lacks(self, part: str) -> bool:
        return True

    def send_parts(self, parts: list[str]) -> int:
        pictures = self._tiles.pictures(map(self._tiles.place, parts))
        for name, picture in zip(parts, pictures, strict=True):
            self._emit(name, picture)
        return sum(len(picture.data) for picture in pictures)
