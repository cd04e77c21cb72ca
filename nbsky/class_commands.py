"""The arguments of `nbsky site` and `nbsky grade`. Their work imports the widgets, so it loads only when asked for."""

import argparse
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any


def add_to(commands: Any) -> None:
    site = commands.add_parser("site", help="turn notebooks into a web site that needs no server")
    site.set_defaults(run=partial(_run, "nbsky.output.site.command"))
    site.add_argument("sources", nargs="+", metavar="SOURCE", help="your own notebooks or folders; they are run")
    site.add_argument("dest", type=Path, metavar="DEST", help="the folder to write")
    site.add_argument("--title", help="the site's name (default: that of the first source's folder)")
    site.add_argument("--overwrite", action="store_true", help="also replace pages that nbsky did not write")

    grade = commands.add_parser("grade", help="mark what students have handed in")
    grade.set_defaults(run=partial(_run, "nbsky.teaching.grading.command"))
    grade.add_argument("folder", type=Path, metavar="FOLDER", help="of hand-ins, notebooks, answers, folders and zips")
    grade.add_argument("--csv", type=Path, default=Path("marks.csv"), help="the marks to write (default: %(default)s)")
    grade.add_argument("--html", type=Path, help="the page of pictures to write (default: beside the CSV)")
    grade.add_argument(
        "--exercises",
        action="append",
        default=[],
        type=Path,
        metavar="SOURCE",
        help="your own notebook, .py file or folder of notebooks that makes exercises; it is run, and may be repeated",
    )
    grade.add_argument("--overwrite", action="store_true", help="replace files that exist")


def _run(module: str, args: argparse.Namespace) -> int:
    from nbsky.output.errors import RenderError

    try:
        return int(import_module(module).run(args))
    except (OSError, ValueError, RenderError) as error:
        text = "\n".join([str(error), *getattr(error, "__notes__", ())])
        print(f"nbsky: {text}".replace("overwrite=True", "--overwrite"), file=sys.stderr)
        return 1
