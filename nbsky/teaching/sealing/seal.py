"""What a sealed exercise has in place of its solution. `frontend/widgets/exercise/seal.ts` reads it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from nbsky.digests import digest
from nbsky.glsl.includes import Includes
from nbsky.sky.model.wire import Part, Picture


@dataclass(frozen=True)
class Seal:
    #: Those of the exercise that it was made from, so that the same answers fit both.
    key: str
    code: str
    settings: list[dict[str, Any]]
    includes: Includes
    #: What to say for each known mistake.
    mistakes: list[str]
    #: As `frontend/widgets/exercise/recording.ts` makes them. They name the pictures by number.
    checks: dict[str, Any]
    pictures: list[Picture]

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(picture.data for picture in self.pictures))

    def part(self) -> Part:
        """All the pictures, end to end."""
        places = pairwise(accumulate((len(picture.data) for picture in self.pictures), initial=0))
        notes = [each.part(start=start, end=end).note for each, (start, end) in zip(self.pictures, places, strict=True)]
        return Part({"pictures": notes}, b"".join(picture.data for picture in self.pictures))
