"""From a source to an atlas: find the pictures, decode them, and work out their layout."""

from __future__ import annotations

import re
import warnings
from typing import Any

import numpy as np

from ..layout.arranging import listed_faces, named_faces
from ..layout.detection import detect, refuse_span
from ..layout.panoramas import Extent
from ..layout.table import Layout, find_layout
from ..model.atlas import Atlas
from ..model.raster import Raster
from .finding.names import Names
from .finding.sources import Found, find_sky, listed_by_name
from .formats.decoding import sky_rasters
from .formats.levels import USE_LAYER, looks_like_data

#: How a JPEG, an AVIF and a lossy WebP begin.
_LOSSY = re.compile(rb"\xff\xd8|....ftypavi|RIFF....WEBP.*?VP8 ", re.DOTALL)


def layout_named(name: str) -> Layout | None:
    return None if str(name).lower() == "auto" else find_layout(name)


def open_atlas(source: Any, layout_name: str, hdr: bool | None, span: Extent) -> Atlas:
    layout = layout_named(layout_name)
    found = find_sky(source, layout)
    atlas = atlas_of(found, source, layout, hdr, span)
    arrays = [picture.content for picture in found.pictures if isinstance(picture.content, np.ndarray)]
    if hdr is None and len(arrays) == len(found.pictures) and (kind := looks_like_data(arrays, atlas.is_hdr)):
        warnings.warn(f"The array looks like {kind}, which a Sky turns into colours. {USE_LAYER}", stacklevel=3)
    return atlas


def atlas_of(found: Found, source: Any, layout: Layout | None, hdr: bool | None, span: Extent) -> Atlas:
    pictures, names = found
    atlas = laid_out(sky_rasters(pictures, hdr), names, source, layout, span)
    heads = [picture.content[:4096] if isinstance(picture.content, bytes) else b"" for picture in pictures]
    if any(head.startswith(b"\xff\xd8") for head in heads):
        # JPEGs are decoded on demand. The draft that the preview needs anyway proves now that they are whole.
        atlas.small_parts()
    return atlas._replace(is_lossy=all(map(_LOSSY.match, heads)))


def laid_out(rasters: list[Raster], names: Names, source: Any, layout: Layout | None, span: Extent) -> Atlas:
    if len(rasters) == 1:
        return detect(rasters[0], layout, span)
    refuse_span(span)
    return named_faces(rasters, names, layout) if names else listed_faces(rasters, layout, listed_by_name(source))
