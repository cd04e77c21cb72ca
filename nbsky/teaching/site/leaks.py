"""The last look at what sealed work is about to give out. A solution may be anywhere, such as in another lesson."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from nbsky.teaching.site.solutions import Solution


def text_of(name: PurePath, content: bytes) -> str:
    """A notebook's cells, a sealed exercise's words and code, or any other file as far as it is text."""
    if name.suffix == ".ipynb":
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    if name.suffix == ".nbsky" and zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(archive.read(each) for each in archive.namelist() if each.endswith(".json"))
    return "" if b"\0" in content[:4096] else content.decode(errors="replace")


def check(texts: Mapping[str, str], solutions: Iterable[Solution]) -> list[str]:
    """`texts` are by what to call them. Raises ValueError if one has a whole solution, and returns warnings.

    The lines that a student is to find may be in a hint, in the lesson's text or in a later starter on purpose.
    """
    warnings = []
    for solution in solutions:
        for name, text in texts.items():
            if solution.is_whole_in(text):
                raise ValueError(
                    f"{name} holds the solution of {solution.title}, so nothing was written. "
                    "Take it out, or give its cell the tag `solution`."
                )
            if solution.is_in(text):
                warnings.append(f"{name} holds the lines that students are to find in {solution.title}")
    return warnings
