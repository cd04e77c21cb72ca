"""The skies that `nbsky info` and `nbsky convert` are given."""

import argparse
import glob
import os
from collections.abc import Callable
from contextlib import suppress

from nbsky.sky import Sky


def add_sources(parser: argparse.ArgumentParser, name: str) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar=name, help="a file, one face, a folder, a zip, a URL or a pattern")
    add("--from-layout", default="auto", metavar="NAME", help="the layout to read (default: detect it)")
    add(
        "--span",
        type=within(1, 360, float, "degrees, such as 120"),
        metavar="DEGREES",
        help="what a sweep covers across, or each lens of a dual fisheye",
    )


def within(low: float, high: float, kind: type, expected: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= kind(text) <= high:
                return kind(text)
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")

    return parse


def expanded(arguments: list[str]) -> list[str]:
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


def open_sky(source: str, args: argparse.Namespace) -> Sky:
    return Sky.open(source, args.from_layout, span=args.span)
