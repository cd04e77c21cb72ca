"""What a shader's samplers read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any

from traitlets import TraitError

from nbsky.glsl.builtins import CHANNELS, CUBE
from nbsky.glsl.shadertoy import BUFFERS
from nbsky.media.animation import Animation
from nbsky.media.opening import open_media
from nbsky.media.reel import Reel
from nbsky.media.sequence import Sequence
from nbsky.media.sound import Sound
from nbsky.media.video import Video
from nbsky.media.volume import Volume
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture
from nbsky.sky.light import split_sum
from nbsky.widgets.shader.prefiltered import Prefiltered
from nbsky.widgets.transport.assets import Sampled

FILTERS = ("nearest", "linear", "mipmap")
WRAPS = ("clamp", "repeat")
#: Each kind's filter, wrap and flip on Shadertoy.
_DEFAULTS = {
    "buffer": ("linear", "clamp", False),
    "cube": ("linear", "clamp", False),
    "picture": ("mipmap", "repeat", True),
    "sky": ("mipmap", "clamp", False),
    "keyboard": ("nearest", "clamp", False),
    "volume": ("linear", "repeat", False),
    **dict.fromkeys(("video", "webcam"), ("linear", "clamp", True)),
    "animation": ("mipmap", "repeat", True),
    **dict.fromkeys(("sound", "microphone"), ("linear", "clamp", False)),
}
#: The words for what a reader's own computer supplies.
DEVICES = {
    "keyboard": "keyboard",
    "webcam": "webcam",
    "camera": "webcam",
    "microphone": "microphone",
    "mic": "microphone",
}
_KINDS = {Sky: "sky", FlatPicture: "picture", Volume: "volume", Video: "video", Animation: "animation", Sound: "sound"}


@dataclass(frozen=True)
class Unavailable:
    """Media that a file names and nbsky lacks. It reads as black, and its sampler keeps the right type."""

    kind: str


def buffer_letter(name: object) -> str | None:
    """ "A" for "A", "a" or "Buffer A", and "Cube A" for "cube a"; None for what names no buffer."""
    if isinstance(name, str) and re.fullmatch(r"\s*CUBE(?:MAP)?[ _]?A\s*", name.upper()):
        return CUBE
    match = isinstance(name, str) and re.fullmatch(rf"\s*(?:BUF(?:FER)?[ _]?)?([{BUFFERS}])\s*", name.upper())
    return match[1] if match else None


def _word(name: str, value: Any, words: tuple[str, ...]) -> str | None:
    if value is None or (isinstance(value, str) and value.lower() in words):
        return value and value.lower()
    raise TraitError(f"{name} must be one of {', '.join(map(repr, words))}, not {value!r}.")


def _opened(source: Any) -> str | Sky | FlatPicture | Reel | Volume | Unavailable:
    if isinstance(source, Sky | Unavailable):
        return source
    if letter := buffer_letter(source):
        return letter
    if isinstance(source, str) and source.strip().lower() in DEVICES:
        return DEVICES[source.strip().lower()]
    if isinstance(source, Sequence):
        if not source._video:
            raise TraitError("A channel takes one frame of a Sequence, such as skies[0], or a video.")
        return source._video
    if source is None or isinstance(source, int | float) or (isinstance(source, str) and len(source) < 2):
        raise TraitError(
            f"A channel is a buffer, 'A' to 'D' or 'Cube A', a picture, a Sky, a video, a sound, 'keyboard', "
            f"'webcam' or 'microphone', not {source!r}."
        )
    return open_media(source)


def _opened_sky(source: Any) -> Sky:
    if buffer_letter(source) or (isinstance(source, str) and source.strip().lower() in DEVICES):
        raise TraitError(f"Only a Sky, or a sky's file, can be prefiltered, and {source!r} is neither.")
    return source if isinstance(source, Sky) else Sky.open(source)


@dataclass(frozen=True)
class Channel:
    """Something for a shader to read, with the way to sample it.

    `source` is a buffer's name, a picture, an array, a Sky, a video, an animation, a sound, a 3D texture, "keyboard",
    "webcam" or "microphone".

    `filter` is "nearest", "linear" or "mipmap", and `wrap` is "clamp" or "repeat". `flip` turns it upside
    down, which puts a picture's top row at v = 1. Options that are left out are as on Shadertoy.

    With `prefiltered`, the source is a sky, and `textureLod(sampler, direction, 4.0 * roughness)` reads it as
    `Sky.blurred` would give it, in linear light.
    """

    source: Any
    filter: str | None = None
    wrap: str | None = None
    flip: bool | None = None
    prefiltered: bool = False

    def __post_init__(self) -> None:
        if self.flip not in (None, True, False):
            raise TraitError(f"flip must be True or False, not {self.flip!r}.")
        object.__setattr__(self, "filter", _word("filter", self.filter, FILTERS))
        object.__setattr__(self, "wrap", _word("wrap", self.wrap, WRAPS))
        if self.prefiltered not in (True, False):
            raise TraitError(f"prefiltered must be True or False, not {self.prefiltered!r}.")
        if self.prefiltered:
            if self.filter not in (None, "mipmap"):
                raise TraitError(f"A prefiltered sky is read by its mipmaps. Leave out filter={self.filter!r}.")
            object.__setattr__(self, "filter", "mipmap")
        object.__setattr__(self, "source", (_opened_sky if self.prefiltered else _opened)(self.source))

    @staticmethod
    @cache
    def brdf_table() -> "Channel":
        """The split sum's table. At `vec2(dot(normal, toEye), roughness)`, a surface reflects `F0 * r + g`."""
        return Channel(split_sum.brdf_table(), filter="linear", wrap="clamp")

    @property
    def kind(self) -> str:
        if isinstance(self.source, str):
            return (DEVICES | {CUBE: "cube"}).get(self.source, "buffer")
        if isinstance(self.source, Unavailable):
            return self.source.kind
        return _KINDS[type(self.source)]

    def asset(self) -> Sampled | Prefiltered | FlatPicture | Reel | Volume | None:
        """What must be sent to the browser."""
        if isinstance(self.source, Sky):
            sky = self.source.rotated(roll=180).mirrored() if self.flip else self.source
            return Prefiltered(sky) if self.prefiltered else Sampled(sky)
        return self.source if isinstance(self.source, FlatPicture | Reel | Volume) else None

    def binding(self, sampler: str, ref: str | None) -> dict[str, Any]:
        """For `frontend/pipeline/channels.ts`. `ref` is the id of the asset."""
        filter, wrap, flip = _DEFAULTS[self.kind]
        return {
            "kind": self.kind,
            "ref": self.source if self.kind in ("buffer", "cube") else ref,
            "filter": self.filter or filter,
            # glslCanvas, whose shaders name their own samplers, repeats nothing.
            "wrap": self.wrap or (wrap if sampler in CHANNELS else "clamp"),
            "flip": flip if self.flip is None else bool(self.flip),
        } | ({"prefiltered": True} if self.prefiltered else {})


Channels = tuple[Channel | None, ...] | Mapping[str, Channel | None]


def as_channel(value: Any) -> Channel | None:
    return value if value is None or isinstance(value, Channel) else Channel(value)


def as_channels(value: Any) -> Channels:
    """A tuple of up to four, or a read-only dict by sampler name."""
    if isinstance(value, Mapping):
        names = {key: f"iChannel{key}" if key in range(len(CHANNELS)) else key for key in value}
        if wrong := [key for key, name in names.items() if not isinstance(name, str)]:
            raise TraitError(f"channels are numbered 0 to 3, or named as their samplers are, not {wrong[0]!r}.")
        return MappingProxyType({names[key]: as_channel(each) for key, each in value.items()})
    given = () if value is None else value if isinstance(value, list | tuple) else (value,)
    if len(given) > len(CHANNELS):
        raise TraitError(f"A pass has four channels, not {len(given)}. For more, declare samplers and pass a dict.")
    return tuple(map(as_channel, given))


def by_sampler(channels: Channels, declared: list[str]) -> dict[str, Channel]:
    """Channel n of a list is iChannelN, and also u_texN or else the nth of the `declared` samplers."""
    if isinstance(channels, Mapping):
        return {name: channel for name, channel in channels.items() if channel}
    numbered = [f"u_tex{number}" for number in range(len(CHANNELS))]
    own = numbered if set(numbered) & set(declared) else declared
    pairs = (*zip(CHANNELS, channels, strict=False), *zip(own, channels, strict=False))
    return {name: channel for name, channel in pairs if channel and name in (*CHANNELS, *declared)}
