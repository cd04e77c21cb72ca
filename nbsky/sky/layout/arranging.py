"""Decide which of six tiles is which face."""

from __future__ import annotations

import logging
from collections.abc import Sequence

import numpy as np

from ..errors import SkyError
from ..model.atlas import Atlas, whole
from ..model.raster import Raster
from .edges import Arrangement, Edges, visible
from .table import LAYOUTS, NUMBERS, QUAKE_NAMES, WORDS, Layout

CUSTOM = "custom"  # the layout of faces that fit together in a way that the table does not have

# These count edges that do not meet. Photographs score under 1 when right and over 5 when wrong; one
# face that belongs nowhere, such as a blank floor, adds 4; flat art scores about 10 whatever the order.
_FITS = 6.0
_PERFECT = 3.0
_MARGIN = 0.8  # by which a layout that fits must beat the default
_WIDE_MARGIN = 2.5  # by which one that does not fit must
_CUSTOM_MARGIN = 1.5  # by which an arrangement outside the table must beat those in it; twice that if imperfect
_MIN_TILE = 12  # smaller tiles meet by chance

_log = logging.getLogger("nbsky")


def fits(size: tuple[int, int], shape: tuple[int, int]) -> bool:
    """Whether a picture is, to within a few pixels, this many square cells across and down."""
    across, down = size[0] / shape[0], size[1] / shape[1]
    cell = min(across, down)
    return cell >= 1 and abs(across - down) <= max(0.01 * cell, min(4, 0.1 * cell))


def arrange(
    name: str, tiles: Sequence[np.ndarray], options: dict[str, Arrangement], rim: int = 0
) -> tuple[str, Arrangement]:
    """The first option unless the edges clearly favour another, or an arrangement of their own."""
    edges = Edges(tiles, rim)
    scores = {layout: float(edges.misfit(option)) for layout, option in options.items()}
    default, best = next(iter(options)), min(scores, key=scores.__getitem__)
    margin = _MARGIN if scores[best] < _FITS else _WIDE_MARGIN
    layout = best if scores[best] < scores[default] - margin else default
    if scores[layout] < _CUSTOM_MARGIN or max(min(tile.shape[:2]) for tile in tiles) < _MIN_TILE:
        return layout, options[layout]

    upright = edges.best_upright(options[layout])
    score = float(edges.misfit(upright))
    is_custom = score < _FITS and score < scores[layout] - _CUSTOM_MARGIN * (1 if score < _PERFECT else 2)
    score = score if is_custom else scores[layout]
    if score > _PERFECT and edges.least_misfit() < min(score - _WIDE_MARGIN, _PERFECT):
        raise SkyError(
            f"The faces of {name} fit together only with some sides turned over or on end, so which way is "
            f"up is unknown. Pass a dict of upright faces, or layout={layout!r} to take them as they are."
        )
    # Options that agree on the front differ in details; the others would scramble the sky.
    is_guess = layout == default and any(option[0] != options[default][0] for option in options.values())
    if score > _FITS and is_guess:
        others = " or ".join(f"layout={other!r}" for other in options if other != layout)
        _log.warning(
            "The edges of %s do not show its layout, so it is read as %r. If that looks wrong, pass %s.",
            name,
            layout,
            others,
        )
    return (CUSTOM, upright) if is_custom else (layout, options[layout])


def named_faces(rasters: list[Raster], names: tuple[str, ...], layout: Layout | None) -> Atlas:
    """The sky from six files, given in the order of the names that they were found by."""
    rasters = _squared(rasters, names)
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
        # A sorted glob is in no order at all, but its names still are.
        names, order = by_name
        named = named_faces([rasters[index] for index in order], names, None)
        if edges.misfit([(order[tile.picture], tile.turns) for tile in named.tiles]) < score - _CUSTOM_MARGIN:
            return named
    if score > _PERFECT and min(map(len, tiles)) >= _MIN_TILE:
        better = edges.best_upright(given)
        if edges.misfit(better) < min(score - _WIDE_MARGIN, _PERFECT):
            known = [other.name for other in LAYOUTS.values() if other.names and edges.misfit(other.places) < _PERFECT]
            advice = f"Pass layout={known[0]!r}." if known else f"The order is {', '.join(WORDS)}."
            _log.warning("These faces are used as given, but would fit together another way. %s", advice)
    return _atlas(rasters, "faces", given)


def _places(layout: Layout, names: tuple[str, ...]) -> Arrangement:
    if (
        not layout.is_cube
        or (layout.names and names not in (layout.names, NUMBERS))
        or (not layout.names and names != NUMBERS)
    ):
        suitable = [other.name for other in LAYOUTS.values() if other.names and names in (other.names, NUMBERS)]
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
            pixels = np.pad(raster.pixels(), ((0, height), (0, 0), (0, 0)), mode="edge")
            raster = Raster.holding(raster.name, pixels)
        elif not fits(raster.size, (1, 1)):
            raise SkyError(f"{raster} is not square, so it cannot be a face of a cube. Check the six pictures.")
        squared.append(raster)
    return squared
