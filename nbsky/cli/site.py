"""`nbsky site`: notebooks as web pages."""

import argparse
from pathlib import Path

from nbsky.cli.errors import warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE", help="your own notebooks or folders; they are run")
    add("dest", type=Path, metavar="DEST", help="the folder to write, or with --scorm the zip")
    add("--sealed", action="store_true", help="publish pictures in place of the exercises' solutions")
    add("--scorm", action="store_true", help="make a package for Moodle or Canvas, which keeps work and scores")
    add("--title", help="the site's name (default: that of the first source's folder)")
    add("--overwrite", action="store_true", help="also replace pages that nbsky did not write")


def run(args: argparse.Namespace) -> int:
    from nbsky.teaching.site.building import build

    sources = [each.expanduser() for each in args.sources]
    options = {"title": args.title, "overwrite": args.overwrite, "is_sealed": args.sealed, "is_scorm": args.scorm}
    print(*build(sources, args.dest.expanduser(), warn, **options), sep="\n")
    return 0
