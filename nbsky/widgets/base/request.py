"""What the kernel is being asked just now."""

import ast
import inspect
from typing import Any, NamedTuple

from IPython import get_ipython

_QUICK_PACKAGES = "nbsky", "ipywidgets", "pythreejs"
_QUICK_BUILTINS = "print", "display", "len", "round", "repr", "str", "int", "float", "dict", "type"
_REPEATS = ast.For, ast.AsyncFor, ast.While, ast.comprehension, ast.Await


def may_run_long(code: str, names: dict[str, Any]) -> bool:
    """False only for code with no loop that calls nothing but nbsky, widgets, and `print` and its like."""

    def is_quick(called: ast.expr) -> bool:
        while isinstance(called, ast.Attribute | ast.Subscript | ast.Call):
            called = called.func if isinstance(called, ast.Call) else called.value
        name = getattr(called, "id", "")
        thing = names.get(name)
        module = inspect.getmodule(thing if inspect.ismodule(thing) or isinstance(thing, type) else type(thing))
        return name in _QUICK_BUILTINS or getattr(module, "__name__", "").partition(".")[0] in _QUICK_PACKAGES

    try:
        nodes = ast.walk(ast.parse(code))
    except (SyntaxError, RecursionError):  # A magic, say.
        return True
    return any(isinstance(node, _REPEATS) or (isinstance(node, ast.Call) and not is_quick(node.func)) for node in nodes)


class Request(NamedTuple):
    kind: str
    content: dict[str, Any]

    @classmethod
    def present(cls) -> "Request":
        message = getattr(get_ipython(), "parent_header", None) or {}
        return cls(message.get("header", {}).get("msg_type", ""), message.get("content", {}))

    @property
    def has_page(self) -> bool:
        """nbconvert and its like have no page, and say that nobody can type."""
        return self.kind == "comm_msg" or bool(self.content.get("allow_stdin"))

    @property
    def ends_soon(self) -> bool:
        """Whether the kernel will soon hear its pages again."""
        return self.kind != "execute_request" or not may_run_long(self.content["code"], get_ipython().user_ns)

    @property
    def is_for_all_state(self) -> bool:
        """A page that loads or reconnects asks for every widget's state, which ipywidgets sends as one message."""
        return self.kind == "comm_msg" and self.content["data"].get("method") == "request_states"
