"""Small models, made from numbers."""

import io
import json

from PIL import Image

from nbsky.models import glb

OBJ = b"""mtllib quad.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl m
f 1/1 2/2 3/3 4/4
"""


def png(top, bottom=None):
    image = Image.new("RGB", (8, 8), top)
    image.paste(bottom or top, (0, 4, 8, 8))
    image.save(file := io.BytesIO(), "png")
    return file.getvalue()


def unpacked(content):
    text, binary = glb.split(content)
    return json.loads(text), binary


def quad_writer(image=None):
    """An unlit square of side 2 that faces +Z. `image` is a texture's address or its bytes; without one it is red."""
    writer = glb.Writer()
    attributes = {
        "POSITION": writer.accessor([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]),
        "TEXCOORD_0": writer.accessor([[0, 1], [1, 1], [1, 0], [0, 0]]),
    }
    surface = {"baseColorFactor": [1, 0, 0, 1]}
    if image:
        source = writer.add("images", {"uri": image} if isinstance(image, str) else {"bufferView": writer.view(image)})
        surface = {"baseColorTexture": {"index": writer.add("textures", {"source": source})}}
    writer.add("extensionsUsed", "KHR_materials_unlit")
    material = writer.add("materials", {"pbrMetallicRoughness": surface, "extensions": {"KHR_materials_unlit": {}}})
    primitive = {"attributes": attributes, "indices": writer.accessor([0, 1, 2, 0, 2, 3], "<u2"), "material": material}
    writer.add("scenes", {"nodes": [writer.add("nodes", {"mesh": writer.add("meshes", {"primitives": [primitive]})})]})
    return writer


def quad(image=None):
    return unpacked(quad_writer(image).finish())


def write(folder, files):
    """Returns the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / next(iter(files))
