"""The buffers that a shader draws into."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from types import MappingProxyType
from typing import Any

import numpy as np
from traitlets import TraitError

from nbsky.glsl.builtins import CUBE
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.widgets.base.capture import checked_size
from nbsky.widgets.shader.channels import as_channels, buffer_letter

MAX_STEPS = 1000


def _as_state(initial: Any) -> FlatPicture:
    """An array's numbers stay what they are, but for bytes, which are a picture's. Two channels are x and y."""
    if not hasattr(initial, "__array__") or hasattr(initial, "getbands"):
        return open_picture(initial)
    array = np.asarray(initial)
    if array.dtype.kind not in "buif" or array.ndim not in (2, 3) or np.atleast_3d(array).shape[2] > 4:
        wanted = "real numbers shaped (height, width), with up to 4 channels last"
        raise TraitError(f"initial is {wanted}, not {array.dtype} shaped {array.shape}.")
    is_picture = array.dtype == np.uint8 and array.max(initial=0) > 1
    values = np.atleast_3d(array).astype(np.float32) / (255 if is_picture else 1)
    return open_picture(np.pad(values, ((0, 0), (0, 0), (0, int(values.shape[2] == 2)))))


@dataclass(frozen=True)
class Buffer:
    """One of Shadertoy's Buffers A to D, or its Cube A: its code, and its own channels.

    `size` is (width, height); by default that of `initial`, or else the picture's. `initial` is what frame 0 reads in
    place of zeros: an array, top row first, or a picture. `steps` is how many times it runs in each frame.
    """

    source: str
    channels: Any = ()
    size: Any = None
    initial: Any = None
    steps: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.source, str):
            raise TraitError(f"A buffer's source must be GLSL text, not {self.source!r}.")
        if isinstance(self.steps, bool) or not isinstance(self.steps, Integral) or not 1 <= self.steps <= MAX_STEPS:
            raise TraitError(f"steps must be a whole number from 1 to {MAX_STEPS:,}, not {self.steps!r}.")
        initial = None if self.initial is None else _as_state(self.initial)
        sides = checked_size(initial.size if initial and self.size is None else self.size)
        size = sides and (sides["width"], sides["height"])
        if initial and initial.size != size:
            raise TraitError(f"size is {size}, but initial's (width, height) is {initial.size}. Leave size out.")
        for name, value in {"channels": as_channels(self.channels), "size": size, "initial": initial}.items():
            object.__setattr__(self, name, value)

    def with_source(self, source: str) -> "Buffer":
        return replace(self, source=source)

    def settings(self, initial: str | None) -> dict[str, Any]:
        """For `frontend/pipeline/pipeline.ts`. `initial` is the id of its asset."""
        return {"size": checked_size(self.size), "initial": initial, "steps": int(self.steps)}


def as_buffers(value: Any) -> Mapping[str, Buffer]:
    """A read-only dict, in the order that the buffers run."""
    if value is not None and not isinstance(value, Mapping):
        raise TraitError(f"buffers must be a dict such as {{'A': Buffer(source)}}, not {type(value).__name__}.")
    buffers = {}
    for name, buffer in (value or {}).items():
        letter = buffer_letter(name)
        if letter is None or letter in buffers:
            raise TraitError(f"Buffers are named 'A' to 'D' and 'Cube A', each once. {name!r} does not fit.")
        buffers[letter] = buffer if isinstance(buffer, Buffer) else Buffer(buffer)
        if letter == CUBE and (buffers[letter].size or buffers[letter].steps > 1):
            raise TraitError("Cube A has a size of its own and runs once a frame. Leave out size, initial and steps.")
    return MappingProxyType(dict(sorted(buffers.items(), key=lambda item: (item[0] == CUBE, item[0]))))
