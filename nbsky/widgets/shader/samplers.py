"""What a sampler's declaration says about how to read the thing that it is given."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from nbsky.glsl import Program
from nbsky.glsl.builtins import CHANNELS
from nbsky.glsl.conventions import is_clamped
from nbsky.sky import Sky
from nbsky.widgets.shader.channels import DEVICES, Channel, buffer_letter

_MAX_PANORAMA_WIDTH = 4096
#: Channels are sent again after each edit, and resampling is slow.
_panoramas: WeakKeyDictionary[Sky, Channel] = WeakKeyDictionary()


def opened_for(program: Program, sampler: str, value: Any) -> Any:
    """For a `samplerCube`, a file, a folder or six faces are a sky, and not a flat picture."""
    is_word = isinstance(value, str) and (buffer_letter(value) or value.strip().lower() in DEVICES)
    is_pixels = isinstance(value, str | os.PathLike | bytes | list | tuple | Mapping | np.ndarray | Image.Image)
    return Sky.open(value) if sampler in program.cubes and is_pixels and not is_word else value


def all_opened_for(program: Program, channels: Any) -> Any:
    """The same for all of `channels=`. Code that reads iChannel0 takes a list as Shadertoy does."""
    if isinstance(channels, Mapping):
        return {name: opened_for(program, name, each) for name, each in channels.items()}
    given = list(channels) if isinstance(channels, list | tuple) else [channels]
    if len(given) > len(CHANNELS) or any("iChannel" in text for text in program.sources.values()):
        return channels
    opened = [opened_for(program, name, each) for name, each in zip(program.samplers, given, strict=False)]
    return channels if channels is None else [*opened, *given[len(opened) :]]


def _as_panorama(channel: Channel) -> Channel:
    """It has no mipmaps, which would draw a line where the angle wraps round."""
    sky = channel.source
    if sky not in _panoramas:
        width = sky.size[0] if sky.layout == "equirect" else 4 * sky.tiles().sides[-1]
        _panoramas[sky] = Channel(sky.equirect(min(width, _MAX_PANORAMA_WIDTH)))
    return replace(_panoramas[sky], filter=channel.filter or "linear", wrap=channel.wrap, flip=channel.flip)


def as_read_by(program: Program, sampler: str, channel: Channel) -> Channel:
    """A `sampler2D` reads a sky as a panorama. Pictures repeat in OpenGL, and in three.js's dialect they do not."""
    is_flat = sampler in program.samplers and sampler not in program.cubes
    if is_flat and isinstance(channel.source, Sky) and not channel.prefiltered:
        return _as_panorama(channel)
    if sampler in program.cubes and channel.kind not in ("sky", "cube"):
        warnings.warn(
            f"{sampler} is a samplerCube, so it reads a {channel.kind} as black. Give it a Sky.", stacklevel=2
        )
    is_opengl = program.is_pair and (program.is_desktop or "position" not in program.inputs)
    repeats = is_opengl and channel.kind == "picture" and not channel.wrap and not is_clamped(sampler)
    return replace(channel, wrap="repeat") if repeats else channel
