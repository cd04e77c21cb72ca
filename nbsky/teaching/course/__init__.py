"""The course's exercises. Each lesson has a TOML file here, with a table of Exercise's arguments for each."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from nbsky.sky import Sky
from nbsky.widgets.channels import Channel


@cache
def _tables() -> dict[str, dict[str, Any]]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return {number: table for file in files for number, table in tomllib.loads(file.read_text("utf-8")).items()}


@cache
def _channel(name: str) -> Channel:
    """What a table's `channel` names: "sky", "hdr sky", or "face" for one side of the sky in 16 x 16 texels."""
    if name == "face":
        return Channel(Sky.daylight().faces(16)["front"], filter="linear", wrap="repeat")
    hdr = name == "hdr sky"
    # Small, and without mipmaps: some GPUs choose a level by a direction's length, which is the student's choice.
    return Channel(Sky.open(Sky.daylight(hdr=hdr).faces(256), hdr=hdr), filter="linear")


def numbers() -> list[str]:
    return list(_tables())


def exercise(number: str) -> dict[str, Any]:
    """The arguments for one exercise."""
    if str(number) not in _tables():
        raise ValueError(f"The course has no exercise {number!r}. It has {', '.join(numbers())}.")
    table = dict(_tables()[str(number)])
    if channel := table.pop("channel", None):
        table["channels"] = [_channel(channel)]
    return table | {"name": f"Exercise {number}: {table['name']}"}
