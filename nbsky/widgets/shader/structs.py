"""Uniforms that are structs, or arrays of structs or of samplers. Each member is a trait, named by its path."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Protocol

from traitlets import TraitError


class _Members(Protocol):
    @property
    def _paths(self) -> list[str]: ...

    def __getitem__(self, name: str) -> Any: ...

    def __setitem__(self, name: str, value: Any) -> None: ...


def _keys(paths: Collection[str], name: str) -> list[str]:
    """The members of a struct, or the indices of an array."""
    found = (re.match(r"[.\[](\w+)", path[len(name) :]) for path in paths if path.startswith(name))
    return list(dict.fromkeys(match[1] for match in found if match))


def holds(paths: Collection[str], name: str) -> bool:
    """Whether `name` is a struct or an array with some of these paths in it."""
    return any(path.startswith((f"{name}.", f"{name}[")) for path in paths)


def _path(name: str, key: Any) -> str:
    return f"{name}[{key}]" if str(key).isdigit() else f"{name}.{key}"


def flattened(values: Mapping[Any, Any], paths: Collection[str]) -> Iterator[tuple[str, Any]]:
    """By path. A struct's value is a dict, and an array's a list or a dict by index."""
    for name, value in values.items():
        keys = _keys(paths, name) if isinstance(name, str) else []
        is_array = bool(keys) and keys[0].isdigit()
        if not keys:
            yield str(name), value
        elif isinstance(value, Mapping):
            yield from flattened({_path(name, key): each for key, each in value.items()}, paths)
        elif is_array and isinstance(value, Sequence) and not isinstance(value, str):
            yield from flattened({_path(name, at): each for at, each in enumerate(value)}, paths)
        elif is_array:
            raise TraitError(f"{name} is an array of {len(keys)}, and takes a list, not {value!r}.")
        else:
            raise TraitError(f"{name} is a struct, and takes a dict with any of {', '.join(keys)}, not {value!r}.")


class Struct:
    """A way to a struct's members or an array's elements, as in `uniforms.lights[2].color = "red"`."""

    _uniforms: _Members
    _name: str

    def __init__(self, uniforms: _Members, name: str) -> None:
        self.__dict__.update(_uniforms=uniforms, _name=name)

    def __dir__(self) -> list[str]:
        return _keys(self._uniforms._paths, self._name)

    def __len__(self) -> int:
        return len(self.__dir__())

    def __iter__(self) -> Iterator[Any]:
        """An array's elements, or the names of a struct's members."""
        return (self[key] if key.isdigit() else key for key in self.__dir__())

    def _path(self, key: int | str) -> str:
        return _path(self._name, key + len(self) if isinstance(key, int) and -len(self) <= key < 0 else key)

    def __getitem__(self, key: int | str) -> Any:
        return self._uniforms[self._path(key)]

    def __setitem__(self, key: int | str, value: Any) -> None:
        self._uniforms[self._path(key)] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __setattr__(self, name: str, value: Any) -> None:
        try:
            self[name] = value
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __repr__(self) -> str:
        known = (key for key in self.__dir__() if key.isdigit() or hasattr(self, key))
        return f"{self._name}({', '.join(f'{key}={self[key]!r}' for key in known)})"
