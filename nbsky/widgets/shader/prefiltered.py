"""A sky whose mipmaps are blurred for rising roughness. `frontend/pipeline/prefiltered.ts` makes a cube of it."""

from typing import NamedTuple

import numpy as np

from nbsky.sky import Sky
from nbsky.sky.io import packing
from nbsky.sky.model.cube import FACES
from nbsky.sky.model.wire import Part

#: Five levels, so that LearnOpenGL's MAX_REFLECTION_LOD of 4 is the last.
_SIDE, _LEVELS = 256, 5
_GL_ORDER = [FACES.index(face) for face in ("right", "left", "up", "down", "front", "back")]


class Prefiltered(NamedTuple):
    sky: Sky

    @property
    def fingerprint(self) -> str:
        return self.sky.fingerprint

    def part(self) -> Part:
        """One picture, whose texels run through the six faces of each level in turn."""
        texels = np.concatenate([level[_GL_ORDER].reshape(-1, 3) for level in self.sky._prefiltered(_SIDE, _LEVELS)])
        return packing.halves(texels.reshape(6, -1, 3), 1, exact=False).part(side=_SIDE, levels=_LEVELS)
