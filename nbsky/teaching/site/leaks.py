"""The last look at what sealed work is about to give out. A solution may be anywhere, such as in another lesson."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePath

from nbsky.teaching.site.solutions import Solution

#: Of one file, with all that it unpacks to.
_MOST_READ = 50_000_000


def text_of(name: PurePath, content: bytes, room: int = _MOST_READ, depth: int = 3) -> str:
    """A notebook's cells, the files in a zip, or any other file as far as it is text."""
    if name.suffix.lower() == ".ipynb":
        with suppress(ValueError, LookupError, TypeError):
            return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    if depth and content.startswith(b"PK"):
        with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(io.BytesIO(content)) as archive:
            texts = []
            for member in sorted(archive.infolist(), key=lambda each: each.file_size):
                if (room := room - member.file_size) >= 0:
                    texts.append(text_of(PurePath(member.filename), archive.read(member), room // 4, depth - 1))
            return "\n".join(texts)
    return content[:_MOST_READ].replace(b"\0", b"").decode(errors="replace")  # Code in UTF-16 is then ASCII.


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
                    "Take it out, or whatever imports it or links to it, or give that cell the tag `solution`."
                )
            if solution.is_in(text):
                warnings.append(f"{name} holds the lines that students are to find in {solution.title}")
    return warnings
