"""How an exercise's code runs: its channels, and the settings of its uniforms that are tried."""

import re
from collections.abc import Callable
from typing import Any

from traitlets import TraitError

from nbsky.glsl import Program, Uniform
from nbsky.glsl.text import without_comments
from nbsky.widgets.base.origin import digest
from nbsky.widgets.shader.channels import Channel, as_channels, by_sampler

#: With feedback the code runs as buffer A, and this shows it.
_SHOW_BUFFER = "void mainImage(out vec4 color, in vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"
#: Where in a uniform's range to try it. No round share, which a wrong formula might meet by luck.
_SHARES = (0.23, 0.81)


def essence(*codes: str) -> str:
    """A digest of some code, whatever its comments and its layout."""
    return digest(*(re.sub(r"\s+", "", without_comments(code)) for code in codes))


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
    """What an answer shares with the solution. `channels=None` makes iChannel0 the last frame, if it is read."""

    def __init__(self, solution: str, common: str, channels: Any) -> None:
        if channels is None:
            channels = ["A"] if "iChannel0" in without_comments(f"{common}\n{solution}") else []
        program = Program(solution, common)
        if not program.has_entry:
            raise TraitError("solution must be GLSL text with a mainImage or a main. Read a file with read_text().")
        self.common, self.uniforms = common, program.uniforms
        self.channels = by_sampler(as_channels(channels), list(program.samplers))
        named = {each.source for each in self.channels.values() if isinstance(each.source, str)}
        if named - {"A"}:
            raise TraitError(f"An exercise's channels are pictures, skies or 'A', its last frame, not {max(named)!r}.")
        #: The pass that holds the student's code.
        self.stage = "A" if named else "image"
        self._bindings: dict[str, dict[str, Any]] = {}

    def bind(self, hold: Callable[[str, Any], str | None]) -> None:
        """Send the channels' pictures with `Holdings.hold`."""
        own = {name: each.binding(name, hold(name, each.asset())) for name, each in self.channels.items()}
        self._bindings = {"image": {"iChannel0": Channel("A").binding("iChannel0", None)}} | {self.stage: own}

    def parse(self, source: str) -> Program:
        if self.stage == "image":
            return Program(source, self.common)
        return Program(_SHOW_BUFFER, self.common, {"A": source})

    def describe(self) -> dict[str, Any]:
        """For the frontend: all of the shader but the student's own code."""
        texts = {"common": self.common} | ({} if self.stage == "image" else {"image": _SHOW_BUFFER})
        return {"texts": texts, "channels": self._bindings, "stage": self.stage, "settings": self.settings()}

    def settings(self) -> list[dict[str, Any]]:
        """The uniforms' defaults, then two other settings if there is anything to set."""
        uniforms = self.uniforms.values()
        turns = range(2 if any(each.control for each in uniforms) else 0)
        others = [{each.name: _tried(each, turn + i) for i, each in enumerate(uniforms)} for turn in turns]
        return [{each.name: each.default for each in uniforms}, *others]
