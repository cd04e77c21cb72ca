"""Rewrites that let code from the time of WebGL 1 compile as GLSL ES 3.00. Every line keeps its number."""

import re

from .builtins import RETIRED, SHADERTOY
from .declarations import Declarations

#: The start of every name that nbsky adds. Error messages leave it out.
PREFIX = "nbsky_"

#: ES 1.00 words, and what they are in ES 3.00.
ALIASES = {
    "varying": "in",
    "texture2D": "texture",
    "texture2DProj": "textureProj",
    "textureCube": "texture",
    "texture2DLod": "textureLod",
    "textureCubeLod": "textureLod",
    "texture2DLodEXT": "textureLod",
    "texture2DProjLodEXT": "textureProjLod",
    "textureCubeLodEXT": "textureLod",
    "texture2DGradEXT": "textureGrad",
    "texture2DProjGradEXT": "textureProjGrad",
    "textureCubeGradEXT": "textureGrad",
    "gl_FragDepthEXT": "gl_FragDepth",
}

#: WebGL 2 offers these to ES 3.00 only, where they are always present and their macros never are.
_EXTENSION = re.compile(r"\bGL_(?:OES_standard_derivatives|EXT_shader_texture_lod|EXT_frag_depth)\b")

#: Free names in ES 1.00 that ES 3.00 reserves and gives no use.
_RESERVED = re.compile(
    r"\b(?:active|common|filter|partition|patch|resource|sample|subroutine|noperspective|coherent|restrict"
    r"|readonly|writeonly|image[123]D|imageCube)\b"
)
#: A declaration of a name that ES 3.00 took for a keyword or a function.
_TAKEN = re.compile(
    r"\b(?!return\b|else\b)\w+\s+(round|roundEven|trunc|modf|a?sinh|a?cosh|a?tanh|isnan|isinf|inverse|transpose"
    r"|determinant|outerProduct|texture(?:Size|Proj|Lod|Offset|Grad)?|texelFetch|(?:un)?pack(?:[SU]norm|Half)2x16"
    r"|smooth|flat|centroid|layout)\s*[(=;,)\[]"
)


def needs_extension(code: str) -> bool:
    return bool(_EXTENSION.search(code) or re.search(r"\b(?:dFd[xy]|fwidth)\b", code))


def _has_runtime_initialiser(parts: list[Declarations], macros: dict[str, str]) -> bool:
    variables = [(part, each) for part in parts for each in part.variables if "const" not in each.qualifiers]
    changing = {*SHADERTOY, *RETIRED, *(variable.name for _, variable in variables)}
    changing |= {name for part in parts for name in part.functions}
    changing |= {name for name, text in macros.items() if re.search(r"\b[A-Za-z_]", text)}
    values = (part.active[slice(*each.initialiser)] for part, each in variables if each.initialiser)
    return any(changing.intersection(re.findall(r"\w+", value)) for value in values)


def _hoist(part: Declarations, starters: list[str]) -> str:
    """Turn `float t = iTime;` into `float t; void nbsky_start0() { t = iTime; }`."""
    edits = []
    for variable in part.variables:
        if variable.initialiser and variable.length is None and "const" not in variable.qualifiers:
            start, end = variable.initialiser
            starters.append(f"{PREFIX}start{len(starters)}")
            edits.append((start, end, ""))
            function = f" void {starters[-1]}() {{ {variable.name} {part.code[start:end]}; }}"
            edits.append((variable.end, variable.end, function))
    pieces, position = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[0]):
        pieces += [part.code[position:start], text]
        position = end
    return "".join([*pieces, part.code[position:]])


def modernise(parts: list[Declarations], macros: dict[str, str]) -> tuple[list[str], list[str]]:
    """Each part's code for ES 3.00, and the functions that must run before the entry point.

    ES 1.00 compilers let a global start from a uniform, and ES 3.00 does not: those functions assign them.
    """
    starters: list[str] = []
    hoisting = _has_runtime_initialiser(parts, macros)
    taken = {name for part in parts for name in _TAKEN.findall(part.active)}
    taken |= set(ALIASES.values()) & set(macros)  # Such as `#define texture texture2D`.
    own_names = re.compile("|".join([_RESERVED.pattern, *(rf"\b{name}\b" for name in sorted(taken))]))
    codes = [_hoist(part, starters) if hoisting else part.code for part in parts]
    return [own_names.sub(rf"{PREFIX}\g<0>", _EXTENSION.sub("GL_ES", code)) for code in codes], starters
