"""pythreejs's materials and textures."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote
from urllib.request import urlopen

import numpy as np
import pythreejs
from PIL import ImageColor

from nbsky.sky.flat_picture import open_picture
from nbsky.widgets.scene.reader import CannotDraw, Reader, Recipe, Use, entries, kind_of, linear, make

#: Traits that three.js has no more, or that are described another way.
_LEFT_OUT = {"type", "defines", "uniforms", "extensions", "vertexShader", "fragmentShader", "lights", "precision"}
_LEFT_OUT |= {"blendSrcAlpha", "blendDstAlpha", "blendEquationAlpha", "vertexColors", "uniformsNeedUpdate"}
_RENAMED = {"clearCoat": "clearcoat", "clearCoatRoughness": "clearcoatRoughness"}
_COLOR_MAPS = ("map", "emissiveMap", "envMap", "matcap")
_SECOND_UV_MAPS = ("aoMap", "lightMap")
_SAMPLING = "name mapping wrapS wrapT magFilter minFilter anisotropy flipY generateMipmaps premultiplyAlpha"
_SAMPLING += " offset repeat rotation"
_RAW = {"rgb8": ("u1", 3), "rgba8": ("u1", 4), "rgba32f": ("<f4", 4)}


def has_own_code(material: Any) -> bool:
    return any(isinstance(each, pythreejs.ShaderMaterial | pythreejs.RawShaderMaterial) for each in np.ravel(material))


def describe_material(reader: Reader, use: Use) -> Recipe:
    material, kind = use.thing, kind_of(use.thing)
    if kind == "Material":
        raise CannotDraw("nbsky cannot draw a bare Material. Use one such as MeshStandardMaterial.")
    properties = {"vertexColors": material.vertexColors != "NoColors"}
    for name in material.keys:
        if name.startswith("_") or name in _LEFT_OUT:
            continue
        if isinstance(value := getattr(material, name), pythreejs.Texture):
            properties[name] = reader.ref(value, name in _COLOR_MAPS, name in _SECOND_UV_MAPS or None)
        else:
            properties[_RENAMED.get(name, name)] = reader.trait(material, name)
    if "lightMapIntensity" in properties:  # See `objects._light`.
        properties["lightMapIntensity"] *= np.pi
    if not has_own_code(material):
        return make(kind, **properties)
    uniforms = {name: _uniform(reader, uniform.get("value")) for name, uniform in material.uniforms.items()}
    own = {"uniforms": entries(uniforms), "defines": entries(material.defines or {}), "lights": material.lights}
    return make(kind, material.vertexShader, material.fragmentShader, **properties, **own)


def _uniform(reader: Reader, value: Any) -> Any:
    """Numbers go in one flat list. A colour is its sRGB numbers, as a shader draws as written."""
    if isinstance(value, str):
        return [part / 255 for part in ImageColor.getrgb(value)[:3]]
    if not isinstance(value, list | tuple):
        return reader.plain(value)
    parts = [_uniform(reader, part) for part in value]
    return [number for part in parts for number in (part if isinstance(part, list) else [part])]


def describe_texture(reader: Reader, use: Use) -> Recipe:
    texture, kind = use.thing, kind_of(use.thing)
    for name, known in (("encoding", ("Linear", "sRGB", "Gamma")), ("mapping", ("UV", "Equirectangular"))):
        if not getattr(texture, name).startswith(known):
            raise CannotDraw(f"nbsky cannot draw a texture whose {name} is {getattr(texture, name)}.")
    if kind == "ImageTexture":
        recipe = _image(reader, texture.imageUri, use.srgb)
    elif kind == "TextTexture":
        recipe = make(kind, texture.string, texture.fontFace, texture.size, texture.color, texture.squareTexture)
    elif kind in ("DataTexture", "DataTexture3D"):
        data = reader.data(texture.data)
        data = data.view(np.float16) if texture.type == "HalfFloatType" and data.dtype == np.uint16 else data
        data = data[..., None] if data.ndim == (3 if kind == "DataTexture3D" else 2) else data
        recipe = _pixels(reader, data, use.srgb, texture.format)
    else:
        raise CannotDraw(f"nbsky cannot draw a {kind}. Use an ImageTexture, a DataTexture or a TextTexture.")
    properties = {"colorSpace": "srgb" if use.srgb else "", "channel": int(bool(use.mode))}
    return recipe | {"props": properties | reader.traits(texture, _SAMPLING) | recipe["props"]}


def _image(reader: Reader, address: str, srgb: bool) -> Recipe:
    """Python reads it, so that it is there in any notebook and in an export. This raises SkyError if it cannot."""
    source: Any = address
    if address.startswith("data:"):
        with urlopen(address) as reply:
            source, is_drawing = reply.read(), reply.headers.get_content_type() == "image/svg+xml"
    elif "://" not in address:
        # The browser used to ask the Jupyter server for it, under /files/.
        served = unquote(address).removeprefix("/").removeprefix("files/")
        source = next((Path(name) for name in (address, served) if Path(name).is_file()), Path(address))
        if is_drawing := source.suffix.lower() == ".svg" and source.is_file():
            source = source.read_bytes()
    else:
        is_drawing = False
    if is_drawing:
        return make("Texture", reader.file(source, "image/svg+xml"))
    picture = open_picture(source).pack()
    if picture.format not in _RAW:
        return make("Texture", reader.file(picture.data, f"image/{picture.format}"))
    dtype, channels = _RAW[picture.format]
    pixels = np.frombuffer(picture.data, dtype).reshape(picture.height, picture.width, channels)
    return _pixels(reader, pixels, srgb and dtype == "u1")  # Floats from a file are linear already.


def _pixels(reader: Reader, data: np.ndarray, srgb: bool, layout: str = "") -> Recipe:
    """three.js now takes RGBA only, and decodes sRGB only from bytes."""
    if data.dtype != np.uint8:
        data = (data / (np.iinfo(data.dtype).max if data.dtype.kind in "iu" else 1)).astype(np.float32)
    channels, full = data.shape[-1], 255 if data.dtype == np.uint8 else 1
    rgba = np.full((*data.shape[:-1], 4), [0, 0, 0, full], data.dtype)
    if channels == 1:
        rgba[..., {"AlphaFormat": slice(3, 4), "RedFormat": slice(1)}.get(layout, slice(3))] = data
    else:
        rgba[..., : 3 if channels == 3 else 4] = data[..., [0, 0, 0, 1]] if channels == 2 else data
    kind = "Data3DTexture" if data.ndim == 4 else "DataTexture"
    if full == 255:
        return make(kind, reader.array(rgba), *data.shape[-2::-1])
    if srgb:
        rgba[..., :3] = linear(rgba[..., :3])
    floats = {"type": {"constant": "FloatType"}, "colorSpace": ""}
    return make(kind, reader.array(rgba), *data.shape[-2::-1]) | {"props": floats}
