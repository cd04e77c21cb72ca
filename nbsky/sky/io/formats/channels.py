"""Finds the channels that a user means among a file's."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral

from ...errors import SkyError

_LISTED = 24


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_LISTED]) + ", ..." * (len(names) > _LISTED)


def choose(file: str, names: Sequence[str], wanted: str | int) -> list[int]:
    """By number, by whole name, by its end as Z is of Depth.Z, or all of a layer such as Normal. Case counts last."""
    if isinstance(wanted, Integral) and -len(names) <= int(wanted) < len(names):
        return [int(wanted) % len(names)]
    if wanted in names:
        return [names.index(str(wanted))]
    key, dotted = f".{wanted}".casefold(), [f".{name}".casefold() for name in names]
    whole = [at for at, name in enumerate(dotted) if name == key]
    ends = whole or [at for at, name in enumerate(dotted) if name.endswith(key)]
    layers = {name.rpartition(".")[0] for name in dotted if name.rpartition(".")[0].endswith(key)}
    if len(ends) == 1:
        return ends
    if not ends and len(layers) == 1:
        return [at for at, name in enumerate(dotted) if name.rpartition(".")[0] in layers][:4]
    if ends or layers:
        raise SkyError(f"channel={wanted!r} fits several in {file}. Give a whole name: {listed(names)}.")
    raise SkyError(f"{file} has no channel {wanted!r}. It has {listed(names)}.")
