"""Cuts polygons into triangles. A fan, which is how trimesh cuts an OBJ's, suits only convex ones."""

from collections import defaultdict

import numpy as np


def _triangles(ring: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Three of the ring's corners for each, turning the way that it does."""
    from mapbox_earcut import triangulate_float64

    flat = np.ascontiguousarray(np.delete(ring, np.abs(normal).argmax(), axis=1))
    corners = triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3)
    a, b, c = ring[corners.T]
    return np.where((np.cross(b - a, c - a) @ normal < 0)[:, None], corners[:, ::-1], corners)


def _concave(rings: np.ndarray) -> dict[int, np.ndarray]:
    """The triangles of those among some polygons, all with as many corners, that are concave."""
    rings = rings - rings[:, :1]
    edges = np.roll(rings, -1, axis=1) - rings
    normals = np.cross(rings, edges).sum(axis=1)
    turns = np.einsum("pcx,px->pc", np.cross(edges, np.roll(edges, -1, axis=1)), normals)
    return {int(at): _triangles(rings[at], normals[at]) for at in np.flatnonzero((turns < 0).any(axis=1))}


def triangulated(points: np.ndarray, indices: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For polygons that lie end to end in `indices`: each triangle's three places there, and its polygon."""
    starts, corners, owners = lengths.cumsum() - lengths, [], []
    for length in np.unique(lengths[lengths > 2]):
        alike = np.flatnonzero(lengths == length)
        concave = _concave(points[indices[starts[alike, None] + np.arange(length)]]) if length > 3 else {}
        convex = np.delete(alike, list(concave))
        fan = np.column_stack([np.zeros(length - 2, int), np.arange(1, length - 1), np.arange(2, length)])
        corners += [
            (starts[convex, None, None] + fan).reshape(-1, 3),
            *(starts[alike[at]] + own for at, own in concave.items()),
        ]
        owners += [convex.repeat(length - 2), *(np.full(len(own), alike[at]) for at, own in concave.items())]
    return np.concatenate(corners), np.concatenate(owners)


def without_concave(obj: bytes) -> bytes:
    lines = obj.replace(b"\\\n", b" ").split(b"\n")
    points: list[list[bytes]] = []
    #: By their number of corners: the lines of polygons, and their vertices.
    polygons: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for at, line in enumerate(lines):
        if line.startswith(b"v "):
            points.append(line.split()[1:4])
        elif line.startswith(b"f ") and len(words := line.partition(b"#")[0].split()[1:]) > 3:
            numbers = (int(word.partition(b"/")[0]) for word in words)
            polygons[len(words)][at] = [number + len(points) if number < 0 else number - 1 for number in numbers]
    if not polygons:
        return obj
    vertices = np.array(points).astype(float)
    for alike in polygons.values():
        places = list(alike)
        for index, triangles in _concave(vertices[list(alike.values())]).items():
            faces = np.array(lines[places[index]].split()[1:])[triangles]
            lines[places[index]] = b"\n".join(b"f " + b" ".join(face) for face in faces)
    return b"\n".join(lines)
