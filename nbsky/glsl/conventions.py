"""The names that textbooks give their uniforms. `frontend/textbook/names.ts` reads the same table."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _table() -> Any:
    return json.loads(files(__package__).joinpath("conventions.json").read_text("utf-8"))


def _squashed(name: str) -> str:
    """So that `u_view`, `uView` and `UVIEW` are one name."""
    return re.sub("[_.]", "", name.lower())


def is_camera(name: str, type: str) -> bool:
    """Whether it names one of the matrices that place a mesh on the screen, or the camera's position."""
    table = _table()["uniforms"]
    pattern = "{before}{operations}({names}){operations}{after}{operations}"
    return any(
        re.fullmatch(types, type) and re.fullmatch(pattern.format(names=names, **table), _squashed(name))
        for types, names in table["roles"].values()
    )
