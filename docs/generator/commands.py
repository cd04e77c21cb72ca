"""The `nbsky` command's reference as Markdown, from its parsers."""

import argparse
import re
from importlib import import_module

from nbsky.cli import COMMANDS


def _formatter(prog: str) -> argparse.HelpFormatter:
    """The usual one wraps at the width of whatever terminal builds the manual."""
    return argparse.HelpFormatter(prog, width=80)


def _argument(action: argparse.Action) -> str:
    value = action.metavar or (f"{{{','.join(action.choices)}}}" if action.choices else action.dest.upper())
    words = [", ".join(action.option_strings), "" if action.nargs == 0 else str(value)]
    meaning = re.sub(r"([*_<\[])", r"\\\1", (action.help or "") % vars(action))
    return f"`{' '.join(words).strip()}`\n: {meaning[:1].upper()}{meaning[1:]}."


def _command(name: str, summary: str) -> str:
    parser = argparse.ArgumentParser(prog=f"nbsky {name}", add_help=False)
    import_module(f"nbsky.cli.{name}").add_arguments(parser)
    parser.formatter_class = _formatter
    usage = re.sub(r"\x1b\[[\d;]*m", "", parser.format_usage())  # Python 3.14 colours it in a terminal.
    parts = [f"## nbsky {name}", f"{summary[0].upper()}{summary[1:]}.", f"```text\n{usage}```"]
    parts += filter(None, [parser.description])
    parts += [_argument(action) for action in parser._actions if action.help != argparse.SUPPRESS]
    if parser.epilog:
        parts.append(f"```text\n{parser.epilog}\n```" if "\n" in parser.epilog else parser.epilog)
    return "\n\n".join(parts)


def commands() -> str:
    return "\n\n".join(_command(name, summary) for name, summary in COMMANDS.items())
