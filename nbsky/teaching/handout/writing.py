"""Writes the folder to give out."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from nbsky import files
from nbsky.teaching import notebooks
from nbsky.teaching.handout import notebook
from nbsky.teaching.handout.notebook import Handout
from nbsky.teaching.site import leaks
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.building import PUBLIC_SOLUTIONS, chosen_from
from nbsky.teaching.site.hidden import hidden_parts
from nbsky.teaching.site.lesson import Source, uses_nbsky
from nbsky.teaching.site.text import Writer


@dataclass
class _Bundle:
    """A notebook and what goes with it, by their paths from the folder."""

    handout: Handout
    files: dict[Path, bytes] = field(default_factory=dict)
    listing: list[str] = field(default_factory=list)


def _tried(source: Source, handout: Handout, warn: Callable[[str], object]) -> set[Path]:
    """The teacher's files that the students' notebook reads."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in handout.sealed.items():
            files.write(Path(scratch, name), content)
        read, keys, faults = notebooks.in_own_process(notebook.try_out, source, handout, Path(scratch))
    if handout.keys - keys:
        raise ValueError(
            f"{source.path.name} loses an exercise in the students' copy, so nothing was written. Give each exercise "
            f"a name of its own in Python, or show it as it is made. {'; '.join(faults)}".strip()
        )
    for fault in faults:
        warn(f"{source.path.name}: in the students' copy, {fault}.")
    return read


def _bundle(source: Source, others: list[Source], is_sealed: bool, warn: Callable[[str], object]) -> _Bundle:
    cells = notebooks.read(source.path)
    if uses_nbsky(source.path, cells):
        handout = notebooks.in_own_process(notebook.edit, source, is_sealed)
        if handout.fault:
            raise ValueError(f"{source.path.name}: {handout.fault}. Nothing was written.")
        needed = _tried(source, handout, warn)
    else:
        handout, needed = Handout([None if "cell" in hidden_parts(cell) else cell.source for cell in cells]), set()
    writer = Writer(source.path, source.folder, {each.path: each.path.name for each in others}, Assets())
    name = source.path.relative_to(source.folder)
    bundle = _Bundle(handout, {name: notebook.as_json(source.path, handout)}, [name.as_posix()])
    for number, (cell, text) in enumerate(zip(cells, handout.sources, strict=True), 1):
        if text and cell.kind == "markdown":
            writer.markdown(text, cell.attachments)
        if text != cell.source and cell.source.strip():
            bundle.listing.append(f"    {'without' if text is None else 'with changes to'} cell {number}")
    for warning in dict.fromkeys(writer.warnings):
        warn(f"{source.path.name}: {warning}.")
    beside = {path.relative_to(source.folder): path.read_bytes() for path in needed if path.suffix != ".ipynb"}
    beside = {path.relative_to(source.folder): content for path, content in writer.taken.items()} | beside
    beside |= {name.parent / address: content for address, content in handout.sealed.items()}
    bundle.files |= beside
    bundle.listing += [f"    with {path.as_posix()}" for path in sorted(beside)]
    return bundle


def write(
    sources: list[Path], dest: Path, is_sealed: bool, overwrite: bool, warn: Callable[[str], object]
) -> list[str]:
    """Returns lines that list what was written."""
    if dest.is_file() or dest.suffix.lower() == ".ipynb":
        raise ValueError(f"DEST is {dest}. End the command with the folder to write.")
    root = dest.resolve()
    if any(root == (each if each.is_dir() else each.parent).resolve() for each in sources):
        raise ValueError(f"DEST is {dest}, where your own notebooks are. Name another folder.")
    # An earlier handout may lie among the notebooks.
    found = [
        each for each in chosen_from(sources, warn) if root in each.folder.parents or root not in each.path.parents
    ]
    bundles = [_bundle(each, found, is_sealed, warn) for each in found]
    written: dict[Path, bytes] = {}
    for name, content in (pair for bundle in bundles for pair in bundle.files.items()):
        if written.setdefault(name, content) != content:
            raise ValueError(f"Two SOURCEs each have a {name.as_posix()}. Hand them out to two folders.")
    if clash := next((each.path for each in found if any(root / name == each.path for name in written)), None):
        raise ValueError(f"That would replace your own {clash}. Name another folder as DEST.")
    if is_sealed:
        texts = {name.as_posix(): leaks.text_of(name, content) for name, content in written.items()}
        left = [path for path in dest.rglob("*") if path.is_file() and path.relative_to(dest) not in written]
        texts |= {f"{path}, which was there before,": leaks.text_of(path, path.read_bytes()) for path in left}
        for warning in leaks.check(texts, [each for bundle in bundles for each in bundle.handout.solutions]):
            warn(f"{warning}.")
        for path in left:
            warn(f"{path} was there before. Remove it unless students may have it.")
        if any(bundle.handout.has_course_exercises for bundle in bundles):
            warn(PUBLIC_SOLUTIONS)
    with files.staged([dest / name for name in written], overwrite) as temporaries:
        for temporary, content in zip(temporaries, written.values(), strict=True):
            temporary.write_bytes(content)
    return [*(line for bundle in bundles for line in bundle.listing), str(dest)]
