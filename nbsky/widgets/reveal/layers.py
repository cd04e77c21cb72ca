"""What a reveal canvas's base and hidden layer can be."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from traitlets import TraitError

from nbsky import glsl
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.widgets.base import still
from nbsky.widgets.base.traits import hex_color
from nbsky.widgets.shader.shader import Shader

PAPER = "#f5f4ef"
TRANSPARENT = "transparent"
#: Stands in for a shader, which Python cannot run.
_INK = "#1b1e27"

Hidden = Sky | FlatPicture | Shader | str | None


def names_shader(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike) and not glsl.is_source(source)
    return is_path and Path(source).suffix.lower() in (".glsl", ".frag", ".fs", ".json")


def open_hidden(source: Any) -> Hidden:
    if glsl.is_source(source):
        glsl.Program(source)  # What can be seen to be wrong without compiling shows now.
        return str(source)
    if isinstance(source, Shader) and source.comm is None:
        raise TraitError("hidden is a Shader that has been closed.")
    if isinstance(source, Shader) and source.geometry is not None:
        raise TraitError("hidden cannot be a Shader on a mesh. Hide a picture of it: hidden=shader.render().")
    return source if source is None or isinstance(source, Sky | Shader) else open_picture(source, as_data=False)


def open_base(source: Any) -> str | FlatPicture:
    if isinstance(source, str) and source.strip().lower() == TRANSPARENT:
        return TRANSPARENT
    if color := hex_color(source):
        return color
    names_no_file = isinstance(source, str) and not set(source) & set("./\\")
    if names_no_file or source is None or isinstance(source, tuple | int | float):
        raise TraitError(f"base must be a colour, such as '#f5f4ef', 'transparent' or a picture, not {source!r}.")
    return open_picture(source, as_data=False)


def sample(hidden: Hidden, base: str | FlatPicture) -> Image.Image:
    """The canvas with one sample stroke: at rest it is blank, which would look like a failure."""
    width, height = still.SIZE
    along = np.linspace(0, 1, 40)
    path = np.column_stack([(0.12 + 0.76 * along) * width, (0.5 + 0.2 * np.sin(along * 7)) * height])
    mask = Image.new("L", still.SIZE)
    for (x, y), age in zip(path, along, strict=True):
        ImageDraw.Draw(mask).circle((x, y), 0.13 * height, fill=int(255 * min(1, 0.2 + 1.5 * age)))
    under = _drawn(_INK if isinstance(hidden, str | Shader) else hidden)
    return Image.composite(under, _drawn(PAPER if base == TRANSPARENT else base), mask.filter(ImageFilter.BoxBlur(5)))


def _drawn(source: Sky | FlatPicture | str | None) -> Image.Image:
    if isinstance(source, FlatPicture):
        picture = ImageOps.fit(Image.fromarray(source.thumbnail(still.SIZE[0])), still.SIZE)
        return Image.alpha_composite(Image.new("RGBA", still.SIZE, PAPER), picture).convert("RGB")
    if isinstance(source, str):
        return Image.new("RGB", still.SIZE, source)
    return still.of_sky(source or Sky.nebula())
