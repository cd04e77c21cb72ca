"""What an author has hidden in a notebook, by any tool's means, and the notebooks that are not for students."""

import re
from collections.abc import Sequence
from pathlib import Path

from nbsky.teaching.notebooks import Cell

#: The tags of Jupyter Book, MyST and nbconvert, such as remove-cell, hide_input and no-output.
_TAG = re.compile(r"(?:remove|hide|hidden|no)[-_ ]?(cell|input|source|code|outputs?|stdout)")
_PARTS = {"source": "input", "code": "input", "outputs": "output"}
_PRIVATE_TAGS = {"remove", "hide", "hidden", "private", "solution", "solutions", "answer", "instructor", "teacher"}
#: Quarto's and nbdev's comments, and nbgrader's and Otter's marks.
_COMMENTS = {
    "cell": r"#\|\s*(include:\s*false|hide\s*$)|#+\s*(BEGIN (SOLUTION|HIDDEN TESTS)|SOLUTION\s*$)"
    "|=== BEGIN MARK SCHEME",
    "input": r"#\|\s*(echo:\s*false|hide_input)",
    "output": r"#\|\s*(output:\s*false|hide_output)",
}
_PRIVATE_WORDS = re.compile(
    r"(?<![a-z])(solutions?|solved|solns?|answers?|keys?|private|secret|drafts?|teachers?|instructors?|staff|marking|"
    r"grading|submissions|l(ö|oe)sung(en)?|corrig(é|e)s?|soluci(o|ó)n(es)?|soluzion[ei]|oplossing(en)?)(?![a-z])"
)
#: Folders that tools make.
_TOOLS = re.compile(r"_.*|node_modules|site-packages|venv")


def hidden_parts(cell: Cell) -> set[str]:
    """Any of "cell", "input", "output" and "stdout"."""
    facts = cell.metadata
    tags = {str(tag).strip().lower() for tag in facts.get("tags") or ()}
    parts = {_PARTS.get(match[1], match[1]) for match in map(_TAG.fullmatch, tags) if match}
    parts |= {part for part, pattern in _COMMENTS.items() if re.search(pattern, cell.source, re.MULTILINE)}
    jupyter, slide = facts.get("jupyter") or {}, (facts.get("slideshow") or {}).get("slide_type")
    flags = {
        "cell": tags & _PRIVATE_TAGS or facts.get("nbsphinx") == "hidden" or slide in ("skip", "notes"),
        "input": jupyter.get("source_hidden") or facts.get("hide_input") or facts.get("hideCode"),
        "output": jupyter.get("outputs_hidden") or facts.get("hide_output") or facts.get("hideOutput"),
    }
    parts |= {part for part, flag in flags.items() if flag}
    return parts | {"cell"} if "input" in parts and cell.kind != "code" else parts


def is_private(path: Path, folder: Path, others: Sequence[Path]) -> bool:
    """Whether a notebook under a folder is in one such as solutions/, or is named as the solution of another."""
    folders = [part.casefold() for part in path.relative_to(folder).parent.parts]
    if any(_PRIVATE_WORDS.search(part) or _TOOLS.fullmatch(part) for part in folders):
        return True
    rest, count = _PRIVATE_WORDS.subn("", path.stem.casefold())
    stems = {re.sub(r"[\W_]", "", other.stem.casefold()) for other in others if other != path}
    return bool(count) and re.sub(r"[\W_]", "", rest) in {"", *stems}
