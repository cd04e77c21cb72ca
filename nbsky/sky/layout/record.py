"""The note that nbsky leaves in every file it saves, so that no guess is needed to open it again."""

from __future__ import annotations

from typing import NamedTuple

from ..model.metadata import Fields, keeps_shape, number, text
from ..model.raster import Raster
from .table import LAYOUTS, Layout

_VERSION = 1


class Record(NamedTuple):
    layout: Layout
    part: int  # which of a layout's six files this is, from 0


def fields(record: Record, size: tuple[int, int]) -> Fields:
    return {
        "nbsky:SkyVersion": _VERSION,
        "nbsky:SkyLayout": record.layout.name,
        "nbsky:SkyPart": record.part,
        "nbsky:SkyWidth": size[0],
        "nbsky:SkyHeight": size[1],
    }


def read_record(raster: Raster) -> Record | None:
    """None without a record, for a version to come, or if the picture has been cropped since."""
    version, part, width, height = (
        number(raster.metadata, f"Sky{name}") for name in ("Version", "Part", "Width", "Height")
    )
    layout = LAYOUTS.get(text(raster.metadata, "SkyLayout"))
    if version == _VERSION and layout and width and height and keeps_shape(raster.size, (width, height)):
        return Record(layout, int(part or 0))
    return None
