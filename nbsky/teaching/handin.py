"""The file that a student hands in: their GLSL, then one comment line of JSON.

`frontend/widgets/exercise/handin.ts` writes the same format, and docs/teaching.md describes it.
"""

import json
import os
from pathlib import Path
from typing import Any

from nbsky import files

VERSION = 1
_MARK = "\n// nbsky-answer "


def write(path: str | os.PathLike[str], source: str, facts: dict[str, Any], overwrite: bool) -> Path:
    target = Path(path).expanduser()
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder. Name a file, such as {target / 'answer.glsl'}.")
    data = f"{source}{_MARK}{json.dumps({'version': VERSION, **facts})}\n".encode()
    files.write(target, data, overwrite)
    return target


def read(path: str | os.PathLike[str]) -> tuple[str, dict[str, Any]]:
    """The code, and the facts of its last line. Plain GLSL has none."""
    text = Path(path).expanduser().read_text(encoding="utf-8-sig")
    source, mark, rest = text.rpartition(_MARK)
    if not mark:
        return text, {}
    line, _, below = rest.partition("\n")
    try:
        facts = json.loads(line)
        newer = facts["version"] > VERSION
    except (ValueError, TypeError, KeyError):
        raise ValueError(f"The nbsky-answer line of {path} is damaged. Delete it to load the code alone.") from None
    if newer:
        raise ValueError(f"{path} is in format {facts['version']}, from a later nbsky. Upgrade nbsky to load it.")
    return source + (f"\n{below}" if below.strip() else ""), facts
