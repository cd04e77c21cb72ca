"""Tell the previews in a pack from its skies. A name alone is not enough: there is a Thumb Butte."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from typing import NamedTuple

_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])")  # also the parts of CamelCase
_PREVIEW = re.compile(r"(preview|thumb|thumbnail|screenshot|icon|logo|banner|title|header)s?")
_FILLER = {"sky", "skybox", "image", "img", "pack", "small", "large", "at", "x", "k"}
_SMALL = 1024  # pixels across


class Candidate(NamedTuple):
    path: PurePosixPath
    size: tuple[int, int]
    is_face: bool

    @property
    def pixel_count(self) -> int:
        return self.size[0] * self.size[1] * (6 if self.is_face else 1)


def without_previews(candidates: list[Candidate], place: str) -> set[PurePosixPath]:
    """The paths of those that are not there only to show another. `place` names their folder or zip."""
    plain = [c for c in candidates if not any(map(_PREVIEW.fullmatch, _words(str(c.path))))]
    if not plain:
        return {candidate.path for candidate in candidates}
    faces = [candidate for candidate in plain if candidate.is_face]
    largest, face_width = max(c.pixel_count for c in plain), max((face.size[0] for face in faces), default=0)
    common = _FILLER | _words(re.split(r"[/\\]", place)[-1])
    of_plain, of_faces = (common.union(*(_words(str(c.path)) for c in group)) for group in (plain, faces))

    def is_preview(candidate: Candidate) -> bool:
        parts = [_words(part) for part in candidate.path.with_suffix("").parts]
        named = [words for words in parts if any(map(_PREVIEW.fullmatch, words))]
        # Called a preview, and either small or called nothing that the real skies are not.
        if named and candidate.size[0] <= _SMALL and candidate.pixel_count < largest / 2:
            return True
        if any(all(map(_PREVIEW.fullmatch, words - of_plain)) for words in named):
            return True
        # Beside faces: far smaller than one of them, or no larger and named after them.
        return not candidate.is_face and max(candidate.size) <= face_width / (1 if parts[-1] <= of_faces else 2)

    return {candidate.path for candidate in candidates if not is_preview(candidate)}


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}
