"""Cuts a glTF document down to what drawing its scene needs. All that stays may be published in a page."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import Any

from .checking import DRACO, MESHOPT, REFERENCES, places
from .glb import Document

#: What three.js's loader reads. Any other KHR_materials_ only changes the look.
READ = {
    *(DRACO, *MESHOPT, "KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp", "EXT_texture_avif"),
    "EXT_mesh_gpu_instancing",
}
_KEYS = """
    scene scenes nodes meshes materials textures images samplers accessors bufferViews buffers skins animations
    extensions children mesh skin matrix translation rotation scale weights joints inverseBindMatrices primitives
    attributes targets indices material mode pbrMetallicRoughness alphaMode alphaCutoff doubleSided index texCoord
    strength offset source sampler magFilter minFilter wrapS wrapT uri mimeType bufferView buffer byteOffset byteLength
    byteStride componentType normalized count type min max sparse values filter channels target node path input output
    interpolation name ior dispersion emissiveStrength attenuationDistance attenuationColor anisotropyStrength
    anisotropyRotation iridescenceIor iridescenceThicknessMinimum iridescenceThicknessMaximum
"""
_KNOWN = {*_KEYS.split(), *READ}
_PATTERNS = re.compile(
    r"\w+(Factor|Texture)|KHR_materials_(?!variants)\w+|POSITION|NORMAL|TANGENT|(TEXCOORD|COLOR|JOINTS|WEIGHTS)_\d|"
    r"TRANSLATION|ROTATION|SCALE"
)
#: Clicks and clips go by these names.
_NAMED = ("nodes", "meshes", "animations")


def known(value: Any) -> Any:
    """Without extras, other tools' extensions, and any key that glTF lacks."""
    if isinstance(value, dict):
        return {key: known(each) for key, each in value.items() if key in _KNOWN or _PATTERNS.fullmatch(key)}
    return [known(each) for each in value] if isinstance(value, list) else value


def keep_used(document: Document, nodes: set[int]) -> None:
    """Drop all that the scene's `nodes` and their clips do not lead to, and number the rest anew."""
    nodes = nodes | {joint for at in nodes if "skin" in document["nodes"][at] for joint in _joints(document, at)}
    for clip in document.get("animations", ()):
        clip["channels"] = [each for each in clip["channels"] if each["target"].get("node") in nodes]
        used = list(dict.fromkeys(each["sampler"] for each in clip["channels"]))
        clip["samplers"], numbers = [clip["samplers"][at] for at in used], {at: new for new, at in enumerate(used)}
        for channel in clip["channels"]:
            channel["sampler"] = numbers[channel["sampler"]]
    for at in nodes:
        if "children" in document["nodes"][at]:
            document["nodes"][at]["children"] = [child for child in document["nodes"][at]["children"] if child in nodes]

    pointing = defaultdict(list)
    for path, kind in REFERENCES.items():
        pointing[kind].append(path.split("."))
    # Each kind is named only by those before it.
    for kind in ("nodes", "skins", "meshes", "materials", "textures", "samplers", "images", "accessors", "bufferViews"):
        found = [(holder, key) for path in pointing[kind] for _, holder, key in places(document, path)]
        kept = sorted(nodes if kind == "nodes" else {holder[key] for holder, key in found})
        numbers = {at: new for new, at in enumerate(kept)}
        document[kind] = [document[kind][at] for at in kept]
        for holder, key in found:
            holder[key] = numbers.get(holder[key])
        for entry in document[kind] if kind not in _NAMED else ():
            entry.pop("name", None)
        if not kept:
            del document[kind]
    document["scenes"][0].pop("name", None)


def _joints(document: Document, node: int) -> list[int]:
    return document["skins"][document["nodes"][node]["skin"]]["joints"]
