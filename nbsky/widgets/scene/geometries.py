"""pythreejs's geometries."""

from typing import Any

import numpy as np
from PIL import ImageColor
from pythreejs.traits import Face3

from nbsky.widgets.scene.methods import notes
from nbsky.widgets.scene.reader import CannotDraw, Reader, Recipe, Use, entries, kind_of, linear, make, vector

_ARC = "thetaStart thetaLength"
_BOX = "width height depth widthSegments heightSegments depthSegments"
#: The traits that each three.js class takes, in order. pythreejs has most with and without "Buffer" in the name.
_ARGUMENTS = {
    "Box": _BOX,
    "BoxLine": _BOX,
    "Circle": f"radius segments {_ARC}",
    "Cone": f"radius height radialSegments heightSegments openEnded {_ARC}",
    "Cylinder": f"radiusTop radiusBottom height radialSegments heightSegments openEnded {_ARC}",
    "Edges": "geometry thresholdAngle",
    "Lathe": "points segments phiStart phiLength",
    "Parametric": "func slices stacks",
    "Plane": "width height widthSegments heightSegments",
    "Polyhedron": "vertices indices radius detail",
    "Ring": f"innerRadius outerRadius thetaSegments phiSegments {_ARC}",
    "Sphere": f"radius widthSegments heightSegments phiStart phiLength {_ARC}",
    "Torus": "radius tube radialSegments tubularSegments arc",
    "TorusKnot": "radius tube tubularSegments radialSegments p q",
    "Wireframe": "geometry",
    **dict.fromkeys(["Dodecahedron", "Icosahedron", "Octahedron", "Tetrahedron"], "radius detail"),
}
#: Methods of the old Geometry that `_from_faces` has dealt with, or that change nothing that shows.
_NEEDLESS = {"computeFaceNormals", "computeFlatVertexNormals", "computeMorphNormals", "mergeVertices"}


def describe(reader: Reader, use: Use) -> Recipe:
    recipe = _shape(reader, use)
    needless = _NEEDLESS | ({"computeVertexNormals"} if kind_of(use.thing) == "Geometry" else set())
    calls = [(name, reader.plain(values)) for name, values in notes(use.thing).calls if name not in needless]
    if use.mode in ("TriangleStripDrawMode", "TriangleFanDrawMode"):
        calls.append(("triangulate", [use.mode == "TriangleFanDrawMode"]))
    return recipe | {"calls": [*recipe.get("calls", ()), *calls]}


def _shape(reader: Reader, use: Use) -> Recipe:
    geometry, kind = use.thing, kind_of(use.thing)
    if source := getattr(geometry, "_ref_geometry", None):
        return make("CopiedGeometry", reader.ref(source, use.srgb))
    if kind == "Geometry":
        return _from_faces(reader, geometry, use.srgb)
    if kind in ("BufferGeometry", "InstancedBufferGeometry"):
        return _from_attributes(reader, geometry, use.srgb)
    if kind in ("LineGeometry", "LineSegmentsGeometry"):
        colors = None if geometry.colors is None else reader.array(linear(reader.data(geometry.colors)))
        return make(kind, reader.array(reader.data(geometry.positions).astype(np.float32)), colors)
    shape = kind.removesuffix("Geometry").removesuffix("Buffer")
    if shape not in _ARGUMENTS:
        raise CannotDraw(f"nbsky cannot draw a {kind}: pythreejs has no way to give it a shape. Use a BufferGeometry.")
    arguments = reader.traits(geometry, _ARGUMENTS[shape])
    if "detail" in arguments:  # Each level used to halve the edges. Now each adds one cut.
        arguments["detail"] = 2**geometry.detail - 1
    if shape == "Lathe":
        arguments["points"] = [vector(point[:2]) for point in geometry.points]
    if shape == "Polyhedron":
        corners = geometry.faces or geometry.indices  # pythreejs has both, and its constructor takes the first.
        arguments |= {"vertices": np.ravel(geometry.vertices).tolist(), "indices": np.ravel(corners).tolist()}
    return make(f"{shape}Geometry", *arguments.values())


def _attribute(reader: Reader, attribute: Any, is_srgb: bool = False) -> Recipe:
    owner = reader.watch(attribute)
    if kind_of(attribute) == "InterleavedBufferAttribute":
        owner = reader.watch(attribute.data)
        values = reader.data(owner.array)[..., attribute.offset : attribute.offset + attribute.itemSize]
    else:
        values = reader.data(attribute.array)
    is_whole = values.dtype.kind in "iu"
    if is_srgb:
        values = values / (np.iinfo(values.dtype).max if is_whole and attribute.normalized else 1)
        values[..., :3] = linear(values[..., :3])
    arguments = (reader.array(values), values.shape[-1] if values.ndim > 1 else 1, is_whole and attribute.normalized)
    if hasattr(owner, "meshPerAttribute"):
        return make("InstancedBufferAttribute", *arguments, owner.meshPerAttribute)
    return make("BufferAttribute", *arguments)


def _from_attributes(reader: Reader, geometry: Any, srgb: bool) -> Recipe:
    given = dict(geometry.attributes)
    index = given.pop("index", geometry.index)
    attributes = {name: _attribute(reader, each, srgb and name == "color") for name, each in given.items()}
    if srgb and "uv2" in attributes:
        attributes["uv1"] = attributes.pop("uv2")
    morphs = {
        name: [_attribute(reader, each) for each in targets] for name, targets in geometry.morphAttributes.items()
    }
    recipe = _buffers(kind_of(geometry), attributes, morphs)
    if index is not None:
        corners = reader.array(reader.data(reader.watch(index).array).astype(np.uint32))
        recipe["calls"].append(("setIndex", [make("BufferAttribute", corners, 1)]))
    if getattr(geometry, "maxInstancedCount", None) is not None:
        recipe["props"]["instanceCount"] = geometry.maxInstancedCount
    return recipe


def _buffers(kind: str, attributes: dict[str, Recipe], morphs: dict[str, list[Recipe]]) -> Recipe:
    """Attributes are given by calls, so that a change makes a new geometry and frees the old one's buffers."""
    calls = [("setAttribute", [name, attribute]) for name, attribute in attributes.items()]
    return make(kind, morphAttributes=entries(morphs)) | {"calls": calls}


def _normals(geometry: Any, faces: list[Any], vertices: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """For each corner of each face: smooth if that was asked for, else as given, else flat."""
    a, b, c = vertices[corners].swapaxes(0, 1)
    flat = np.cross(b - a, c - a)
    if any(name == "computeVertexNormals" for name, _ in notes(geometry).calls):
        summed = np.zeros_like(vertices)
        np.add.at(summed, corners, flat[:, None])
        normals = summed[corners]
    else:
        given = (face.normal if np.any(face.normal) else own for face, own in zip(faces, flat, strict=True))
        normals = np.array([np.broadcast_to(normal, (3, 3)) for normal in given])
    return normals / np.maximum(np.linalg.norm(normals, axis=-1, keepdims=True), 1e-30)


def _from_faces(reader: Reader, geometry: Any, srgb: bool) -> Recipe:
    """The old Geometry, which three.js has dropped. With no faces, its vertices are those of a line or of points."""
    faces, vertices = list(map(Face3.klass, geometry.faces)), np.reshape(np.array(geometry.vertices, float), (-1, 3))
    corners = np.array([face[:3] for face in faces]) if faces else np.arange(len(vertices))
    if faces and not 0 <= corners.min() <= corners.max() < len(vertices):
        raise CannotDraw(f"A face of a Geometry names vertex {corners.max()}, and it has {len(vertices)} vertices.")
    per_vertex = {
        "position": vertices,
        "skinIndex": geometry.skinIndices,
        "skinWeight": geometry.skinWeights,
        "lineDistance": np.ravel(geometry.lineDistances)[:, None],
    }
    arrays = {name: np.asarray(values)[corners] for name, values in per_vertex.items() if len(values) == len(vertices)}

    names = (
        np.array(geometry.colors)[corners] if len(geometry.colors) == len(vertices) else np.full(corners.shape, "white")
    )
    if faces:
        names = np.array([np.broadcast_to(face.color or own, 3) for face, own in zip(faces, names, strict=True)])
        arrays["normal"] = _normals(geometry, faces, vertices, corners)
        for name, layer in zip(("uv", "uv1"), geometry.faceVertexUvs, strict=False):
            if len(layer) == len(faces):
                arrays[name] = np.array(layer)
    palette, shades = np.unique(names, return_inverse=True)
    colors = np.reshape([ImageColor.getrgb(name)[:3] for name in palette], (-1, 3))[shades] / 255
    arrays["color"] = linear(colors) if srgb else colors

    def attribute(values: np.ndarray) -> Recipe:
        return make("BufferAttribute", reader.array(values.astype(np.float32)), values.shape[-1])

    targets = [attribute(np.array(target["vertices"])[corners]) for target in geometry.morphTargets]
    attributes = {name: attribute(values) for name, values in arrays.items()}
    recipe = _buffers("BufferGeometry", attributes, {"position": targets} if targets else {})
    materials = [face.materialIndex or 0 for face in faces]
    starts = [at for at, material in enumerate(materials) if not at or material != materials[at - 1]]
    for start, end in zip(starts, [*starts[1:], len(faces)], strict=False):
        recipe["calls"].append(("addGroup", [3 * start, 3 * (end - start), materials[start]]))
    return recipe
