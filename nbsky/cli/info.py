"""`nbsky info`: what a sky is."""

import argparse
import sys

from nbsky.cli.errors import complaint
from nbsky.cli.sources import add_sources, expanded, open_sky
from nbsky.sky import Sky, SkyError
from nbsky.sky.layout.table import LAYOUTS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_sources(parser, "FILE")


def run(args: argparse.Namespace) -> int:
    failed = False
    for source in expanded(args.sources):
        try:
            sky = open_sky(source, args)
        except SkyError as error:
            print(complaint(error), file=sys.stderr)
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
