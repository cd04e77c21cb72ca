"""How an exercise's code runs and counts: its channels, its terms, and the settings of its uniforms that are tried."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from numbers import Real
from typing import Any

from traitlets import TraitError

from nbsky.digests import key_of
from nbsky.glsl import Program, Uniform
from nbsky.glsl.builtins import CHANNELS
from nbsky.glsl.includes import Includes
from nbsky.glsl.text import without_comments
from nbsky.teaching.sealing.seal import Seal
from nbsky.widgets.shader.buffers import as_buffers
from nbsky.widgets.shader.channels import Channel, as_channels, by_sampler

#: With feedback the code runs as buffer A, and this shows it.
_SHOW_BUFFER = "void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"
#: Where in a uniform's range to try it. No round share, which a wrong formula might meet by luck.
_SHARES = (0.23, 0.81)
#: A difference in colour that no eye notices.
_TOLERANCE = 3 / 255
_MAX_MISTAKES = 30
#: How deep in brackets a call's arguments are looked through.
_NESTING = 8


def checked_terms(mistakes: Any, tolerance: Any, points: Any) -> dict[str, Any]:
    mistakes, tolerance = {} if mistakes is None else mistakes, _TOLERANCE if tolerance is None else tolerance
    if not isinstance(mistakes, Mapping) or not all(
        isinstance(text, str) for pair in mistakes.items() for text in pair
    ):
        raise TraitError("mistakes must be a dict from wrong code to what the student is told, both as text.")
    if len(mistakes) > _MAX_MISTAKES:
        raise TraitError(f"An exercise has up to {_MAX_MISTAKES} mistakes, not {len(mistakes)}.")
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not 0 <= float(tolerance) < 1:
        raise TraitError(f"tolerance is a difference in colour from 0 to under 1, such as 10 / 255, not {tolerance!r}.")
    if isinstance(points, bool) or not isinstance(points, Real) or not 0 <= float(points) <= 1e6:
        raise TraitError(f"points must be a number from 0 to a million, not {points!r}.")
    return {"mistakes": dict(mistakes), "tolerance": float(tolerance), "points": float(points)}


def essence(*codes: str) -> str:
    """A digest of some code, whatever its comments and its layout."""
    return key_of(*(re.sub(r"\s+", "", without_comments(code)) for code in codes))


def _tried(uniform: Uniform, turn: int) -> Any:
    """A value other than the default. Neighbouring components differ, so that swapping two shows."""
    if not uniform.control:
        return uniform.default
    is_vector = isinstance(uniform.default, tuple)
    shares = [(_SHARES[turn % 2] + 0.29 * part) % 1 for part in range(len(uniform.default) if is_vector else 1)]
    values = [uniform.low + share * (uniform.high - uniform.low) for share in shares]
    if uniform.kind != "float":
        values = [round(each) for each in (shares if uniform.kind == "bool" else values)]
    return values if is_vector else values[0]


def _names_a_level(code: str) -> bool:
    """Whether it asks for a mipmap, by textureLod or the like or by a third argument."""
    code = without_comments(code)
    for _ in range(_NESTING):
        if re.search(r"texture\w*(Lod|Grad)|\btexture(2D|Cube)?\s*\([^(),]*,[^(),]*,[^(),]*\)", code):
            return True
        code = re.sub(r"\([^()]*\)", "", code)
    return False


def _portable(channels: dict[str, Channel], filter: str) -> dict[str, Channel]:
    """GPUs choose mipmaps differently, so a picture has none unless the teacher or the code asks."""
    has_them = {name for name, each in channels.items() if each.kind in ("picture", "sky") and not each.filter}
    return {name: replace(each, filter=filter) if name in has_them else each for name, each in channels.items()}


def _check_channels(channels: Iterable[Channel], buffers: Iterable[str]) -> None:
    for channel in channels:
        if channel.kind in ("video", "sound", "animation"):
            raise TraitError(f"An exercise's channels stand still, so that marks do. It reads no {channel.kind}.")
        if isinstance(channel.source, str) and channel.source not in buffers:
            raise TraitError(
                "An exercise's channels are pictures, skies, and its buffers or else 'A', its last frame, "
                f"not {channel.source!r}."
            )


class Task:
    """What an answer shares with the solution.

    `channels=None` makes them the buffers, or with none of those makes iChannel0 the last frame, if it is read.
    On a mesh, `given` has the one stage that the student does not write: "vertex" or "image".
    """

    def __init__(
        self, solution: str | Seal, common: str, channels: Any, buffers: Any, given: dict[str, str], includes: Includes
    ) -> None:
        self.seal = solution if isinstance(solution, Seal) else None
        code = "" if isinstance(solution, Seal) else solution
        self.common, self.given, self.includes, self.buffers = common, given, includes, dict(as_buffers(buffers))
        if channels is None:
            remembers = "iChannel0" in without_comments(f"{common}\n{code}") and not given
            channels = list(self.buffers)[: len(CHANNELS)] or ["A"] * remembers
        #: The text that holds the student's code.
        self.stage = "vertex" if "image" in given else "image"
        program = self.parse(code)
        if not self.seal and not Program(code, common, includes=includes).has_entry:
            raise TraitError("solution must be GLSL text with a mainImage or a main. Read a file with read_text().")
        self.uniforms = {} if self.seal else program.uniforms
        declared = list(program.samplers)
        all_code = "\n".join([code, common, *self._texts.values(), *includes.files.values()])
        filter = "mipmap" if _names_a_level(all_code) else "linear"
        self.channels = _portable(by_sampler(as_channels(channels), declared), filter)
        self._read = {
            name: _portable(by_sampler(buffer.channels, declared), filter) for name, buffer in self.buffers.items()
        }
        self.buffers = {name: replace(each, channels=self._read[name]) for name, each in self.buffers.items()}
        for read in (self.channels, *self._read.values()):
            _check_channels(read.values(), list(self.buffers) or ["A"])
        if not self.buffers and any(each.kind == "buffer" for each in self.channels.values()):
            if given:
                raise TraitError(
                    "An exercise on a mesh cannot read its last frame. Its channels are pictures or skies."
                )
            self.stage, self.given = "A", {"image": _SHOW_BUFFER}
            self._read["image"] = {"iChannel0": Channel("A")}
        self._read["A" if self.stage == "A" else "image"] = self.channels

    @property
    def _texts(self) -> dict[str, str]:
        return self.given | {name: buffer.source for name, buffer in self.buffers.items()}

    def parse(self, source: str) -> Program:
        texts = self._texts | {self.stage: source}
        image, vertex = texts.pop("image"), texts.pop("vertex", None)
        return Program(image, self.common, texts, vertex, self.includes)

    def describe(self, hold: Callable[[Any, Any], str | None]) -> dict[str, Any]:
        """For the frontend: all of the shader but the student's own code. `AssetSlots.hold` sends its pictures."""
        channels = {
            text: {name: each.binding(name, hold((text, name), each.asset())) for name, each in read.items()}
            for text, read in self._read.items()
        }
        return {
            "texts": {"common": self.common, **self._texts},
            "includes": asdict(self.includes),
            "channels": channels,
            "buffers": {name: each.settings(hold(name, each.initial)) for name, each in self.buffers.items()},
            "stage": self.stage,
            "settings": self.settings(),
            "seal": self.seal and self.seal.checks | {"album": hold("seal", self.seal)},
        }

    def settings(self) -> list[dict[str, Any]]:
        """The uniforms' defaults, then two other settings if there is anything to set."""
        if self.seal:
            return self.seal.settings
        uniforms = self.uniforms.values()
        turns = range(2 if any(each.control for each in uniforms) else 0)
        others = [{each.name: _tried(each, turn + i) for i, each in enumerate(uniforms)} for turn in turns]
        return [{each.name: each.default for each in uniforms}, *others]
