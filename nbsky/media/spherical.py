"""How a video's frames lie on the sphere: by what the file says, and else by its pixels, as for a still."""

from __future__ import annotations

import struct
from contextlib import suppress
from functools import partial

import numpy as np

from nbsky.digests import digest
from nbsky.media.video import Video
from nbsky.sky import SkyError
from nbsky.sky.errors import NotASkyError
from nbsky.sky.io.flat import mapping_of
from nbsky.sky.io.opening import layout_named
from nbsky.sky.layout.detection import detect, refuse_span
from nbsky.sky.layout.edges import Edges
from nbsky.sky.layout.panoramas import Extent
from nbsky.sky.layout.shapes import is_two_to_one
from nbsky.sky.layout.table import LAYOUTS, Layout
from nbsky.sky.model.atlas import Atlas, Tile, cut, preview_factor
from nbsky.sky.model.directions import rotation
from nbsky.sky.model.once import Once
from nbsky.sky.model.raster import Raster
from nbsky.sky.model.span import FULL_SPAN, Span, centred, starting_at

#: FFmpeg's AVSphericalMapping: the projection, yaw, pitch and roll in 16.16, the share that is cropped from the left,
#: top, right and bottom in 0.32, and a cube's padding in pixels.
_MAPPING = struct.Struct("=4i5I")
_CUBE, _TILE, _HALF, _RECTILINEAR, _FISHEYE = range(1, 6)
#: Its AVStereo3D starts with the packing, and flags whose lowest says that the right eye comes first.
_STEREO = struct.Struct("=2i")
_SIDE_BY_SIDE, _TOP_BOTTOM = 1, 2

#: Its texels are evenly spaced in angle, and not on the cube's faces.
EAC = Layout("eac", "YouTube's equi-angular cube sheet", "L F R / D3 B1 U3")
#: Pixels round each of its two rows, as FFmpeg's v360 filter has them.
_EAC_PADDING = 2
#: Spherical Video V2's sheet, and the same as FFmpeg writes it.
_CUBES = [Layout("video-cube", "", "R L U2 / D2 F B"), LAYOUTS["gl-grid"]]


class SphericalVideo:
    """Gives each frame as an atlas, and the video as a page needs it."""

    def __init__(self, video: Video, whole: Video, layout: str, span: Extent) -> None:
        """`video` may be a clip of the `whole`, which is what its layout is told by."""
        self.video = video
        self._atlas = _lay_out(whole, layout, span)
        (shown,) = self._atlas.rasters
        # Fisheyes and cylinders are unwrapped here, frame by frame.
        self._redraw = shown.redraw
        flat = mapping_of(self._atlas) | {"angular": self._atlas.layout == EAC.name}
        self.reel = video.as_sky(flat, shown.redraw)

    def atlas(self, index: int) -> Atlas:
        """Nothing is decoded until its pixels are needed."""
        raster, (first,) = _raster(self.video, index), self._atlas.rasters
        if self._redraw:
            raster = raster.redrawn(self._redraw, first.key(), first.size)
        atlas = self._atlas._replace(rasters=(raster,), is_lossy=True)
        if atlas.layout != EAC.name:
            return atlas
        side = atlas.round // 4

        def face(tile: Tile) -> Raster:
            draw = Once(lambda: _flattened(cut(raster.pixels(), tile, raster.size), side))
            return Raster(raster.name, (side, side), False, draw, lambda: digest(raster.key(), tile))

        return atlas.with_parts([face(tile) for tile in atlas.tiles])


def _raster(video: Video, index: int) -> Raster:
    pixels = Once(lambda: np.ascontiguousarray(video.pixels(index)[..., :3]))
    return Raster(video.name, video.size, False, pixels, partial(digest, video.fingerprint, index))


def _flattened(face: np.ndarray, side: int) -> np.ndarray:
    """An equi-angular face as an ordinary one."""
    places = np.arctan((np.arange(side) + 0.5) * 2 / side - 1) * (2 / np.pi) + 0.5
    for _ in range(2):
        rows = (places * len(face) - 0.5).clip(0, len(face) - 1)
        low = rows.astype(int)
        share = (rows - low).astype(np.float32)[:, None, None]
        face = (face[low] * (1 - share) + face[np.minimum(low + 1, len(face) - 1)] * share).swapaxes(0, 1)
    return (face + 0.5).astype(np.uint8)


def _telling_frame(video: Video) -> Raster:
    """Films often fade in."""
    first = _raster(video, 0)
    return first if first.sketch(8).std() > 16 else _raster(video, min(video.timing.length // 2, 150))


def _lay_out(video: Video, name: str, span: Extent) -> Atlas:
    raster = _telling_frame(video)
    eye = _left_eye(video)
    if str(name).lower() in ("eac", "youtube"):
        refuse_span(span)
        return _sheet(raster, eye, EAC)
    if (layout := layout_named(name)) or span is not None:
        return detect(raster, layout, span)
    if mapping := video.side_data.get("SPHERICAL"):
        return _as_stated(raster, eye, mapping)
    is_stereo = eye[2:] != video.size
    if not is_two_to_one(eye[2:]) and _meets(sheet := _sheet(raster, eye, EAC)):
        return sheet
    if is_stereo:
        return _panorama(raster, eye, centred(180, 180) if eye[2] == eye[3] else FULL_SPAN)
    with suppress(NotASkyError):
        return detect(raster)
    if is_two_to_one(video.size):  # Ordinary films have other shapes.
        return Atlas.of([raster], "equirect")
    raise NotASkyError(
        f"{raster} looks like an ordinary video: it does not say that it is spherical, and is no panorama or cube "
        "sheet. If it is a whole sphere, pass layout='equirect', or layout='eac' for YouTube's sheet. To show it as "
        "part of a sky, pass span= with the degrees that it covers across."
    )


Box = tuple[int, int, int, int]


def _left_eye(video: Video) -> Box:
    width, height = video.size
    packing, flags = _STEREO.unpack_from(video.side_data.get("STEREO3D", bytes(_STEREO.size)))
    if packing == _SIDE_BY_SIDE:
        return (flags & 1) * (width // 2), 0, width // 2, height
    if packing == _TOP_BOTTOM:
        return 0, (flags & 1) * (height // 2), width, height // 2
    return 0, 0, width, height


def _panorama(raster: Raster, eye: Box, span: Span) -> Atlas:
    name = "stereo" if eye[2:] != raster.size else "equirect" if span == FULL_SPAN else "photosphere"
    return Atlas((raster,), (Tile(0, eye),), name, span)


def _as_stated(raster: Raster, eye: Box, mapping: bytes) -> Atlas:
    projection, *angles, left, top, right, bottom, padding = _MAPPING.unpack_from(mapping)
    if projection == _CUBE:
        stated, other = (_sheet(raster, eye, layout, padding) for layout in _CUBES)
        atlas = other if _edges(other).step(_UPRIGHT) < 0.8 * _edges(stated).step(_UPRIGHT) else stated
    elif projection == _TILE:
        left, top, right, bottom = (share / 2**32 for share in (left, top, right, bottom))
        if left + right >= 1 or top + bottom >= 1:
            raise SkyError(f"{raster} says that it covers none of the sphere. Pass span=, or layout='equirect'.")
        span = starting_at(360 * left - 180, 360 * (1 - left - right), 90 - 180 * top, 180 * bottom - 90)
        atlas = _panorama(raster, eye, span)
    elif projection in (_RECTILINEAR, _FISHEYE) or projection > _FISHEYE:
        raise NotASkyError(f"{raster} has a lens's own projection. Export it as equirectangular, or pass span=.")
    else:
        atlas = _panorama(raster, eye, centred(180, 180) if projection == _HALF else FULL_SPAN)
    atlas = atlas._replace(turn=rotation(*(angle / 2**16 for angle in angles)).T)
    return atlas._replace(is_levelled=atlas.is_turned)


def _sheet(raster: Raster, eye: Box, layout: Layout, padding: int = 0) -> Atlas:
    """Three cells across and two down, which need not be square."""
    left, top, width, height = eye
    ends = _EAC_PADDING if layout is EAC else 0
    if min(width / 3, height / 2) < 4 + 2 * (padding + ends):
        raise SkyError(f"{raster} is too small for a cube sheet.")

    def box(cell: int) -> Box:
        x, far_x = (left + ends + round((width - 2 * ends) * (cell % 3 + step) / 3) for step in (0, 1))
        y, far_y = (top + height * (cell // 3 + step) // 2 for step in (0, 1))
        rim = padding + ends
        return x + padding, y + rim, far_x - x - 2 * padding, far_y - y - 2 * rim

    return Atlas((raster,), tuple(Tile(0, box(cell), turns) for cell, turns in layout.places), layout.name)


_UPRIGHT = LAYOUTS["faces"].places


def _edges(sheet: Atlas) -> Edges:
    (raster,) = sheet.rasters
    small = raster.reduced(preview_factor(sheet.round))
    return Edges([cut(small, tile, raster.size) for tile in sheet.tiles])


def _meets(sheet: Atlas) -> bool:
    """Whether a sheet's edges meet far better than any two of its edges would."""
    edges = _edges(sheet)
    return bool(edges.step(_UPRIGHT) < 0.25 * edges.steps.mean() and edges.misfit(_UPRIGHT) < 6)
