"""A glTF or GLB file, with all that it names, as one GLB that names nothing."""

from __future__ import annotations

import base64
import json
from functools import cache
from typing import Any
from urllib.parse import unquote

from nbsky.sky import SkyError

from . import glb, pruning, textures
from .checking import bytes_of, check_geometry, check_references, stored
from .folders import Folder, check_size
from .glb import Document

_GLOSSY = "KHR_materials_pbrSpecularGlossiness"
_BASIS = "KHR_texture_basisu"


def pack(name: str, content: bytes, folder: Folder) -> tuple[bytes, Document]:
    try:
        return _pack(name, content, folder)
    except SkyError as error:
        raise SkyError(f"{name}: {error}") from None
    except KeyError as error:
        raise SkyError(f"{name} is damaged: {error} is missing or unknown in its JSON. Export it again.") from error
    except (TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise SkyError(f"{name} is damaged: its JSON is not laid out as glTF's ({error}). Export it again.") from error
    except ValueError as error:
        raise SkyError(f"{name} is damaged: {error}. Get or export it again.") from error


def _pack(name: str, content: bytes, folder: Folder) -> tuple[bytes, Document]:
    text, binary = glb.split(content) if content.startswith(b"glTF") else (content, None)
    try:
        document = json.loads(text)
    except ValueError as error:
        raise ValueError(f"its JSON cannot be read ({error})") from None
    _check_version(document)
    labels = [image.get("name") or f"image {index}" for index, image in enumerate(document.get("images", ()))]
    is_basis = [_BASIS in texture.get("extensions", {}) for texture in document.get("textures", ())]
    is_quantized = "KHR_mesh_quantization" in document.get("extensionsUsed", ())
    document = pruning.known(document)
    check_references(document)
    for image, label in zip(document.get("images", ()), labels, strict=True):
        image["label"] = label
    for texture, was_basis in zip(document.get("textures", ()), is_basis, strict=True):
        if was_basis and "source" not in texture and not texture.get("extensions"):
            raise SkyError(f"a texture of it {textures.KTX2}")
    _choose_scene(document)
    pruning.keep_used(document, set(family(document, document["scenes"][0]["nodes"])))

    views = document.get("bufferViews", [])
    check_size("With its buffers it", sum(stored(view)["byteLength"] for view in views))
    buffers = {
        at: _buffer(document["buffers"][at], binary if at == 0 else None, folder)
        for at in {stored(view)["buffer"] for view in views}
    }
    contents = [bytes_of(view, buffers) for view in views]
    check_geometry(document, contents)

    writer = glb.Writer(document | {"asset": {"version": "2.0"}})
    _embed_images(writer.document, contents, folder)
    for view, part in zip(writer.document["bufferViews"], contents, strict=True):
        stored(view).update(buffer=0, byteOffset=writer.append(bytes(part)), byteLength=len(part))
        view["buffer"] = 0
    for material in document.get("materials", ()):
        _modernise(material, writer)
    return writer.finish(["KHR_mesh_quantization"] * is_quantized), writer.document


def _buffer(buffer: Document, binary: bytes | None, folder: Folder) -> bytes:
    data = _named(buffer["uri"], folder) if "uri" in buffer else binary or b""
    if len(data) < buffer["byteLength"] - 3:
        label = "its buffer" if buffer.get("uri", "data:").startswith("data:") else buffer["uri"]
        raise ValueError(f"{label} is cut short, with {len(data):,} of its {buffer['byteLength']:,} bytes")
    return data


def _check_version(document: Document) -> None:
    version = str(document["asset"]["version"])
    if not version.startswith("2"):
        raise SkyError(f"it is glTF {version}, and only glTF 2 is read. Convert it, or export it again.")
    for extension in document.get("extensionsRequired", ()):
        if extension not in (*pruning.READ, _BASIS, "KHR_lights_punctual") and not extension.startswith(
            "KHR_materials_"
        ):
            raise SkyError(f"it requires the extension {extension}, which nbsky cannot read. Export it without.")


def _choose_scene(document: Document) -> None:
    """Keep the one scene that is shown. A file with none is a library, all of which shows."""
    nodes = document.setdefault("nodes", [])
    if not document.get("scenes"):
        nodes += [] if nodes else [{"mesh": index} for index in range(len(document.get("meshes", ())))]
        inner = {child for node in nodes for child in node.get("children", ())}
        document["scenes"] = [{"nodes": [index for index in range(len(nodes)) if index not in inner]}]
    scene = document["scenes"][document.get("scene", 0)]
    document.update(scenes=[scene], scene=0)
    if not any("mesh" in nodes[index] for index in family(document, scene.get("nodes", []))):
        raise SkyError("its scene has no mesh. Export it again with the objects selected.")


def family(document: Document, roots: list[int]) -> list[int]:
    """Some nodes and all below them."""
    found = list(roots)
    for index in found:
        found += document["nodes"][index].get("children", ())
    return found


def _named(uri: str, folder: Folder) -> bytes:
    if not uri.startswith("data:"):
        try:
            return folder.read(unquote(uri))
        except SkyError:
            if unquote(uri) == uri:
                raise
            return folder.read(uri)  # Not every exporter escapes a %.
    try:
        return base64.b64decode(uri.partition(",")[2] + "==")
    except ValueError:
        raise ValueError("a data: address in it is not base64") from None


def _embed_images(document: Document, contents: list[Any], folder: Folder) -> None:
    """Each becomes the content of a buffer view, with nothing but its pixels. A file that is named twice goes once."""

    @cache
    def view_of(data: bytes) -> int:
        contents.append(textures.for_browsers(label, data))
        document["bufferViews"].append({})
        check_size("With its textures it", sum(map(len, contents)))
        return len(contents) - 1

    for image in document.get("images", ()):
        uri, label = image.pop("uri", None), image.pop("label")
        label = uri if uri and not uri.startswith("data:") else label
        if uri is None:
            contents[image["bufferView"]] = textures.for_browsers(label, bytes(contents[image["bufferView"]]))
        else:
            image["bufferView"] = view_of(_named(uri, folder))
        image["mimeType"] = textures.media_type(contents[image["bufferView"]])


def _modernise(material: Document, writer: glb.Writer) -> None:
    """three.js no longer reads specular and glossiness. At so high an index of refraction, a specular colour is the
    reflectance itself, as it was in that model."""
    glossy = material.get("extensions", {}).pop(_GLOSSY, None)
    if glossy is None:
        return
    gloss, specular = (
        glossy.get("glossinessFactor", 1),
        {"specularColorFactor": glossy.get("specularFactor", [1, 1, 1])},
    )
    pbr = {
        "baseColorFactor": glossy.get("diffuseFactor", [1, 1, 1, 1]),
        "metallicFactor": 0,
        "roughnessFactor": 1 - gloss,
    }
    if "diffuseTexture" in glossy:
        pbr["baseColorTexture"] = glossy["diffuseTexture"]
    if both := glossy.get("specularGlossinessTexture"):
        texture = writer.document["textures"][both["index"]]
        source = next(each["source"] for each in (*texture.get("extensions", {}).values(), texture) if "source" in each)
        *colors, alpha = textures.pixels_of(writer.viewed(writer.document["images"][source]["bufferView"])).transpose(
            2, 0, 1
        )
        for holder, slot, channels in (
            (specular, "specularColorTexture", colors),
            (pbr, "metallicRoughnessTexture", (1, 1 - gloss * alpha, 0)),
        ):
            holder[slot] = both | textures.add_texture(writer, textures.as_file(*channels), texture.get("sampler"))
        pbr["roughnessFactor"] = 1
    material["pbrMetallicRoughness"] = pbr
    material["extensions"] |= {"KHR_materials_specular": specular, "KHR_materials_ior": {"ior": 1000}}
