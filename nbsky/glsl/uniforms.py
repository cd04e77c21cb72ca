"""A user's uniforms, and the comments that give them a default and a range.

uniform float speed;  // 1.0 in [0, 5]
uniform float turn;   // 0 in [-180, 180] step 15: in degrees
uniform vec3 ink;     // #ff8800
"""

import math
import re
from dataclasses import dataclass
from typing import Any

from .conditionals import evaluate
from .declarations import Declarations, Variable
from .text import COMMENT

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_ITEM = rf"(?:{_NUMBER}[fu]?|true|false)"
_LIST = rf"{_ITEM}(?:\s*,\s*{_ITEM})*"
_ANNOTATION = re.compile(
    rf"""(?:=\s*)?(?P<color>colou?r\b\s*)?
    (?P<default>\#[0-9a-f]{{3,8}}\b | (?:[biu]?vec[234]\s*)?[(\[]\s*{_LIST}\s*[)\]] | {_LIST})?
    (?:\s*\bin\s*[(\[]\s*(?P<low>{_NUMBER})\s*,\s*(?P<high>{_NUMBER})\s*[)\]])?
    (?:\s*,?\s*step\s+(?P<step>{_NUMBER}))?
    (?P<color_after>\s*,?\s*colou?r\b)?
    # Without a range, only a clear break tells a default from prose such as "2 is a good start".
    (?(high)[\s,:;-]*|\s*(?:$|[:;]|//|[,-]\s+(?=[a-z])))(?P<help>.*)""",
    re.VERBOSE | re.IGNORECASE,
)
_COLOR_NAME = re.compile(r"(?i:colou?r|tint)|(?:^|_)(?:col|rgba?)\d*$|[a-z](?:Col|RGBA?)\d*$")
_SHAPE = re.compile(r"(?P<scalar>float|int|uint|bool)|(?P<kind>[biu]?)vec(?P<size>[234])")
_MATRIX = re.compile(r"mat([234])")
_KINDS = {"": "float", "i": "int", "u": "uint", "b": "bool"}
_MAX_LENGTH = 4096
_MAX_FLOAT = 3e38


@dataclass(frozen=True)
class Uniform:
    """A uniform that the user sets."""

    name: str
    #: As declared, such as "vec3" or "float[8]".
    type: str
    #: What each component is: "float", "int", "uint" or "bool".
    kind: str
    #: A number or bool; a flat tuple for a vector, matrix or array.
    default: Any
    #: "slider", "checkbox", "color", or "" for matrices and arrays.
    control: str
    low: float = 0
    high: float = 1
    step: float | None = None
    help: str = ""


def comment_on(found: Declarations, variable: Variable) -> str:
    """The words of the comment on a variable's line, unless another statement comes between them."""
    line_end = found.source.find("\n", variable.offset) % (len(found.source) + 1)
    match = COMMENT.search(found.source, variable.offset, line_end)
    if not match or found.code[variable.end : match.start()].strip():
        return ""
    return " ".join(match[0].removesuffix("*/").lstrip("/*").split())


def hex_components(text: str) -> list[float] | None:
    """#rgb, #rgba, #rrggbb or #rrggbbaa as numbers from 0 to 1."""
    digits = text[1:] if len(text) > 5 else "".join(digit * 2 for digit in text[1:])
    return [part / 255 for part in bytes.fromhex(digits)] if len(digits) in (6, 8) else None


def _components(text: str, size: int) -> list[float] | None:
    if text.startswith("#"):
        color = hex_components(text)
        return [*color, 1.0][:size] if color and size in (3, 4) else None
    items = re.findall(rf"{_NUMBER}|true|false", re.sub(r"vec\d", "", text.lower()))
    numbers = [float({"true": "1", "false": "0"}.get(item, item)) for item in items]
    if len(numbers) not in (1, size) or max(map(abs, numbers)) > _MAX_FLOAT:
        return None
    return numbers * (size // len(numbers))


def _range(match: re.Match[str] | None, numbers: list[float], kind: str) -> tuple[float, float]:
    """The range as written, or else one with the default in its middle."""
    if match and match["low"]:
        low, high = sorted((float(match["low"]), float(match["high"])))
        if 1 / _MAX_FLOAT < high - low < _MAX_FLOAT:
            return low, high
    reach = max(map(abs, numbers))
    high = (1 if reach < 1 else 2 * reach) if kind == "float" else max(10, 2 * reach)
    return -high if min(numbers) < 0 else 0, high


def parse_uniform(variable: Variable, comment: str, constants: dict[str, str]) -> Uniform | None:
    """None for what has no numbers to set, such as a sampler or a struct."""
    if shape := _SHAPE.fullmatch(variable.type):
        kind, numbers = shape["scalar"] or _KINDS[shape["kind"]], [0.0] * int(shape["size"] or 1)
    elif matrix := _MATRIX.fullmatch(variable.type):
        side = range(int(matrix[1]))
        kind, numbers = "float", [float(row == column) for column in side for row in side]
    else:
        return None
    declared = variable.type
    if variable.length is not None:
        length = evaluate(variable.length, constants)
        if not length or not 0 < length <= _MAX_LENGTH:
            return None
        declared, numbers = f"{declared}[{length}]", numbers * length

    match = _ANNOTATION.match(comment)
    given = _components(match["default"], len(numbers)) if match and match["default"] else None
    low, high = _range(match, given or numbers, kind)
    numbers = given or [min(max(number, low), high) for number in numbers]
    convert = {"float": float, "bool": bool}.get(kind, round)
    values = tuple(convert(number) for number in numbers)

    control = "" if not shape or variable.length is not None else "checkbox" if kind == "bool" else "slider"
    if declared in ("vec3", "vec4") and (low, high) in ((0, 1), _range(None, numbers, kind)):
        said = match and (match["color"] or match["color_after"] or (match["default"] or "")[:1] == "#")
        if (said or _COLOR_NAME.search(variable.name)) and 0 <= min(numbers) <= max(numbers) <= 1:
            control, low, high = "color", 0, 1
    step = abs(float(match["step"])) if match and match["step"] else 0
    return Uniform(
        variable.name,
        declared,
        kind,
        values[0] if len(values) == 1 and variable.length is None else values,
        control,
        low,
        high,
        step if 0 < step < math.inf else None,
        match["help"].strip() if match else comment,
    )
