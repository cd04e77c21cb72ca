"""Writes a site's folder, or its package."""

import itertools
import json
import re
from collections.abc import Callable
from html import unescape
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from nbsky import files
from nbsky.output import html
from nbsky.teaching import notebooks
from nbsky.teaching.site import leaks, scorm
from nbsky.teaching.site.assets import FOLDER
from nbsky.teaching.site.hidden import is_private
from nbsky.teaching.site.lesson import Lesson, Source, convert
from nbsky.teaching.site.pages import GENERATOR, INDEX, Site
from nbsky.widgets.transport.shared import static_file

_LICENCES = f"{FOLDER}/LICENSES.txt"
PUBLIC_SOLUTIONS = "The course's own solutions come with nbsky, so sealing does not make its exercises secret."


def chosen_from(sources: list[Path], warn: Callable[[str], object]) -> list[Source]:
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
            warn(f"{path} seems not to be for students, and is left out. To publish it, give it as a SOURCE too.")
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
    within = {file: file.relative_to(dest / FOLDER).as_posix() for file in (dest / FOLDER).rglob("*") if file.is_file()}
    shared = [file for file, name in within.items() if re.fullmatch(r"[0-9a-f]{20}(\.\w+|/[^/]+)", name)]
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
    return lines + [f"{page.name}: removed, as its notebook is gone" for page in removed]


def _check_sealed(lessons: dict[str, Lesson], warn: Callable[[str], object]) -> None:
    texts = {}
    for address, lesson in lessons.items():
        texts[address] = unescape(re.sub("<[^<>]*>", "", lesson.body)) + json.dumps(lesson.data, ensure_ascii=False)
        linked = (PurePosixPath(name) for name in lesson.assets if name.count("/") > 1)
        texts |= {
            f"{path.name}, which {address} links to,": leaks.text_of(path, lesson.assets[str(path)]) for path in linked
        }
    for warning in leaks.check(texts, [each for lesson in lessons.values() for each in lesson.solutions]):
        warn(f"{warning}.")
    if any(lesson.has_course_exercises for lesson in lessons.values()):
        warn(PUBLIC_SOLUTIONS)


def _check_dest(dest: Path, pages: list[str], is_scorm: bool, overwrite: bool) -> None:
    if is_scorm:
        if dest.suffix.lower() != ".zip" or dest.is_dir():
            raise ValueError(f"DEST is {dest}. With --scorm, end the command with the zip to write.")
        if dest.exists() and not overwrite and not scorm.is_package(dest):
            raise FileExistsError(f"{dest} is not a package that nbsky wrote. Pass --overwrite to replace it.")
        return
    if dest.is_file() or dest.suffix.lower() == ".ipynb":
        raise ValueError(f"DEST is {dest}. End the command with the folder to write.")
    for page in (dest / name for name in (INDEX, *pages)):
        if page.is_file() and not overwrite and not html.is_written_by(GENERATOR, page):
            raise FileExistsError(f"{page} is not a page of an nbsky site. Pass --overwrite to replace it.")


def _write_folder(dest: Path, written: dict[str, bytes]) -> list[Path]:
    """Returns the pages that have been removed."""
    outdated = _outdated(dest, written)
    with files.staged([dest / name for name in written], overwrite=True, remove=outdated) as temporaries:
        for temporary, content in zip(temporaries, written.values(), strict=True):
            temporary.write_bytes(content)
    for folder in {file.parent for file in outdated if file.parent.parent == dest / FOLDER}:
        if not any(folder.iterdir()):
            folder.rmdir()
    return [file for file in outdated if file.parent == dest]


def build(
    sources: list[Path],
    dest: Path,
    warn: Callable[[str], object],
    *,
    title: str | None,
    overwrite: bool,
    is_sealed: bool,
    is_scorm: bool,
) -> list[str]:
    """Returns lines that list what was published."""
    _check_dest(dest, [], is_scorm, overwrite)
    found = chosen_from(sources, warn)
    addresses = _addresses([each.path for each in found])
    chosen = {addresses[each.path]: each for each in reversed(found)}
    for path in addresses:
        notebooks.read(path)  # A damaged one is found before any has run.
    _check_dest(dest, list(addresses.values()), is_scorm, overwrite)

    lessons, links = {}, dict.fromkeys(addresses, "") if is_scorm else addresses
    for path, address in tqdm(addresses.items(), unit="notebook", disable=None):
        lessons[address] = lesson = convert(chosen[address], links, is_sealed)
        if lesson.fault:
            raise ValueError(f"{path.name}: {lesson.fault}. Nothing was published.")
        for warning in lesson.warnings:
            warn(f"{path.name}: {warning}.")
    if is_sealed:
        _check_sealed(lessons, warn)
    words = re.sub("[-_]+", " ", found[0].folder.name) or "Lessons"
    title = title or (lessons[INDEX].title if INDEX in lessons else words[0].upper() + words[1:])
    site = Site(_id_of(dest), title, dest.resolve().name, lessons)
    pages = site.scorm_pages() if is_scorm else site.pages()
    written = pages | site.assets | {_LICENCES: static_file("LICENSES.txt")}
    if not is_scorm:
        return [*_listing(lessons, chosen, _write_folder(dest, written)), str(dest / INDEX)]
    files.write(dest, scorm.package(site, written), overwrite=True)
    count = sum(bool(lesson.exercises) for lesson in lessons.values())
    advice = f"Each of {count} lessons scores up to 100. In Moodle, choose Sum grade and a maximum of {100 * count}."
    return [*_listing(lessons, chosen, []), *[advice] * (count > 1), str(dest)]
