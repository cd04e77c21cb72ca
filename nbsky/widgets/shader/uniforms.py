"""`shader.uniforms`: a widget model whose traits follow the declarations in the code."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from IPython.display import display
from ipywidgets import Widget
from traitlets import Dict, List, TraitError, observe

from nbsky.glsl import Uniform
from nbsky.glsl.uniforms import hex_components
from nbsky.widgets.base.traits import Trait, hex_color
from nbsky.widgets.shader.channels import Channel, as_channel
from nbsky.widgets.shader.structs import Struct, flattened, holds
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


def _element_of(array: Uniform, name: str, place: slice) -> Uniform:
    numbers = array.default[place]
    return replace(array, name=name, type=array.type.partition("[")[0], default=numbers if numbers[1:] else numbers[0])


def _by_element(array: Uniform, value: Any, numbers: tuple[Any, ...]) -> Any:
    """A dict by index, or a list of vectors or colours, sets those elements and leaves the rest of the `numbers`."""
    length = int(array.type.partition("[")[2][:-1])
    size = len(numbers) // length
    rows = list(value) if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim) else []
    is_rows = 0 < len(rows) <= length and all(isinstance(row, str | list | tuple | np.ndarray) for row in rows)
    if not isinstance(value, Mapping) and not (
        is_rows and all(isinstance(row, str) or np.asarray(row, object).size == size for row in rows)
    ):
        return value
    merged = list(numbers)
    for at, each in value.items() if isinstance(value, Mapping) else enumerate(rows):
        if at not in range(-length, length):
            raise TraitError(f"{array.name} has the elements 0 to {length - 1}, and not {at!r}.")
        place = slice(at % length * size, (at % length + 1) * size)
        element = _element_of(array, f"{array.name}[{at}]", place)
        merged[place] = np.ravel(checked(element, each)).tolist()
    return merged


class _Value(Trait[Any, Any]):
    def __init__(self, uniform: Uniform) -> None:
        super().__init__(uniform.default, help=uniform.help)
        self.uniform = uniform
        self.tag(sync=True)

    def validate(self, obj: Any, value: Any) -> Any:
        if "[" in self.uniform.type:
            value = _by_element(self.uniform, value, obj[self.uniform.name])
        return checked(self.uniform, value)


class _Sampler(Trait[Channel | None, Any]):
    allow_none = True
    default_value = None

    def __init__(self, sampler: str) -> None:
        super().__init__()
        self.sampler = sampler

    def validate(self, obj: Any, value: Any) -> Channel | None:
        channel = as_channel(obj._opened_for(self.sampler, value))
        obj._check_channel(channel)
        return channel


class Uniforms(SyncedBox):
    """A trait for each uniform that the code declares, to set, observe, link or jslink.

    `uniforms["name"]` takes any GLSL name. Where a widget needs the name itself, as with `open` or `keys`,
    the trait has an underscore after it. A struct has a trait for each member, such as "lights[0].color", which is also
    `uniforms.lights[0].color`.
    """

    _names = Dict(help="The traits that hold numbers, by GLSL name.").tag(sync=True)
    _typed = Dict(help="The values of uniforms that a page has read before the kernel has.").tag(sync=True)
    _assigned: "List[str]" = List(help="The uniforms that Python has given a value.").tag(sync=True)

    def __init__(self, check_channel: Any, opened_for: Any = lambda sampler, value: value) -> None:
        self._check_channel, self._opened_for = check_channel, opened_for
        self._declared: dict[str, Uniform] = {}
        self._filled: Collection[str] = ()
        #: The camera's, which get a trait only once the user sets them.
        self._camera: Mapping[str, Uniform] = {}
        #: The trait of every uniform and sampler.
        self._trait_of: dict[str, str] = {}
        #: Declarations and values outlive an edit that drops them, since the next edit may bring them back.
        self._remembered: dict[str, tuple[Uniform | None, Any]] = {}
        super().__init__()

    def _declare(
        self,
        uniforms: dict[str, Uniform],
        samplers: list[str],
        filled: Collection[str] = (),
        camera: Mapping[str, Uniform] | None = None,
    ) -> None:
        """Have these traits, and no others. Values stay where they still fit. `filled` are as on GLSL Sandbox."""
        self._filled, self._camera = filled, camera or {}
        uniforms = uniforms | {name: each for name, each in self._camera.items() if name in self._assigned}
        self._remembered |= {name: (self._declared.get(name), self[name]) for name in self}
        before = {trait: getattr(self, trait) for trait in self._trait_of.values()}
        self._declared, self._trait_of = uniforms, {}
        for name in (*uniforms, *samplers):
            trait = name.lstrip("_") + "_" if name.startswith("_") else name
            while trait in _RESERVED or trait in self._trait_of.values() or (trait != name and trait in uniforms):
                trait += "_"
            self._trait_of[name] = trait
        traits = {self._trait_of[name]: _Value(uniforms[name]) if name in uniforms else _Sampler(name) for name in self}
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
        if name in self._camera:
            return f"nbsky works {name} out from the camera, in the page. It has a value here once you set it."
        near = [each for each in self if "." in name and each.startswith(name.rpartition(".")[0] + ".")]
        roots = dict.fromkeys(each.partition(".")[0] for each in self)
        known = ", ".join(near or roots) or "none. Declare one with `uniform float speed; // 1.0 in [0, 5]`"
        return f"The shader has no uniform {name!r} to set. It has {known}."

    @property
    def _paths(self) -> list[str]:
        """All that can be set."""
        return [*self.__dict__.get("_trait_of", ()), *self.__dict__.get("_camera", ())]

    def _element(self, name: str) -> tuple[str, slice] | None:
        """For a name such as "weights[2]", its array and its place among that array's numbers."""
        match = re.fullmatch(r"(.+)\[(\d+)\]", name)
        uniform = self._declared.get(match[1]) if match else None
        if not match or not uniform or "[" not in uniform.type:
            return None
        at, length = int(match[2]), int(uniform.type.partition("[")[2][:-1])
        size = len(uniform.default) // length
        return (uniform.name, slice(at * size, (at + 1) * size)) if at < length else None

    def __getitem__(self, name: str) -> Any:
        if name in self:
            return getattr(self, self._trait_of[name])
        if holds(self._paths, name):
            return Struct(self, name)
        if element := self._element(name):
            numbers = self[element[0]][element[1]]
            return numbers if len(numbers) > 1 else numbers[0]
        raise KeyError(self._unknown(name))

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self and name not in self._camera:
            return setattr(self, self._trait_of[name], value)
        if name not in self._camera:
            self[name]
        self._assign({name: value})

    def __getattr__(self, name: str) -> Any:
        if holds(self._paths, name):
            return Struct(self, name)
        raise AttributeError(name if name.startswith("_") else self._unknown(name))

    def __setattr__(self, name: str, value: Any) -> None:
        is_new = not name.startswith("_") and not self.has_trait(name)
        is_camera = name in self.__dict__.get("_camera", ()) and (is_new or value is None)
        if is_camera or (is_new and holds(self._paths, name)):
            return self._assign({name: value})
        is_renamed = self.__dict__.get("_trait_of", {}).get(name, name) != name and not name.startswith("_")
        if is_renamed and (isinstance(value, Real) or not self.has_trait(name)):
            raise AttributeError(f"A widget needs the name {name!r} for itself. Set uniforms[{name!r}].")
        # A misspelt name would otherwise change nothing and say nothing.
        if not name.startswith("_") and not hasattr(self, name) and not hasattr(type(self), name):
            raise AttributeError(self._unknown(name))
        super().__setattr__(name, value)
        trait = getattr(type(self), name, None)
        if isinstance(trait, _Value) and name not in self._reported and trait.uniform.name not in self._assigned:
            self._assigned = [*self._assigned, trait.uniform.name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *{re.split(r"\W", path)[0] for path in self._paths}]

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
        ready: dict[str, Any] = {}
        for name, value in flattened(values, self._paths):
            if name in self._camera:
                ready[name] = None if value is None else checked(self._camera[name], value)
            elif name in self:
                ready[name] = self.traits()[self._trait_of[name]].validate(self, value)
            elif element := self._element(name):
                array, place = element
                at = place.start // (place.stop - place.start)
                ready[array] = tuple(_by_element(self._declared[array], {at: value}, ready.get(array, self[array])))
            else:
                raise TraitError(self._unknown(name))
        with self.hold_sync():
            self._take_from_camera({name: ready[name] is not None for name in ready if name in self._camera})
            for name in filter(self.__contains__, ready):
                setattr(self, self._trait_of[name], ready[name])

    def _take_from_camera(self, is_own: dict[str, bool]) -> None:
        """Give each of these a trait, or hand it back to the camera."""
        if all(own == (name in self) for name, own in is_own.items()):
            return
        self._assigned = [name for name in dict.fromkeys([*self._assigned, *is_own]) if is_own.get(name, True)]
        others = {name: each for name, each in self._declared.items() if name not in self._camera}
        self._declare(others, [name for name in self if name not in self._declared], self._filled, self._camera)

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
