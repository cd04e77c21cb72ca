"""Check a sky's edges, and work out what is wrong where they do not meet.

A cause is the repair that would close the most: each is tried on the faces' rims, and the best is kept.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from ..model.atlas import Atlas
from ..model.cube import FACES, SEAMS
from .edges import line, visible
from .photographs import is_photograph

#: The error from which an edge counts as bad.
BAD = 0.5
_DEPTH = 72  # rows of a rim: the widest border that is measured, and a few to compare it with
_WIDEST = 4096  # a wider panorama is judged by its preview, which spares decoding all of it for two columns
_GAMMA = 2.2
_TURNS = {1: "turned 90 degrees clockwise", 2: "turned 180 degrees", 3: "turned 90 degrees anticlockwise"}
_MIRRORS = {0: "mirrored horizontally", 2: "mirrored vertically", 1: "mirrored and turned", 3: "mirrored and turned"}


class Seam(NamedTuple):
    """An edge where two faces meet. `error` is 0 if it cannot be seen and near 1 if it is plain to see."""

    faces: tuple[str, str]
    error: float
    cause: str = ""  # for a bad one, the likely fault as a sentence
    face: str | None = None  # the one at fault, if that can be told

    @property
    def bad(self) -> bool:
        """Whether the faces clearly do not meet. `cause` then gives the likely fault, and `face` the one at fault."""
        return self.error >= BAD


def find_seams(atlas: Atlas) -> list[Seam]:
    """A cube's 12 edges, or the one where a full circle's ends meet."""
    if not atlas.is_cube:
        return _wrap_seam(atlas) if atlas.span[1] - atlas.span[0] >= 360 else []
    parts = atlas.parts()
    names = [(FACES[one], FACES[other]) for (one, _), (other, _) in SEAMS]
    if _is_diagram(visible(atlas.small_parts())):
        return [Seam(pair, 0.0) for pair in names]

    titles = _titles(atlas)
    strips = _levels([np.rot90(part, edge)[:_DEPTH] for part in parts for edge in range(4)])
    deep = [[np.array(list(map(line, strip))) for strip in strips[4 * face : 4 * face + 4]] for face in range(6)]
    errors = _errors(_rims(deep, np.zeros((6, 4), int)))
    causes: dict[int, tuple[str, str | None]] = {}

    borders = np.array([[_border(rows) for rows in face] for face in deep])
    widths = borders[..., 0].astype(int)
    for face in range(6):
        # One plain edge may be a wall or a line of the picture's own, unless it also fails to meet its neighbour.
        sides = [(seam, edge) for seam, edge in _sides(face) if widths[face, edge]]
        if len(sides) < 2 and not any(errors[seam] >= BAD for seam, _ in sides):
            widths[face] = 0
            continue
        widths[face] = widths[face].max()
        cause = _border_cause(
            "every face" if widths.any(axis=1).all() else titles[face], deep[face][sides[0][1]][0], int(widths[face, 0])
        )
        for seam, edge in _sides(face):
            errors[seam] = max(errors[seam], borders[face, edge, 1])
            causes.setdefault(seam, (cause, FACES[face]))

    rims = _rims(deep, np.where(widths, widths + 1, 0))
    while repair := _best_repair(rims, titles, is_light=atlas.is_hdr):
        faces, cause, rims = repair
        for seam in (seam for face in faces for seam, _ in _sides(face)):
            causes.setdefault(seam, (cause, FACES[faces[0]]))

    unexplained = {seam for seam in range(12) if errors[seam] >= BAD and seam not in causes}
    for face in range(6):
        own = unexplained & {seam for seam, _ in _sides(face)}
        if len(own) >= 3 and len(unexplained) <= 8:
            causes |= dict.fromkeys(own, (f"{titles[face]} does not belong with the other faces", FACES[face]))
    return [
        Seam(pair, float(error), *causes.get(seam, (f"{pair[0]} and {pair[1]} do not meet", None)))
        if error >= BAD
        else Seam(pair, float(error))
        for seam, (pair, error) in enumerate(zip(names, errors, strict=True))
    ]


def faults_in(faces: Sequence[np.ndarray]) -> tuple[int, float]:
    """For six small 8-bit faces: how many are at fault, and the sum of the edges' errors once those are mended."""
    rims = np.array([[[line(row) for row in np.rot90(face, edge)[:2]] for edge in range(4)] for face in faces])
    count = 0
    while count < 4 and (repair := _best_repair(rims, list(FACES), is_light=False)):
        count, rims = count + len(repair[0]), repair[2]
    return count, float(_errors(rims).sum())


def _titles(atlas: Atlas) -> list[str]:
    """Each face's name, with that of its own file if it has one: a pack's "left" or "ft" may be nbsky's right."""
    files = [PurePath(atlas.rasters[tile.picture].name) for tile in atlas.tiles]
    are_files = len(set(files)) == 6 and all(file.suffix for file in files)
    return [f"{face} ({file.name})" if are_files else face for face, file in zip(FACES, files, strict=True)]


def _wrap_seam(atlas: Atlas) -> list[Seam]:
    (part,) = atlas.parts() if atlas.round <= _WIDEST else atlas.small_parts()
    ends = _levels([np.rot90(part, edge)[:_DEPTH] for edge in (1, 3)])
    right, left = (np.array(list(map(line, end))) for end in ends)
    error = _error(right[:2], left[:2]) if len(left) > 1 else 0.0
    cause = "the left and right ends do not meet"
    for name, rows in (("left", left), ("right", right)):
        width, strength = _border(rows)
        if width and is_photograph(visible(atlas.small_parts())[0]):
            error, cause = max(error, strength), f"the {name} end has a border of {_pixels(width)}"
    return [Seam(("back", "back"), error, cause if error >= BAD else "")]


def _levels(strips: list[np.ndarray]) -> list[np.ndarray]:
    """As levels up to 255. Light goes through a plain power, so that a brighter face is brighter by one factor."""
    if strips[0].dtype == np.uint8:
        return strips
    light = np.concatenate([strip[::4, ::4].ravel() for strip in strips])
    typical = float(np.median(light[light > 0])) if light.any() else 1
    return [np.minimum(110 * (strip / typical) ** (1 / _GAMMA), 255) for strip in strips]


def _is_diagram(faces: Sequence[np.ndarray]) -> bool:
    """Whether the faces are labelled cards of different colours, which were never meant to meet."""
    colors = [np.median(face, axis=(0, 1)) for face in faces]
    plain = [(np.abs(face - color).max(axis=2) < 6).mean() for face, color in zip(faces, colors, strict=True)]
    are_distinct = all(np.abs(one - other).max() > 12 for one, other in combinations(colors, 2))
    return are_distinct and all(0.6 < share < 0.999 for share in plain)


def _sides(face: int) -> list[tuple[int, int]]:
    """The seams around a face, each with the face's own edge there."""
    return [(seam, edge) for seam, pair in enumerate(SEAMS) for which, edge in pair if which == face]


def _rims(deep: list[list[np.ndarray]], insets: np.ndarray) -> np.ndarray:
    """Two rows of each edge of each face, shaped (6, 4, 2, samples, 3). All run clockwise."""
    return np.array(
        [
            [rows.take([inset, inset + 1], axis=0, mode="clip") for rows, inset in zip(face, widths, strict=True)]
            for face, widths in zip(deep, insets, strict=True)
        ]
    )


def _scored(step: float, grain: float) -> float:
    """A step counts against the change from one row to the next beside it. Both are in levels."""
    return float(step**2 / (step**2 + (1.5 * grain + 1.8) ** 2))


def _error(one: np.ndarray, other: np.ndarray) -> float:
    grain = (np.abs(one[0] - one[1]).mean() + np.abs(other[0] - other[1]).mean()) / 2
    steps = one[0] - other[0, ::-1]
    # A step that has one sign all along shows as a line, though noise of the same size would not.
    return _scored(max(np.abs(steps).mean(), 1.5 * abs(steps.mean())), grain)


def _errors(rims: np.ndarray) -> np.ndarray:
    return np.array([_error(rims[one], rims[other]) for one, other in SEAMS])


def _border(rows: np.ndarray) -> tuple[int, float]:
    """The width of a plain border along an edge, or 0, and the error of its inner side."""
    if len(rows) < 8 or np.ptp(rows[0], axis=0).max() > 12:
        return 0, 0.0
    away = np.abs(rows - rows[0]).mean(axis=(1, 2))
    # Over two rows, since compression and resizing blur it.
    start = int(np.argmax(away[2:-4] - away[:-6]))
    step, grain = away[start + 2] - away[start], np.abs(rows[start + 2] - rows[start + 4]).mean()
    # A line that is drawn along the edge has a plain ground behind it, and a border has a picture.
    is_border = away[start] < step / 3 and (np.ptp(rows[start + 3], axis=0).max() > 2 or rows[0].max() < 8)
    error = _scored(step, 2 * grain)
    return (int(np.argmax(away > away[start + 2] / 2)), error) if is_border and error >= BAD else (0, 0.0)


def _pixels(count: int) -> str:
    return f"{count} pixel{'s' * (count != 1)}"


def _border_cause(title: str, outer: np.ndarray, width: int) -> str:
    color = "black" if outer.max() < 32 else "white" if outer.min() > 224 else "plain"
    return f"{title} has a {color} border of {_pixels(width)}"


def _repairs(rims: np.ndarray, titles: list[str], is_light: bool) -> Iterator[tuple[tuple[int, ...], str, np.ndarray]]:
    """Each fault that a pack may have, commonest first: its faces, its description, and their rims once mended."""
    for face, name in enumerate(titles):
        own = rims[face]
        beside = np.empty_like(own[:, 0])
        for seam, edge in _sides(face):
            beside[edge] = rims[next(side for side in SEAMS[seam] if side[0] != face)][0, ::-1]
        unclipped = (own[:, 0] < 250) & (beside < 250)
        gains = (own[:, 0] * unclipped).sum(axis=(0, 1)) / ((beside * unclipped).sum(axis=(0, 1)) + 1e-9)
        if gains.min() > 0.2:
            gain = float(gains.mean())
            share = abs(gain ** (_GAMMA if is_light else 1) - 1)
            share = round(share * 20) / 20 if share > 0.075 else share
            shade = f"is about {share:.0%} {'brighter' if gain > 1 else 'darker'} than"
            how = "has another colour balance than" if np.ptp(gains) > abs(gain - 1) else shade
            mended = np.where(own < 250, own / gains, np.maximum(own / gains, beside[:, None]))
            yield (face,), f"{name} {how} its neighbours", mended[None]
        for turns, how in _MIRRORS.items():
            yield (face,), f"{name} is {how}", np.roll(own[[0, 3, 2, 1], :, ::-1], turns, axis=0)[None]
        for turns, how in _TURNS.items():
            yield (face,), f"{name} is {how}", np.roll(own, -turns, axis=0)[None]
    for one, other in combinations(range(6), 2):
        yield (one, other), f"{titles[one]} and {titles[other]} have changed places", rims[[other, one]]


def _best_repair(rims: np.ndarray, titles: list[str], is_light: bool) -> tuple[tuple[int, ...], str, np.ndarray] | None:
    """The repair that closes the most, if any closes a bad edge and most of what is wrong around its faces."""
    before = _errors(rims)
    best, most = None, 0.0
    for faces, cause, mended in _repairs(rims, titles, is_light) if before.max() >= BAD else ():
        trial = rims.copy()
        trial[list(faces)] = mended
        after = _errors(trial)
        around = list({seam for face in faces for seam, _ in _sides(face)})
        were_bad, are_bad = (int((errors[around] >= BAD).sum()) for errors in (before, after))
        gain = float(before.sum() - after.sum())
        if were_bad and are_bad <= were_bad / 2 and gain > most + 0.05:
            best, most = (faces, cause, trial), gain
    return best
