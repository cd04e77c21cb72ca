"""The `nbsky` command. Each of its commands is a module here, with `add_arguments` and `run`.

Only the one that is named is imported, so that none waits for the libraries of another.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from nbsky import __version__
from nbsky.output.errors import RenderError

COMMANDS = {
    "info": "say what a sky is",
    "convert": "write skies in another layout or format",
    "render": "draw a shader's file as a picture or a film",
    "site": "turn notebooks into a web site that needs no server",
    "handout": "write notebooks for students, with nobody's answers",
    "grade": "mark what students have handed in",
    "demo": "copy the notebooks to a folder and open JupyterLab",
    "doctor": "check that this computer can draw and mark from Python",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        # Windows writes to a pipe or a file in a code page of 256 characters, and a name may have any.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if argv is None else argv
    args = _parser(words[:1]).parse_args(words)
    try:
        return int(args.run(args))
    except (ValueError, OSError, RenderError) as error:
        from nbsky.cli.errors import complaint

        print(complaint(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser(named: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="nbsky", description="Inspect and convert skies, render shaders, run a class, or try the notebooks."
    )
    parser.add_argument("--version", action="version", version=f"nbsky {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in named:
            module = import_module(f"{__name__}.{name}")
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return parser
