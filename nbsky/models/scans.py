"""PLY files and plain arrays of points, as trimesh's objects. Each scanner and tool has its own names for things."""

from __future__ import annotations

import io
import warnings
from typing import Any

import numpy as np
import trimesh
from PIL import Image

from nbsky.sky import SkyError

from . import ply
from .folders import Folder
from .polygons import triangulated
from .textures import for_browsers

Table = dict[str, np.ndarray]

_COLORS = [
    *([f"{start}{part}" for part in ("red", "green", "blue")] for start in ("", "diffuse_", "ambient_", "scalar_")),
    ["r", "g", "b"],
    *([name] * 3 for name in ("gray", "grey")),
]
_UVS = [("s", "t"), ("u", "v"), ("texture_u", "texture_v"), ("texture_s", "texture_t")]
#: The constant spherical harmonic, in which a Gaussian splat keeps its colour.
_HARMONIC = 0.28209479
#: A splat with less opacity is all but unseen, and would show as a solid point. It is stored as a logit.
_FAINTEST = np.log(0.05 / 0.95)


def _columns(table: Table, choices: Any) -> np.ndarray | None:
    names = next((names for names in choices if all(name in table for name in names)), None)
    return None if names is None else np.column_stack([table[name] for name in names])


def _levels(colors: np.ndarray) -> np.ndarray:
    """As bytes, from whole numbers or floats whose white is 1, 255 or 65,535."""
    known = np.nan_to_num(colors.astype(np.float32), posinf=0)
    most = known.max(initial=0)
    white = 65535 if most > 300 else 1 if colors.dtype.kind == "f" and most < 1.5 else 255
    return (known * (255 / white) + 0.5).clip(0, 255).astype(np.uint8)


def _shades(intensity: np.ndarray) -> np.ndarray | None:
    """A laser's return has no fixed scale."""
    low, high = np.percentile(np.nan_to_num(intensity), [1, 99])
    return (
        _levels((0.1 + 0.9 * ((intensity - low) / (high - low)).clip(0, 1))[:, None].repeat(3, 1))
        if high > low
        else None
    )


def _colors(table: Table) -> np.ndarray | None:
    if (colors := _columns(table, _COLORS)) is not None:
        return _levels(colors)
    if (harmonics := _columns(table, [("f_dc_0", "f_dc_1", "f_dc_2")])) is not None:
        return _levels((0.5 + _HARMONIC * harmonics).clip(0, 1))
    for name, values in table.items():
        if name in ("rgb", "rgba") and values.itemsize == 4:  # The Point Cloud Library packs them, even into a float.
            return (values.view(np.uint32)[:, None] >> np.array([16, 8, 0])).astype(np.uint8)
    return next(
        (_shades(table[name]) for name in ("intensity", "scalar_intensity", "reflectance") if name in table), None
    )


def _cloud(points: np.ndarray, colors: np.ndarray | None, kept: np.ndarray) -> Any:
    return trimesh.PointCloud(points[kept], None if colors is None or not kept.any() else colors[kept])


def from_array(array: np.ndarray) -> Any:
    """Rows of x, y and z, and then perhaps an intensity or a colour."""
    if array.ndim not in (2, 3) or array.shape[-1] not in (3, 4, 6, 7) or array.dtype.kind not in "iuf":
        raise SkyError(
            f"An array of points has rows of x, y, z, or of x, y, z, red, green, blue. This one is {array.dtype} "
            f"and shaped {array.shape}."
        )
    rows = array.reshape(-1, array.shape[-1])
    colors = _levels(rows[:, 3:6]) if rows.shape[1] > 4 else _shades(rows[:, 3]) if rows[:, 3:].size else None
    return _cloud(rows[:, :3], colors, np.isfinite(rows[:, :3]).all(axis=1))


def _strips(indices: np.ndarray) -> np.ndarray:
    """Triangles from strips that -1 divides. Every other one is turned over."""
    at = np.arange(len(indices))
    is_odd = (at - np.maximum.accumulate(np.where(indices < 0, at + 1, 0)))[:-2] % 2
    triangles = np.column_stack([indices[at[:-2] + is_odd], indices[at[:-2] + 1 - is_odd], indices[2:]])
    return triangles[(triangles >= 0).all(axis=1)]


def from_ply(name: str, content: bytes, folder: Folder) -> Any:
    """A trimesh Scene. Points that the scanner missed are NaN, and are left out with their faces."""
    file = ply.read(content)
    vertices = file.scalars.get("vertex", {})
    if "packed_position" in vertices:
        raise SkyError(f"{name} is a compressed Gaussian splat, which nbsky cannot read. Export a plain PLY.")
    if (points := _columns(vertices, ["xyz"])) is None:
        raise ValueError("it has no vertices with x, y and z")
    is_known, colors = np.isfinite(points).all(axis=1), _colors(vertices)
    lists = file.lists.get("face", {})
    polygons = next((lists[key] for key in ("vertex_indices", "vertex_index") if key in lists), None)
    if strips := file.lists.get("tristrips", {}).get("vertex_indices"):
        corners = _strips(np.insert(strips.values.astype(np.int64), strips.lengths.cumsum(), -1))
        polygons, lists = ply.Lists(np.full(len(corners), 3), corners.ravel()), {}
    if polygons is None or polygons.lengths.max(initial=0) < 3:
        is_seen = vertices["opacity"] > _FAINTEST if {"opacity", "f_dc_0"} <= set(vertices) else is_known
        return trimesh.Scene(_cloud(points, colors, is_known & is_seen if (is_known & is_seen).any() else is_known))

    indices = polygons.values.astype(np.int64)
    if not 0 <= indices.min() <= indices.max() < len(points):
        raise ValueError("a face names a vertex that it does not have")
    points = np.where(is_known[:, None], points, points[is_known.argmax()]).astype(float)
    corners, owners = triangulated(points, indices, polygons.lengths)
    is_whole = is_known[indices[corners]].all(axis=1)
    corners, owners = corners[is_whole], owners[is_whole]
    faces, rows = indices[corners], file.scalars.get("face", {}) if lists else {}
    normals = _columns(vertices, [("nx", "ny", "nz"), ("normal_x", "normal_y", "normal_z")])
    mesh = trimesh.Trimesh(
        points, faces, vertex_normals=normals if normals is not None and normals.any() else None, process=False
    )

    uvs = _columns(vertices, _UVS)
    if "texcoord" in lists and np.array_equal(lists["texcoord"].lengths, 2 * polygons.lengths):
        uvs = lists["texcoord"].values.reshape(-1, 2)[corners]
    textures = [] if uvs is None else _textures(name, file.comments, folder)
    if uvs is not None and any(textures):
        numbers = rows["texnumber"][owners] if "texnumber" in rows else np.zeros(len(faces), int)
        return trimesh.Scene(
            [_textured(mesh, uvs, numbers == at, dict(enumerate(textures)).get(at)) for at in np.unique(numbers)]
        )
    if colors is not None:
        mesh.visual = trimesh.visual.ColorVisuals(mesh, vertex_colors=colors)
    elif (each_face := _colors(rows)) is not None and len(faces):
        mesh.visual = trimesh.visual.ColorVisuals(mesh, face_colors=each_face[owners])
    return trimesh.Scene(mesh)


def _textures(name: str, comments: list[str], folder: Folder) -> list[Image.Image | None]:
    """Those that comments name, as MeshLab writes them."""
    found: list[Image.Image | None] = []
    for word, _, path in (comment.partition(" ") for comment in comments):
        if word.lower().replace("_", "").rstrip(":") == "texturefile":
            try:
                found.append(Image.open(io.BytesIO(for_browsers(path, folder.read(path.strip('"'))))))
            except SkyError as error:
                warnings.warn(f"{name} is shown without a material or texture: {error}", stacklevel=2)
                found.append(None)
    return found


def _textured(mesh: Any, uvs: np.ndarray, chosen: np.ndarray, texture: Image.Image | None) -> Any:
    """Some of a mesh's faces. `uvs` are for each vertex, or for each corner of each face."""
    faces = mesh.faces[chosen]
    if uvs.ndim == 2:
        part = mesh if chosen.all() else trimesh.Trimesh(mesh.vertices, faces, process=False)
    else:
        apart, uvs = np.arange(faces.size).reshape(-1, 3), uvs[chosen].reshape(-1, 2)
        normals = mesh.vertex_normals[faces.ravel()] if "vertex_normals" in mesh._cache else None
        part = trimesh.Trimesh(mesh.vertices[faces.ravel()], apart, vertex_normals=normals, process=False)
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=texture)
    part.visual = trimesh.visual.TextureVisuals(uvs, material)
    return part
