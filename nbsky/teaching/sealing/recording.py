"""Draws the pictures of a seal, in the software renderer that marks a class."""

import io
from typing import Any

import numpy as np
from PIL import Image

from nbsky.digests import digest
from nbsky.output import copies
from nbsky.sky.io import packing
from nbsky.sky.model.bands import in_threads
from nbsky.sky.model.wire import Picture
from nbsky.teaching.marking import SIZE, Markable

_FRAGILE = {
    "sines": "the last digits of sin or cos, which differ between GPUs. Make noise from a hash of whole numbers, as "
    "the course's exercise 3.2 does.",
    "mipmaps": "which mipmap is read, and GPUs choose differently. Name the level with textureLod, or give the channel "
    "filter='linear'.",
}


def _packed(pixels: np.ndarray) -> Picture:
    if not pixels[..., 3].all():  # A browser may drop the colours of a transparent pixel in a picture's file.
        return packing.deflated(pixels)
    file = io.BytesIO()
    Image.fromarray(pixels[..., :3]).save(file, "webp", lossless=True, quality=25, method=1)
    return Picture(file.getvalue(), "webp", pixels.shape[1], pixels.shape[0])


def record(exercise: Markable) -> tuple[dict[str, Any], list[Picture]]:
    """A seal's checks and pictures. Raises ValueError if students' GPUs would not draw the same."""
    from nbsky.output.browser import outcome

    with copies.opened(exercise.snapshot, SIZE, device="software") as copy:
        reply, data = outcome(copy.browser.fetch("record"))
    if reply["fragile"]:
        raise ValueError(f"{exercise.title} cannot be sealed: its picture depends on {_FRAGILE[reply['fragile']]}")
    ends = np.cumsum([4 * height * width for height, width in reply["pictures"]])
    runs = np.split(np.frombuffer(data, np.uint8), ends[:-1])
    drawn = [run.reshape(*shape, 4)[::-1] for run, shape in zip(runs, reply["pictures"], strict=True)]
    names = list(map(digest, drawn))
    distinct = dict(zip(names, drawn, strict=True))
    numbers = {name: number for number, name in enumerate(distinct)}
    checks = reply["seal"]
    for trial in filter(None, [*checks["trials"], checks["film"]]):
        trial["pictures"] = [[numbers[names[at]] for at in row] for row in trial["pictures"]]
    return checks, in_threads(_packed, distinct.values())
