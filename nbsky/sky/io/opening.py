"""From a source to an atlas: find the pictures, decode them, and work out their layout."""

from __future__ import annotations

import re
from typing import Any

from ..layout.arranging import listed_faces, named_faces
from ..layout.detection import detect, refuse_span
from ..layout.panoramas import Extent
from ..layout.table import find_layout
from ..model.atlas import Atlas
from .finding.sources import find_sky, listed_by_name
from .formats.decoding import sky_rasters

#: How a JPEG, an AVIF and a lossy WebP begin.
_LOSSY = re.compile(rb"\xff\xd8|....ftypavi|RIFF....WEBP.*?VP8 ", re.DOTALL)


def open_atlas(source: Any, layout_name: str, hdr: bool | None, span: Extent) -> Atlas:
    layout = None if str(layout_name).lower() == "auto" else find_layout(layout_name)
    pictures, names = find_sky(source, layout)
    if len(pictures) == 6:
        refuse_span(span)
    rasters = sky_rasters(pictures, hdr)
    if names:
        atlas = named_faces(rasters, names, layout)
    elif len(rasters) == 6:
        atlas = listed_faces(rasters, layout, listed_by_name(source))
    else:
        atlas = detect(rasters[0], layout, span)
    heads = [picture.content[:4096] if isinstance(picture.content, bytes) else b"" for picture in pictures]
    if any(head.startswith(b"\xff\xd8") for head in heads):
        # JPEGs are decoded on demand. The draft that the preview needs anyway proves now that they are whole.
        atlas.small_parts()
    return atlas._replace(is_lossy=all(map(_LOSSY.match, heads)))
