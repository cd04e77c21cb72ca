"""What a reveal canvas's base and hidden layer can be."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from traitlets import TraitError

from nbsky import glsl
from nbsky.media.opening import open_media
from nbsky.media.sequence import Sequence
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture
from nbsky.widgets.base import still
from nbsky.widgets.base.traits import hex_color
from nbsky.widgets.shader.channels import DEVICES, Channel
from nbsky.widgets.shader.shader import Shader
from nbsky.widgets.transport.shared import static_file

PAPER = "#f5f4ef"
TRANSPARENT = "transparent"
#: Stands in for a shader, which Python cannot run.
_INK = "#1b1e27"

#: For each kind of channel, the code that shows it with a function of `frontend/shaders/showing.glsl`.
_SHOWINGS = {
    kind: f"void mainImage(out vec4 color, in vec2 pixel) {{ color = vec4({function}(iChannel0, pixel), 1.0); }}"
    for function, kinds in {
        "covering": ("picture", "video", "animation", "webcam", "keyboard"),
        "heard": ("sound", "microphone"),
        "sliced": ("volume",),
        "ahead": ("sky",),
    }.items()
    for kind in kinds
}

Hidden = Sky | FlatPicture | Shader | Channel | str | None


def names_shader(source: Any) -> bool:
    is_path = isinstance(source, str | os.PathLike) and not glsl.is_source(source)
    return is_path and Path(source).suffix.lower() in (".glsl", ".frag", ".fs", ".json")


def open_layer(name: str, source: Any) -> Hidden:
    """`name` is "hidden" or "base"."""
    if glsl.is_source(source):
        glsl.Program(source)  # What can be seen to be wrong without compiling shows now.
        return str(source)
    if isinstance(source, Shader) and source.comm is None:
        raise TraitError(f"{name} is a Shader that has been closed.")
    if isinstance(source, Shader) and source.geometry is not None:
        raise TraitError(f"{name} cannot be a Shader on a mesh. Use a picture of it: {name}=shader.render().")
    if source is None or isinstance(source, Sky | Shader):
        return source
    is_channel = isinstance(source, Channel | Sequence) or (
        isinstance(source, str) and source.strip().lower() in DEVICES
    )
    opened = source if is_channel else open_media(source, as_data=False)
    if isinstance(opened, FlatPicture):
        return opened
    channel = opened if isinstance(opened, Channel) else Channel(opened)
    if channel.kind not in _SHOWINGS:
        raise TraitError(f"{name} cannot be a buffer by itself. Pass its Shader, with a channel that reads it.")
    return channel


def open_base(source: Any) -> Hidden:
    if isinstance(source, str) and source.strip().lower() == TRANSPARENT:
        return TRANSPARENT
    if color := hex_color(source):
        return color
    is_word = isinstance(source, str) and not set(source) & set("./\\(") and source.strip().lower() not in DEVICES
    if is_word or source is None or isinstance(source, tuple | int | float):
        raise TraitError(f"base must be a colour, such as '#f5f4ef', 'transparent' or a picture, not {source!r}.")
    return open_layer("base", source)


def is_plain(base: Hidden) -> bool:
    return isinstance(base, str) and not glsl.is_source(base)


def described(layer: Hidden, hold: Callable[[Any], str | None]) -> dict[str, Any]:
    """A `Described` in `frontend/widgets/reveal/layer.ts`. `hold` gives the id of a source's asset."""
    if isinstance(layer, Shader):
        code = {"texts": layer._texts, "channels": layer._channels, "includes": layer._includes}
        return {"shader": code | {"buffers": layer._settings}}
    if isinstance(layer, Channel):
        texts = {"image": _SHOWINGS[layer.kind], "common": static_file("showing.glsl").decode()}
        binding = layer.binding("iChannel0", hold(layer.asset()))
        return {"shader": {"texts": texts, "channels": {"image": {"iChannel0": binding}}}}
    if isinstance(layer, str):
        return {"shader": {"texts": {"image": layer, "common": ""}}}
    return {} if layer is None else {"sky" if isinstance(layer, Sky) else "picture": hold(layer)}


def sample(hidden: Hidden, base: Hidden) -> Image.Image:
    """The canvas with one sample stroke: at rest it is blank, which would look like a failure."""
    width, height = still.SIZE
    along = np.linspace(0, 1, 40)
    path = np.column_stack([(0.12 + 0.76 * along) * width, (0.5 + 0.2 * np.sin(along * 7)) * height])
    mask = Image.new("L", still.SIZE)
    for (x, y), age in zip(path, along, strict=True):
        ImageDraw.Draw(mask).circle((x, y), 0.13 * height, fill=int(255 * min(1, 0.2 + 1.5 * age)))
    under = _drawn(_INK if isinstance(hidden, str | Shader | Channel) else hidden)
    is_known = isinstance(base, Sky | FlatPicture) or (is_plain(base) and base != TRANSPARENT)
    return Image.composite(under, _drawn(base if is_known else PAPER), mask.filter(ImageFilter.BoxBlur(5)))


def _drawn(source: Any) -> Image.Image:
    if isinstance(source, FlatPicture):
        picture = ImageOps.fit(Image.fromarray(source.thumbnail(still.SIZE[0])), still.SIZE)
        return Image.alpha_composite(Image.new("RGBA", still.SIZE, PAPER), picture).convert("RGB")
    if isinstance(source, str):
        return Image.new("RGB", still.SIZE, source)
    return still.of_sky(source or Sky.nebula())
