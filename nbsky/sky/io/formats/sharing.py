"""Any picture's file for a web page, with its transparency and animation, and nothing else that its maker put in."""

from __future__ import annotations

import io

from PIL import ExifTags, Image, ImageOps

from . import stripping
from .profiles import only_color, srgb_converter

#: What Pillow raises for a file that is damaged or no picture.
UNREADABLE = (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError)
_FORMATS = ["PNG", "JPEG", "WEBP", "AVIF", "BMP", "GIF", "TIFF", "DDS", "ICO", "TGA"]


def bare_picture(data: bytes, is_texture: bool = False) -> tuple[bytes, str]:
    """The file and its media type. A texture is its stored pixels, so it also loses its orientation and profile."""
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    orientation = 1 if is_texture else image.getexif().get(ExifTags.Base.Orientation, 1)
    is_managed = not is_texture and srgb_converter("The picture", image.info.get("icc_profile"), image.mode)
    profile = only_color(image.info["icc_profile"]) if is_managed else b""
    if image.format in ("JPEG", "MPO") and (bare := stripping.jpeg(data, profile, orientation)):
        image.draft(None, (64, 64))
        image.load()  # A browser would show a damaged one in part, or not at all, without a word.
        return bare, "image/jpeg"
    image.load()
    if image.format == "PNG" and orientation == 1:
        return stripping.png(data, profile), "image/png"
    if image.format == "WEBP" and orientation == 1:
        return stripping.whole_webp(data, profile), "image/webp"
    file = io.BytesIO()
    if image.format == "GIF" and not is_texture:
        image.save(file, "gif", save_all=True, comment=b"")
        return file.getvalue(), "image/gif"
    upright = image if orientation == 1 else ImageOps.exif_transpose(image)
    upright.convert("RGBA" if image.has_transparency_data else "RGB").save(file, "png", compress_level=1)
    return stripping.png(file.getvalue(), profile if image.mode.startswith("RGB") else b""), "image/png"
