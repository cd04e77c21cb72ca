"""Runs `nbsky site`."""

import argparse
import itertools
import re
import sys
from pathlib import Path

from tqdm import tqdm

from nbsky import files
from nbsky.output import notebooks
from nbsky.output.site.assets import FOLDER
from nbsky.output.site.lesson import convert
from nbsky.output.site.pages import INDEX, MARK, Site
from nbsky.widgets.base.sharing import static_file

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


def _is_ours(page: Path) -> bool:
    with page.open("rb") as file:
        return MARK.encode() in file.read(200)


def _unused(dest: Path, written: dict[str, bytes]) -> list[Path]:
    """The shared files of an earlier build that no page needs any more."""
    others = [page for page in dest.glob("*.html") if page.name not in written and page.is_file()]
    named = b"".join(page.read_bytes() for page in others)
    old = [file for file in (dest / FOLDER).glob("*") if re.fullmatch(r"[0-9a-f]{20}\.\w+", file.name)]
    return [file for file in old if f"{FOLDER}/{file.name}" not in written and file.name.encode() not in named]


def run(args: argparse.Namespace) -> int:
    sources, dest = [Path(each).expanduser() for each in args.sources], args.dest.expanduser()
    if dest.is_file() or dest.suffix.lower() == ".ipynb":
        raise ValueError(f"DEST is {dest}. End the command with the folder to write.")
    addresses = _addresses([path for source in sources for path in notebooks.notebooks_in(source)])
    for path in addresses:
        notebooks.read(path)  # A damaged one is found before any has run.
    for page in (dest / name for name in (INDEX, *addresses.values())):
        if page.is_file() and not args.overwrite and not _is_ours(page):
            raise FileExistsError(f"{page} is not a page of an nbsky site. Pass --overwrite to replace it.")

    lessons = {}
    for path, address in tqdm(addresses.items(), unit="notebook", disable=None):
        lessons[address] = convert(path, addresses)
        for warning in dict.fromkeys(lessons[address].warnings):
            tqdm.write(f"nbsky: {path.name}: {warning}.", file=sys.stderr)
    first = sources[0].resolve()
    words = re.sub("[-_]+", " ", (first if first.is_dir() else first.parent).name) or "Lessons"
    title = args.title or (lessons[INDEX].title if INDEX in lessons else words[0].upper() + words[1:])
    site = Site(title, dest.resolve().name, lessons)
    written = site.pages() | site.assets | {_LICENCES: static_file("LICENSES.txt")}
    with files.staged([dest / name for name in written], overwrite=True, remove=_unused(dest, written)) as temporaries:
        for temporary, content in zip(temporaries, written.values(), strict=True):
            temporary.write_bytes(content)
    print(dest / INDEX)
    return 0
