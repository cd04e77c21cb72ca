"""Google's GPano metadata, which says how much of the sphere a panorama covers."""

from __future__ import annotations

import re

from ..model.span import Span

_FIELDS = (
    "CroppedAreaLeftPixels",
    "CroppedAreaTopPixels",
    "CroppedAreaImageWidthPixels",
    "CroppedAreaImageHeightPixels",
    "FullPanoWidthPixels",
    "FullPanoHeightPixels",
)


def _field(xmp: bytes, name: str) -> float | None:
    # XMP allows an attribute or an element, under any prefix.
    match = re.search(rb":%s\s*(?:=\s*[\"']|>)\s*(-?\d{1,9}(?:\.\d+)?)" % name.encode(), xmp)
    return float(match[1]) if match else None


def read_span(xmp: bytes, size: tuple[int, int]) -> Span | None:
    """What the picture covers; None without metadata, or if it was cropped after that was written."""
    left, top, width, height, full_width, full_height = (_field(xmp, name) for name in _FIELDS)
    if not full_width or full_width < 0:
        return None
    width, height, full_height = width or size[0], height or size[1], full_height or full_width / 2
    if min(width, height, full_height) <= 0 or width > full_width * 1.01 or height > full_height * 1.01:
        return None
    # The fields are used only as ratios, so they outlive resizing.
    if abs(size[0] * height / width - size[1]) > max(2, 0.02 * size[1]):
        return None
    left = (full_width - width) / 2 if left is None else left
    top = (full_height - height) / 2 if top is None else top

    # Stitchers round, and often leave a whole sphere a pixel or two short.
    yaw = left / full_width % 1 * 360 - 180
    across = 360 if width >= full_width - max(1, full_width / 2000) else width / full_width * 360
    if across == 360 and abs(left) <= 2:
        yaw = -180
    if height >= full_height - max(1, full_height / 1000):
        return yaw, yaw + across, 90, -90
    top = min(max(top, 0), full_height - height)
    return yaw, yaw + across, 90 - top / full_height * 180, 90 - (top + height) / full_height * 180


def write_xmp(span: Span, size: tuple[int, int]) -> bytes:
    left, right, top, bottom = span
    across, down = size[0] / (right - left), size[1] / (top - bottom)
    values = ((left + 180) * across, (90 - top) * down, *size, 360 * across, 180 * down)
    fields = " ".join(f'GPano:{name}="{round(value)}"' for name, value in zip(_FIELDS, values, strict=True))
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" '
        f'GPano:ProjectionType="equirectangular" GPano:UsePanoramaViewer="True" {fields}/>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()
