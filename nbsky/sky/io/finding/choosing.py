"""Pick the one sky among the pictures of a folder or a zip."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import SkyError
from ...layout.detection import detect, fits, is_panorama_shaped, is_two_to_one, sheet_shape
from ...layout.table import NUMBERS, Layout
from ..formats.decoding import sky_rasters
from ..formats.signatures import READABLE
from .entries import Entry
from .names import FaceSet, Names, face_sets

_PREVIEW = re.compile(r"preview|thumb|screenshot|(?<![a-z])(icon|logo|banner)s?(?![a-z])", re.IGNORECASE)
_MAX_LISTED = 20
_MAX_TRIED = 8


class Choice(NamedTuple):
    entries: list[Entry]  # one, or six in the order of `names`
    names: Names = ()


def choose_from(place: str, entries: list[Entry], layout: Layout | None) -> Choice:
    """The only sky in a folder or zip."""
    if not entries:
        raise SkyError(f"There are no pictures in {place}. The supported formats are {READABLE}.")
    if len(entries) == 1 and not (layout and layout.names):
        return Choice(entries)
    by_path = {entry.path: entry for entry in entries}
    wants_sheet = layout is not None and not layout.names
    sets = [] if wants_sheet else face_sets(by_path)
    sets = [found for found in sets if _is_cube(found, [by_path[path] for path in found.paths.values()])]
    in_sets = {path for found in sets for path in found.members}
    sets = [found for found in sets if not _is_preview(min(found.members))] or sets
    whole = [Choice([by_path[s.paths[name]] for name in s.names], s.names) for s in sets if not s.missing]
    loose = [] if layout and layout.names else [entry for entry in entries if entry.path not in in_sets]
    proper = [entry for entry in loose if not _is_preview(entry.path)]

    sizes = (by_path[next(iter(found.paths.values()))].picture_size() for found in sets)
    face_width = max((size[0] for size in sizes if size), default=0)
    singles = _likely_skies(proper, face_width, layout)
    if not (singles or sets):
        singles = _likely_skies(loose, 0, layout)
    skies = whole + [Choice([entry]) for entry in singles]
    if len(skies) > 1:
        lines = [f"  {sky.entries[0].name}{' (six faces)' if sky.names else ''}" for sky in skies]
        more = [f"  and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
        head = f"{place} holds several skies. Open one of these {len(skies)}:"
        raise SkyError("\n".join([head, *lines[:_MAX_LISTED], *more]))
    if skies:
        return skies[0]
    if sets:
        raise _incomplete(place, sets[0])
    examples = ", ".join(str(entry.path) for entry in entries[:6])
    raise SkyError(
        f"No sky in {place}: none of its pictures ({examples}) is a panorama or a cube sheet, and no six are "
        "named as faces. Pass a dict to name the faces, or one file with layout=."
    )


def choose_around(entry: Entry, others: list[Entry], layout: Layout | None) -> Choice:
    """The sky that a file is, or is one face of."""
    by_path = {other.path: other for other in [*others, entry]}
    for found in face_sets(by_path, entry.path.suffix):
        if entry.path not in found.members:
            continue
        if layout or _is_cube(found, [entry]):
            if found.missing:
                raise _incomplete(entry.name.removesuffix(entry.path.name) or "this folder", found)
            return Choice([by_path[found.paths[name]] for name in found.names], found.names)
    return Choice([entry])


def _is_cube(found: FaceSet, entries: list[Entry]) -> bool:
    """Names alone can mislead: sky_1 to sky_6 may be six panoramas, and car_left and car_right two photos."""
    if not found.missing and found.names is not NUMBERS:
        return True
    if len(found.paths) < 3 and found.names is NUMBERS:
        return False
    is_stereo = bool(found.missing) and _is_square(entries[0]) and _opens(entries[0])
    return not is_stereo and all(map(_is_square, entries))


def _is_preview(path: PurePosixPath) -> bool:
    return bool(_PREVIEW.search(str(path)))


def _is_square(entry: Entry) -> bool:
    size = entry.picture_size()
    return size is not None and fits(size, (1, 1))


def _likely_skies(entries: list[Entry], face_width: int, layout: Layout | None) -> list[Entry]:
    """Those of the pictures that are skies by themselves. Any faces beside them are `face_width` wide."""
    sizes = {entry: entry.picture_size() for entry in entries}
    sized = {entry: size for entry, size in sizes.items() if size}
    if layout and layout.is_cube and not layout.suffix:
        return [entry for entry, size in sized.items() if fits(size, layout.shape)]
    # A picture no larger than a face, beside those faces, is a preview whatever it is called.
    sized = {entry: size for entry, size in sized.items() if max(size) > face_width}
    skies = [entry for entry, size in sized.items() if is_two_to_one(size)]
    # Only their pixels tell sheets from photos. In a folder full of those, the largest few will do.
    doubtful = [entry for entry, size in sized.items() if sheet_shape(size) or fits(size, (1, 1))]
    skies += filter(_opens, sorted(doubtful, key=lambda entry: -entry.size)[:_MAX_TRIED])
    if skies or face_width:
        return sorted(skies)
    # Failing those, what may be a banner, and then what cannot be read, for the error that says why.
    wide = [entry for entry, size in sized.items() if is_panorama_shaped(size)]
    return wide or [entry for entry, size in sizes.items() if not size][:1]


def _opens(entry: Entry) -> bool:
    try:
        detect(sky_rasters([entry.load()], None)[0], None)
    except SkyError:
        return False
    return True


def _incomplete(place: str, found: FaceSet) -> SkyError:
    meanings = {
        "py": "up",
        "ny": "down",
        "px": "right",
        "nx": "left",
        "pz": "front",
        "nz": "back",
        "dn": "down",
    }
    missing = " or ".join(f"'{name}'" + (f" ({meanings[name]})" if name in meanings else "") for name in found.missing)
    files = ", ".join(path.name for path in found.paths.values())
    return SkyError(
        f"No {missing} face in {place}: found {files}. Add what is missing, or pass a dict to name the faces."
    )
