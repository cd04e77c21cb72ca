"""Skies that move, as a page gets them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from nbsky.digests import digest
from nbsky.media.reel import Reel
from nbsky.media.sequence import Sequence
from nbsky.sky import Sky
from nbsky.sky.io import packing
from nbsky.sky.io.flat import flat_part
from nbsky.sky.model.tone import tonemap
from nbsky.sky.model.wire import Part

_THUMBNAIL = 192
#: An export has thumbnails for a sequence of up to this many frames.
_MOST_THUMBNAILS = 500


class FlatSky:
    """One sky in a loop. `is_lit` says that there are objects, for which its light must be measured."""

    def __init__(self, sky: Sky, is_lit: bool) -> None:
        self._sky, self._is_lit = sky, is_lit
        self.fingerprint = digest(sky.fingerprint, is_lit)

    def part(self) -> Part:
        note, data = flat_part(self._sky._atlas, is_hurried=True)
        return Part(note | {"lighting": self._sky.lighting().described() if self._is_lit else None}, data)


class SkyReel(Reel):
    """A sequence that is no video. Each "frame" has a "thumbnail"."""

    is_slow = True

    def __init__(self, sequence: Sequence, is_lit: bool) -> None:
        self._sequence, self._is_lit = sequence, is_lit
        self.name, self.timing = sequence._title, sequence._timing
        self.fingerprint = digest(sequence._fingerprint, is_lit)

    def info(self) -> dict[str, Any]:
        return super().info() | {"named": True}

    def essentials(self) -> list[str]:
        return [*super().essentials(), "names 0"]

    def _part(self, kind: str, number: int) -> Part:
        if kind == "names":
            return Part({}, json.dumps(self._sequence.names).encode())
        sky = self._sequence[number]
        if kind == "thumbnail":
            return packing.jpeg(tonemap(sky.preview().equirect(_THUMBNAIL))).part()
        note, data = flat_part(sky._atlas)
        return Part(note | {"lighting": sky.lighting().described() if self._is_lit else None}, data)

    def parts_from(self, index: int) -> Iterator[str]:
        for name in super().parts_from(index):
            yield name
            yield from [name.replace("frame", "thumbnail")] * (self.timing.length <= _MOST_THUMBNAILS)


def reel_of(sequence: Sequence, is_lit: bool) -> Reel:
    return sequence._spherical.reel if sequence._video else SkyReel(sequence, is_lit)
