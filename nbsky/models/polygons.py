"""Cuts an OBJ's concave polygons into triangles. trimesh cuts every polygon as a fan, which suits only convex ones."""

from collections import defaultdict

import numpy as np


def _triangles(ring: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Three of the ring's corners for each, turning the way that it does."""
    from mapbox_earcut import triangulate_float64

    flat = np.ascontiguousarray(np.delete(ring, np.abs(normal).argmax(), axis=1))
    corners = triangulate_float64(flat, np.array([len(ring)], np.uint32)).reshape(-1, 3)
    a, b, c = ring[corners.T]
    return np.where((np.cross(b - a, c - a) @ normal < 0)[:, None], corners[:, ::-1], corners)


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
        rings = vertices[list(alike.values())]
        rings -= rings[:, :1].copy()
        edges = np.roll(rings, -1, axis=1) - rings
        normals = np.cross(rings, edges).sum(axis=1)
        turns = np.einsum("pcx,px->pc", np.cross(edges, np.roll(edges, -1, axis=1)), normals)
        places = list(alike)
        for index in np.flatnonzero((turns < 0).any(axis=1)):
            corners = np.array(lines[places[index]].split()[1:])
            faces = corners[_triangles(rings[index], normals[index])]
            lines[places[index]] = b"\n".join(b"f " + b" ".join(face) for face in faces)
    return b"\n".join(lines)
