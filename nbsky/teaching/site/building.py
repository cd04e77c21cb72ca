"""Writes a site's folder."""

import itertools
import json
import re
import sys
from pathlib import Path

from tqdm import tqdm

from nbsky import files
from nbsky.output import html
from nbsky.teaching import notebooks
from nbsky.teaching.site.assets import FOLDER
from nbsky.teaching.site.hidden import is_private
from nbsky.teaching.site.lesson import Lesson, Source, convert
from nbsky.teaching.site.pages import GENERATOR, INDEX, Site
from nbsky.widgets.transport.shared import static_file

_LICENCES = f"{FOLDER}/LICENSES.txt"


def _warn(text: str) -> None:
    tqdm.write(f"nbsky: {text}", file=sys.stderr)


def _chosen(sources: list[Path]) -> list[Source]:
    chosen, private = [], []
    for source in sources:
        found = notebooks.notebooks_in(source)
        for path in found:
            if source.is_dir() and is_private(path, source, found):
                private.append(path)
            else:
                chosen.append(Source(path.resolve(), (source if source.is_dir() else source.parent).resolve()))
    for path in private:
        if all(path.resolve() != each.path for each in chosen):
            _warn(f"{path} seems not to be for students, and is left out. To publish it, give it as a SOURCE too.")
    if not chosen:
        raise ValueError("That leaves no notebook to publish.")
    return chosen


def _addresses(paths: list[Path]) -> dict[Path, str]:
    """NAME.html for each. Notebooks of one name are numbered, as a disk may ignore case."""
    addresses: dict[Path, str] = {}
    for path in paths:
        stem = "index" if path.stem.lower() == "index" else path.stem
        names = itertools.chain([f"{stem}.html"], (f"{stem}-{number}.html" for number in itertools.count(2)))
        taken = {each.lower() for each in addresses.values()}
        addresses.setdefault(path, next(name for name in names if name.lower() not in taken))
    return addresses


def _outdated(dest: Path, written: dict[str, bytes]) -> list[Path]:
    """The pages and shared files of an earlier build that this one lacks. A disk may ignore case."""
    kept = {dest / name for name in written}
    pages = [page for page in dest.glob("*.html") if page.is_file() and html.is_written_by(GENERATOR, page)]
    shared = [file for file in (dest / FOLDER).glob("*") if re.fullmatch(r"[0-9a-f]{20}\.\w+", file.name)]
    existing = [path for path in kept if path.suffix == ".html" and path.exists()]
    return [page for page in pages if not any(map(page.samefile, existing))] + [
        file for file in shared if file not in kept
    ]


def _id_of(dest: Path) -> str:
    """A site keeps its id wherever it has been moved to."""
    found = (dest / INDEX).is_file() and re.search(rb'"site": \{"id": ("\w+")', (dest / INDEX).read_bytes())
    return json.loads(found[1]) if found else html.id_of(dest)


def _listing(lessons: dict[str, Lesson], chosen: dict[str, Source], removed: list[Path]) -> list[str]:
    lines = []
    for address, lesson in lessons.items():
        source = chosen[address]
        name = source.path.relative_to(source.folder) if source.path.is_relative_to(source.folder) else source.path
        lines += [f"{address}: from {name.as_posix()}", *(f"    {remark}" for remark in lesson.remarks)]
    return lines + [f"{page.name}: removed, as its notebook is gone" for page in removed if page.suffix == ".html"]


def build(sources: list[Path], dest: Path, title: str | None, overwrite: bool) -> list[str]:
    """Returns lines that list what was published."""
    if dest.is_file() or dest.suffix.lower() == ".ipynb":
        raise ValueError(f"DEST is {dest}. End the command with the folder to write.")
    found = _chosen(sources)
    addresses = _addresses([each.path for each in found])
    chosen = {addresses[each.path]: each for each in reversed(found)}
    for path in addresses:
        notebooks.read(path)  # A damaged one is found before any has run.
    for page in (dest / name for name in (INDEX, *addresses.values())):
        if page.is_file() and not overwrite and not html.is_written_by(GENERATOR, page):
            raise FileExistsError(f"{page} is not a page of an nbsky site. Pass --overwrite to replace it.")

    lessons = {}
    for path, address in tqdm(addresses.items(), unit="notebook", disable=None):
        lessons[address] = lesson = convert(chosen[address], addresses)
        if lesson.fault:
            raise ValueError(f"{path.name}: {lesson.fault}. Nothing was published.")
        for warning in lesson.warnings:
            _warn(f"{path.name}: {warning}.")
    words = re.sub("[-_]+", " ", found[0].folder.name) or "Lessons"
    title = title or (lessons[INDEX].title if INDEX in lessons else words[0].upper() + words[1:])
    site = Site(_id_of(dest), title, dest.resolve().name, lessons)
    written = site.pages() | site.assets | {_LICENCES: static_file("LICENSES.txt")}
    outdated = _outdated(dest, written)
    with files.staged([dest / name for name in written], overwrite=True, remove=outdated) as temporaries:
        for temporary, content in zip(temporaries, written.values(), strict=True):
            temporary.write_bytes(content)
    return [*_listing(lessons, chosen, outdated), str(dest / INDEX)]
