"""`shader.uniforms`: a widget model whose traits follow the declarations in the code."""

from collections.abc import Collection, Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np
from IPython.display import display
from ipywidgets import Widget
from traitlets import Dict, TraitError, observe

from nbsky.glsl import Uniform
from nbsky.glsl.uniforms import hex_components
from nbsky.widgets.base.traits import Trait, hex_color
from nbsky.widgets.shader.channels import Channel, as_channel
from nbsky.widgets.transport.synced import SyncedBox

_LIMITS = {"float": (-3.4e38, 3.4e38), "int": (-(2**31), 2**31 - 1), "uint": (0, 2**32 - 1), "bool": (0, 1)}
_WORDS = {"float": "finite number", "int": "whole number", "uint": "whole number from 0", "bool": "bool"}


def checked(uniform: Uniform, value: Any) -> Any:
    """`value` in the form that the uniform's trait holds. A slider's range is no limit."""
    size = len(uniform.default) if isinstance(uniform.default, tuple) else None
    given = value
    if isinstance(value, str) and uniform.type in ("vec3", "vec4") and (color := hex_color(value)):
        given = [*(hex_components(value.strip() if "#" in value else color) or []), 1.0][:size]
    try:
        numbers = np.asarray(given)
    except ValueError:
        numbers = np.asarray(None)
    if uniform.type.startswith("mat") and numbers.ndim > 1 and numbers.shape[-1] == numbers.shape[-2]:
        numbers = numbers.swapaxes(-1, -2)  # GL stores columns.
    low, high = _LIMITS[uniform.kind]
    if numbers.dtype.kind in "buif" and numbers.size == (size or 1) and (size or not numbers.ndim):
        floats = numbers.astype(float).ravel()
        if ((low <= floats) & (floats <= high)).all() and (uniform.kind == "float" or not (floats % 1).any()):
            parts = tuple(map({"float": float, "bool": bool}.get(uniform.kind, int), floats))
            return parts if size else parts[0]
    wanted = f"{size} values, each a {_WORDS[uniform.kind]}" if size else f"a {_WORDS[uniform.kind]}"
    also = ", or a colour" * (uniform.control == "color")
    raise TraitError(f"{uniform.type} {uniform.name} takes {wanted}{also}, not {value!r}.")


class _Value(Trait[Any, Any]):
    def __init__(self, uniform: Uniform) -> None:
        super().__init__(uniform.default, help=uniform.help)
        self.uniform = uniform
        self.tag(sync=True)

    def validate(self, obj: Any, value: Any) -> Any:
        return checked(self.uniform, value)


class _Sampler(Trait[Channel | None, Any]):
    allow_none = True
    default_value = None

    def validate(self, obj: Any, value: Any) -> Channel | None:
        channel = as_channel(value)
        obj._check_channel(channel)
        return channel


class Uniforms(SyncedBox):
    """A trait for each uniform that the code declares, to set, observe, link or jslink.

    `uniforms["name"]` takes any GLSL name. Where a widget needs the name itself, as with `open` or `keys`,
    the trait has an underscore after it.
    """

    _names = Dict(help="The traits that hold numbers, by GLSL name.").tag(sync=True)
    _typed = Dict(help="The values of uniforms that a page has read before the kernel has.").tag(sync=True)

    def __init__(self, check_channel: Any) -> None:
        self._check_channel = check_channel
        self._declared: dict[str, Uniform] = {}
        self._filled: Collection[str] = ()
        #: The trait of every uniform and sampler.
        self._trait_of: dict[str, str] = {}
        #: Declarations and values outlive an edit that drops them, since the next edit may bring them back.
        self._remembered: dict[str, tuple[Uniform | None, Any]] = {}
        super().__init__()

    def _declare(self, uniforms: dict[str, Uniform], samplers: list[str], filled: Collection[str] = ()) -> None:
        """Have these traits, and no others. Values stay where they still fit. `filled` are as on GLSL Sandbox."""
        self._filled = filled
        self._remembered |= {name: (self._declared.get(name), self[name]) for name in self}
        before = {trait: getattr(self, trait) for trait in self._trait_of.values()}
        self._declared, self._trait_of = uniforms, {}
        for name in (*uniforms, *samplers):
            trait = name.lstrip("_") + "_" if name.startswith("_") else name
            while trait in _RESERVED or trait in self._trait_of.values() or (trait != name and trait in uniforms):
                trait += "_"
            self._trait_of[name] = trait
        traits = {self._trait_of[name]: _Value(uniforms[name]) if name in uniforms else _Sampler() for name in self}
        values = {self._trait_of[name]: self._recall(name) for name in self}

        # Traits belong to a class, so each set of declarations gets its own, as in `add_traits`.
        self.__class__ = type("Uniforms", (Uniforms,), traits | {"__module__": __name__})
        for trait in before:
            del self._trait_values[trait]
        self._trait_values |= values
        self.keys = self.trait_names(sync=True)
        names = {name: self._trait_of[name] for name in uniforms}
        # A value that stays is not sent again: the page may hold a newer one.
        self.send_state([trait for trait in names.values() if trait not in before])
        self._names = names
        for trait, old in before.items():
            if trait in names.values() and repr(old) != repr(values[trait]):
                self._notify_trait(trait, old, values[trait])

    @observe("_typed")
    def _take_typed(self, change: Any) -> None:
        """A page moved a new uniform's control before it heard that the kernel has the declaration."""
        for name, value in change.new.items():
            if name in self._declared and value != change.old.get(name):
                self[name] = self._if_fits(self._declared[name], value)

    def _recall(self, name: str) -> Any:
        uniform = self._declared.get(name)
        earlier, value = self._remembered.get(name, (None, None))
        if uniform is None:
            return None if earlier else value
        if earlier is None:
            return self._if_fits(uniform, self._typed.get(name, uniform.default))
        # A value that nobody has moved follows the default in the comment.
        return uniform.default if value == earlier.default else self._if_fits(uniform, value)

    @staticmethod
    def _if_fits(uniform: Uniform, value: Any) -> Any:
        if value is uniform.default:
            return value
        try:
            return checked(uniform, value)
        except TraitError:
            return uniform.default

    def _unknown(self, name: str) -> str:
        if name in self._filled:
            return (
                f"nbsky fills {name} in, as GLSL Sandbox does. To set it yourself, give it a comment: `// 0 in [0, 5]`."
            )
        known = ", ".join(self) or "none. Declare one with `uniform float speed; // 1.0 in [0, 5]`"
        return f"The shader has no uniform {name!r} to set. It has {known}."

    def __getitem__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(self._unknown(name))
        return getattr(self, self._trait_of[name])

    def __setitem__(self, name: str, value: Any) -> None:
        self[name]
        setattr(self, self._trait_of[name], value)

    def __setattr__(self, name: str, value: Any) -> None:
        is_renamed = self.__dict__.get("_trait_of", {}).get(name, name) != name and not name.startswith("_")
        if is_renamed and (isinstance(value, Real) or not self.has_trait(name)):
            raise AttributeError(f"A widget needs the name {name!r} for itself. Set uniforms[{name!r}].")
        # A misspelt name would otherwise change nothing and say nothing.
        if not name.startswith("_") and not hasattr(self, name) and not hasattr(type(self), name):
            raise AttributeError(self._unknown(name))
        super().__setattr__(name, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._trait_of)

    def __contains__(self, name: object) -> bool:
        return name in self._trait_of

    def _numbers(self) -> dict[str, Any]:
        """The values of all but the samplers."""
        return {name: self[name] for name in self._declared}

    def _mirror(self, change: Any) -> None:
        """Follow a change in another set of uniforms, where this one has the same."""
        for name, uniform in change.owner._declared.items():
            if change.owner._trait_of[name] == change.name and self._declared.get(name) == uniform:
                self[name] = change.new

    def _assign(self, values: Any) -> None:
        """Set several, or none if any is wrong."""
        if not isinstance(values, Mapping):
            raise TraitError(f"uniforms must be a dict such as {{'speed': 2.0}}, not {values!r}.")
        ready = {}
        for name, value in values.items():
            if name not in self:
                raise TraitError(self._unknown(name))
            ready[name] = self.traits()[self._trait_of[name]].validate(self, value)
        with self.hold_sync():
            for name, value in ready.items():
                self[name] = value

    def __repr__(self) -> str:
        return f"Uniforms({', '.join(f'{name}={self[name]!r}' for name in self)})"

    def _ipython_display_(self) -> None:
        display({"text/plain": repr(self)}, raw=True)

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            self.layout.close()


#: The Box's `blur` and `focus` methods are of no use here, and make likely names for uniforms.
_RESERVED = {*dir(Widget), *Uniforms.class_trait_names(), "id"}
