"""Change the size of a flat picture, 8-bit or float, without a second copy of it."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image

from .bands import fill_bands


def resize(pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The picture at another size: block means where the sizes divide, a tent filter elsewhere.

    Both keep the energy of a sun one pixel wide, and neither rings around it.
    """
    height, width, channels = pixels.shape
    if (width, height) == size:
        return pixels
    divides = width % size[0] == 0 and height % size[1] == 0
    scale = height / size[1]
    margin = 0 if divides else math.ceil(scale) + 1

    def band(rows: slice) -> np.ndarray:
        top, bottom = rows.start * height / size[1], rows.stop * height / size[1]
        first = max(0, math.floor(top) - margin)
        source = pixels[first : math.ceil(bottom) + margin]

        def scaled(part: np.ndarray) -> np.ndarray:
            image = Image.fromarray(np.ascontiguousarray(part))
            if divides:
                return np.asarray(image.reduce((width // size[0], height // size[1])))
            box = (0, top - first, width, bottom - first)
            return np.asarray(image.resize((size[0], rows.stop - rows.start), Image.Resampling.BILINEAR, box))

        if pixels.dtype == np.uint8:
            return scaled(source)
        return np.stack([scaled(source[..., channel]) for channel in range(channels)], axis=-1)

    # Tall bands, so that the margins are a small share of the work.
    return fill_bands(np.empty((size[1], size[0], channels), pixels.dtype), band, int(width * scale) // 16)


def shrink(pixels: np.ndarray, factor: float) -> np.ndarray:
    """The picture `factor` times smaller each way."""
    height, width = pixels.shape[:2]
    return resize(pixels, (max(1, round(width / factor)), max(1, round(height / factor))))


def stretch_edges(face: np.ndarray, onto_edges: bool) -> np.ndarray:
    """Move a face's outer pixels from half a pixel inside the cube's edges onto them, or back.

    Going onto the edges takes the face with a border of one pixel, as they lie between two faces.
    """
    for _ in range(2):
        size = len(face) - 2 * onto_edges
        steps = np.arange(size) + 0.5
        positions = np.linspace(0.5, size + 0.5, size) if onto_edges else steps / size * (size - 1)
        before = positions.astype(int)
        share = (positions - before).astype(np.float32)[:, None, None]
        mixed = face[before] * (1 - share) + face[np.minimum(before + 1, len(face) - 1)] * share
        face = (np.rint(mixed) if face.dtype == np.uint8 else mixed).astype(face.dtype).swapaxes(0, 1)
    return face
