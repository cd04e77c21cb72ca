"""The files that students hand in: one answer as GLSL, several as JSON, or a notebook.

`frontend/work/handin.ts` writes and reads the same, and docs/teaching/formats.md describes them.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbsky import files

VERSION = 1
#: A notebook may be large, with its pictures.
MAX_BYTES = 100_000_000
#: The share of a starter's lines that some code must have, to be taken for an answer to it.
_LIKENESS = 0.6
_MARK = "\n// nbsky-answer "


@dataclass(frozen=True)
class Answer:
    """Some code, and what it says of its exercise: the key, the name and the digest of the code. GLSL may not say."""

    source: str
    key: str = ""
    name: str = ""
    code: str = ""
    #: Of the last edit, in milliseconds since 1970, or 0.
    time: float = 0

    def kinship(self, origin: Mapping[str, Any]) -> float:
        """How surely it answers an exercise: most by its key, then by its name, then by its code. 0 if it does not."""
        named = bool(self.name) and self.name == origin["name"]
        sure = 4 * (self.key == origin["key"]) + 2 * named + (self.code == origin["code"])
        if sure or self.code or self.name or origin["name"] or not self.key:
            return sure
        # A released file has only the key of an exercise with no name, and that changes with the prompt.
        lines = origin["lines"]
        share = sum(line in self.source for line in lines) / max(len(lines), 1)
        return share / 2 if share >= _LIKENESS else 0


@dataclass(frozen=True)
class HandIn:
    answers: list[Answer] = field(default_factory=list)
    student: str = ""

    def find(self, origin: Mapping[str, Any]) -> Answer | None:
        """The answer to an exercise. Plain GLSL answers any."""
        fitting = [each for each in self.answers if each.kinship(origin) or not each.key]
        return max(fitting, key=lambda each: (each.kinship(origin), each.time), default=None)


def write(path: str | os.PathLike[str], source: str, facts: dict[str, Any], overwrite: bool) -> Path:
    """One answer: its GLSL, then a comment line of JSON."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder. Name a file, such as {target / 'answer.glsl'}.")
    data = f"{source}{_MARK}{json.dumps({'version': VERSION, **facts})}\n".encode()
    files.write(target, data, overwrite)
    return target


def hand_in(
    student: str,
    path: str | os.PathLike[str],
    notebooks: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = ".",
    overwrite: bool = False,
) -> Path:
    """Write the answers in some saved notebooks, or in a folder of them, as one file with the student's name."""
    if not isinstance(student, str) or not student.strip():
        raise ValueError(f"student must be your name, not {student!r}.")
    given = [notebooks] if isinstance(notebooks, str | os.PathLike) else notebooks
    places = [Path(each).expanduser() for each in given]
    found = [file for each in places for file in (sorted(each.glob("*.ipynb")) if each.is_dir() else [each])]
    found = [file for file in found if not file.name.startswith("._")]  # macOS leaves one beside each on a USB stick.
    answers = sorted((answer for file in found for answer in read(file).answers), key=lambda answer: answer.time)
    if not answers:
        raise ValueError("These notebooks hold no answers. Save them in JupyterLab or Notebook 7 first.")
    table = {each.key: {name: getattr(each, name) for name in ("source", "name", "code", "time")} for each in answers}
    text = json.dumps({"nbsky": {"version": VERSION, "student": student.strip(), "answers": table}}, indent=1)
    target = Path(path).expanduser()
    files.write(target, f"{text}\n".encode(), overwrite)
    return target


def read(path: str | os.PathLike[str]) -> HandIn:
    with Path(path).expanduser().open("rb") as file:
        return parse(file.read(MAX_BYTES + 1), str(path))


def parse(data: bytes, file: str) -> HandIn:
    """What any of the three kinds of file holds. Raises ValueError, which names the `file`."""
    text = _decoded(data, file)
    if text.lstrip().startswith("{") or file.lower().endswith((".ipynb", ".json")):
        return _several(text, file)
    source, mark, rest = text.rpartition(_MARK)
    if not mark:
        return HandIn([Answer(text)])
    line, _, below = rest.partition("\n")
    facts = _versioned(_json(line), file, f"The nbsky-answer line of {file} is damaged. Delete it to load the code.")
    source += f"\n{below}" if below.strip() else ""
    return HandIn([_answer(facts.get("exercise"), facts | {"source": source})])


def _decoded(data: bytes, file: str) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError(f"{file} is over {MAX_BYTES // 1_000_000} MB, too large to be read.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{file} is not UTF-8 text. Save it again with that encoding.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _versioned(facts: Any, file: str, damaged: str) -> dict[str, Any]:
    if not isinstance(facts, dict) or not isinstance(facts.get("version"), int | float):
        raise ValueError(damaged)
    if facts["version"] > VERSION:
        raise ValueError(f"{file} is in format {facts['version']}, from a later nbsky. Upgrade nbsky to load it.")
    return facts


def _text(value: Any) -> str:
    """JSON can hold half of a surrogate pair, which no file can."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _answer(key: Any, facts: dict[str, Any]) -> Answer:
    time = facts.get("time")
    is_time = isinstance(time, int | float) and 0 < time < 1e15
    source, name, code = (_text(facts.get(each)) for each in ("source", "name", "code"))
    return Answer(source, _text(key), name, code, facts["time"] if is_time else 0)


def _several(text: str, file: str) -> HandIn:
    whole = _json(text)
    damaged = f"{file} is damaged, and cannot be read."
    holder = whole.get("metadata", whole) if isinstance(whole, dict) else None
    if not isinstance(holder, dict):
        raise ValueError(damaged)
    if "nbsky" not in holder:
        return HandIn()
    part = _versioned(holder["nbsky"], file, damaged)
    table = part.get("answers", {})
    if not isinstance(table, dict):
        raise ValueError(damaged)
    if not all(isinstance(each, dict) and isinstance(each.get("source"), str) for each in table.values()):
        raise ValueError(damaged)
    return HandIn([_answer(key, each) for key, each in table.items()], _text(part.get("student")).strip())
