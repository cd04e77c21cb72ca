"""The `nbsky` command."""

from __future__ import annotations

import argparse
import glob
import io
import itertools
import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from . import __version__, class_commands, demo, doctor
from .output import command as render
from .sky import Sky, SkyError
from .sky.errors import ExistingFileError
from .sky.io.finding.paths import files_read
from .sky.io.formats.encoding import SUFFIXES
from .sky.io.saving import default_suffix, picture_paths
from .sky.layout.table import LAYOUTS, Layout, find_layout


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows writes to a pipe or a file in a code page of 256 characters, and a name may have any.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    try:
        return args.run(args)
    except SkyError as error:
        print(_complaint(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nbsky", description="Inspect and convert skies, render shaders, run a class, or try the notebooks."
    )
    parser.add_argument("--version", action="version", version=f"nbsky {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    info = commands.add_parser("info", help="say what a sky is")
    info.set_defaults(run=_info)
    convert = commands.add_parser(
        "convert",
        help="write skies in another layout or format",
        epilog="layouts:\n" + "\n".join(f"  {layout.name:16}{layout.title}" for layout in LAYOUTS.values()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    convert.set_defaults(run=_convert)
    for command, name in ((info, "FILE"), (convert, "SRC")):
        command.add_argument(
            "sources", nargs="+", metavar=name, help="a file, one face, a folder, a zip, a URL or a pattern"
        )
        command.add_argument(
            "--from-layout", default="auto", metavar="NAME", help="the layout to read (default: detect it)"
        )
        command.add_argument(
            "--span",
            type=_within(1, 360, float, "degrees, such as 120"),
            metavar="DEGREES",
            help="what a sweep covers across, or each lens of a dual fisheye",
        )
    convert.add_argument("dest", metavar="DEST", help="a file, or a folder for several skies or six faces")
    convert.add_argument("--layout", metavar="NAME", help="the layout to write (default: equirect)")
    convert.add_argument(
        "--size",
        type=_within(1, math.inf, int, "pixels, such as 1024"),
        metavar="PIXELS",
        help="a panorama's width or a face's side",
    )
    convert.add_argument(
        "--format",
        type=lambda text: text.lower().lstrip("."),
        choices=[suffix[1:] for suffix in SUFFIXES],
        metavar="SUFFIX",
        help="of the files in a folder, such as jpg (default: png, or exr for HDR)",
    )
    convert.add_argument(
        "--quality", type=_within(1, 100, int, "1 to 100"), metavar="1-100", help="of JPEG, WebP and AVIF files"
    )
    convert.add_argument("--overwrite", action="store_true", help="replace files that exist")

    pictures = commands.add_parser("render", help="draw a shader's file as a picture or a film")
    render.add_arguments(pictures)
    pictures.set_defaults(run=render.run)

    class_commands.add_to(commands)

    notebooks = commands.add_parser("demo", help="copy the notebooks to a folder and open JupyterLab")
    demo.add_arguments(notebooks)
    notebooks.set_defaults(run=demo.run)

    check = commands.add_parser("doctor", help="check that this computer can draw and mark from Python")
    check.set_defaults(run=doctor.run)
    return parser


def _within(low: float, high: float, kind: type, expected: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= kind(text) <= high:
                return kind(text)
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")

    return parse


def _expanded(arguments: list[str]) -> list[str]:
    """The sources, with the patterns that Windows's shells leave to each program."""
    sources = []
    for argument in arguments:
        path = os.path.expanduser(argument)  # noqa: PTH111 (Path would drop what a URL needs)
        matches: list[str] = []
        if "://" not in argument and not os.path.lexists(path):
            # Brackets are more often part of a name, as in "[2024] trip/*.jpg", than a pattern.
            for pattern in (path.replace("[", "[[]"), path):
                matches = matches or sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207 (it may be absolute)
        sources += matches or [argument]
    return sources


def _open(source: str, args: argparse.Namespace) -> Sky:
    return Sky.open(source, args.from_layout, span=args.span)


def _save(sky: Sky, path: Path, args: argparse.Namespace) -> str:
    return "\n".join(map(str, sky.save(path, args.layout, args.size, args.overwrite, args.quality)))


def _complaint(error: SkyError) -> str:
    """The error, with its way out in the command line's terms."""
    if isinstance(error, ExistingFileError):
        return f"nbsky: {error}".replace("overwrite=True", "--overwrite")
    text = f"nbsky: {error}".replace("pass layout='dds'", "pass --layout dds")
    return text.replace("layout=", "--from-layout ").replace("span= ", "--span ").replace("span=", "--span ")


def _info(args: argparse.Namespace) -> int:
    failed = False
    for source in _expanded(args.sources):
        try:
            sky = _open(source, args)
        except SkyError as error:
            print(_complaint(error), file=sys.stderr)
            failed = True
            continue
        print(source, *(f"  {name + ':':8}{value}" for name, value in _facts(sky).items()), sep="\n")
    return int(failed)


def _facts(sky: Sky) -> dict[str, str]:
    layout = LAYOUTS.get(sky.layout)
    left, right, top, bottom = sky.span
    sun, seams = sky.sun(), sky.seams()
    faults = dict.fromkeys(seam.cause for seam in sorted(seams, key=lambda seam: -seam.error) if seam.bad)
    return {
        "layout": f"{sky.layout} ({layout.title if layout else 'faces put in order by their edges'})",
        "size": "{} x {}".format(*sky.size) + (" a face" if not layout or layout.is_cube else ""),
        "covers": f"{right - left:.4g} x {top - bottom:.4g} degrees",
        "range": "HDR" if sky.is_hdr else "8-bit",
        "sun": f"yaw {sun.yaw:.1f}, pitch {sun.pitch:.1f}" if sun else "none",
    } | ({"seams": f"\n{'':10}".join(faults)} if faults else {})


def _convert(args: argparse.Namespace) -> int:
    layout = find_layout(args.layout or "equirect")
    args.sources = _expanded(args.sources)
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


def _only_sky(args: argparse.Namespace) -> Sky:
    """The sky for one destination file. A shell pattern such as sky_*.jpg names it six times."""
    sky = _open(args.sources[0], args)
    if any(_open(other, args).fingerprint != sky.fingerprint for other in args.sources[1:]):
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
            sky = _open(source, args)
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
            tqdm.write(_complaint(error), file=sys.stderr)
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
