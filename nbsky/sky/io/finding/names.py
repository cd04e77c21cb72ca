"""Group file names into sets of six faces.

Files belong together when their names are the same but for a word that names a face. So a prefix may be
anything, even `rooftop` or `left_bank`, and needs no separator.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ...layout.table import GL_NAMES, NUMBERS, QUAKE_NAMES, SHADERTOY_NAMES, WORDS

Names = tuple[str, ...]

# Best first, for packs that ship a sky in several formats. The last few only earn a helpful error.
SUFFIXES = (
    *(".exr", ".hdr", ".pic", ".rgbe", ".png", ".tga", ".tif", ".tiff", ".bmp", ".jpg", ".jpeg", ".jpe"),
    *(".jfif", ".webp", ".avif", ".dds", ".ktx2", ".gif", ".ktx", ".vtf", ".heic", ".jxl"),
)


def _axis(name: str) -> str:
    sign = "(?:positive|plus|pos|p)" if name[0] == "p" else "(?:negative|minus|neg|n|m)"
    return f"{sign}[-_ .]?{name[1]}|{name[1]}[-_ .]?{sign}"


# For the names that a layout writes, the spellings that are read. Of two full matches, the first wins.
_SPELLINGS: list[tuple[Names, list[str]]] = [
    (QUAKE_NAMES, ["rt", "ft|fr", "lf|lt", "bk", "up|tp", "dn|dw|bt"]),
    (
        WORDS,
        [
            "front|forward|fwd",
            "right",
            "backward|back|rear",
            "left",
            "up|top|zenith",
            "down|bottom|bot|nadir",
        ],
    ),
    (GL_NAMES, [_axis(name) for name in GL_NAMES]),
    (GL_NAMES, [f"[{sign}]{axis}" for axis in "xyz" for sign in "+-"]),
    (GL_NAMES, [f"{axis}[{sign}]" for axis in "xyz" for sign in "+-"]),
    (WORDS, ["north", "east", "south", "west", "up|top", "down|bottom"]),
    (WORDS, ["f", "r", "b", "l", "u", "d"]),
    (WORDS, ["n", "e", "s", "w", "u|t|up|top", "d|b|down|bottom"]),
]
_NUMBERED, _SHADERTOY = len(_SPELLINGS), len(_SPELLINGS) + 1
_NAMES = [*(names for names, _ in _SPELLINGS), NUMBERS, SHADERTOY_NAMES]


class FaceSet(NamedTuple):
    names: Names  # as a layout spells them
    paths: dict[str, PurePosixPath]  # by those names; some may be missing
    members: frozenset[PurePosixPath]  # with the same faces in other formats

    @property
    def missing(self) -> list[str]:
        return [name for name in self.names if name not in self.paths]


def face_sets(paths: Iterable[PurePosixPath], prefer: str = "") -> list[FaceSet]:
    """Every set with at least two faces, fullest first. No file is in two. `prefer` is a suffix."""
    groups: dict[tuple[int, bool, PurePosixPath, tuple[str, str]], dict[int, list[PurePosixPath]]] = {}
    for path in paths:
        for scheme, loose, rest, slot in _readings(path.stem.lower()):
            groups.setdefault((scheme, loose, path.parent, rest), {}).setdefault(slot, []).append(path)

    found = []
    for (scheme, *_), slots in sorted(groups.items(), key=lambda group: group[0][:2]):
        if len(slots) < 2 or any(len({path.stem.lower() for path in same}) > 1 for same in slots.values()):
            continue
        names = _NAMES[scheme]
        if scheme == _SHADERTOY and (0 not in slots or max(slots) > 5):
            continue
        first = 1 if names is NUMBERS and 0 not in slots and 6 in slots else 0
        members = frozenset(path for same in slots.values() for path in same)
        if max(slots) - first < 6 and len({path.stem.lower() for path in members}) == len(slots):
            chosen = {names[slot - first]: _best(same, prefer, members) for slot, same in slots.items()}
            found.append(FaceSet(names, chosen, members))

    sets: list[FaceSet] = []
    taken: set[PurePosixPath] = set()
    for candidate in sorted(found, key=lambda candidate: len(candidate.missing)):
        if taken.isdisjoint(candidate.members):
            sets.append(candidate)
            taken |= candidate.members
    return sets


def kin_of(stem: str) -> Callable[[str], bool]:
    """A quick test that every sibling of a file passes, so that a folder of thousands need not be parsed."""
    frames = {rest for _, _, rest, slot in _readings(stem.lower()) if slot <= 6}

    def is_related(other: str) -> bool:
        bare = _bare(other.lower())
        return any(bare.startswith(before) and bare.endswith(after) for before, after in frames)

    return is_related


def _readings(stem: str) -> Iterator[tuple[int, bool, tuple[str, str], int]]:
    """Each way to see a face in a name: the scheme, whether loosely, the rest of the name, and the face."""
    for scheme, (_, spellings) in enumerate(_SPELLINGS):
        for slot, spelling in enumerate(spellings):
            # A lone letter counts only as the last one of a word.
            pattern = f"(?=({spelling})(?![a-z]))" if len(spellings[0]) == 1 else f"(?=({spelling}))"
            for match in re.finditer(pattern, stem):
                before, after = stem[: match.start(1)], stem[match.end(1) :]
                yield scheme, False, (_bare(before), _bare(after)), slot
                # Some tools name each face twice, as in sky_right1 or Sky_2_Left+X.
                before, after = (
                    re.sub(r"(?<!\d)\d[\W_]*$", "", before),
                    re.sub(r"^[\W_]*(\d|[xyz])(?!\d)", "", after),
                )
                yield scheme, True, (_bare(before), _bare(after)), slot
    for match in re.finditer(r"\d+", stem):
        yield (
            _NUMBERED,
            False,
            (_bare(stem[: match.start()]), _bare(stem[match.end() :])),
            int(match[0][:18]),
        )
    yield _SHADERTOY, False, (_bare(stem), ""), 0
    if numbered := re.fullmatch(r"(.+)_([1-9])", stem):
        yield _SHADERTOY, False, (_bare(numbered[1]), ""), int(numbered[2])


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _best(paths: list[PurePosixPath], prefer: str, members: Iterable[PurePosixPath]) -> PurePosixPath:
    """Of one face's files, that in the preferred format, or else in the best of those that most faces have."""
    counts = Counter(member.suffix.lower() for member in members)

    def rank(path: PurePosixPath) -> tuple[bool, int, int]:
        suffix = path.suffix.lower()
        return suffix != prefer.lower(), -counts[suffix], (*SUFFIXES, suffix).index(suffix)

    return min(paths, key=rank)


def named_face(key: object) -> str | None:
    """The face that a dict's key means: a word for it, or its first letter."""
    text = str(key).strip().lower()
    spellings = zip(WORDS, _SPELLINGS[1][1], strict=True)
    return next((name for name, spelling in spellings if re.fullmatch(f"{spelling}|{name[0]}", text)), None)
