"""The cube's six faces, and the edges where they meet."""

import numpy as np

from .directions import rotation

FACES = ("front", "right", "back", "left", "up", "down")
# The camera that sees each face, in that order.
FACE_CAMERAS = np.rint([rotation(*view) for view in [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]])


def _seams() -> list[tuple[tuple[int, int], tuple[int, int]]]:
    middles = [(0, 1, -1), (1, 0, -1), (0, -1, -1), (-1, 0, -1)]
    sides: dict[tuple[float, ...], list[tuple[int, int]]] = {}
    for face, camera in enumerate(FACE_CAMERAS):
        for edge, middle in enumerate(middles):
            sides.setdefault(tuple(camera @ middle), []).append((face, edge))
    return [(one, other) for one, other in sides.values()]


# The cube's 12 edges, each as the two (face, edge) that meet there. Edges count clockwise from the top.
SEAMS = _seams()
