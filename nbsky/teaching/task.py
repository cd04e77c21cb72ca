"""How an exercise's code runs: its channels, and the settings of its uniforms that are tried."""

import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from traitlets import TraitError

from nbsky.digests import key_of
from nbsky.glsl import Program, Uniform
from nbsky.glsl.includes import Includes
from nbsky.glsl.text import without_comments
from nbsky.widgets.shader.channels import Channel, as_channels, by_sampler

#: With feedback the code runs as buffer A, and this shows it.
_SHOW_BUFFER = "void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"
#: Where in a uniform's range to try it. No round share, which a wrong formula might meet by luck.
_SHARES = (0.23, 0.81)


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


class Task:
    """What an answer shares with the solution. `channels=None` makes iChannel0 the last frame, if it is read.

    On a mesh, `given` has the one stage that the student does not write: "vertex" or "image".
    """

    def __init__(self, solution: str, common: str, channels: Any, given: dict[str, str], includes: Includes) -> None:
        if channels is None:
            channels = ["A"] if "iChannel0" in without_comments(f"{common}\n{solution}") and not given else []
        self.common, self.given, self.includes = common, given, includes
        #: The text that holds the student's code.
        self.stage = "vertex" if "image" in given else "image"
        program = self.parse(solution)
        if not Program(solution, common, includes=includes).has_entry:
            raise TraitError("solution must be GLSL text with a mainImage or a main. Read a file with read_text().")
        self.uniforms = program.uniforms
        self.channels = by_sampler(as_channels(channels), list(program.samplers))
        named = {each.source for each in self.channels.values() if isinstance(each.source, str)}
        if named - {"A"}:
            raise TraitError(f"An exercise's channels are pictures, skies or 'A', its last frame, not {max(named)!r}.")
        if moving := {each.kind for each in self.channels.values()} & {"video", "sound", "animation"}:
            raise TraitError(f"An exercise's channels stand still, so that marks do. It reads no {max(moving)}.")
        if named and given:
            raise TraitError("An exercise on a mesh cannot read its last frame. Its channels are pictures or skies.")
        if named:
            self.stage, self.given = "A", {"image": _SHOW_BUFFER}
        self._bindings: dict[str, dict[str, Any]] = {}

    def bind(self, hold: Callable[[str, Any], str | None]) -> None:
        """Send the channels' pictures with `AssetSlots.hold`."""
        own = {name: each.binding(name, hold(name, each.asset())) for name, each in self.channels.items()}
        self._bindings = {"image": {"iChannel0": Channel("A").binding("iChannel0", None)}}
        self._bindings["A" if self.stage == "A" else "image"] = own

    def parse(self, source: str) -> Program:
        texts = self.given | {self.stage: source}
        buffers = {"A": source} if self.stage == "A" else {}
        return Program(texts["image"], self.common, buffers, texts.get("vertex"), self.includes)

    def describe(self) -> dict[str, Any]:
        """For the frontend: all of the shader but the student's own code."""
        code = {"texts": {"common": self.common, **self.given}, "includes": asdict(self.includes)}
        return code | {"channels": self._bindings, "stage": self.stage, "settings": self.settings()}

    def settings(self) -> list[dict[str, Any]]:
        """The uniforms' defaults, then two other settings if there is anything to set."""
        uniforms = self.uniforms.values()
        turns = range(2 if any(each.control for each in uniforms) else 0)
        others = [{each.name: _tried(each, turn + i) for i, each in enumerate(uniforms)} for turn in turns]
        return [{each.name: each.default for each in uniforms}, *others]
