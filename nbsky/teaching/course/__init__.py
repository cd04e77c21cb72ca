"""The course's exercises. Each lesson has a TOML file here, with a table of Exercise's arguments for each."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from nbsky.sky import Sky
from nbsky.widgets.shader.channels import Channel


@cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("[0-9]*.toml"), key=lambda file: int(file.name.split("-")[0]))
    return {number: table for file in files for number, table in tomllib.loads(file.read_text("utf-8")).items()}


@cache
def _channel(name: str) -> Channel:
    """What a table's `channel` names: "sky", "hdr sky", or "face" for a sunset over dark ground."""
    if name == "face":
        y, x = np.indices((16, 16))[..., None]
        sky = np.array([255, 220, 140]) - (9 - y) * np.array([2, 9, 3]) - x * np.array([7, 5, -3])
        face = np.where(y > 9 + 1.5 * np.sin(x / 2.5), np.array([20, 40, 45]), sky.clip(0, 255))
        return Channel(face.astype(np.uint8), filter="linear", wrap="repeat")
    hdr = name == "hdr sky"
    # Small, and without mipmaps: some GPUs choose a level by a direction's length, which is the student's choice.
    return Channel(Sky.daylight(hdr=hdr, size=1024), filter="linear")


def numbers() -> list[str]:
    return list(_tables())


def has(starter: str, solution: str) -> bool:
    return any((table["starter"], table["solution"]) == (starter, solution) for table in _tables().values())


def exercise(number: str) -> dict[str, Any]:
    """The arguments for one exercise."""
    if str(number) not in _tables():
        raise ValueError(f"The course has no exercise {number!r}. It has {', '.join(numbers())}.")
    table = dict(_tables()[str(number)])
    if channel := table.pop("channel", None):
        table["channels"] = [_channel(channel)]
    # Each is the solution with some text changed.
    mistakes = {table["solution"].replace(right, wrong): words for right, wrong, words in table["mistakes"]}
    return table | {"mistakes": mistakes, "name": f"Exercise {number}: {table['name']}"}
