"""OBJ, STL and PLY files and trimesh's objects, as GLB. trimesh reads OBJ and STL."""

from __future__ import annotations

import io
import math
import re
import struct
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import trimesh

from nbsky.sky import SkyError
from nbsky.sky.model.tone import to_linear

from . import mtl, scans, textures
from .folders import Folder
from .glb import Document, Writer
from .polygons import without_concave

_PLAIN = {"baseColorFactor": [0.6, 0.6, 0.6, 1], "metallicFactor": 0, "roughnessFactor": 0.55}
#: Where a file gives no normals, a corner whose face leans further than this from its neighbours is kept sharp.
_CREASE = math.radians(30)


class _Names(trimesh.resolvers.Resolver):
    """Gives trimesh a library with only the materials' names, by which it groups an OBJ's faces."""

    def __init__(self, names: Iterable[str]) -> None:
        self._library = "".join(f"newmtl {name}\n" for name in names).encode()

    def get(self, key: str) -> bytes:
        return self._library

    def write(self, name: str, data: Any) -> None:
        raise NotImplementedError

    def namespaced(self, namespace: str) -> _Names:
        return self

    def keys(self) -> list[str]:
        return []


def _as_utf8(content: bytes) -> bytes:
    """Only comments and names can be other than ASCII. One that is not UTF-8 still matches itself in the MTL."""
    text = content.decode("utf-8-sig", "replace")
    if "\0" in text.rstrip("\0"):
        raise SkyError("it is not UTF-8 text")
    return re.sub(r"(?m)^ +| +$|(?<= ) +", "", re.sub(r"\r\n?", "\n", text).replace("\t", " ")).encode() + b"\n"


def _libraries(name: str, obj: bytes, folder: Folder) -> dict[str, mtl.Material]:
    found: dict[str, mtl.Statements] = {}
    for line in dict.fromkeys(re.findall(r"(?m)^mtllib (.*)", obj.decode())):
        # One line may name several files, and a file's name may have spaces.
        for file in re.split(r"(?i)(?<=\.mtl)\"? ", line):
            try:
                found |= mtl.materials_in(_as_utf8(folder.read(file.strip('"'))).decode())
            except SkyError as error:
                warnings.warn(f"{name} is shown without a material or texture: {error}", stacklevel=2)
    return {key: mtl.Material(name, statements, folder) for key, statements in found.items()}


def read(name: str, content: bytes, format: str, folder: Folder) -> tuple[bytes, Document]:
    try:
        with np.errstate(all="ignore"):
            if format == "ply":
                return pack(name, scans.from_ply(name, content, folder))
            content = without_concave(_as_utf8(content)) if format == "obj" else _whole_stl(content)
            materials = _libraries(name, content, folder) if format == "obj" else {}
            return pack(
                name, trimesh.load_scene(io.BytesIO(content), format, _Names(materials), process=False), materials
            )
    except Exception as error:  # trimesh raises whatever its parsing runs into.
        if isinstance(error, MemoryError) or (isinstance(error, SkyError) and name in str(error)):
            raise
        cause = "a face names a vertex that it does not have" if "out of bounds for axis" in str(error) else error
        raise SkyError(
            f"{name} is damaged, or is no {format.upper()} file: {cause}. Get or export it again."
        ) from error


def _whole_stl(content: bytes) -> bytes:
    length = 84 + 50 * struct.unpack_from("<I", content.ljust(84), 80)[0]
    if length != len(content) and re.match(rb"(?is)\W*solid[^\0]*\Z", content[:2000]):
        if b"endsolid" not in content[-2000:].lower():
            raise ValueError("it is cut short, with no endsolid")
        return _as_utf8(content)
    if len(content) < length:
        raise ValueError(f"it is cut short, with {len(content):,} of its {length:,} bytes")
    return content[:length]


def pack(name: str, source: Any, materials: Mapping[str, mtl.Material] | None = None) -> tuple[bytes, Document]:
    """A trimesh Scene, Trimesh or PointCloud. `materials` stand for those of the same names."""
    scene = source if isinstance(source, trimesh.Scene) else trimesh.Scene(source)
    writer, nodes = Writer(), []
    meshes = {
        key: _mesh(writer, name, geometry, materials or {})
        for key, geometry in scene.geometry.items()
        if isinstance(geometry, trimesh.Trimesh | trimesh.PointCloud) and len(geometry.vertices)
    }
    for node in scene.graph.nodes_geometry:
        matrix, key = scene.graph[node]
        if key in meshes:
            mesh, centre = meshes[key]
            placed = matrix @ trimesh.transformations.translation_matrix(centre)
            nodes.append(writer.add("nodes", {"name": str(node), "mesh": mesh, "matrix": placed.T.ravel().tolist()}))
    if not nodes:
        raise SkyError(f"{name} has no faces or points. It is empty, damaged, or made only of lines.")
    writer.add("scenes", {"nodes": nodes})
    return writer.finish(), writer.document


def _mesh(writer: Writer, name: str, geometry: Any, materials: Mapping[str, mtl.Material]) -> tuple[int, np.ndarray]:
    """Its index, and the point that its vertices are measured from: a survey's coordinates need over 32 bits."""
    vertices, faces = np.asarray(geometry.vertices), np.asarray(getattr(geometry, "faces", ()), int)
    if not np.abs(vertices).max() < np.finfo(np.float32).max:
        raise SkyError(f"{name} is damaged: it has positions that are not finite numbers. Export it again.")
    if faces.size and not 0 <= faces.min() <= faces.max() < len(vertices):
        raise SkyError(f"{name} is damaged: a face names a vertex that it does not have. Export it again.")
    centre, visual = (vertices.min(axis=0) + vertices.max(axis=0)) / 2, geometry.visual
    each_vertex, each_corner = {"POSITION": vertices - centre}, {}
    if visual.kind == "vertex" and len(visual.vertex_colors) == len(vertices):
        each_vertex["COLOR_0"] = to_linear(np.asarray(visual.vertex_colors)[:, :3])
    elif visual.kind == "face":
        each_corner["COLOR_0"] = to_linear(np.asarray(visual.face_colors)[:, :3]).repeat(3, axis=0)
    elif visual.kind == "texture" and visual.uv is not None and len(visual.uv) == len(vertices):
        each_vertex["TEXCOORD_0"] = np.nan_to_num(visual.uv[:, :2]) * [1, -1] + [0, 1]
    if faces.size:
        normals = _normals(geometry, each_vertex["POSITION"], faces)
        (each_vertex if normals.ndim == 2 else each_corner)["NORMAL"] = normals.reshape(-1, 3)

    is_colored = "COLOR_0" in each_vertex | each_corner
    primitive: Document = {"mode": 4 if faces.size else 0}
    material = getattr(visual, "material", None)
    material = materials.get(getattr(material, "name", ""), material)
    primitive["material"] = _material(writer, material, "TEXCOORD_0" in each_vertex, is_colored)
    if each_corner:
        each_vertex = {key: values[faces.ravel()] for key, values in each_vertex.items()} | each_corner
    elif faces.size:
        primitive["indices"] = writer.accessor(faces.ravel(), "<u4")
    primitive["attributes"] = {key: writer.accessor(values) for key, values in each_vertex.items()}
    return writer.add("meshes", {"primitives": [primitive]}), centre


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), [0, 1, 0])


def _normals(geometry: Any, vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """One for each vertex, or where there are creases, for each corner of each face."""
    if "vertex_normals" in geometry._cache and np.isfinite(geometry.vertex_normals).all():  # It came with them.
        return _unit(np.asarray(geometry.vertex_normals))
    a, b, c = vertices[faces.T]
    areas = np.cross(b - a, c - a)
    flat, has_area = _unit(areas)[:, None], areas.any(axis=1, keepdims=True)
    smooth = _unit(np.stack([np.bincount(faces.ravel(), each.repeat(3), len(vertices)) for each in areas.T], axis=-1))
    is_creased = np.zeros(len(vertices), bool)
    is_creased[faces[((smooth[faces] * flat).sum(axis=2) < math.cos(_CREASE)) & has_area]] = True
    return np.where(is_creased[faces[..., None]], flat, smooth[faces]) if is_creased.any() else smooth


def _material(writer: Writer, material: Any, has_uv: bool, is_colored: bool) -> int:
    pbr: Document = _PLAIN | ({"baseColorFactor": [1, 1, 1, 1]} if is_colored else {})
    entry: Document = {"pbrMetallicRoughness": pbr, "doubleSided": True}  # Scans are open, and often wound wrongly.

    def add_texture(holder: Document, slot: str, image: Any) -> None:
        with suppress(OSError):
            if image is not None and has_uv:
                is_photo = image.format == "JPEG" and image.mode in ("RGB", "L")
                image = image if is_photo else image.convert("RGBA")
                image.save(file := io.BytesIO(), "jpeg" if is_photo else "png", quality=95, compress_level=1)
                holder[slot] = textures.add_texture(writer, textures.for_browsers(slot, file.getvalue()))
                if slot == "baseColorTexture" and not is_photo and image.getextrema()[3][0] < 128:
                    entry["alphaMode"] = "MASK"

    if isinstance(material, mtl.Material):
        entry |= material.entry(writer, has_uv, pbr)
    elif isinstance(material, trimesh.visual.material.PBRMaterial):
        color = [255] * 4 if material.baseColorFactor is None else material.baseColorFactor
        pbr["baseColorFactor"] = (np.asarray(color) / 255).tolist()
        for holder, key in ((pbr, "metallicFactor"), (pbr, "roughnessFactor"), (entry, "emissiveFactor")):
            if getattr(material, key) is not None:
                holder[key] = np.asarray(getattr(material, key)).tolist()
        for key in ("baseColorTexture", "metallicRoughnessTexture", "normalTexture", "emissiveTexture"):
            add_texture(pbr if key[0] in "bm" else entry, key, getattr(material, key))
        entry |= {"alphaMode": material.alphaMode} if material.alphaMode else {}
    elif isinstance(material, trimesh.visual.material.SimpleMaterial):
        # trimesh gives a mesh that has UVs and no material a stand-in picture of 2 x 2.
        is_stand_in = material.image is not None and material.image.size == (2, 2) and not material.image.format
        add_texture(pbr, "baseColorTexture", None if is_stand_in else material.image)
        opacity = float(np.ravel(material.kwargs.get("d", 1))[0]) * material.diffuse[3] / 255
        if "baseColorTexture" in pbr:
            pbr["baseColorFactor"] = [1, 1, 1, opacity]
        elif not is_stand_in:
            pbr["baseColorFactor"] = [*to_linear(np.asarray(material.diffuse[:3])).tolist(), opacity]
        pbr["roughnessFactor"] = float(mtl.roughness_of(material.glossiness))
        entry |= {"alphaMode": "BLEND"} if 0 < opacity < 1 else {}
    return writer.add("materials", entry)
