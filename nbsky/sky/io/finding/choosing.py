"""Pick the one sky among the pictures of a folder or a zip."""

from __future__ import annotations

from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from ...errors import NotASkyError, SkyError
from ...layout.detection import detect, is_sky_by_itself
from ...layout.shapes import fits, is_panorama_shaped, is_two_to_one, sheet_shape
from ...layout.table import NUMBERS, SHADERTOY_NAMES, Layout
from ...model.atlas import preview_factor
from ...model.raster import Raster
from ...model.resizing import resize
from ...model.tone import tonemap
from ..formats.decoding import sky_rasters
from ..formats.signatures import READABLE
from .entries import Entry
from .names import FaceSet, Names, face_sets
from .previews import Candidate, without_previews

_MAX_LISTED = 20
_MAX_TRIED = 8  # pictures of each shape whose pixels are looked at


class Choice(NamedTuple):
    entries: list[Entry]  # one, or six in the order of `names`
    names: Names = ()


def choose_from(place: str, entries: list[Entry], layout: Layout | None) -> Choice:
    """The only sky in a folder or zip."""
    if not entries:
        advice = "A video is opened by its own name."
        raise SkyError(f"There are no pictures in {place}. The supported formats are {READABLE}. {advice}")
    if len(entries) == 1 and not (layout and layout.names):
        return Choice(entries)
    by_path = {entry.path: entry for entry in entries}
    wants_sheet = layout is not None and not layout.names
    sets = [] if wants_sheet else face_sets(by_path)
    sets = [found for found in sets if is_cube(found, [by_path[path] for path in found.paths.values()])]
    in_sets = {path for found in sets for path in found.members}
    loose = [] if layout and layout.names else [entry for entry in entries if entry.path not in in_sets]
    singles = _likely_skies(loose, layout, alone=not sets)

    firsts = [by_path[min(found.paths.values())] for found in sets]
    candidates = [Candidate(e.path, e.picture_size() or (0, 0), i < len(sets)) for i, e in enumerate(firsts + singles)]
    proper = without_previews(candidates, place)
    sets = [found for found, first in zip(sets, firsts, strict=True) if first.path in proper]
    skies = [version for found in sets if not found.missing for version in _versions(found, by_path)]
    skies += [Choice([entry]) for entry in singles if entry.path in proper]
    if len(skies) > 1:
        lines = [f"  {sky.entries[0].name}{' (six faces)' if sky.names else ''}" for sky in skies]
        more = [f"  and {len(lines) - _MAX_LISTED} more"] if len(lines) > _MAX_LISTED else []
        head = f"{place} holds several skies. Flip through them with nbsky.Skybox(), or open one of these {len(skies)}:"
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
        siblings = [by_path[path] for path in found.paths.values() if path != entry.path]
        if layout or is_cube(found, [entry, *siblings]):
            if found.missing:
                raise _incomplete(entry.name.removesuffix(entry.path.name) or "this folder", found)
            return _choice(found, by_path)
    return Choice([entry])


def _choice(found: FaceSet, by_path: dict[PurePosixPath, Entry]) -> Choice:
    return Choice([by_path[found.paths[name]] for name in found.names], found.names)


def is_cube(found: FaceSet, entries: list[Entry]) -> bool:
    """Names alone can mislead: sky_1 to sky_6 may be six panoramas, and car_left and car_right two photos."""
    only_counted = found.names in (NUMBERS, SHADERTOY_NAMES)
    if not found.missing and not only_counted:
        return any(map(_is_square, entries)) or not _opens(entries[0])
    if (len(found.paths) < 3 and only_counted) or not all(map(_is_square, entries)):
        return False
    if found.missing:
        return not _opens(entries[0])
    with suppress(SkyError):
        return not is_sky_by_itself(_raster(entries[0]))
    return True  # and opening it says what is wrong


def _is_square(entry: Entry) -> bool:
    size = entry.picture_size()
    return size is not None and fits(size, (1, 1))


def _versions(found: FaceSet, by_path: dict[PurePosixPath, Entry]) -> list[Choice]:
    """The set in its best format, and in each other one that shows a different sky."""
    versions = [_choice(found, by_path)]
    for suffix in sorted({path.suffix.lower() for path in found.members}):
        for other in face_sets(path for path in found.members if path.suffix.lower() == suffix):
            if not other.missing and not _look_alike(versions[0].entries[0], by_path[other.paths[other.names[0]]]):
                versions.append(_choice(other, by_path))
    return versions


def _look_alike(one: Entry, other: Entry) -> bool:
    """Whether two files show one picture, whatever their sizes and however HDR was brought to 8 bits."""
    if one == other:
        return True
    try:
        rasters = _raster(one), _raster(other)
        a, b = (resize(tonemap(r.reduced(preview_factor(r.size[0], 64))), (16, 16)).astype(float) for r in rasters)
    except SkyError:
        return True  # such as a copy in a format for game engines
    if np.abs(a - b).mean() < 3:
        return True
    a, b = a - a.mean(axis=(0, 1)), b - b.mean(axis=(0, 1))
    return bool((a * b).sum() > 0.95 * np.sqrt((a * a).sum() * (b * b).sum()))


def _likely_skies(entries: list[Entry], layout: Layout | None, alone: bool) -> list[Entry]:
    """Those of the pictures that are skies by themselves. They are `alone` if no faces lie beside them."""
    sizes = {entry: entry.picture_size() for entry in entries}
    sized = {entry: size for entry, size in sorted(sizes.items(), key=lambda item: -item[0].size) if size}
    if layout and layout.is_cube and not layout.suffix:
        return sorted(entry for entry, size in sized.items() if fits(size, layout.shape))
    # Only their pixels tell skies from photos. In a folder full of those, the largest few of each shape will do.
    wide = [entry for entry, size in sized.items() if is_panorama_shaped(size)]
    sheets = [
        e for e, size in sized.items() if not is_panorama_shaped(size) and (sheet_shape(size) or fits(size, (1, 1)))
    ]
    rest = sorted(sized.keys() - {*wide, *sheets}, key=lambda entry: (-entry.size, entry.path))
    skies = list(filter(_opens, sheets[:_MAX_TRIED] + rest[:_MAX_TRIED]))
    if len(wide) + len(skies) > alone and not layout:
        wide = [*filter(_opens, wide[:_MAX_TRIED]), *wide[_MAX_TRIED:]]
    # Failing those, what cannot be read, for the error that says why.
    return sorted(skies + wide) or [entry for entry, size in sizes.items() if alone and not size][:1]


def _raster(entry: Entry) -> Raster:
    return sky_rasters([entry.load()], None)[0]


def _opens(entry: Entry) -> bool:
    """Whether a picture may be a sky. One whose layout is unclear still counts."""
    try:
        raster = _raster(entry)
    except SkyError:
        return is_two_to_one(entry.picture_size() or (1, 1))
    try:
        detect(raster)
    except SkyError as error:
        return not isinstance(error, NotASkyError)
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
