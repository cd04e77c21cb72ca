"""ICC colour profiles."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from PIL import Image

_MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}


@lru_cache(maxsize=8)
def srgb_converter(profile: bytes | None, mode: str) -> Callable[[Image.Image], Image.Image] | None:
    """What brings a picture in this mode to sRGB; None if it is there already, or the profile is no use."""
    if not profile:
        return None
    space = _MODES.get(profile[16:20])
    if space != ("CMYK" if mode == "CMYK" else "L" if Image.getmodebase(mode) == "L" else "RGB"):
        return None
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            space,
            "RGB",
            # Bands are converted in threads, which must not share the transform's one-pixel cache.
            flags=ImageCms.Flags.NOCACHE | (ImageCms.Flags.NOOPTIMIZE if space == "L" else 0),
        )
    except (OSError, ImageCms.PyCMSError):
        return None  # browsers ignore a broken profile too

    def convert(image: Image.Image) -> Image.Image:
        return transform.apply(image.convert(space))

    # Most profiles are one of the many spellings of sRGB, and converting would only add rounding.
    probe = Image.fromarray((np.indices((6, 6, 6)).T.reshape(6, 36, 3) * 51).astype(np.uint8)).convert(space)
    change = np.asarray(convert(probe), int) - np.asarray(probe.convert("RGB"))
    return convert if np.abs(change).mean() > 0.5 else None
