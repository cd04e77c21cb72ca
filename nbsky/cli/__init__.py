"""The `nbsky` command. Each of its commands is a module here, with `add_arguments` and `run`.

A module imports the widgets only when it runs, so that the others start quickly.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from nbsky import __version__
from nbsky.cli import convert, demo, doctor, grade, info, render, site
from nbsky.cli.errors import complaint
from nbsky.output.errors import RenderError

_COMMANDS = {
    info: "say what a sky is",
    convert: "write skies in another layout or format",
    render: "draw a shader's file as a picture or a film",
    site: "turn notebooks into a web site that needs no server",
    grade: "mark what students have handed in",
    demo: "copy the notebooks to a folder and open JupyterLab",
    doctor: "check that this computer can draw and mark from Python",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows writes to a pipe or a file in a code page of 256 characters, and a name may have any.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    args = _parser().parse_args(argv)
    try:
        return int(args.run(args))
    except (ValueError, OSError, RenderError) as error:
        print(complaint(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nbsky", description="Inspect and convert skies, render shaders, run a class, or try the notebooks."
    )
    parser.add_argument("--version", action="version", version=f"nbsky {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module, summary in _COMMANDS.items():
        command = commands.add_parser(module.__name__.rpartition(".")[2], help=summary)
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
