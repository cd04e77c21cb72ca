"""Read a picture that holds all six faces, and tell it from a photo of the same shape."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..errors import SkyError
from ..model.atlas import Atlas, Tile, cut, preview_factor
from ..model.raster import Raster
from ..model.resizing import stretch_edges
from .arranging import arrange, ranked
from .edges import Arrangement, Edges, line, visible
from .shapes import fits
from .table import LAYOUTS, SHEETS, Layout

Box = tuple[int, int, int, int]


def read_sheet(raster: Raster, layout: Layout) -> Atlas:
    if not fits(raster.size, layout.shape):
        raise SkyError(
            f"{raster} is not {layout.shape[0]}:{layout.shape[1]}, the shape of layout={layout.name!r}. "
            "Choose another layout, or leave it out."
        )
    atlas = _cube(raster, layout.shape, layout.name, layout.places)
    if not layout.on_edges:
        return atlas
    faces = [Raster.holding(raster.name, stretch_edges(part, False)) for part in atlas.parts()]
    for face, tile in zip(faces, atlas.tiles, strict=True):
        face.moved = raster, partial(cut, tile=tile, size=raster.size)
    return Atlas.of(faces, layout.name)


def _cells(area: Box, shape: tuple[int, int]) -> list[Box]:
    xs, ys = (
        [area[axis] + round(area[axis + 2] * i / count) for i in range(count + 1)] for axis, count in enumerate(shape)
    )
    return [(xs[x], ys[y], xs[x + 1] - xs[x], ys[y + 1] - ys[y]) for y in range(shape[1]) for x in range(shape[0])]


def _cube(raster: Raster, shape: tuple[int, int], layout: str, places: Arrangement) -> Atlas:
    def within(area: Box) -> tuple[Tile, ...]:
        cells = _cells(area, shape)
        return tuple(Tile(0, cells[cell], turns) for cell, turns in places)

    side = min(raster.size[0] // shape[0], raster.size[1] // shape[1])
    exact = side * shape[0], side * shape[1]
    spare_x, spare_y = raster.size[0] - exact[0], raster.size[1] - exact[1]
    tiles = within((0, 0, *raster.size))
    if spare_x or spare_y:
        # A sheet a few pixels off was either resized or given a margin. The edges tell which.
        pixels = visible([raster.pixels()])[0]
        margins = [within((spare_x * half // 2, spare_y * half // 2, *exact)) for half in range(3)]
        tiles = min(
            [tiles, *margins],
            key=lambda option: Edges([cut(pixels, tile, raster.size) for tile in option]).step(LAYOUTS["faces"].places),
        )
    return Atlas((raster,), tiles, layout)


def find_sheet(raster: Raster, shape: tuple[int, int]) -> Atlas | None:
    """The cube in a picture of a sheet's shape, unless it is a photo of that shape."""
    boxes = _cells((0, 0, *raster.size), shape)
    small = visible([raster.reduced(preview_factor(4 * max(boxes[0][2:])))])[0]
    cells = [cut(small, Tile(0, box), raster.size) for box in boxes]
    layouts = [layout for layout in SHEETS if layout.shape == shape]
    if len(cells) > 6:
        layouts = _with_blank_cells(layouts, cells)
        if not layouts:
            return None
    used = _used(layouts[0])
    tiles = [cells[cell] for cell in used]
    options = {layout.name: ranked(layout) for layout in layouts if _used(layout) == used}
    # Nothing else is six times as tall as wide, but photos are 3:2 and panoramas can be 6:1.
    could_be_scene = shape == (3, 2) or (shape == (6, 1) and _runs_on(cells))
    if could_be_scene and not _is_tiled(cells, shape, list(options.values())):
        return None
    is_exact = raster.size[0] * shape[1] == raster.size[1] * shape[0]
    rim = min(1, len(tiles[0]) // 100) if is_exact else min(3, len(tiles[0]) // 16)
    name, arrangement = arrange(raster.name, tiles, options, rim)
    return _cube(raster, shape, name, [(used[tile], turns) for tile, turns in arrangement])


def _used(layout: Layout) -> list[int]:
    return sorted(cell for cell, _ in layout.places)


def _with_blank_cells(layouts: list[Layout], cells: Sequence[np.ndarray]) -> list[Layout]:
    """The crosses that these cells could be, likeliest first."""
    # Without their rims, where a JPEG rings.
    inner = slice(len(cells[0]) // 8, len(cells[0]) - len(cells[0]) // 8, max(1, len(cells[0]) // 96))
    samples = [cell[inner, inner].reshape(-1, 3) for cell in cells]

    def evidence(layout: Layout) -> float:
        used = _used(layout)
        unused = [index for index in range(len(cells)) if index not in used]
        background = np.median(np.concatenate([samples[index][::16] for index in unused]), axis=0)
        marked = np.array([(np.abs(sample - background.astype(np.int16)) > 1).mean() for sample in samples])
        contrast = marked[used].mean() - marked[unused].mean()
        # Faces of outer space are nearly as black as the background; unused cells may carry a caption.
        spotless = not marked[unused].any() and np.count_nonzero(marked[used]) >= 4
        if spotless or (contrast > 0.5 and np.median(marked[unused]) < 0.15 and np.sort(marked[used])[1] > 0.4):
            return 1 + contrast
        # Some tools fill the unused cells. Then the edges that are apart in the sheet must meet.
        return float(_meets([cells[index] for index in used], ranked(layout)))

    scores = {layout: evidence(layout) for layout in layouts}
    return sorted((layout for layout in layouts if scores[layout]), key=lambda layout: -scores[layout])


def _meets(tiles: Sequence[np.ndarray], arrangement: Arrangement) -> bool:
    """Whether the edges meet, far better than any two edges would, and not just because they are blank."""
    if sum(np.ptp(tile, axis=(0, 1)).max() > 2 for tile in tiles) < 5:
        return False
    edges = Edges(tiles)
    return bool(edges.misfit(arrangement) < 3 and edges.step(arrangement) < 0.15 * edges.steps.mean())


def _is_tiled(cells: Sequence[np.ndarray], shape: tuple[int, int], options: list[Arrangement]) -> bool:
    """Whether a picture is six separate tiles rather than one scene."""
    columns = shape[0]
    upright = sum(_is_cut(cells[i].swapaxes(0, 1), cells[i + 1].swapaxes(0, 1)) for i in range(5) if (i + 1) % columns)
    level = sum(_is_cut(cells[i], cells[i + columns]) for i in range(6 - columns))
    # A horizon can make a level cut right across a photo, and a wall one upright cut.
    if upright and upright + min(level, 1) >= 2:
        return True
    if any(_meets(cells, option) for option in options):
        return True
    # In fog no cut shows, but only in a strip does the first cell's top edge run on into another cell.
    edges = Edges(cells)
    if columns == 6 and any(edges.misfit(o) < 3 and edges.step(o) < 0.35 * edges.steps.mean() for o in options):
        return True
    # Labelled art: one plain rim around every tile, and something inside each.
    return bool(edges.steps.max() < 2 and all(np.ptp(cell, axis=(0, 1)).max() > 16 for cell in cells))


def _is_cut(above: np.ndarray, below: np.ndarray) -> bool:
    """Whether the picture changes across the border of two cells far more than just beside it."""
    depth = min(len(above), len(below))
    # The border may be sharp, or blurred over a few rows by resizing.
    for reach in range(min(4, 1 + depth // 16)):
        far = min(3 * reach + 1, depth - 1)
        a, b, c, d = (line(row) for row in (above[-1 - far], above[-1 - reach], below[reach], below[far]))
        beside = np.maximum(np.abs(a - b), np.abs(c - d)).mean(axis=1)
        if (np.abs(b - c).mean(axis=1) > 2 * beside + 2).mean() > 0.6:
            return True
    return False


def _runs_on(cells: Sequence[np.ndarray]) -> bool:
    """Whether each cell of a row leads into the next, as in a panorama and unlike in a field of stars."""
    steps = Edges(cells).steps
    borders = [steps[4 * index + 1, 4 * index + 7] for index in range(5)]
    return bool(np.sort(borders)[-2] < 0.6 * steps.mean())
