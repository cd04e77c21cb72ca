"""Decide which of six tiles is which face."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ..errors import SkyError
from ..model.atlas import Atlas, whole
from ..model.raster import Raster
from .edges import Arrangement, Edges, visible
from .record import read_record
from .seams import faults_in
from .shapes import fits
from .table import LAYOUTS, NUMBERS, QUAKE_NAMES, SHADERTOY_NAMES, Layout

CUSTOM = "custom"  # the layout of faces that fit together in a way that the table does not have

# These count edges that do not meet. Photographs score under 1 when right and over 5 when wrong; one
# face that belongs nowhere, such as a blank floor, adds 4; flat art scores about 10 whatever the order.
_FITS = 6.0
_PERFECT = 3.0
_TIE = 0.05  # within which the earlier layout wins, so that a JPEG's noise does not choose which side is the front
_MARGIN = 0.8  # by which a layout that fits must beat the default
_WIDE_MARGIN = 2.5  # by which one that does not fit must
_CUSTOM_MARGIN = 1.5  # by which an arrangement outside the table must beat those in it; twice that if imperfect
_MIN_TILE = 12  # smaller tiles meet by chance


def arrange(
    name: str, tiles: Sequence[np.ndarray], options: dict[str, Arrangement], rim: int = 0
) -> tuple[str, Arrangement]:
    """The first option unless the edges clearly favour another, or an arrangement of their own."""
    edges = Edges(tiles, rim)
    scores = {layout: float(edges.misfit(option)) for layout, option in options.items()}
    default = next(iter(options))
    best = next(layout for layout, score in scores.items() if score <= min(scores.values()) + _TIE)
    margin = _MARGIN if scores[best] < _FITS else _WIDE_MARGIN
    layout = best if scores[best] < scores[default] - margin else default
    if scores[layout] < _CUSTOM_MARGIN or max(min(tile.shape[:2]) for tile in tiles) < _MIN_TILE:
        return layout, options[layout]

    # A mirrored face and a brighter one spoil up to eight edges, and the rest may then favour any option.
    faults = {
        name: faults_in([np.rot90(tiles[tile], turns) for tile, turns in option]) for name, option in options.items()
    }
    costs = {name: count + left for name, (count, left) in faults.items()}
    likeliest = min(costs, key=costs.__getitem__)
    is_explained = faults[likeliest][0] > 0 and faults[likeliest][1] < _PERFECT
    layout = likeliest if is_explained and costs[likeliest] < costs[layout] - _MARGIN else layout

    upright = edges.best_upright(options[layout])
    score = float(edges.misfit(upright))
    is_custom = score < _FITS and score < scores[layout] - _CUSTOM_MARGIN * (1 if score < _PERFECT else 2)
    score = score if is_custom else scores[layout]
    if score > _PERFECT and edges.least_misfit() < min(score - _WIDE_MARGIN, _PERFECT):
        raise SkyError(
            f"The faces of {name} fit together only with some sides turned over or on end, so which way is "
            f"up is unknown. Pass a dict of upright faces, or layout={layout!r} to take them as they are."
        )
    # Options that agree on front and up differ in details; the others would scramble the sky.
    is_guess = layout == default and len({(option[0][0], option[4][0]) for option in options.values()}) > 1
    if (
        score > _FITS
        and is_guess
        and not (is_explained and layout == likeliest)
        and not _lines_favour_default(tiles, list(options.values()), rim)
    ):
        choices = " or ".join(f"layout={layout!r}" for layout in options)
        raise SkyError(f"{name}: its faces do not meet at their edges, so their order is unknown. Pass {choices}.")
    return (CUSTOM, upright) if is_custom else (layout, options[layout])


def _lines_favour_default(tiles: Sequence[np.ndarray], options: list[Arrangement], rim: int) -> bool:
    """Faces of different colours never meet, but lines that run from one to the next still may."""
    inks = [np.abs(tile - np.median(tile, axis=(0, 1))) for tile in tiles]
    edges = Edges([ink * (255 / (ink.max(axis=(0, 1)) + 1)) for ink in inks], 2 * rim)
    default, *others = map(edges.step, options)
    return default < 0.93 * min(others) - 0.05


def named_faces(rasters: list[Raster], names: tuple[str, ...], layout: Layout | None) -> Atlas:
    """The sky from six files, given in the order of the names that they were found by."""
    rasters = _squared(rasters, names)
    saved = _as_saved(rasters)
    if not layout and saved and saved[0].names == names and saved[1] == list(range(6)):
        layout = saved[0]
    if layout:
        return _atlas(rasters, layout.name, _places(layout, names))
    options = {other.name: other.places for other in LAYOUTS.values() if other.names == names}
    return _atlas(rasters, *arrange(rasters[0].name, _thumbnails(rasters), dict(options)))


def listed_faces(
    rasters: list[Raster], layout: Layout | None, by_name: tuple[tuple[str, ...], list[int]] | None
) -> Atlas:
    """The sky from a list or dict. `by_name` is what the files' names say, if they say anything."""
    rasters = _squared(rasters, ())
    if layout:
        return _atlas(rasters, layout.name, _places(layout, NUMBERS))
    given = LAYOUTS["faces"].places
    tiles = _thumbnails(rasters)
    edges = Edges(tiles)
    score = float(edges.misfit(given))
    if by_name:
        # A sorted glob is in no order at all, but its names still are. A list that ends with up and down was
        # put in order on purpose, so it yields only to the edges.
        names, order = by_name
        with suppress(SkyError):
            named = named_faces([rasters[index] for index in order], names, None)
            places = [(order[tile.picture], tile.turns) for tile in named.tiles]
            is_deliberate = [tile for tile, _ in places[4:]] == [4, 5] and not _as_saved(rasters)
            if edges.misfit(places) < score + (-_CUSTOM_MARGIN if is_deliberate else _CUSTOM_MARGIN):
                return named
    if score > _PERFECT and min(map(len, tiles)) >= _MIN_TILE:
        # Edges cannot tell which side is the front, so the orders that other programs use come first.
        known = [(other.name, other.places) for other in LAYOUTS.values() if other.names]
        known.sort(key=lambda option: float(edges.misfit(option[1])))
        better = edges.best_upright(given)
        is_known = edges.misfit(known[0][1]) < edges.misfit(better) + _MARGIN
        name, arrangement = known[0] if is_known else (CUSTOM, better)
        if edges.misfit(arrangement) < min(score - _WIDE_MARGIN, _PERFECT):
            return _atlas(rasters, name, arrangement)
    return _atlas(rasters, "faces", given)


def _as_saved(rasters: list[Raster]) -> tuple[Layout, list[int]] | None:
    """If nbsky saved all six in one layout: that, and which of its files each is."""
    records = list(filter(None, map(read_record, rasters)))
    if len(records) == 6 and len({record.layout for record in records}) == 1:
        return records[0].layout, [record.part for record in records]
    return None


def _places(layout: Layout, names: tuple[str, ...]) -> Arrangement:
    only_counted = names in (NUMBERS, SHADERTOY_NAMES)
    if not layout.is_cube or not (only_counted or layout.names == names):
        suitable = [other.name for other in LAYOUTS.values() if other.names and (only_counted or other.names == names)]
        raise SkyError(f"layout={layout.name!r} does not suit these six faces. Choose from {', '.join(suitable)}.")
    return ranked(layout)


def ranked(layout: Layout) -> Arrangement:
    """The layout's places, counting only the cells that it uses."""
    cells = sorted(cell for cell, _ in layout.places)
    return [(cells.index(cell), turns) for cell, turns in layout.places]


def _atlas(rasters: list[Raster], layout: str, arrangement: Arrangement) -> Atlas:
    return Atlas(tuple(rasters), tuple(whole(rasters[index], index, turns) for index, turns in arrangement), layout)


def _thumbnails(rasters: list[Raster]) -> list[np.ndarray]:
    return visible(Atlas.of(rasters, CUSTOM).small_parts())


def _squared(rasters: list[Raster], names: tuple[str, ...]) -> list[Raster]:
    squared = []
    for index, raster in enumerate(rasters):
        width, height = raster.size
        if names == QUAKE_NAMES and index < 4 and width == 2 * height:
            # Source stores only the top half of a side, and stretches its last row down from the horizon.
            pad = partial(np.pad, pad_width=((0, height), (0, 0), (0, 0)), mode="edge")
            half, raster = raster, Raster.holding(raster.name, pad(raster.pixels()))
            raster.moved = half, pad
        elif not fits(raster.size, (1, 1)):
            raise SkyError(f"{raster} is not square, so it cannot be a face of a cube. Check the six pictures.")
        squared.append(raster)
    return squared
