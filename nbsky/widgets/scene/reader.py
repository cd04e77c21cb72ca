"""Turns the values of pythreejs's traits into those of a description. `description.py` has the format."""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pythreejs
from ipywidgets import Widget
from traitlets import Enum

from nbsky.widgets.base.traits import hex_color
from nbsky.widgets.transport.shared import Blob

Recipe = dict[str, Any]

#: An array of more numbers than this travels as bytes.
_MAX_INLINE = 256
_ARRAY_TYPES = ("float32", "int8", "int16", "int32", "uint8", "uint16", "uint32")


class CannotDraw(TypeError):
    """Something in a scene that nbsky has no way to draw."""


class Use(NamedTuple):
    """A pythreejs object, and what its user needs of it. Each use is a node of its own."""

    thing: Any
    #: Whether its colours are sRGB, to be made linear. A ShaderMaterial gets them as they are.
    srgb: bool = False
    #: A texture's set of UVs, or a geometry's draw mode.
    mode: Any = None


def kind_of(thing: Any) -> str:
    """The name of the three.js class that it stands for, whatever subclass it is of."""
    return next(base.__name__ for base in type(thing).__mro__ if base.__module__.endswith("_autogen"))


def make(kind: str, *arguments: Any, **properties: Any) -> Recipe:
    return {"type": kind, "args": arguments, "props": properties}


def entries(values: dict[str, Any]) -> dict[str, Any]:
    """A plain object."""
    return {"entries": list(values.items())}


def color(value: str) -> Recipe:
    return make("Color", hex_color(value) or "#000000")


def vector(values: Iterable[float]) -> Recipe:
    parts = [float(part) for part in values]
    return make(f"Vector{len(parts)}", *parts)


def linear(srgb: np.ndarray) -> np.ndarray:
    """From sRGB, which may go past 1."""
    return np.where(srgb < 0.04045, srgb / 12.92, (np.maximum(srgb + 0.055, 0) / 1.055) ** 2.4).astype(np.float32)


class Reader:
    """Reads one node, and notes all that went into it."""

    def __init__(self, name: Callable[[Use], str], touched: set[str]) -> None:
        self._name = name
        #: The traits that have ever been described, which must be again when they go back to their defaults.
        self.touched = touched
        self.refs: dict[str, Use] = {}
        #: Each with its type if it is an image file, or the bundles that read it if it is a model.
        self.blobs: list[tuple[Blob, str | dict[str, Any]]] = []
        self.watched: set[Widget] = set()

    def watch(self, thing: Any) -> Any:
        """Have the node read again whenever `thing` changes."""
        self.watched.add(thing)
        return thing

    def ref(self, thing: Any, srgb: bool = False, mode: Any = None) -> Any:
        if isinstance(thing, tuple | list):
            return [self.ref(each, srgb, mode) for each in thing]
        if not isinstance(thing, Widget):
            return None
        use = Use(thing, srgb, mode)
        self.refs[self._name(use)] = use
        return {"ref": self._name(use)}

    def data(self, value: Any) -> np.ndarray:
        """An array trait's array, which may be inside an ipydatawidgets widget."""
        return np.asarray(self.watch(value).array if isinstance(value, Widget) else value)

    def array(self, values: Any) -> dict[str, Any]:
        flat = np.ravel(values)
        flat = flat if flat.dtype.name in _ARRAY_TYPES else flat.astype(np.float32)
        if flat.size <= _MAX_INLINE and np.isfinite(flat).all():
            return {"dtype": flat.dtype.name, "numbers": flat.tolist()}
        return {"dtype": flat.dtype.name, **self.file(flat.astype(flat.dtype.newbyteorder("<")).tobytes())}

    def file(self, data: bytes, image_type: str = "") -> dict[str, Any]:
        self.blobs.append((Blob.of(data), image_type))
        return {"bytes": self.blobs[-1][0].id}

    def trait(self, thing: Any, name: str) -> Any:
        value, trait = getattr(thing, name), getattr(type(thing), name)
        if isinstance(value, str) and isinstance(trait, pythreejs.Color):
            return color(value)
        if isinstance(value, str) and isinstance(trait, Enum) and value[0].isupper():
            return {"constant": value.replace("MipMap", "Mipmap")}
        return self.plain(value)

    def traits(self, thing: Any, names: str) -> dict[str, Any]:
        """Those of these traits that it has."""
        return {name: self.trait(thing, name) for name in names.split() if thing.has_trait(name)}

    def plain(self, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return [self.plain(part) for part in value]
        if isinstance(value, float) and not math.isfinite(value):
            return 0 if math.isnan(value) else math.copysign(1e30, value)  # JSON has neither.
        if isinstance(value, pythreejs.Plane):
            return make("Plane", vector(self.watch(value).normal), value.constant)
        if isinstance(value, pythreejs.Box3):
            return make("Box3", vector(self.watch(value).min), vector(value.max))
        if isinstance(value, pythreejs.Fog | pythreejs.FogExp2):
            return make(kind_of(value), *self.traits(self.watch(value), "color near far density").values())
        return self.ref(value) if isinstance(value, Widget) else value
