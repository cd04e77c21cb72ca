"""The still picture that a saved notebook shows in place of a widget."""

import base64
import io
from typing import Any

from PIL import Image

from nbsky.sky import Sky
from nbsky.sky.model.tone import tonemap

SIZE = (480, 216)


def of_sky(sky: Sky, exposure: float = 0, **view: Any) -> Image.Image:
    return Image.fromarray(tonemap(sky.preview().view(size=SIZE, **view), exposure))


def encoded(picture: Image.Image, format: str, **options: int) -> str:
    file = io.BytesIO()
    picture.save(file, format, **options)
    return base64.b64encode(file.getvalue()).decode()


def png(picture: Image.Image) -> str:
    """For the output's image/png, which GitHub and untrusted notebooks show. A palette keeps it small."""
    palette = picture.quantize(method=Image.Quantize.FASTOCTREE)
    return encoded(picture.quantize(palette=palette), "PNG", compress_level=3)


def stand_in(picture: Image.Image, model_id: str) -> str:
    """HTML for a second output: a trusted notebook without its kernel prefers a dead widget to image/png.

    It shows only while its output area holds neither the live widget nor the PNG. The picture is a CSS
    background, so hosts that strip styles, which are those that show the PNG, do not show it twice.
    """
    name = f"nbsky-still-{model_id}"
    shown = f".jp-OutputArea:not(:has(.nbsky-live-{model_id}, .jp-RenderedImage))"
    return (
        f"<style>.jp-OutputArea-child:has(.{name}){{display:none}}"
        f"{shown} .jp-OutputArea-child:has(.{name}){{display:flex}}"
        f"{shown} .{name}{{width:{picture.width}px;max-width:100%;aspect-ratio:{picture.width}/{picture.height};"
        f"border-radius:6px;background:url(data:image/jpeg;base64,{encoded(picture, 'JPEG', quality=80)}) 0/cover}}"
        f'</style><div class="{name}"></div>'
    )
