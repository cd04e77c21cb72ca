"""What Python must know of a shader at once: its buffers, samplers and uniforms.

`frontend/glsl` reads the same text again, and makes the programs.
"""

import re
from collections.abc import Mapping

from . import builtins, conventions
from .declarations import Variable
from .includes import Includes
from .starts import with_start
from .text import clean, without_comments
from .uniforms import Uniform, is_setting, parse_uniform
from .unit import Unit

#: Far above what people write: Shadertoy's longest shaders are a tenth of this.
MAX_CHARACTERS = 1_000_000
MAX_BUFFERS = 16
_READS_BACK = re.compile(rf"\b{builtins.BACKBUFFER.pattern}\b(?!\s*;)")
_BLOCK = re.compile(r"\buniform\s+(?!struct\b)\w+\s*\{")


def _selectors(source: str) -> list[str]:
    """The BUFFER_n macros that `source` tests and does not define, in the order that their passes run."""
    code = without_comments(source)
    conditions = "\n".join(re.findall(r"^[ \t]*#[ \t]*(?:el)?if.*", code, re.MULTILINE))
    found = {match[0]: (bool(match[1]), int(match[2])) for match in builtins.BUFFER_MACRO.finditer(conditions)}
    own = re.findall(r"#[ \t]*define[ \t]+(\w+)", code)
    return sorted(set(found).difference(own), key=found.__getitem__)


def _is_sandbox(variable: Variable, comment: str) -> bool:
    size = int(variable.type[-1]) if variable.type[-1].isdigit() else 1
    fits = variable.type in builtins.SANDBOX.get(variable.name, ()) and variable.length is None
    return fits and not is_setting(comment, size)


def _is_camera(variable: Variable, comment: str) -> bool:
    if variable.length is not None or not conventions.is_camera(variable.name, variable.type):
        return False
    is_fixed = variable.type.startswith("mat") or variable.name in builtins.MESH
    return is_fixed or not is_setting(comment, int(variable.type[-1]))


def _is_pair(vertex: Unit) -> bool:
    """Whether a vertex shader brings its own inputs, as a book's does. One may also just spell out three.js's."""
    is_three = "position" in vertex.inputs and {"projectionMatrix", "modelViewMatrix"} <= vertex.words
    return vertex.is_desktop or (not is_three and "position" in map(conventions.attribute_role, vertex.inputs))


class Program:
    """Shader text, read but not compiled. Broken text raises nothing: the browser reports its errors.

    `buffers` holds the code of Shadertoy's buffers by name. glslCanvas's are branches of `source`.
    With `vertex`, the image is drawn on a mesh.
    """

    def __init__(
        self,
        source: str,
        common: str = "",
        buffers: Mapping[str, str] | None = None,
        vertex: str | None = None,
        includes: Includes | None = None,
        sound: str = "",
    ) -> None:
        texts = {"image": source, "common": common, **(buffers or {})} | ({} if vertex is None else {"vertex": vertex})
        texts |= {"sound": sound} if sound else {}
        for stage, text in texts.items():
            if len(text) > MAX_CHARACTERS:
                raise ValueError(f"The {stage} code has {len(text):,} characters. The limit is {MAX_CHARACTERS:,}.")
        self.sources = {stage: clean(text) for stage, text in texts.items()}
        self.includes = includes or Includes()

        image = self._units("image")
        selectors = _selectors(self.sources["image"]) if image[0].has_main else []
        if len(selectors) > MAX_BUFFERS:
            raise ValueError(f"The code selects {len(selectors)} buffers. The limit is {MAX_BUFFERS}.")
        passes = {name: self._units(name) for name in sorted(buffers or {}, key=lambda name: (len(name), name))}
        passes |= {selector: self._units("image", selector) for selector in selectors}
        #: The names of the buffers, in the order that they run.
        self.buffers = tuple(passes)
        self._own_buffers = {builtins.buffer_sampler(selector) for selector in selectors}
        #: Whether the image has an entry point. Text without one says little about its uniforms.
        self.has_entry = not image[0].words.isdisjoint(("main", "mainImage"))

        #: The uniforms that the user sets, by name.
        self.uniforms: dict[str, Uniform] = {}
        #: The samplers that the user declares, each with its comment, where glslCanvas names a file.
        self.samplers: dict[str, str] = {}
        #: Those of them that are a `samplerCube`.
        self.cubes: set[str] = set()
        #: The uniforms that are filled in as on GLSL Sandbox.
        self.sandbox: set[str] = set()
        #: Those of the camera, which nbsky works out unless the user sets them.
        self.camera: dict[str, Uniform] = {}
        vertices = [] if vertex is None else self._units("vertex")
        #: What the vertex shader's inputs are for, by their names.
        self.inputs = {name: conventions.attribute_role(name) for unit in vertices for name in unit.inputs}
        #: Whether it brings its own, as a book's does, and does not count on three.js's.
        self.is_pair = any(map(_is_pair, vertices))
        #: Code that uses three.js's camera means something of its own by a name such as `view` or `eye`.
        self._has_three_camera = not (self.is_pair or image[0].is_desktop) and any(
            "projectionMatrix" in unit.words for unit in vertices
        )
        pair = f"{image[0].code}\n{vertices[0].code}" if self.is_pair else None
        for unit in (*image, *vertices):
            self._collect(unit, vertex is not None, pair)
        others = [unit for units in [*passes.values(), self._units("sound") if sound else []] for unit in units]
        for unit in others:
            self._collect(unit)
        #: Desktop GLSL and a block of uniforms must both be rewritten for a browser.
        self.is_desktop = any(unit.is_desktop for unit in (*image, *vertices, *others))
        self.has_block = any(_BLOCK.search(unit.code) for unit in (*image, *vertices, *others))
        for sampler in (*self.samplers, *self._own_buffers):
            self.uniforms.pop(f"{sampler}Resolution", None)
        self.sandbox -= set(self.uniforms)
        self.camera = {name: each for name, each in self.camera.items() if name not in self.uniforms}
        # Most such code declares the sampler and never reads it.
        if any(builtins.BACKBUFFER.fullmatch(name) for name in self.sandbox) and _READS_BACK.search(image[0].code):
            self.buffers += ("backbuffer",)

    def _units(self, stage: str, selector: str | None = None) -> list[Unit]:
        """As GLSL ES 3.00, and as 1.00 where the code can tell the two apart."""
        sources = {"common": self.sources["common"], stage: self.sources[stage]}
        modern = Unit(sources, self.includes, 300, selector)
        return [modern, Unit(sources, self.includes, 100, selector)] if "__VERSION__" in modern.words else [modern]

    def _collect(self, unit: Unit, is_mesh: bool = False, pair: str | None = None) -> None:
        given = {*builtins.SHADERTOY, *builtins.RETIRED, *builtins.CANVAS, *builtins.CHANNELS}
        given |= {"isOrthographic"} if is_mesh else set()
        for variable in unit.uniforms:
            name, length = variable.name, unit.length_of(variable)
            bare, comment = (with_start(variable, text, length, pair) for text in ("", unit.comment_on(variable)))
            if name in given or name in self._own_buffers or comment is None:
                continue
            may_be_camera = is_mesh and (name in builtins.MESH or not self._has_three_camera)
            if may_be_camera and _is_camera(variable, comment) and (uniform := parse_uniform(variable, "", None)):
                self.camera[name] = uniform
            elif unit.has_main and (_is_sandbox(variable, comment) or builtins.BACKBUFFER.fullmatch(name)):
                self.sandbox.add(name)
            elif variable.type in ("sampler2D", "samplerCube"):
                self.samplers.setdefault(name, comment)
                self.cubes |= {name} if variable.type == "samplerCube" else set()
            # Passes share a uniform, and one of them may hold its comment.
            elif (uniform := parse_uniform(variable, comment, length)) and (
                name not in self.uniforms or self.uniforms[name] == parse_uniform(variable, bare or "", length)
            ):
                self.uniforms[name] = uniform
