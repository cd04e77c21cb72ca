"""One pass of a shader, as a compiler sees it."""

import re

from .declarations import Variable, scan
from .includes import Includes
from .members import members_of
from .text import COMMENT, without_comments

_ALWAYS_DEFINED = (
    "GL_ES",
    "GL_FRAGMENT_PRECISION_HIGH",
    "GL_OES_standard_derivatives",
    "GL_EXT_shader_texture_lod",
    "HW_PERFORMANCE",
)


class Unit:
    """The text of one pass, as a compiler for one version of GLSL sees it."""

    def __init__(self, sources: dict[str, str], includes: Includes, version: int, selector: str | None = None) -> None:
        """`sources` are clean, by stage, in order. `selector` is a macro to define, such as BUFFER_0."""
        from .preprocessor import Preprocessor  # Widgets with no code need not wait for pcpp.

        defines = dict.fromkeys((*_ALWAYS_DEFINED, *filter(None, [selector])), "1") | {"__VERSION__": str(version)}
        self._preprocessor = Preprocessor(defines, includes)
        tokens = [token for name, text in sources.items() for token in self._preprocessor.read(name, text)]
        variables, functions, structs = scan(tokens)
        self.code = "\n".join(map(without_comments, self._preprocessor.texts.values()))
        self.inputs = [each.name for each in variables if {"in", "attribute"} & set(each.qualifiers)]
        #: GLSL ES 3.10 and 3.20 count too: they have much of what the desktop has, and no browser compiles them.
        self.is_desktop = bool(re.search(r"^[ \t]*#[ \t]*version[ \t]+(?!100|300)\d", self.code, re.MULTILINE))
        self.words = set(re.findall(r"\w+", self.code))
        self._lines = {name: text.split("\n") for name, text in self._preprocessor.texts.items()}
        #: Whether the code brings its own `main()`. Otherwise it is Shadertoy's.
        self.has_main = "main" in functions
        if not self.has_main and self.words.isdisjoint(("mainImage", "mainCubemap")):  # Too broken to tell for sure.
            self.has_main = not self.words.isdisjoint(("main", "gl_FragColor"))
        for each in variables:
            if each.initialiser and each.type == "int":
                self._preprocessor.define(f"{each.name} ({each.initialiser})")
        uniforms = (each for each in variables if "uniform" in each.qualifiers)
        self.uniforms = [member for each in uniforms for member in members_of(each, structs, self.length_of)]

    def length_of(self, variable: Variable) -> int | None:
        """An array's length, which is 0 if it cannot be told."""
        return None if variable.length is None else self._preprocessor.evaluate(variable.length)

    def comment_on(self, variable: Variable) -> str:
        """The words of the comment on a variable's line, unless another statement comes between them."""
        line = "".join(self._lines[variable.source][variable.line - 1 : variable.line])
        code = without_comments(line)
        name = re.search(rf"\b{variable.name.split('.')[-1].split('[')[0]}\b", code)
        start = name.start() if name else 0
        match = COMMENT.search(line, start)
        if not match or code[start : match.start()].partition(";")[2].strip():
            return ""
        return " ".join(match[0].removesuffix("*/").lstrip("/*").split())
