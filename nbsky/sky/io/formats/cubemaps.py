"""Write a cube map with its mipmaps, as DDS or KTX2."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...errors import SkyError
from . import dds, ktx2, vulkan
from .mipmaps import MAX_HALF, halved, within_halves

CUBE_SUFFIXES = (".dds", ".ktx2")


def write_cube(path: Path, faces: np.ndarray, smaller: Sequence[np.ndarray] = ()) -> None:
    """`faces` is shaped (6, side, side, 3), in OpenGL's order. Without `smaller` levels, it gets plain mipmaps."""
    number = vulkan.RGBA_SRGB
    if faces.dtype != np.uint8:
        # Widening a sun in a blurred level would change the lobe's shape.
        fitting = None if any(level.max() > MAX_HALF for level in smaller) else within_halves(faces)
        faces, number = (faces, vulkan.RGBA_FLOAT) if fitting is None else (fitting, vulkan.RGBA_HALF)
    is_dds = path.suffix.lower() == ".dds"
    if is_dds and number == vulkan.RGBA_FLOAT:
        raise SkyError("This sky is too bright for a DDS's half floats, which end at 65,504. Save it as .ktx2 or .exr.")
    levels = [faces, *smaller] if smaller else halved(faces)
    with path.open("wb") as file:
        file.writelines(dds.encode_cube(levels) if is_dds else ktx2.encode_cube(levels, number))
