"""The procedural skies as atlases. Nothing is drawn until it is needed, and previews are drawn small."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ...digests import digest
from ..model.atlas import Atlas
from ..model.cube import FACES
from ..model.once import Once
from ..model.raster import Raster
from . import daylight, nebula


def _panorama(draw: Callable[[int], np.ndarray], width: int, hdr: bool, *identity: object) -> Atlas:
    pixels = Once(lambda: draw(width))
    raster = Raster(
        str(identity[0]),
        (width, width // 2),
        hdr,
        pixels,
        lambda: digest(*identity, width, hdr),
        lambda factor: pixels() if factor == 1 else draw(width // factor // 2 * 2),
    )
    return Atlas.of([raster], "equirect")._replace(is_lossy=True, is_procedural=True)


def daylight_atlas(sun_yaw: float, sun_pitch: float, turbidity: float, hdr: bool, size: int) -> Atlas:
    def draw(width: int) -> np.ndarray:
        return daylight.panorama(width, sun_yaw, sun_pitch, turbidity, hdr)

    return _panorama(draw, size, hdr, "daylight", (sun_yaw, sun_pitch, turbidity))


def nebula_atlas(seed: int) -> Atlas:
    return _panorama(lambda width: nebula.panorama(width, seed), nebula.SIZE, False, "nebula", seed)


def grid_atlas() -> Atlas:
    from . import grid  # It loads fonts, which no other sky needs.

    size, draws = (grid.SIZE, grid.SIZE), {face: partial(grid.face, face) for face in FACES}
    rasters = [Raster("grid", size, False, draw, partial(digest, "grid", face), draw) for face, draw in draws.items()]
    return Atlas.of(rasters, "faces")._replace(is_procedural=True)
