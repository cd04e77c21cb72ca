"""What Python must know of a shader at once: its buffers, samplers and uniforms.

`frontend/glsl` reads the same text again, and makes the programs.
"""

import re
from collections.abc import Mapping

from . import builtins
from .text import clean, without_comments
from .uniforms import Uniform, comment_on, parse_uniform
from .unit import Unit

#: Far above what people write: Shadertoy's longest shaders are a tenth of this.
MAX_CHARACTERS = 1_000_000
MAX_BUFFERS = 16


def _selectors(source: str) -> list[str]:
    """The BUFFER_n macros that `source` tests and does not define, in the order that their passes run."""
    code = without_comments(source)
    conditions = "\n".join(re.findall(r"^[ \t]*#[ \t]*(?:el)?if.*", code, re.MULTILINE))
    found = {match[0]: (bool(match[1]), int(match[2])) for match in builtins.BUFFER_MACRO.finditer(conditions)}
    own = re.findall(r"#[ \t]*define[ \t]+(\w+)", code)
    return sorted(set(found).difference(own), key=found.__getitem__)


class Program:
    """Shader text, read but not compiled. Broken text raises nothing: the browser reports its errors.

    `buffers` holds the code of Shadertoy's buffers by name. glslCanvas's are branches of `source`.
    """

    def __init__(self, source: str, common: str = "", buffers: Mapping[str, str] | None = None) -> None:
        texts = {"image": source, "common": common, **dict(sorted((buffers or {}).items()))}
        for stage, text in texts.items():
            if len(text) > MAX_CHARACTERS:
                raise ValueError(f"The {stage} code has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        self.sources = {stage: clean(text) for stage, text in texts.items()}

        image = self._units("image")
        selectors = _selectors(self.sources["image"]) if image[0].has_main else []
        if len(selectors) > MAX_BUFFERS:
            raise ValueError(f"The code selects {len(selectors)} buffers. The limit is {MAX_BUFFERS}.")
        self._passes = {name: self._units(name) for name in self.sources if name not in ("image", "common")}
        self._passes |= {selector: self._units("image", selector) for selector in selectors}
        #: The names of the buffers, in the order that they run.
        self.buffers = tuple(self._passes)
        self._passes["image"] = image
        self._own_buffers = {builtins.buffer_sampler(selector): selector for selector in selectors}
        #: Whether the image has an entry point. Text without one says little about its uniforms.
        self.has_entry = not image[0].words.isdisjoint(("main", "mainImage"))

        #: The uniforms that the user sets, by name.
        self.uniforms: dict[str, Uniform] = {}
        #: The samplers that the user declares, each with its comment, where glslCanvas names a file.
        self.samplers: dict[str, str] = {}
        for unit in (unit for units in (image, *self._passes.values()) for unit in units):
            self._collect(unit)
        for sampler in (*self.samplers, *self._own_buffers):
            self.uniforms.pop(f"{sampler}Resolution", None)

    def _units(self, stage: str, selector: str | None = None) -> tuple[Unit, Unit]:
        sources = {"common": self.sources["common"], stage: self.sources[stage]}
        return Unit(sources, 300, selector), Unit(sources, 100, selector)

    def _collect(self, unit: Unit) -> None:
        given = {
            *builtins.SHADERTOY,
            *builtins.RETIRED,
            *builtins.CANVAS,
            *builtins.CHANNELS,
            *self._own_buffers,
        }
        constants = dict(unit.macros)
        for part in unit.parts.values():
            constants |= {
                variable.name: f"({part.active[slice(*variable.initialiser)][1:]})"
                for variable in part.variables
                if variable.initialiser and variable.type == "int"
            }
        for part, variable in unit.uniforms():
            name, comment = variable.name, comment_on(part, variable)
            if name in given or unit.macros.get(name, name) in given:
                continue
            if variable.type in ("sampler2D", "samplerCube"):
                self.samplers.setdefault(name, comment)
            # Passes share a uniform, and one of them may hold its comment.
            elif (uniform := parse_uniform(variable, comment, constants)) and (
                name not in self.uniforms or self.uniforms[name] == parse_uniform(variable, "", constants)
            ):
                self.uniforms[name] = uniform
