"""A model for the lessons to shade."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from nbsky.models.glb import Writer
from nbsky.models.opening import ModelFile

if TYPE_CHECKING:
    from nbsky.widgets.scene.model import Model

#: A radius and a height for each corner of the outline, from the middle of the foot to the inside of the neck.
_OUTLINE = [
    *[(0, -1), (0.42, -1), (0.42, -0.9), (0.2, -0.87), (0.25, -0.76), (0.66, -0.45), (0.86, 0.05), (0.62, 0.42)],
    *[(0.22, 0.54), (0.22, 0.82), (0.46, 0.95), (0.42, 1.03), (0.15, 0.88), (0, 0.6)],
]
_AROUND, _FLUTES = 96, 12


def _rounded(corners: np.ndarray) -> np.ndarray:
    """Chaikin's corner cutting, which keeps both ends."""
    for _ in range(2):
        cuts = np.stack([3 * corners[:-1] + corners[1:], corners[:-1] + 3 * corners[1:]], axis=1).reshape(-1, 2) / 4
        corners = np.concatenate([corners[:1], cuts[1:-1], corners[-1:]])
    return corners


@cache
def vase_file() -> ModelFile:
    radius, y = _rounded(np.array(_OUTLINE)).T[..., None]
    along = np.r_[0, np.hypot(np.diff(radius[:, 0]), np.diff(y[:, 0])).cumsum()][:, None]
    u, v = np.broadcast_arrays(np.linspace(0, 1, _AROUND + 1), along / along[-1])
    turn = 2 * np.pi * u
    belly = np.cos(((y + 0.22) / 0.58).clip(-1, 1) * np.pi / 2) ** 2
    radius = np.maximum(radius, 1e-4) * (1 + 0.03 * belly * np.cos(_FLUTES * (turn - 0.7 * y)))
    points = np.stack([-radius * np.sin(turn), y - (y.min() + y.max()) / 2 + 0 * u, -radius * np.cos(turn)], axis=-1)
    points /= np.linalg.norm(points, axis=-1).max()
    # The last column is the first again, with another u.
    around = np.roll(points[:, :-1], -1, axis=1) - np.roll(points[:, :-1], 1, axis=1)
    normals = np.cross(np.concatenate([around, around[:, :1]], axis=1), np.gradient(points, axis=0))
    grid = np.arange(u.size).reshape(u.shape)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]

    writer = Writer()
    columns = {
        "POSITION": points,
        "NORMAL": normals / np.linalg.norm(normals, axis=-1, keepdims=True),
        "TEXCOORD_0": np.stack([u, 1 - v], axis=-1),  # glTF's v runs downwards.
    }
    glaze = {"baseColorFactor": [0.03, 0.12, 0.45, 1], "metallicFactor": 0, "roughnessFactor": 0.2}
    primitive = {
        "attributes": {name: writer.accessor(values.reshape(u.size, -1)) for name, values in columns.items()},
        "indices": writer.accessor(np.stack([a, b, c, a, c, d], axis=-1).ravel(), "<u2"),
        "material": writer.add("materials", {"pbrMetallicRoughness": glaze}),
    }
    mesh = writer.add("meshes", {"primitives": [primitive]})
    writer.add("scenes", {"nodes": [writer.add("nodes", {"name": "Vase", "mesh": mesh})]})
    return ModelFile("vase", writer.finish(), writer.document)


def vase(**traits: Any) -> Model:
    """A fluted vase with texture coordinates, which just fits a ball of radius 1. Keywords are those of `Model`."""
    from nbsky.widgets.scene.model import Model

    return Model(vase_file(), **traits)
