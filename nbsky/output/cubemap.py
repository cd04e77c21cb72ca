"""The six faces of a shader that has Shadertoy's `mainCubemap`."""

import os
import re
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbsky import glsl
from nbsky.glsl.text import without_comments
from nbsky.widgets.shader import files
from nbsky.widgets.shader.shader import Shader

#: The code may have a mainImage of its own, to preview the sky with. It steps aside for this one.
_BEFORE = "#define mainImage nbskyPreview"
_AFTER = """
#undef mainImage
uniform vec3 nbskyAhead, nbskyRight, nbskyUp;
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 place = 2.0 * pixel / iResolution.xy - 1.0;
    // As in GL, a face's rows count from its top.
    vec2 texel = vec2(pixel.x, iResolution.y - pixel.y);
    mainCubemap(color, texel, vec3(0.0), normalize(nbskyAhead + place.x * nbskyRight + place.y * nbskyUp));
}
"""
#: The way to each face, and its right and up.
_AXES = {
    "front": ((0, 0, 1), (1, 0, 0), (0, 1, 0)),
    "right": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "back": ((0, 0, -1), (-1, 0, 0), (0, 1, 0)),
    "left": ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    "up": ((0, 1, 0), (1, 0, 0), (0, 0, -1)),
    "down": ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
}
#: The most that a half float holds, and so the most that every HDR format does.
_BRIGHTEST = 65504


def draw_faces(
    source: str | os.PathLike[str], side: int, hdr: bool, time: float, uniforms: Mapping[str, Any]
) -> dict[str, NDArray[Any]]:
    arguments: dict[str, Any] = {"source": source} if glsl.is_source(source) else files.read(source, None, {}, {})[0]
    code = arguments["source"]
    if not re.search(r"\bmainCubemap\b", without_comments(code)):
        raise ValueError("The code needs void mainCubemap(out vec4 color, in vec2 pixel, in vec3 origin, in vec3 ray).")
    faces = {}
    arguments |= {"source": code + _AFTER, "common": f"{arguments.get('common', '')}\n{_BEFORE}", "controls": False}
    with closing(Shader(**arguments)) as shader:
        shader.uniforms = uniforms
        for name, (ahead, right, up) in _AXES.items():
            shader.uniforms = {"nbskyAhead": ahead, "nbskyRight": right, "nbskyUp": up}
            face = shader.render(time, (side, side), "image" if hdr else None)[..., :3]
            faces[name] = np.nan_to_num(face).clip(0, _BRIGHTEST) if hdr else face
    return faces
