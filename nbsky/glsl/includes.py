"""The files that `#include` names. The page gets their texts, and never a path on the disk."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .text import clean, read_text, without_comments

#: Someone else's shader must not copy the other files of its folder into an exported page.
SUFFIXES = (".glsl", ".frag", ".vert", ".fs", ".vs", ".fsh", ".vsh", ".glslinc", ".inc", ".h")
#: All of LYGIA is 1.3 MB.
MAX_BYTES = 4_000_000
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^"<>\n]*)[">]', re.MULTILINE)


@dataclass
class Includes:
    """As `frontend/glsl/unit.ts` reads it."""

    #: Each file's text, under the name that errors give it.
    files: dict[str, str] = field(default_factory=dict)
    #: By the including file, or "" for the shader's own texts, then by the path as written: a `name` or an `error`.
    links: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)

    def named(self, source: str, written: str) -> str | None:
        """The file that a path means in the text called `source`."""
        return self.links.get(source if source in self.files else "", {}).get(written, {}).get("name")


def _find(written: str, beside: Path | None, folders: Sequence[Path]) -> Path:
    """Raises ValueError. The message is the same whether or not there is such a file outside the folders."""
    if not folders:
        raise ValueError('nbsky has no folder to look in. Pass include="." or another folder, or use Shader.from_file')
    if not written.lower().endswith(SUFFIXES):
        raise ValueError(f"its name must end in one of {' '.join(SUFFIXES)}")
    # With its parent, a folder such as node_modules/lygia serves "lygia/math/const.glsl" too.
    for base in (*([beside] if beside else []), *folders, *(folder.parent for folder in folders)):
        file = Path(os.path.realpath(base / written))
        if any(map(file.is_relative_to, folders)) and file.suffix.lower() in SUFFIXES and file.is_file():
            return file
    names = ", ".join(f"{folder.name}/" for folder in folders)
    raise ValueError(f"there is no such file inside {names}. Check its letter case, or name its folder with include=")


def gather(texts: Iterable[str], folders: Sequence[Path]) -> Includes:
    """All that `texts` may include from `folders`, which are resolved. Skipped branches count: an edit may open one."""
    found, room = Includes(), MAX_BYTES
    names: dict[Path, str] = {}
    waiting: list[tuple[str, Path | None, str]] = [("", None, clean(text)) for text in texts]
    for source, beside, text in waiting:
        for written in _INCLUDE.findall(without_comments(text)):
            path = written.strip().replace("\\", "/")
            try:
                file = _find(path, beside, folders)
                if file not in names:
                    if file.stat().st_size > room:
                        raise ValueError(f"the included files would be over {MAX_BYTES:,} bytes in all")
                    room -= file.stat().st_size
                    code = clean(read_text(file))
                    is_beside = beside and (beside / path).is_file()
                    name = posixpath.normpath(posixpath.join(posixpath.dirname(source) if is_beside else "", path))
                    name = file.name if Path(name).is_absolute() else name
                    while name in found.files:
                        name = f"./{name}"
                    names[file], found.files[name] = name, code
                    waiting.append((name, file.parent, code))
                link = {"name": names[file]}
            except (ValueError, OSError) as error:
                link = {"error": getattr(error, "strerror", None) or str(error)}
            found.links.setdefault(source, {})[written] = link
    return found
