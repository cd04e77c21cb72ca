"""`nbsky convert`: skies in another layout or format."""

import argparse
import itertools
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nbsky.cli.errors import complaint
from nbsky.cli.sources import add_sources, expanded, open_sky, within
from nbsky.sky import Sky, SkyError
from nbsky.sky.io.finding.paths import files_read
from nbsky.sky.io.formats.encoding import SUFFIXES
from nbsky.sky.io.saving import default_suffix, named_layout, picture_paths
from nbsky.sky.layout.table import LAYOUTS, Layout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "layouts:\n" + "\n".join(f"  {layout.name:16}{layout.title}" for layout in LAYOUTS.values())
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    add_sources(parser, "SRC")
    parser.add_argument("dest", metavar="DEST", help="a file, or a folder for several skies or six faces")
    parser.add_argument(
        "--layout", metavar="NAME", help="the layout to write (default: equirect, or a cube for ktx2 and dds)"
    )
    parser.add_argument(
        "--size",
        type=within(1, math.inf, int, "pixels, such as 1024"),
        metavar="PIXELS",
        help="a panorama's width or a face's side",
    )
    parser.add_argument(
        "--format",
        type=lambda text: text.lower().lstrip("."),
        choices=[suffix[1:] for suffix in SUFFIXES],
        metavar="SUFFIX",
        help="of the files in a folder, such as jpg (default: png, exr for HDR, or ktx2 if prefiltered)",
    )
    parser.add_argument(
        "--quality", type=within(1, 100, int, "1 to 100"), metavar="1-100", help="of JPEG, WebP and AVIF files"
    )
    parser.add_argument(
        "--prefiltered",
        action="store_true",
        help="for ktx2 and dds: blur each mipmap for a rougher surface, as engines need for lighting",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def run(args: argparse.Namespace) -> int:
    layout = named_layout(args.layout, f".{args.format}") or LAYOUTS["ktx2" if args.prefiltered else "equirect"]
    args.sources = expanded(args.sources)
    if {"*", "?"} & set(args.dest) and not Path(args.dest).exists():
        raise SkyError(f"DEST is the pattern {args.dest}. End the command with the folder or file to write.")
    dest = Path(args.dest).expanduser()
    is_folder = dest.is_dir() or args.dest.endswith(("/", os.sep))
    is_file = not is_folder and dest.suffix.lower() in (*SUFFIXES, ".zip")
    if is_file and args.format and dest.suffix.lower() != f".{args.format}":
        raise SkyError(f"--format {args.format} contradicts the name {dest.name}. Leave one of them out.")
    if is_file or (len(args.sources) == 1 and not is_folder and not args.format):
        print(_save(_only_sky(args), dest, args))
        return 0
    return _convert_into(dest, layout, args)


def _save(sky: Sky, path: Path, args: argparse.Namespace) -> str:
    return "\n".join(map(str, sky.save(path, args.layout, args.size, args.overwrite, args.quality, args.prefiltered)))


def _only_sky(args: argparse.Namespace) -> Sky:
    """The sky for one destination file. A shell pattern such as sky_*.jpg names it six times."""
    sky = open_sky(args.sources[0], args)
    if any(open_sky(other, args).fingerprint != sky.fingerprint for other in args.sources[1:]):
        raise SkyError("These are several skies, and one file holds one. Make DEST a folder.")
    return sky


def _convert_into(folder: Path, layout: Layout, args: argparse.Namespace) -> int:
    """Convert each source, carrying on past those that fail."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # or it starts a thread, which Pyodide cannot
    alone = len(args.sources) == 1
    reads = {source: _identities(files_read(source)) for source in args.sources}
    originals = set().union(*reads.values())
    done: set[tuple[str, Path]] = set()
    stems: set[str] = set()
    failures = 0
    for source in tqdm(args.sources, unit="sky", disable=alone):
        try:
            sky = open_sky(source, args)
            if sky.layout not in LAYOUTS or LAYOUTS[sky.layout].names:
                # Another face of a set that is already converted.
                if (sky.fingerprint, Path(source).parent) in done and Path(source).suffix.lower() in SUFFIXES:
                    continue
                done.add((sky.fingerprint, Path(source).parent))
            suffix = f".{args.format}" if args.format else default_suffix(sky.is_hdr, layout)
            # Sources may share a name. A result replaces no other result, and no source but the whole of its own.
            for stem in _stems(source):
                path = (folder / stem if layout.names and not alone else folder) / (stem + suffix)
                replaced = originals & _identities(picture_paths(path, layout, sky.is_hdr))
                if stem.lower() not in stems and replaced in (set(), reads[source]):
                    break
            stems.add(stem.lower())
            tqdm.write(_save(sky, path, args))
        except SkyError as error:
            tqdm.write(complaint(error), file=sys.stderr)
            failures += 1
    return int(failures > 0)


def _identities(paths: list[Path]) -> set[str]:
    """Equal for two names of one file, also on a disk that ignores case."""
    return {os.path.realpath(path).lower() for path in paths}


def _stems(source: str) -> Iterator[str]:
    """The source's own name, and then that with a number."""
    path = Path(unquote(urlsplit(source).path)) if "://" in source else Path(source).resolve()
    stem = (path.name if path.is_dir() else path.stem).strip(".") or "sky"
    yield stem
    yield from (f"{stem}-{number}" for number in itertools.count(2))
