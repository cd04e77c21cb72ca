"""A glTF or GLB file, with all that it names, as one GLB that names nothing."""

from __future__ import annotations

import base64
import io
import json
from typing import Any
from urllib.parse import unquote

from PIL import Image

from nbsky.sky import SkyError

from . import glb
from .checking import DRACO, MESHOPT, check_geometry, check_references, stored
from .folders import Folder, check_size
from .glb import Document

_GLOSSY = "KHR_materials_pbrSpecularGlossiness"
#: What three.js's loader reads, as far as a file may insist on it. Any other KHR_materials_ only changes the look.
_READ = {
    *(DRACO, *MESHOPT, "KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_punctual"),
    *("EXT_texture_webp", "EXT_texture_avif", "EXT_mesh_gpu_instancing"),
}
_FOR_BROWSERS = ("PNG", "JPEG", "WEBP", "AVIF")


def pack(name: str, content: bytes, folder: Folder) -> tuple[bytes, Document]:
    try:
        return _pack(name, content, folder)
    except SkyError as error:
        raise SkyError(f"{name}: {error}") from None
    except KeyError as error:
        raise SkyError(f"{name} is damaged: {error} is missing or unknown in its JSON. Export it again.") from error
    except (TypeError, AttributeError, IndexError, RecursionError) as error:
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
    check_references(document)
    _choose_scene(document)

    def load(index: int, buffer: Document) -> bytes:
        # Without either, it is the stand-in for what meshopt has compressed.
        data = _named(buffer["uri"], folder) if "uri" in buffer else binary if index == 0 else None
        if data is not None and len(data) < buffer["byteLength"] - 3:
            label = "its buffer" if buffer.get("uri", "data:").startswith("data:") else buffer["uri"]
            raise ValueError(f"{label} is cut short, with {len(data):,} of its {buffer['byteLength']:,} bytes")
        return data or b""

    buffers = [load(index, buffer) for index, buffer in enumerate(document.get("buffers", ()))]
    check_size("With its buffers it", sum(map(len, buffers)))
    check_geometry(document, buffers)

    writer = glb.Writer(document)
    starts = [writer.append(buffer) for buffer in buffers]
    for view in document.get("bufferViews", ()):
        place = stored(view)
        place["byteOffset"] = starts[place["buffer"]] + place.get("byteOffset", 0)
        view["buffer"] = place["buffer"] = 0
    _embed_images(writer, folder)
    for material in document.get("materials", ()):
        _modernise(material)
    return writer.finish(), document


def _check_version(document: Document) -> None:
    version = str(document["asset"]["version"])
    if not version.startswith("2"):
        raise SkyError(f"it is glTF {version}, and only glTF 2 is read. Convert it, or export it again.")
    for extension in document.get("extensionsRequired", ()):
        if extension == "KHR_texture_basisu":
            raise SkyError(f"its textures are KTX2 ({extension}), which nbsky cannot read. Export PNG, JPEG or WebP.")
        if extension not in _READ and not extension.startswith("KHR_materials_"):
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


def _embed_images(writer: glb.Writer, folder: Folder) -> None:
    document = writer.document
    optional = {_basis_source(texture) for texture in document.get("textures", ())}
    for index, image in enumerate(document.get("images", ())):
        uri = image.pop("uri", None)
        if index in optional:  # Each has a plain picture beside it.
            continue
        data = writer.viewed(image["bufferView"]) if uri is None else _named(uri, folder)
        label = uri if uri and not uri.startswith("data:") else image.get("name") or f"image {index}"
        shown, image["mimeType"] = for_browsers(label, data)
        if uri or shown is not data:
            image["bufferView"] = writer.view(shown)


def _basis_source(texture: Document) -> Any:
    return texture.get("extensions", {}).pop("KHR_texture_basisu", {}).get("source")


def for_browsers(label: str, data: bytes) -> tuple[bytes, str]:
    """A texture's file and its type. The loader would leave out a damaged one without a word."""
    try:
        image = Image.open(io.BytesIO(data), formats=[*_FOR_BROWSERS, "BMP", "GIF", "TIFF", "DDS", "TGA"])
        if image.format in _FOR_BROWSERS or image.format == "MPO":
            image.draft(None, (64, 64))
            image.load()
            return data, "image/" + str(image.format).lower().replace("mpo", "jpeg")
        image.convert("RGBA").save(file := io.BytesIO(), "png", compress_level=1)
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError) as error:
        cause = "it is not a picture" if isinstance(error, Image.UnidentifiedImageError) else error
        raise SkyError(f"the texture {label} is damaged: {cause}. Replace it.") from error
    return file.getvalue(), "image/png"


def _modernise(material: Document) -> None:
    """three.js no longer reads specular and glossiness, and would show such a model white."""
    glossy = material.get("extensions", {}).pop(_GLOSSY, None)
    if glossy is not None and "baseColorTexture" not in material.get("pbrMetallicRoughness", {}):
        is_mapped = "specularGlossinessTexture" in glossy
        material["pbrMetallicRoughness"] = {
            "baseColorFactor": glossy.get("diffuseFactor", [1, 1, 1, 1]),
            "metallicFactor": 0,
            "roughnessFactor": 0.6 if is_mapped else 1 - glossy.get("glossinessFactor", 1),
        } | ({"baseColorTexture": glossy["diffuseTexture"]} if "diffuseTexture" in glossy else {})
