"""The `nbsky` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from . import __version__, demo
from .sky import Sky, SkyError
from .sky.errors import ExistingFileError
from .sky.io.saving import SUFFIXES, default_suffix
from .sky.layout.table import LAYOUTS, Layout, find_layout


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        return args.run(args)
    except SkyError as error:
        print(_complaint(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="nbsky", description="Inspect and convert skies, or try the notebooks.")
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
        command.add_argument("sources", nargs="+", metavar=name, help="a file, one face, a folder, a zip or a URL")
        command.add_argument(
            "--from-layout", default="auto", metavar="NAME", help="the layout to read (default: detect it)"
        )
    convert.add_argument("dest", metavar="DEST", help="a file, or a folder for several skies or six faces")
    convert.add_argument("--layout", default="equirect", metavar="NAME", help="the layout to write (default: equirect)")
    convert.add_argument("--size", type=_size, metavar="PIXELS", help="a panorama's width or a face's side")
    convert.add_argument(
        "--format",
        type=lambda text: text.lower().lstrip("."),
        choices=[suffix[1:] for suffix in SUFFIXES],
        metavar="SUFFIX",
        help="of the files in a folder, such as jpg (default: png, or exr for HDR)",
    )
    convert.add_argument("--overwrite", action="store_true", help="replace files that exist")

    notebooks = commands.add_parser("demo", help="copy the notebooks to a folder and open JupyterLab")
    demo.add_arguments(notebooks)
    notebooks.set_defaults(run=demo.run)
    return parser


def _size(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a number of pixels, such as 1024, not {text!r}")
    return int(text)


def _complaint(error: SkyError) -> str:
    """The error, with its way out in the command line's terms."""
    if isinstance(error, ExistingFileError):
        return f"nbsky: {error}".replace("overwrite=True", "--overwrite")
    text = f"nbsky: {error}".replace("pass layout='dds'", "pass --layout dds")
    return text.replace("layout=", "--from-layout ")


def _info(args: argparse.Namespace) -> int:
    failed = False
    for source in args.sources:
        try:
            sky = Sky.open(source, args.from_layout)
        except SkyError as error:
            print(_complaint(error), file=sys.stderr)
            failed = True
            continue
        print(source, *(f"  {name + ':':8}{value}" for name, value in _facts(sky).items()), sep="\n")
    return int(failed)


def _facts(sky: Sky) -> dict[str, str]:
    layout = LAYOUTS.get(sky.layout)
    left, right, top, bottom = sky.span
    sun = sky.sun()
    return {
        "layout": f"{sky.layout} ({layout.title if layout else 'faces put in order by their edges'})",
        "size": "{} x {}".format(*sky.size) + (" a face" if not layout or layout.is_cube else ""),
        "covers": f"{right - left:.4g} x {top - bottom:.4g} degrees",
        "range": "HDR" if sky.is_hdr else "8-bit",
        "sun": f"yaw {sun.yaw:.1f}, pitch {sun.pitch:.1f}" if sun else "none",
    }


def _convert(args: argparse.Namespace) -> int:
    layout = find_layout(args.layout)
    dest = Path(args.dest).expanduser()
    is_folder = dest.is_dir() or args.dest.endswith(("/", os.sep))
    is_file = not is_folder and dest.suffix.lower() in (*SUFFIXES, ".zip")
    if is_file and args.format and dest.suffix.lower() != f".{args.format}":
        raise SkyError(f"--format {args.format} contradicts the name {dest.name}. Leave one of them out.")
    if is_file or (len(args.sources) == 1 and not is_folder and not args.format):
        files = _only_sky(args.sources, args.from_layout).save(dest, layout.name, args.size, args.overwrite)
        print(*files, sep="\n")
        return 0
    return _convert_into(dest, layout, args)


def _only_sky(sources: list[str], layout: str) -> Sky:
    """The sky for one destination file. A shell pattern such as sky_*.jpg names it six times."""
    sky = Sky.open(sources[0], layout)
    if any(Sky.open(other, layout).fingerprint != sky.fingerprint for other in sources[1:]):
        raise SkyError("These are several skies, and one file holds one. Make DEST a folder.")
    return sky


def _convert_into(folder: Path, layout: Layout, args: argparse.Namespace) -> int:
    """Convert each source, carrying on past those that fail."""
    from tqdm import tqdm

    alone = len(args.sources) == 1
    done: set[tuple[str, Path]] = set()
    stems: set[str] = set()
    failures = 0
    for source in tqdm(args.sources, unit="sky", disable=alone):
        try:
            sky = Sky.open(source, args.from_layout)
            if sky.layout not in LAYOUTS or LAYOUTS[sky.layout].names:
                # Another face of a set that is already converted.
                if (sky.fingerprint, Path(source).parent) in done and Path(source).suffix.lower() in SUFFIXES:
                    continue
                done.add((sky.fingerprint, Path(source).parent))
            stem = _unused(_stem(source), stems)
            name = stem + (f".{args.format}" if args.format else default_suffix(sky.is_hdr, layout))
            path = folder / stem / name if layout.names and not alone else folder / name
            tqdm.write("\n".join(map(str, sky.save(path, layout.name, args.size, args.overwrite))))
        except SkyError as error:
            tqdm.write(_complaint(error), file=sys.stderr)
            failures += 1
    return int(failures > 0)


def _stem(source: str) -> str:
    path = Path(unquote(urlsplit(source).path)) if "://" in source else Path(source).resolve()
    return (path.name if path.is_dir() else path.stem).strip(".") or "sky"


def _unused(stem: str, taken: set[str]) -> str:
    """Sources from different folders may share a name, and must not replace each other's result."""
    name, count = stem, 1
    while name.lower() in taken:
        count += 1
        name = f"{stem}-{count}"
    taken.add(name.lower())
    return name
