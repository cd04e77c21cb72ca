"""A sky as one flat picture, which is quick to make and which a page can draw as it is.

Skies that move travel so. `frontend/shaders/flat.glsl` looks directions up in one.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..model.atlas import Atlas, Tile, cut
from ..model.raster import Raster
from ..model.resizing import resize
from ..model.wire import Part
from . import packing

#: The most pixels across, for 8 bits and for HDR, and the most bytes of a file that goes as it is.
_WIDEST, _WIDEST_HDR, _MAX_OWN = 4096, 2048, 3e6


def mapping_of(atlas: Atlas) -> dict[str, Any]:
    """Where the tiles of an atlas with one raster are, as shares of it."""
    width, height = atlas.rasters[0].size
    boxes = [(np.array(tile.box) / [width, height, width, height]).tolist() for tile in atlas.tiles]
    turns = [tile.turns % 4 for tile in atlas.tiles]
    return {"boxes": boxes, "turns": turns, "span": list(atlas.span), "turn": atlas.turn.T.ravel().tolist()}


def flat_part(atlas: Atlas, is_hurried: bool = False) -> Part:
    """In a hurry, it is a JPEG without asking whether a PNG would do."""
    first = atlas.rasters[0]
    own = first.own if len(atlas.rasters) == 1 and max(first.size) <= _WIDEST else None
    if own and len(own.data) <= _MAX_OWN and not own.managed and own.format in ("jpeg", "png"):
        return own.part(flat=mapping_of(atlas), gain=1)
    atlas = _gathered(atlas, _WIDEST_HDR if atlas.is_hdr else _WIDEST)
    pixels = atlas.rasters[0].pixels()
    gain = packing.gain_for([pixels]) if atlas.is_hdr else 1
    if atlas.is_hdr:
        picture = packing.halves(pixels, gain, False)
    elif pixels[..., 0].size <= packing.MAX_RAW_PIXELS:
        picture = packing.lossless(pixels)
    else:
        picture = (packing.jpeg if is_hurried or atlas.is_lossy else packing.png_or_jpeg)(pixels)
    return picture.part(flat=mapping_of(atlas), gain=gain)


def _gathered(atlas: Atlas, widest: int) -> Atlas:
    """With one raster that is small enough: the panorama, or the faces in two rows."""
    across = atlas.round if atlas.is_cube else max(atlas.tiles[0].box[2:])
    factor = 2 ** max(0, math.ceil(math.log2(across / widest)))
    pictures = [raster.reduced(factor) if factor > 1 else raster.pixels() for raster in atlas.rasters]
    parts = [cut(pictures[tile.picture], tile, atlas.rasters[tile.picture].size) for tile in atlas.tiles]
    if not atlas.is_cube:
        return atlas.with_parts([Raster.holding("flat", np.ascontiguousarray(parts[0]))])
    side = max(1, atlas.round // 4 // factor)
    faces = [resize(np.ascontiguousarray(part), (side, side)) for part in parts]
    sheet = Raster.holding("flat", np.vstack([np.hstack(faces[:3]), np.hstack(faces[3:])]))
    tiles = tuple(Tile(0, (at % 3 * side, at // 3 * side, side, side)) for at in range(6))
    return atlas._replace(rasters=(sheet,), tiles=tiles)
