"""One pass of a shader, as a compiler sees it."""

import re

from .declarations import Declarations, Variable, scan


class Unit:
    """The text of one pass, as a compiler for one version of GLSL sees it."""

    def __init__(self, sources: dict[str, str], version: int, selector: str | None = None) -> None:
        """`sources` are clean, by stage, in order. `selector` is a macro to define, such as BUFFER_0."""
        defines = {"HW_PERFORMANCE": "1"} | ({selector: "1"} if selector else {})
        given = (
            "GL_ES",
            "GL_FRAGMENT_PRECISION_HIGH",
            "GL_OES_standard_derivatives",
            "GL_EXT_shader_texture_lod",
        )
        self.macros = dict.fromkeys(given, "1") | {"__VERSION__": str(version)} | defines
        self.parts = {stage: scan(source, self.macros) for stage, source in sources.items()}
        self.words = {word for part in self.parts.values() for word in re.findall(r"\w+", part.code)}
        declared = {variable.name for part in self.parts.values() for variable in part.variables}
        declared |= {name for part in self.parts.values() for name in part.functions}
        #: Whether the code brings its own `main()`. Otherwise it is Shadertoy's.
        self.has_main = "main" in declared and "main" not in self.macros
        if "main" not in declared and "mainImage" not in self.words:  # Too broken to tell for sure.
            self.has_main = not self.words.isdisjoint(("main", "gl_FragColor"))

    def uniforms(self) -> list[tuple[Declarations, Variable]]:
        parts = self.parts.values()
        return [(part, each) for part in parts for each in part.variables if "uniform" in each.qualifiers]
