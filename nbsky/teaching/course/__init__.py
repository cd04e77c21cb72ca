"""The course's exercises. Each lesson has a TOML file here, with a table of Exercise's arguments for each."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from nbsky.sky import Sky
from nbsky.teaching import textures
from nbsky.teaching.course import lights
from nbsky.teaching.pottery import vase_file
from nbsky.widgets.shader.channels import Channel


@cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("[0-9]*.toml"), key=lambda file: int(file.name.split("-")[0]))
    return {number: table for file in files for number, table in tomllib.loads(file.read_text("utf-8")).items()}


def _face() -> np.ndarray:
    """A sunset over dark ground."""
    y, x = np.indices((16, 16))[..., None]
    sky = np.array([255, 220, 140]) - (9 - y) * np.array([2, 9, 3]) - x * np.array([7, 5, -3])
    return np.where(y > 9 + 1.5 * np.sin(x / 2.5), np.array([20, 40, 45]), sky.clip(0, 255)).astype(np.uint8)


#: What a table's `channel` may name, and its `channels` for each sampler.
_CHANNELS: dict[str, Callable[[], Channel]] = {
    # Small, and without mipmaps: some GPUs choose a level by a direction's length, which is the student's choice.
    "sky": lambda: Channel(Sky.daylight(size=1024), filter="linear"),
    "hdr sky": lambda: Channel(Sky.daylight(hdr=True, size=1024), filter="linear"),
    "face": lambda: Channel(_face(), filter="linear", wrap="repeat"),
    "boat": lambda: Channel(textures.boat(), filter="nearest"),
    "large boat": lambda: Channel(textures.boat().repeat(4, axis=0).repeat(4, axis=1), filter="linear", wrap="clamp"),
    "tile": lambda: Channel(textures.tile(), filter="mipmap"),
    "bricks": lambda: Channel(textures.bricks(), filter="linear", wrap="repeat"),
    "brick normals": lambda: Channel(textures.normal_map(textures.brick_heights()), filter="linear", wrap="repeat"),
}


@cache
def _channel(name: str) -> Channel:
    return _CHANNELS[name]()


@cache
def _light(name: str) -> dict[str, Any]:
    """What a table's `light` names: "lamps", or "sky" for a low sun behind the viewer's left shoulder."""
    light = lights.lit_by(Sky.daylight(-115, 5, hdr=True, size=1024)) if name == "sky" else lights.lit_by_lamps()
    return light | {"vertex": lights.VERTEX}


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
    elif "channels" in table:
        table["channels"] = {sampler: _channel(name) for sampler, name in table["channels"].items()}
    if light := table.pop("light", None):
        table |= _light(light)
    if table.get("geometry") == "vase":
        table["geometry"] = vase_file().content
    # Each is the solution with some text changed.
    mistakes = {table["solution"].replace(right, wrong): words for right, wrong, words in table["mistakes"]}
    return table | {"mistakes": mistakes, "name": f"Exercise {number}: {table['name']}"}
