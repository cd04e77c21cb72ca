"""Writes a site's folder."""

import itertools
import re
import sys
from pathlib import Path

from tqdm import tqdm

from nbsky import files
from nbsky.output import html
from nbsky.teaching import notebooks
from nbsky.teaching.site.assets import FOLDER
from nbsky.teaching.site.lesson import convert
from nbsky.teaching.site.pages import GENERATOR, INDEX, Site
from nbsky.widgets.transport.shared import static_file

_LICENCES = f"{FOLDER}/LICENSES.txt"


def _addresses(paths: list[Path]) -> dict[Path, str]:
    """NAME.html for each. Notebooks of one name are numbered, as a disk may ignore case."""
    addresses: dict[Path, str] = {}
    for path in paths:
        stem = "index" if path.stem.lower() == "index" else path.stem
        names = itertools.chain([f"{stem}.html"], (f"{stem}-{number}.html" for number in itertools.count(2)))
        taken = {each.lower() for each in addresses.values()}
        addresses.setdefault(path.resolve(), next(name for name in names if name.lower() not in taken))
    return addresses


def _unused(dest: Path, written: dict[str, bytes]) -> list[Path]:
    """The shared files of an earlier build that no page needs any more."""
    others = [page for page in dest.glob("*.html") if page.name not in written and page.is_file()]
    named = b"".join(page.read_bytes() for page in others)
    old = [file for file in (dest / FOLDER).glob("*") if re.fullmatch(r"[0-9a-f]{20}\.\w+", file.name)]
    return [file for file in old if f"{FOLDER}/{file.name}" not in written and file.name.encode() not in named]


def build(sources: list[Path], dest: Path, title: str | None, overwrite: bool) -> Path:
    """Returns the index."""
    if dest.is_file() or dest.suffix.lower() == ".ipynb":
        raise ValueError(f"DEST is {dest}. End the command with the folder to write.")
    addresses = _addresses([path for source in sources for path in notebooks.notebooks_in(source)])
    for path in addresses:
        notebooks.read(path)  # A damaged one is found before any has run.
    for page in (dest / name for name in (INDEX, *addresses.values())):
        if page.is_file() and not overwrite and not html.is_written_by(GENERATOR, page):
            raise FileExistsError(f"{page} is not a page of an nbsky site. Pass --overwrite to replace it.")

    lessons = {}
    for path, address in tqdm(addresses.items(), unit="notebook", disable=None):
        lessons[address] = convert(path, addresses)
        for warning in dict.fromkeys(lessons[address].warnings):
            tqdm.write(f"nbsky: {path.name}: {warning}.", file=sys.stderr)
    first = sources[0].resolve()
    words = re.sub("[-_]+", " ", (first if first.is_dir() else first.parent).name) or "Lessons"
    title = title or (lessons[INDEX].title if INDEX in lessons else words[0].upper() + words[1:])
    site = Site(title, dest.resolve().name, lessons)
    written = site.pages() | site.assets | {_LICENCES: static_file("LICENSES.txt")}
    with files.staged([dest / name for name in written], overwrite=True, remove=_unused(dest, written)) as temporaries:
        for temporary, content in zip(temporaries, written.values(), strict=True):
            temporary.write_bytes(content)
    return dest / INDEX
