"""The entry of a public class or function as MyST Markdown, from its signature, docstrings and traits."""

import inspect
import math
import pkgutil
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import traitlets
from sphinx.util import logging

import nbsky
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import BoolOrColor, Choice, Number, Pixels

_LOG = logging.getLogger(__name__)
#: These have no underscore because other parts of nbsky, or ipywidgets, call them. They are not for users.
_INTERNAL = {
    *("get_state", "send_state", "set_state"),
    *("Buffer.settings", "Buffer.with_source", "Channel.asset", "Channel.binding", "Channel.kind"),
    *("CompileError.from_page", "DomEvent.from_details", "Uniforms.close"),
    *("Sky.fingerprint", "Sky.lighting", "Sky.preview", "Sky.tiles"),
}
#: nbsky makes these, so their constructors' arguments are of no use to a reader.
_MADE_FOR_YOU = {"CameraLink", "Capture", "PictureWidget", "Sky"}


def _signature(function: Any, skip: int = 0) -> str:
    """Without types, which would triple its length. The text below it says what each argument takes."""
    parameters = list(inspect.signature(function).parameters.values())[skip:]
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def _range(trait: traitlets.TraitType) -> str:
    if isinstance(trait, Choice):
        return "One of " + ", ".join(f'`"{word}"`' for word in trait.words) + "."
    if isinstance(trait, BoolOrColor):
        return "Takes " + ", ".join(f"`{_literal(each)}`" for each in (True, False, *trait.words)) + " or a colour."
    if isinstance(trait, Number | Pixels) and math.isfinite(trait.low):
        if math.isfinite(trait.high):
            return f"From {trait.low:,g} to {trait.high:,g}."
        return "Above 0." if 0 < trait.low < 1e-6 else f"At least {trait.low:g}."
    return ""


def _literal(value: Any) -> str:
    return f'"{value}"' if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else repr(value)


def _default(owner: type, name: str, trait: traitlets.TraitType) -> str:
    """A constructor's own default wins, unless it is the None that stands for "as usual"."""
    parameter = inspect.signature(owner.__init__).parameters.get(name)  # type: ignore[misc]
    if trait.read_only:
        return "Read-only."
    if parameter and parameter.default is parameter.empty:
        return ""
    value = trait.default_value if parameter is None or parameter.default is None else parameter.default
    return f"Default: `{_literal(value)}`." if isinstance(value, str | int | float | tuple | None) else ""


def _members(owner: type) -> dict[str, Any]:
    """Its own and its bases' within nbsky. What every widget has is listed once, under PictureWidget."""
    shared = PictureWidget.__mro__ if owner is not PictureWidget and issubclass(owner, PictureWidget) else ()
    members: dict[str, Any] = {}
    for base in owner.__mro__:
        if base.__module__.startswith("nbsky.") and base not in shared:
            members |= {name: member for name, member in vars(base).items() if name not in members}
    hidden = {name for name in members if name[0] == "_" or {name, f"{owner.__name__}.{name}"} & _INTERNAL}
    return {name: member for name, member in members.items() if name not in hidden}


def _heading(words: str) -> str:
    return f"```{{rubric}} {words}\n```\n\n"


class _Entry:
    def __init__(self, page: str) -> None:
        self._page = page

    def text(self, what: str, docstring: str | None) -> str:
        """A docstring as Markdown, in which public names and the manual's pages are links."""
        if not docstring:
            _LOG.warning("%s has no docstring or help.", what, location=self._page)
        text = inspect.cleandoc(docstring or "")
        text, _, parameters = text.partition("Parameters\n----------\n")
        text += _heading("Arguments") if parameters else ""
        for names, meaning in re.findall(r"^(\S.*)\n((?:    .*\n?)+)", parameters, re.MULTILINE):
            text += f"{', '.join(f'`{name}`' for name in names.split(', '))}\n: {' '.join(meaning.split())}\n\n"
        root = "../" * self._page.count("/")
        text = re.sub(r"(?<![\w/])docs/([\w/-]+\.md(?:#[\w-]+)?)", rf"[]({root}\1)", text)
        public = "|".join(name for name in nbsky.__all__ if name != what)
        text = re.sub(r"`(Capture|Click|DomEvent|KeyPress|SkyClick)`", r"{py:class}`\1`", text)
        return re.sub(rf"`(?:nbsky\.)?((?:{public})(?:\.\w+)?)`", r"{py:obj}`\1 <nbsky.\1>`", text)

    def members(self, owner: type) -> Iterator[str]:
        groups: dict[str, list[str]] = {"Traits": [], "Properties": [], "Methods": []}
        for name, member in _members(owner).items():
            what = f"{owner.__name__}.{name}"
            if isinstance(member, traitlets.TraitType):
                facts = f"{_default(owner, name, member)} {_range(member)}".strip()
                groups["Traits"].append(f"```{{py:attribute}} {name}\n\n{self.text(what, member.help)} {facts}\n```")
            elif isinstance(member, property | cached_property):
                groups["Properties"].append(f"```{{py:attribute}} {name}\n\n{self.text(what, member.__doc__)}\n```")
            elif inspect.isroutine(method := getattr(owner, name)):
                takes_self = inspect.isfunction(member)
                head = f"{name}{_signature(method, skip=takes_self)}\n" + ("" if takes_self else ":staticmethod:\n")
                groups["Methods"].append(f"````{{py:method}} {head}\n{self.text(what, method.__doc__)}\n````")
        for title, entries in groups.items():
            if entries:
                yield _heading(title) + "\n\n".join(entries)


def entry(path: str, page: str) -> str:
    """`path` is what to import, such as "nbsky.Skybox". `page` is the name of the page that the entry goes on."""
    thing, writer = pkgutil.resolve_name(path), _Entry(page)
    module, _, name = path.rpartition(".")
    # What a user never imports goes by its bare name.
    option = f":module: {module}\n" if module in ("nbsky", "nbsky.teaching") else ""
    text = writer.text(name, thing.__doc__)
    if not inspect.isclass(thing):
        return f"```{{py:function}} {name}{_signature(thing)}\n{option}\n{text}\n```"
    if issubclass(thing, Exception):
        return f"```{{py:exception}} {name}\n{option}\n{text} It is a `{thing.__mro__[1].__name__}`.\n```"
    if issubclass(thing, PictureWidget) and thing is not PictureWidget:
        text += "\n\nIt also has all that {py:class}`every widget <PictureWidget>` has, such as `render` and `to_html`."
    signature = (
        "" if name in _MADE_FOR_YOU else _signature(thing.__new__ if issubclass(thing, tuple) else thing.__init__, 1)
    )
    body = "\n\n".join([text, *writer.members(thing)])
    return f"`````{{py:class}} {name}{signature}\n{option}\n{body}\n`````"
