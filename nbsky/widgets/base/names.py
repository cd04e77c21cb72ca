"""Refuses an assignment that would otherwise change nothing and say nothing."""

import difflib
import inspect
from collections.abc import Callable, Iterable
from typing import Any


def check_settable(owner: object, name: str, value: Any, settable: Callable[[], Iterable[str]]) -> None:
    """`settable` lists what may have been meant. A user's subclass may have names of its own."""
    kind = type(owner)
    if name.startswith("_") or name in vars(owner) or not kind.__module__.startswith("nbsky."):
        return
    is_method = inspect.isroutine(getattr(kind, name, None))
    if hasattr(kind, name) and (not is_method or callable(value)):
        return
    known = {path.rpartition(".")[2]: path for path in settable()}
    near = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.5)
    advice = f"Did you mean {known[near[0]]}?" if near else f"It has {', '.join(sorted(known.values()))}."
    raise AttributeError(f"{kind.__name__} has no {name!r} to set{f': {name}() is a method' * is_method}. {advice}")
