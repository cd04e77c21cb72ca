"""Pictures for a model's materials."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image

from nbsky.sky import SkyError
from nbsky.sky.io.formats.sharing import UNREADABLE, bare_picture

from .glb import Document, Writer

KTX2 = "is KTX2 (KHR_texture_basisu), which nbsky cannot read. Export PNG, JPEG or WebP."


def for_browsers(label: str, data: bytes) -> bytes:
    """A texture's file, with its pixels alone. The loader would leave out a damaged one without a word."""
    if data.startswith(b"\xabKTX"):
        raise SkyError(f"the texture {label} {KTX2}")
    try:
        return bare_picture(data, is_texture=True)[0]
    except UNREADABLE as error:
        cause = "it is not a picture" if isinstance(error, Image.UnidentifiedImageError) else error
        raise SkyError(f"the texture {label} is damaged: {cause}. Replace it.") from error


def media_type(data: bytes) -> str:
    return {b"\xff": "image/jpeg", b"R": "image/webp"}.get(data[:1], "image/png")


def pixels_of(data: bytes, size: tuple[int, int] | None = None) -> np.ndarray:
    """RGBA from 0 to 1."""
    image: Image.Image = Image.open(io.BytesIO(data))
    if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, not scale them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.asarray(image.convert("RGBA").resize(size or image.size), np.float32) / 255


def as_file(*channels: np.ndarray | float) -> bytes:
    """A PNG of three or four channels from 0 to 1."""
    levels = (np.dstack(np.broadcast_arrays(*channels)).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    Image.fromarray(levels).save(file := io.BytesIO(), "png", compress_level=1)
    return file.getvalue()


def add_texture(writer: Writer, data: bytes, sampler: int | None = None) -> Document:
    """What a material names it by."""
    image = writer.add("images", {"bufferView": writer.view(data), "mimeType": media_type(data)})
    return {"index": writer.add("textures", {"source": image} | ({} if sampler is None else {"sampler": sampler}))}
