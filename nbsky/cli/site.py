"""`nbsky site`: notebooks as web pages."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE", help="your own notebooks or folders; they are run")
    add("dest", type=Path, metavar="DEST", help="the folder to write")
    add("--title", help="the site's name (default: that of the first source's folder)")
    add("--overwrite", action="store_true", help="also replace pages that nbsky did not write")


def run(args: argparse.Namespace) -> int:
    from nbsky.teaching.site.building import build

    sources = [each.expanduser() for each in args.sources]
    print(*build(sources, args.dest.expanduser(), args.title, args.overwrite), sep="\n")
    return 0
