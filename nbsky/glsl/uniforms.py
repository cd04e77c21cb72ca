"""A user's uniforms, with the default and the range that a comment gives each."""

import math
import re
from dataclasses import dataclass
from typing import Any

from .comments import NUMBER, Comment, has_numbers, read_comment
from .declarations import Variable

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
    #: The part of its comment that looks like a setting and was not understood.
    unread: str = ""


def hex_components(text: str) -> list[float] | None:
    """#rgb, #rgba, #rrggbb or #rrggbbaa as numbers from 0 to 1."""
    digits = text[1:] if len(text) > 5 else "".join(digit * 2 for digit in text[1:])
    return [part / 255 for part in bytes.fromhex(digits)] if len(digits) in (6, 8) else None


def _components(text: str, size: int) -> list[float] | None:
    if text.startswith("#"):
        color = hex_components(text)
        return [*color, 1.0][:size] if color and size in (3, 4) else None
    items = re.findall(rf"{NUMBER}|true|false", re.sub(r"vec\d", "", text.lower()))
    numbers = [float({"true": "1", "false": "0"}.get(item, item)) for item in items]
    if len(numbers) not in (1, size) or max(map(abs, numbers)) > _MAX_FLOAT:
        return None
    return numbers * (size // len(numbers))


def _range(numbers: list[float], kind: str, said: Comment | None = None) -> tuple[float, float]:
    """The range as written, or else one with the default in its middle."""
    reach = max(map(abs, numbers))
    top = (1 if reach < 1 else 2 * reach) if kind == "float" else max(10, 2 * reach)
    bottom = -top if min(numbers) < 0 else 0
    written = (said.low, said.high) if said else (None, None)
    low, high = sorted(
        float(text.rstrip("fF")) if text else end for text, end in zip(written, (bottom, top), strict=True)
    )
    return (low, high) if 1 / _MAX_FLOAT < high - low < _MAX_FLOAT else (bottom, top)


def is_setting(comment: str, size: int) -> bool:
    """Whether a comment asks for a slider. A range alone may only describe, as in `// mouse (0.0 ~ 1.0)`."""
    return comment.lower().startswith(("in [", "in (", "min", "max")) or read_comment(comment, size).value is not None


def parse_uniform(variable: Variable, comment: str, length: int | None) -> Uniform | None:
    """`length` is an array's. None for what has no numbers to set, such as a sampler or a struct."""
    if shape := _SHAPE.fullmatch(variable.type):
        kind, numbers = shape["scalar"] or _KINDS[shape["kind"]], [0.0] * int(shape["size"] or 1)
    elif matrix := _MATRIX.fullmatch(variable.type):
        side = range(int(matrix[1]))
        kind, numbers = "float", [float(row == column) for column in side for row in side]
    else:
        return None
    declared = variable.type
    if length is not None:
        if not 0 < length <= _MAX_LENGTH:
            return None
        declared, numbers = f"{declared}[{length}]", numbers * length

    said = read_comment(comment, len(numbers))
    given = _components(said.value, len(numbers)) if said.value else None
    low, high = _range(given or numbers, kind, said)
    numbers = given or [min(max(number, low), high) for number in numbers]
    convert = {"float": float, "bool": bool}.get(kind, lambda number: math.floor(number + 0.5))
    values = tuple(convert(number) for number in numbers)

    control = "" if not shape or length is not None else "checkbox" if kind == "bool" else "slider"
    if declared in ("vec3", "vec4") and (low, high) in ((0, 1), _range(numbers, kind)):
        is_color = said.is_color or (said.value or "")[:1] == "#" or _COLOR_NAME.search(variable.name)
        if is_color and 0 <= min(numbers) <= max(numbers) <= 1:
            control, low, high = "color", 0, 1
    step = abs(float(said.step.rstrip("fF"))) if said.step else 0
    is_unread = not (given and said.high) and has_numbers(said.help, anywhere=not given)
    return Uniform(
        variable.name,
        declared,
        kind,
        values[0] if len(values) == 1 and length is None else values,
        control,
        low,
        high,
        step if 0 < step < math.inf else None,
        said.help,
        said.value if said.value and not given else said.help * is_unread,
    )
