"""A sky as the pictures of a layout: the reverse of detection."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..errors import SkyError
from ..limits import check_pixels
from ..model.atlas import Atlas
from ..model.directions import rotation
from ..model.metadata import Fields
from ..model.resizing import stretch_edges
from ..model.span import FULL_SPAN
from ..resample import rendering
from ..resample.conversions import natural_width, to_crop, to_cylinder, to_equirect, to_faces
from ..resample.surfaces import Cube, Surface, centres
from . import gpano, record
from .fisheyes import DOME_DEGREES, USUAL_DEGREES
from .gpano import Coverage
from .table import LAYOUTS, Layout

_CYLINDER_PITCH = 70  # beyond this, a few more degrees take most of the rows


class Stored(NamedTuple):
    """What one file holds."""

    pixels: np.ndarray
    fields: Fields


def default_layout(atlas: Atlas, size: object) -> Layout:
    """A panorama; without a size, cut down to the picture if the sphere at its detail would be nearly all empty."""
    is_narrow = atlas.span != FULL_SPAN and natural_width(atlas) < atlas.round
    return LAYOUTS["photosphere" if is_narrow and size is None else "equirect"]


def store(atlas: Atlas, surface: Surface, layout: Layout, size: int | None) -> list[Stored]:
    """`size` is a face's side, or the width that a panorama has all the way round."""
    coverage = None
    if layout.is_cube:
        pictures = _cube(to_faces(atlas, surface, size), layout)
    elif layout.name in ("fisheye", "dual-fisheye"):
        cameras = [rotation(0, 90)] if layout.name == "fisheye" else [rotation(0), rotation(180)]
        pictures = [_fisheyes(atlas, surface, size or natural_width(atlas), cameras)]
    elif layout.name == "stereo":
        width = size or natural_width(atlas)
        check_pixels("The stereo pair", (width, width))
        pictures = [np.tile(to_equirect(atlas, surface, width), (2, 1, 1))]
    else:
        coverage = _coverage(atlas, layout.name)
        if layout.name == "band":
            size = size or natural_width(atlas)
        pictures = [(to_cylinder if coverage.cylindrical else to_crop)(atlas, surface, coverage.span, size)]

    shape = pictures[0].shape[1], pictures[0].shape[0]
    placed = gpano.fields(coverage, shape) if coverage else {}
    return [Stored(p, record.fields(record.Record(layout, part), shape) | placed) for part, p in enumerate(pictures)]


def _coverage(atlas: Atlas, layout: str) -> Coverage:
    left, right, top, bottom = atlas.covered
    if layout == "band":
        return Coverage((-180, 180, max(top, -bottom), min(-top, bottom)))
    if layout != "cylinder":
        return Coverage(atlas.covered if layout == "photosphere" else FULL_SPAN)
    top, bottom = min(top, _CYLINDER_PITCH), max(bottom, -_CYLINDER_PITCH)
    if top <= bottom:
        raise SkyError("This sky lies around a pole, which a cylinder does not reach. Save it as a photosphere.")
    return Coverage((left, right, top, bottom), cylindrical=True)


def _fisheyes(atlas: Atlas, surface: Surface, width: int, cameras: list[np.ndarray]) -> np.ndarray:
    side, degrees = max(2, width // 2), USUAL_DEGREES if len(cameras) > 1 else DOME_DEGREES
    check_pixels("The picture", (len(cameras) * side, side))
    outside = np.hypot(centres(side).astype(np.float32), centres(side).astype(np.float32)[:, None]) > 1
    lenses = (rendering.lens(atlas.turn @ camera, degrees, 1, "fisheye") for camera in cameras)
    return np.hstack([rendering.render(surface, lens, (side, side)) * ~outside[..., None] for lens in lenses])


def _cube(faces: list[np.ndarray], layout: Layout) -> list[np.ndarray]:
    side = len(faces[0])
    if layout.on_edges:
        faces = [stretch_edges(face, True) for face in Cube(faces, side, faces[0].dtype).pixels]
    cells = {cell: np.rot90(face, -turns) for face, (cell, turns) in zip(faces, layout.places, strict=True)}
    if layout.names:
        return [cells[index] for index in range(6)]
    columns, rows = layout.shape
    check_pixels("The sheet", (columns * side, rows * side))
    sheet = np.zeros((rows, side, columns, side, 3), faces[0].dtype)
    for cell, tile in cells.items():
        sheet[cell // columns, :, cell % columns] = tile
    return [sheet.reshape(rows * side, columns * side, 3)]
