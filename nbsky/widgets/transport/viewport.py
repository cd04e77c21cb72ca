"""Which of a sky's tiles a screen needs. A page works that out for itself too, and asks for any that it lacks."""

import math
from typing import NamedTuple

import numpy as np

from nbsky.sky.io.tiles import Place, Tiles
from nbsky.sky.model.projections import MAX_FOV, screen_direction

#: tests/test_twins.py holds these two to `frontend/assets/levels.ts`: a whole cube's side for each row of pixels,
#: and the most bytes that it takes on the GPU.
SIDE_PER_ROW = 1.3
MAX_CUBE_BYTES = 140e6
#: Points across and down the screen, from the middle outwards.
_PROBES = np.array(sorted(np.ndindex(49, 25), key=lambda point: math.dist(point, (24, 12)))).T / [[48], [24]]


class Viewport(NamedTuple):
    """A screen, in device pixels, and where it looks."""

    width: float
    height: float
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    fov: float = 75
    projection: str = "perspective"

    def scaled(self, factor: float) -> "Viewport":
        return self._replace(width=self.width * factor, height=self.height * factor)

    def level(self, tiles: Tiles) -> int:
        """That of the whole cube, which is sharp at the default fov unless it would be too heavy."""
        largest = math.sqrt(MAX_CUBE_BYTES / (64 if tiles.is_hdr else 32))
        return min(tiles.level(SIDE_PER_ROW * self.height), sum(side <= largest for side in tiles.sides) - 1)

    def in_view(self, tiles: Tiles) -> list[Place]:
        return tiles.along(self._rays(*_PROBES), self._side(), self.level(tiles))

    def all_round(self, tiles: Tiles) -> list[Place]:
        """The whole cube, and finer tiles if that is too small. A partial sky is as many tiles, of a finer level."""
        side = min(SIDE_PER_ROW * self.height / math.sqrt(tiles.share), max(self._side(), SIDE_PER_ROW * self.height))
        return tiles.whole(self.level(tiles)) + tiles.finer(self.level(tiles), side)

    def _rays(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        fov = min(self.fov, MAX_FOV[self.projection])  # A new projection is sent before the fov is narrowed to suit it.
        rays = screen_direction(x, y, self.width / self.height, self.yaw, self.pitch, self.roll, fov, self.projection)
        return rays[~np.isnan(rays[:, 0])]

    def _side(self) -> float:
        """The face whose middle is as fine as the screen's. A little planet is judged at its top edge."""
        y = 0 if self.projection == "planet" else 0.5
        one, other = self._rays(np.array([0.5, 0.5]), np.array([y, y + 0.005]))
        return 2 * 0.005 * self.height / float(np.linalg.norm(one - other))
