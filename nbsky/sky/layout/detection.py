"""Work out how one picture holds a sky: by what the file says, then its shape, then its pixels."""

from __future__ import annotations

from ..errors import NotASkyError, SkyError
from ..model.atlas import Atlas
from ..model.raster import Raster
from ..model.span import FULL_SPAN
from .discs import find_discs
from .fisheyes import may_hold_two
from .gpano import Coverage, read_coverage
from .panoramas import Extent, glance, guess_layout, read_panorama
from .record import read_record
from .shapes import fits, is_panorama_shaped, sheet_shape
from .sheets import find_sheet, read_sheet
from .stereo import halves_match, is_stereo
from .table import LAYOUTS, SHEETS, Layout


def detect(raster: Raster, layout: Layout | None = None, span: Extent = None) -> Atlas:
    """The sky in a picture, in the given layout or else the one that it seems to have."""
    tag = read_coverage(raster.metadata, raster.size)
    layout = layout or _stated(raster, tag)
    if layout is None:
        return _guess(raster, span, is_tagged=tag is not None)
    if layout.names:
        raise SkyError(f"layout={layout.name!r} needs six files named as faces, but {raster} stands alone.")
    if layout.is_cube:
        refuse_span(span)
        return read_sheet(raster, layout)
    return read_panorama(raster, layout.name, span)


def refuse_span(span: Extent) -> None:
    if span is not None:
        raise SkyError("A cube covers all directions, so span= does not apply. Leave it out.")


def is_sky_by_itself(raster: Raster) -> bool:
    """Whether a square picture is surely a sky, although its name makes it one of six faces."""
    tag = read_coverage(raster.metadata, raster.size)
    return bool(_stated(raster, tag) or is_stereo(glance(raster), False))


def _stated(raster: Raster, tag: Coverage | None) -> Layout | None:
    """The layout according to the file's header, nbsky's own record or GPano metadata."""
    if raster.declared:
        return LAYOUTS[raster.declared]
    record = read_record(raster)
    recorded = record.layout if record and not record.layout.names else None
    if tag is None or tag == Coverage(FULL_SPAN):
        # Tagging tools call any picture a whole sphere, so that claim only decides where shape cannot.
        return recorded
    if tag.cylindrical:
        return LAYOUTS["cylinder"]
    return recorded if recorded == LAYOUTS["band"] else LAYOUTS["photosphere"]


def _guess(raster: Raster, span: Extent, is_tagged: bool) -> Atlas:
    is_wide, is_square = is_panorama_shaped(raster.size), fits(raster.size, (1, 1))
    shape = sheet_shape(raster.size)
    if may_hold_two(raster.size) and find_discs(glance(raster)):
        return read_panorama(raster, "dual-fisheye", span)
    if not is_wide and not is_tagged and not isinstance(span, tuple) and find_discs(glance(raster), 1):
        return read_panorama(raster, "fisheye", span)
    if is_square and halves_match(glance(raster), False):
        return read_panorama(raster, "stereo", span)
    if shape and span is None and (is_wide or not is_tagged) and (atlas := find_sheet(raster, shape)):
        return atlas
    if is_wide or span is not None:
        return read_panorama(raster, guess_layout(raster, span, is_tagged), span)
    if is_tagged:
        return read_panorama(raster, "equirect", None)
    if is_square:
        raise NotASkyError(
            f"{raster} is square, like an ordinary photo or one face of a cube without the other five. "
            "Keep all six faces in one folder or pass them as a list; for a panorama, pass layout='stereo' "
            "or 'equirect'."
        )
    guess = next((layout.name for layout in SHEETS if layout.shape == shape), None)
    raise NotASkyError(
        f"{raster} looks like an ordinary photo, not a sky: a panorama is 2:1 or wider, and a cube sheet "
        "shows six faces. To show it as part of a sky, pass span= with the degrees that it covers across; to "
        "wrap it around the sphere anyway, pass layout='equirect'"
        + (f"; if it is a sheet, name its layout, such as layout={guess!r}." if guess else ".")
    )
