"""From one pass's text to programs that WebGL 2 can compile.

A program is a head, written here, followed by the user's text as it stands. Like Shadertoy, the head holds
`main()`, ahead of any macro of the user's. Pasted code rarely says which GLSL it is, so a pass has several
variants, likeliest first, and the browser keeps the first that compiles.
"""

import re
from typing import Any

from . import legacy
from .builtins import CHANNELS, PER_CHANNEL, RETIRED, SHADERTOY
from .declarations import Declarations, Variable, scan
from .legacy import PREFIX

_SAMPLER_TYPES = {"sky": "samplerCube", "volume": "sampler3D"}
#: three.js sets these itself, and `position` is the vertex shader's. A user's uniform takes another name.
_THREE_NAMES = re.compile(r"position|cameraPosition|(?:model|view|modelView|projection|normal)Matrix")
#: Each varying's value, by its name or else its type. glslCanvas has only v_texcoord.
_VARYINGS = {
    "v_position": "vec4(position, 1.0)",
    "v_normal": "vec3(0.0, 0.0, 1.0)",
    "v_color": "vec4(1.0)",
    "vec2": "position.xy * 0.5 + 0.5",
}


class Unit:
    """The text of one pass, as a compiler for one version of GLSL sees it."""

    def __init__(self, sources: dict[str, str], version: int, selector: str | None = None) -> None:
        """`sources` are clean, by stage, in order. `selector` is a macro to define, such as BUFFER_0."""
        self.version = version
        self.defines = {"HW_PERFORMANCE": "1"} | ({selector: "1"} if selector else {})
        given = (
            "GL_ES",
            "GL_FRAGMENT_PRECISION_HIGH",
            "GL_OES_standard_derivatives",
            "GL_EXT_shader_texture_lod",
        )
        self.macros = dict.fromkeys(given, "1") | {"__VERSION__": str(version)} | self.defines
        self.parts = {stage: scan(source, self.macros) for stage, source in sources.items()}
        self.code = "\n".join(part.code for part in self.parts.values())
        self.words = set(re.findall(r"\w+", self.code))
        self.variables = [variable for part in self.parts.values() for variable in part.variables]
        self.declared = {variable.name for variable in self.variables}
        self.declared |= {name for part in self.parts.values() for name in part.functions}
        #: Whether the code brings its own `main()`. Otherwise it is Shadertoy's.
        self.has_main = "main" in self.declared and "main" not in self.macros
        if "main" not in self.declared and "mainImage" not in self.words:  # Too broken to tell for sure.
            self.has_main = not self.words.isdisjoint(("main", "gl_FragColor"))

    def uniforms(self) -> list[tuple[Declarations, Variable]]:
        parts = self.parts.values()
        return [(part, each) for part in parts for each in part.variables if "uniform" in each.qualifiers]


def _declarations(unit: Unit, bindings: dict[str, Any]) -> list[str]:
    """Shadertoy's uniforms, less those that the code declares for itself."""
    samplers = {name: _SAMPLER_TYPES.get(bindings.get(name, {}).get("kind"), "sampler2D") for name in CHANNELS}
    usual = SHADERTOY | samplers
    # Shadertoy's other way to read a channel.
    structs = {
        name.replace("Channel", "Ch"): f"struct {{ {kind} sampler; vec3 size; float time; int loaded; }}"
        for name, kind in samplers.items()
    }
    wanted = unit.words if unit.has_main else unit.words | set(usual)
    return [
        f"uniform {kind} {name}{'[4]' * (name in PER_CHANNEL)};"
        for name, kind in (usual | RETIRED | structs).items()
        if name in wanted and name not in unit.declared
    ]


def _entry(unit: Unit, is_image: bool, starters: list[str]) -> list[str]:
    """The output, and the `main()` that calls the user's code."""
    has_output = any("out" in variable.qualifiers for variable in unit.variables)
    output = "gl_FragColor" if unit.version == 100 else f"{PREFIX}color"
    lines = [f"void {name}();" for name in starters]
    start = "".join(f"{name}(); " for name in starters)
    if unit.version == 300 and unit.has_main and "gl_FragData" in unit.words:
        lines += [f"out vec4 {output}[1];", f"#define gl_FragData {output}"]
    elif unit.version == 300 and not (unit.has_main and has_output):
        lines.append(f"out vec4 {output};")
        if unit.has_main and "gl_FragColor" not in unit.macros:
            lines.append(f"#define gl_FragColor {output}")
    if unit.has_main:
        wrapper = [f"void {PREFIX}main();", f"void main() {{ {start}{PREFIX}main(); }}"]
        return [*lines, *wrapper, f"#define main {PREFIX}main"] if starters else lines
    direction = "inout" if re.search(r"\bmainImage\s*\(\s*inout\b", unit.code) else "out"
    return [
        *lines,
        f"void mainImage({direction} vec4 color, in vec2 coord);",
        f"void main() {{ {start}vec4 color = vec4(0.0, 0.0, 0.0, 1.0); mainImage(color, gl_FragCoord.xy);",
        f"{output} = {'vec4(color.rgb, 1.0)' if is_image else 'color'}; }}",
    ]


def _vertex(unit: Unit) -> str:
    varyings = {"v_texcoord": ("vec2", _VARYINGS["vec2"])}
    for variable in unit.variables:
        value = _VARYINGS.get(variable.name, _VARYINGS.get(variable.type))
        if value and {"varying", "in"}.intersection(variable.qualifiers):
            varyings[variable.name] = (variable.type, value)
    head, output = ("attribute", "varying") if unit.version == 100 else ("#version 300 es\nin", "out")
    declared = "".join(f"{output} {kind} {name}; " for name, (kind, _) in varyings.items())
    assigned = "".join(f"{name} = {kind}({value}); " for name, (kind, value) in varyings.items())
    return f"{head} vec3 position; {declared}void main() {{ {assigned}gl_Position = vec4(position, 1.0); }}"


def _variant(unit: Unit, bindings: dict[str, Any], is_image: bool, modernised: bool = False) -> dict[str, Any]:
    codes, starters = legacy.modernise(list(unit.parts.values()), unit.macros) if modernised else ([], [])
    # Half precision, which phones really use, makes time judder within minutes.
    aliases = {"mediump": "highp", "lowp": "highp"} | (legacy.ALIASES if modernised else {})
    aliases = {old: new for old, new in aliases.items() if old in unit.words and old not in unit.declared}
    aliases |= {each.name: PREFIX + each.name for _, each in unit.uniforms() if _THREE_NAMES.fullmatch(each.name)}
    # A macro that the user defines otherwise is theirs.
    macros = {name: text for name, text in (unit.defines | aliases).items() if unit.macros.get(name, text) == text}
    precise = ["float", "int", "sampler2D", "samplerCube"] + ["sampler3D"] * (unit.version == 300)
    head = [
        "#version 300 es" * (unit.version == 300),
        " ".join(f"precision highp {kind};" for kind in precise),
        *_declarations(unit, bindings),
        *_entry(unit, is_image, starters),
        *(f"#define {name} {text}" for name, text in macros.items()),
    ]
    changed = {stage: code for (stage, part), code in zip(unit.parts.items(), codes, strict=False) if code != part.code}
    return {"head": "\n".join(filter(None, head)), "vertex": _vertex(unit), "rewritten": changed}


def variants(unit: Unit, old: Unit, bindings: dict[str, Any], is_image: bool) -> list[dict[str, Any]]:
    """The programs to try for a pass, given its text as ES 3.00 (`unit`) and as ES 1.00 (`old`) see it."""
    plain, modernised = (_variant(unit, bindings, is_image, flag) for flag in (False, True))
    modern = [plain] if modernised == plain else [plain, modernised]
    if re.search(r"^[ \t]*#[ \t]*version\s+300\b", unit.code, re.MULTILINE):
        return modern
    native = _variant(old, bindings, is_image)
    if not unit.has_main:
        return [*modern, native]
    # ES 1.00 has looser rules of its own, so it is compiled as it is unless it needs an extension.
    return [modernised, native] if legacy.needs_extension(old.code) else [native, modernised]
