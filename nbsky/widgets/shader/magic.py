"""The %%shader cell magic. It imports no widget library until it is used."""

import ast
import re
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand
from IPython.display import display

_NAME = re.compile(r"([A-Za-z_]\w*)(?:\s*,\s*|\s+|$)(?!\s*=)")
_ABOVE = re.compile(r"\s*%%shader")


def _keywords(text: str) -> ast.Expression:
    """`a=1, b=2` as a dict display. Spaces will do for the commas."""
    for attempt in (text, re.sub(r"(?<![,(\s])\s+(?=\w+\s*=)", ", ", text)):
        try:
            call = ast.parse(f"_({attempt}\n)", mode="eval").body
        except SyntaxError:
            continue
        if isinstance(call, ast.Call) and not call.args:
            keys = [each.arg and ast.Constant(each.arg) for each in call.keywords]
            mapping = ast.Dict([key or None for key in keys], [each.value for each in call.keywords])
            return ast.fix_missing_locations(ast.Expression(mapping))
    raise UsageError(f"Write %%shader [name] [option=value, ...], as in `%%shader s editor=True`, not {text!r}.")


def register(shell: Any) -> None:
    @no_var_expand
    def shader(line: str, cell: str) -> None:
        """Show the cell as a shader: `%%shader [name] [option=value, ...]`.

        The options are `nbsky.Shader`'s, written in Python. With a name, the widget is kept in that variable.
        """
        from nbsky.widgets.shader.shader import Shader
        from nbsky.widgets.transport.jupyter import present_request

        line = line.strip()
        name = _NAME.match(line)
        options = eval(compile(_keywords(line[name.end() if name else 0 :]), "%%shader", "eval"), shell.user_ns)
        widget = Shader(cell, **options)
        # IPython has dropped any blank lines above the magic's own.
        above = _ABOVE.match(present_request().get("content", {}).get("code", ""))
        widget._origin = widget._origin | {"body": cell, "first_line": above[0].count("\n") + 2 if above else 2}
        if name:
            shell.user_ns[name[1]] = widget
        display(widget)

    shell.register_magic_function(shader, "cell")
