"""The names that textbooks give their attributes and uniforms. `frontend/textbook/names.ts` reads the same table."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table() -> Any:
    return json.loads(files(__package__).joinpath("conventions.json").read_text("utf-8"))


def _squashed(name: str) -> str:
    """So that `u_view`, `uView` and `UVIEW` are one name."""
    return re.sub("[_.]", "", name.lower())


def attribute_role(name: str) -> str | None:
    """Such as "position" or "uv"."""
    known = table()["attributes"]
    patterns = {role: f"{known['before']}({names}){known['after']}" for role, names in known["roles"].items()}
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, _squashed(name))), None)


def is_clamped(sampler: str) -> bool:
    """Whether its name is that of a table or a screen's picture, which books do not repeat."""
    return bool(re.search(table()["clamped"], _squashed(sampler)))


def is_camera(name: str, type: str) -> bool:
    """Whether it names one of the matrices that place a mesh on the screen, or the camera's position.

    It may be in a struct, as `camera.position` and `frame.view` are, unless that is a light's or an earlier frame's.
    """
    known = table()["uniforms"]
    pattern = "{before}{operations}({names}){operations}{after}{operations}"
    spellings = {_squashed(each) for each in (name, re.sub(known["holder"], "", name.lower()))}
    return any(
        re.fullmatch(types, type) and re.fullmatch(pattern.format(names=names, **known), spelling)
        for types, names in known["roles"].values()
        for spelling in spellings
    )
