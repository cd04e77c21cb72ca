"""`nbsky handout`: notebooks for students, with nobody's answers."""

import argparse
from pathlib import Path

from nbsky.cli.errors import warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE", help="your own notebooks or folders; they are run")
    add("dest", type=Path, metavar="DEST", help="the folder to write")
    add("--sealed", action="store_true", help="give out pictures in place of the exercises' solutions")
    add("--overwrite", action="store_true", help="replace files that exist")


def run(args: argparse.Namespace) -> int:
    from nbsky.teaching.handout.writing import write

    sources = [each.expanduser() for each in args.sources]
    print(*write(sources, args.dest.expanduser(), args.sealed, args.overwrite, warn), sep="\n")
    return 0
