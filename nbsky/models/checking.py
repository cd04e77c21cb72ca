"""Find what is wrong with a glTF document now, so that the error comes in the cell and not as a blank in the page.

Each check raises ValueError with the cause.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from .glb import COMPONENTS, WIDTHS, Document

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
#: Paths that hold an index, where * is each entry, and the list that it is into.
REFERENCES = {
    "scene": "scenes",
    "scenes.*.nodes.*": "nodes",
    "nodes.*.children.*": "nodes",
    "nodes.*.mesh": "meshes",
    "nodes.*.skin": "skins",
    "skins.*.joints.*": "nodes",
    "skins.*.inverseBindMatrices": "accessors",
    "meshes.*.primitives.*.attributes.*": "accessors",
    "meshes.*.primitives.*.targets.*.*": "accessors",
    "meshes.*.primitives.*.indices": "accessors",
    "meshes.*.primitives.*.material": "materials",
    f"meshes.*.primitives.*.extensions.{DRACO}.bufferView": "bufferViews",
    "materials.*.*.index": "textures",
    "materials.*.pbrMetallicRoughness.*.index": "textures",
    "materials.*.extensions.*.*.index": "textures",
    "textures.*.source": "images",
    "textures.*.extensions.*.source": "images",
    "textures.*.sampler": "samplers",
    "nodes.*.extensions.*.attributes.*": "accessors",
    "images.*.bufferView": "bufferViews",
    "animations.*.samplers.*.input": "accessors",
    "animations.*.samplers.*.output": "accessors",
    "animations.*.channels.*.target.node": "nodes",
    "accessors.*.bufferView": "bufferViews",
    "accessors.*.sparse.*.bufferView": "bufferViews",
    "bufferViews.*.buffer": "buffers",
    "bufferViews.*.extensions.*.buffer": "buffers",
}
#: An accessor without bytes is made of zeros, so a tiny file could ask for any amount of memory.
_MAX_COUNT = 100_000_000


def places(value: Any, path: list[str], where: str = "") -> Iterator[tuple[str, Any, Any]]:
    """For each value that a path leads to: where it is in words, what holds it, and its key there."""
    if isinstance(value, list):
        keys: Any = range(len(value)) if path[0] == "*" else ()
    else:
        keys = () if not isinstance(value, dict) else value if path[0] == "*" else {path[0]} & set(value)
    for key in keys:
        here = f"{where}[{key}]" if isinstance(value, list) else f"{where}.{key}".lstrip(".")
        yield from places(value[key], path[1:], here) if path[1:] else [(here, value, key)]


def _at(document: Document, path: list[str]) -> Iterator[tuple[str, Any]]:
    return ((where, holder[key]) for where, holder, key in places(document, path))


def check_references(document: Document) -> None:
    for path, kind in REFERENCES.items():
        count = len(document.get(kind, ()))
        for where, index in _at(document, path.split(".")):
            if type(index) is not int or not 0 <= index < count:
                raise ValueError(f"{where} is {index!r}, but it has {count} {kind}")
    children = {index: node.get("children", ()) for index, node in enumerate(document.get("nodes", ()))}
    try:
        TopologicalSorter(children).prepare()
    except CycleError as error:
        raise ValueError(f"node {error.args[1][0]} is inside itself") from None
    for child, count in Counter(child for each in children.values() for child in each).items():
        if count > 1:
            raise ValueError(f"node {child} has {count} parents")
    for where, animation in _at(document, ["animations", "*"]):
        if any(not 0 <= channel["sampler"] < len(animation["samplers"]) for channel in animation["channels"]):
            raise ValueError(f"{where} names a sampler that it does not have")


def stored(view: Document) -> Document:
    """The part of a buffer view that says where its bytes are. A compressed one's own place is only a stand-in."""
    return next((view["extensions"][name] for name in MESHOPT if name in view.get("extensions", {})), view)


def bytes_of(view: Document, buffers: Mapping[int, bytes]) -> memoryview:
    place = stored(view)
    start, buffer = place.get("byteOffset", 0), buffers[place["buffer"]]
    if start < 0 or not 0 <= place["byteLength"] <= len(buffer) - start:
        end = start + place["byteLength"]
        raise ValueError(f"a buffer view ends at byte {end:,} of a buffer that has {len(buffer):,}")
    return memoryview(buffer)[start : start + place["byteLength"]]


def check_geometry(document: Document, contents: list[memoryview]) -> None:
    """`contents` are those of its buffer views."""
    views = document.get("bufferViews", [])
    for index, view in enumerate(views):
        if stored(view) is not view and bytes(contents[index][:1]) < b"\xa0":  # how each meshopt stream starts
            raise ValueError(f"buffer view {index} is not meshopt data")

    def read(index: int, accessor: Document) -> np.ndarray | None:
        """None for one that is compressed, sparse or all zeros."""
        dtype, width, count = (
            np.dtype(COMPONENTS[accessor["componentType"]]),
            WIDTHS[accessor["type"]],
            accessor["count"],
        )
        if not 0 <= count <= _MAX_COUNT:
            raise ValueError(f"accessor {index} has {count:,} entries")
        if "bufferView" not in accessor or not count:
            return None
        view, start = views[accessor["bufferView"]], accessor.get("byteOffset", 0)
        stride = view.get("byteStride") or width * dtype.itemsize
        if start < 0 or start + (count - 1) * stride + width * dtype.itemsize > view["byteLength"]:
            raise ValueError(f"accessor {index} runs past the end of its buffer view")
        if stored(view) is not view or "sparse" in accessor:
            return None
        return np.ndarray((count, width), dtype, contents[accessor["bufferView"]], start, (stride, dtype.itemsize))

    accessors = document.get("accessors", [])
    arrays = [read(index, accessor) for index, accessor in enumerate(accessors)]
    for where, primitive in _at(document, ["meshes", "*", "primitives", "*"]):
        draco = primitive.get("extensions", {}).get(DRACO)
        if draco and contents[draco["bufferView"]][:5] != b"DRACO":
            raise ValueError(f"{where} is not Draco data")
        if draco or (position := primitive["attributes"].get("POSITION")) is None:
            continue
        points, count = arrays[position], accessors[position]["count"]
        corners = arrays[primitive["indices"]] if "indices" in primitive else None
        if corners is not None and corners.max() >= count:
            raise ValueError(f"{where} names vertex {corners.max():,}, but has only {count:,}")
        if points is not None and not np.isfinite(points).all():
            raise ValueError(f"{where} has positions that are not finite numbers")
