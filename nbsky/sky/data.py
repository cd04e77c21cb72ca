"""Data on the sphere, with a Sky's conversions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .arguments import count, number, orientation
from .limits import check_pixels
from .model.bands import fill_bands
from .model.cube import FACE_CAMERAS, FACES
from .model.directions import direction
from .model.projections import camera_rotation, check_lens, rays
from .model.span import FULL_SPAN
from .resample.field import Field
from .resample.surfaces import centres

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ORDINARY_WIDTH = 4096


class SphereData:
    """Results have the data's own type, and no axis for a single channel. Unless `smooth`, no values are mixed."""

    def __init__(self, field: Field, smooth: bool) -> None:
        self.field, self.smooth = field, smooth

    def sample(self, yaw: ArrayLike, pitch: ArrayLike) -> np.ndarray:
        if not (np.isfinite(yaw).all() and np.isfinite(pitch).all()):
            raise ValueError("yaw and pitch must be finite.")
        return _squeezed(self.field.look(direction(yaw, pitch), self.smooth))

    def view(
        self, yaw: float, pitch: float, fov: float, size: tuple[int, int], roll: float, projection: str
    ) -> np.ndarray:
        check_lens(number("fov", fov), projection)
        if np.shape(size) != (2,):
            raise ValueError(f"size must be (width, height), not {size!r}.")
        width, height = count("The width", size[0]), count("The height", size[1])
        camera = camera_rotation(*orientation(yaw, pitch, roll), projection)
        return self._drawn((width, height), lambda x, y: rays(x * width / height, y, fov, projection) @ camera.T)

    def faces(self, size: int | None) -> dict[str, np.ndarray]:
        side = max(1, self._natural_width // 4) if size is None else count("size", size)
        check_pixels("Each face", (side, side), parts=6)
        if self.field.shape == "cube" and side == self.field.round // 4:
            return {name: _squeezed(face).copy() for name, face in zip(FACES, self.field.faces, strict=True)}

        def face(camera: np.ndarray) -> np.ndarray:
            return self._drawn((side, side), lambda x, y: np.stack(np.broadcast_arrays(x, y, -1), -1) @ camera.T)

        return dict(zip(FACES, map(face, FACE_CAMERAS), strict=True))

    def equirect(self, width: int | None) -> np.ndarray:
        field = self.field
        across = self._natural_width if width is None else count("width", width)
        size = across, max(1, across // 2)
        is_whole = field.shape == "panorama" and field.span == FULL_SPAN and np.allclose(field.turn, np.eye(3))
        if is_whole and field.values.shape[1::-1] == size:
            return _squeezed(field.values).copy()
        return self._drawn(size, lambda x, y: direction(180 * x, 90 * y))

    @property
    def _natural_width(self) -> int:
        """A narrow picture's own detail would be tens of thousands of pixels round, nearly all of them empty."""
        return min(self.field.round, max(_ORDINARY_WIDTH, 2 * max(self.field.values.shape)))

    def _drawn(self, size: tuple[int, int], lens: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        check_pixels("The picture", size)
        values = self.field.values
        x, y = centres(size[0]), -centres(size[1])[:, None]
        out = np.empty((size[1], size[0], values.shape[2]), values.dtype)
        return _squeezed(fill_bands(out, lambda rows: self.field.look(lens(x, y[rows]), self.smooth), size[0]))


def _squeezed(values: np.ndarray) -> np.ndarray:
    return values[..., 0] if values.shape[-1] == 1 else values
