"""Read a picture that is no cube: a whole sphere, part of one, a cylinder, a stereo pair or fisheyes."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..errors import NotASkyError, SkyError
from ..model.atlas import Atlas, Tile, preview_factor
from ..model.raster import Raster
from ..model.span import FULL_SPAN, Span, centred
from ..resample.unwrapping import from_cylinder
from .edges import visible
from .fisheyes import read_dome, read_pair
from .gpano import read_coverage, read_levelling
from .photographs import ends_are_apart, is_photograph
from .shapes import fits, is_two_to_one
from .stereo import halves, is_stereo

Extent = Span | float | None  # a caller's `span=`: all four sides, degrees across, or nothing

# A phone held upright sees about this far from top to bottom, once its sweep is trimmed.
_SWEEP_DOWN = 55
_WIDEST_SWEEP = 330  # its ends do not meet, however wide it is
_MAX_CYLINDER_PITCH = 89


def glance(raster: Raster) -> np.ndarray:
    """The picture in 8 bits, at the size that its preview needs anyway."""
    width, height = raster.size
    return visible([raster.sketch(preview_factor(max(width, 2 * height)))])[0]


def guess_layout(raster: Raster, span: Extent, is_tagged: bool) -> str:
    """The layout of a picture that is 2:1 or wider, or has a `span`. A tag calls it a whole sphere."""
    small, whole = glance(raster), is_two_to_one(raster.size)
    if _is_side_by_side(raster, small) or (whole and is_stereo(small, False) and is_photograph(small)):
        return "stereo"
    if isinstance(span, tuple):
        return "photosphere"
    if span is not None and span < 360:
        return "cylinder"
    if span or (whole and is_tagged) or not ends_are_apart(small):
        return "equirect" if whole else "band"
    if not whole:
        return "cylinder"
    raise NotASkyError(
        f"{raster} looks like an ordinary photo, not a sky: its left and right ends do not meet. To show it as "
        "part of a sky, pass span= with the degrees that it covers across; to wrap it around the sphere anyway, "
        "pass layout='equirect'."
    )


def read_panorama(raster: Raster, layout: str, span: Extent) -> Atlas:
    """The sky in a picture of a layout that is no cube, made level."""
    stated = read_coverage(raster.metadata, raster.size)
    if span is None and stated and (layout, stated.cylindrical) in (("photosphere", False), ("cylinder", True)):
        span = stated.span
    if layout in ("fisheye", "dual-fisheye"):
        atlas = (read_dome if layout == "fisheye" else read_pair)(raster, glance(raster), span)
    elif layout == "cylinder":
        span = _cylinder_span(raster, span)
        atlas = Atlas.of([raster.redrawn(partial(from_cylinder, span=span), f"cylinder {span}")], layout, span)
    elif layout == "stereo":
        atlas = _left_eye(raster, span)
    elif span is None and layout == "photosphere":
        raise SkyError(f"{raster} has no GPano metadata that suits its shape. Pass span=, or try layout='equirect'.")
    elif span is None and layout == "equirect":
        atlas = Atlas.of([raster], layout)
    else:
        atlas = Atlas.of([raster], layout, _level_span(raster.size, span or 360))
    atlas = atlas._replace(turn=read_levelling(raster.metadata))
    return atlas._replace(is_levelled=atlas.is_turned)


def _level_span(size: tuple[int, int], span: Span | float) -> Span:
    """The span of an equirectangular picture with square pixels, centred on the horizon."""
    return span if isinstance(span, tuple) else centred(span, min(180, span * size[1] / size[0]))


def _cylinder_span(raster: Raster, span: Extent) -> Span:
    aspect = raster.size[0] / raster.size[1]
    if span is None:
        sweep = math.degrees(2 * math.tan(math.radians(_SWEEP_DOWN / 2)) * aspect)
        small = glance(raster)
        is_round = aspect > 2 and is_photograph(small) and not ends_are_apart(small)
        span = 360 if is_round else min(sweep, _WIDEST_SWEEP)
    if not isinstance(span, tuple):
        span = centred(span, 2 * math.degrees(math.atan(math.radians(span) / aspect / 2)))
    if max(span[2], -span[3]) > _MAX_CYLINDER_PITCH:
        raise SkyError(f"{raster} cannot be a cylinder that reaches a pole. Pass another span=, or layout='equirect'.")
    return span


def _is_side_by_side(raster: Raster, small: np.ndarray) -> bool:
    # A drawing may well look the same ahead and behind, so only the usual shape counts for one.
    return is_stereo(small, True) and (fits(raster.size, (4, 1)) or is_photograph(small))


def _left_eye(raster: Raster, span: Extent) -> Atlas:
    (width, height), small = raster.size, glance(raster)
    if not (width > 3 * height or (width > 1.5 * height and _is_side_by_side(raster, small))):
        size = width, max(1, height // 2)
    else:
        size = max(1, width // 2), height
        if span is None and not is_two_to_one(size):
            if not ends_are_apart(halves(small, True)[0]):
                span = 360 if size[0] > 2 * height else FULL_SPAN
            elif fits(size, (1, 1)):
                span = 180  # as VR180 cameras save it
            else:
                raise NotASkyError(
                    f"{raster} is a stereo pair whose left and right ends do not meet. To show it as part of a "
                    "sky, pass span= with the degrees that each eye covers across."
                )
    return Atlas((raster,), (Tile(0, (0, 0, *size)),), "stereo", _level_span(size, span or FULL_SPAN))
