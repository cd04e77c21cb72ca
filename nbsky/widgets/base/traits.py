"""Trait types that accept what people type and say what to pass instead."""

import math
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from PIL import ImageColor
from traitlets import TraitError, TraitType

if TYPE_CHECKING:
    from traitlets import TraitType as Trait
else:

    class Trait(TraitType):
        """A TraitType that takes type arguments, as none does before traitlets 5.10."""

        def __class_getitem__(cls, types: Any) -> type:
            return cls


Tagged = TypeVar("Tagged", bound=TraitType)
#: Half an hour of frames.
MAX_STEPS = 108_000


def finite(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a float, or a TraitError that names it and its range."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and low <= number <= high:
            return number
    if math.isfinite(high):
        wanted = f"a number from {low:g} to {high:g}"
    else:
        wanted = f"a number of at least {low:g}" if math.isfinite(low) else "a finite number"
    raise TraitError(f"{name} must be {wanted}, not {value!r}.")


def frame_count(frames: Any) -> int:
    if isinstance(frames, bool) or not isinstance(frames, Integral) or not 0 <= int(frames) <= MAX_STEPS:
        raise ValueError(f"frames must be a whole number from 0 to {MAX_STEPS:,}, not {frames!r}.")
    return int(frames)


def hex_color(value: Any) -> str | None:
    """A CSS colour, or three integers from 0 to 255, as #rrggbb; None for anything else."""
    if isinstance(value, str):
        try:
            value = ImageColor.getrgb(value.strip())[:3]
        except ValueError:
            return None
    is_triple = isinstance(value, tuple | list) and len(value) == 3
    if is_triple and all(isinstance(part, Integral) and 0 <= int(part) <= 255 for part in value):
        return "#{:02x}{:02x}{:02x}".format(*value)
    return None


def drawn(trait: Tagged) -> Tagged:
    """Tag a trait that the picture depends on: it is synced, and a capture pins it."""
    return trait.tag(sync=True, pinned=True)


class Source(Trait[Any, Any]):
    """Anything, for a `@validate` method to open. Unlike with traitlets' Any, that method also sees None."""


class Data(Trait[Any, Any]):
    """Any JSON value that Python and the frontend share. None at first."""

    allow_none = True
    default_value = None
    metadata = {"sync": True}  # noqa: RUF012


class LazyObject(Trait[Any, Any]):
    """One of a widget's own pythreejs objects, which a `@default` method makes when it is first asked for."""

    read_only = True


class Number(Trait[Any, Any]):
    """A finite float within a range. NaN would poison the picture, and JSON cannot carry it."""

    def __init__(self, default: float | None, low: float = -math.inf, high: float = math.inf, **kwargs: Any) -> None:
        super().__init__(None if default is None else float(default), allow_none=default is None, **kwargs)
        self.low, self.high = low, high

    def validate(self, obj: Any, value: Any) -> float:
        return finite(str(self.name), value, self.low, self.high)


class Length(Number):
    """A number above 0, or None at first."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(None, **kwargs)

    def validate(self, obj: Any, value: Any) -> float:
        if (length := super().validate(obj, value)) <= 0:
            raise TraitError(f"{self.name} must be above 0, not {value!r}.")
        return length


class Pixels(Trait[Any, Any]):
    """A whole number of pixels."""

    def __init__(self, default: int | None, low: int, high: int, **kwargs: Any) -> None:
        super().__init__(default, allow_none=default is None, **kwargs)
        self.low, self.high = low, high

    def validate(self, obj: Any, value: Any) -> int:
        return round(finite(str(self.name), value, self.low, self.high))


class Point(Trait[tuple[float, ...], Any]):
    """An (x, y, z) position."""

    default_value = (0.0, 0.0, 0.0)

    def validate(self, obj: Any, value: Any) -> tuple[float, ...]:
        try:
            x, y, z = value
            return tuple(finite("", part) for part in (x, y, z))
        except (TypeError, ValueError, TraitError):
            raise TraitError(f"{self.name} must be three finite numbers (x, y, z), not {value!r}.") from None


class BoolOrColor(Trait[bool | str, Any]):
    """True, False, one of a few words, or a colour, which it holds as #rrggbb."""

    def __init__(self, default: bool, *words: str, **kwargs: Any) -> None:
        super().__init__(default, **kwargs)
        self.words = words

    def validate(self, obj: Any, value: Any) -> bool | str:
        if value is None or isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str) and value.strip().lower() in self.words:
            return value.strip().lower()
        if color := hex_color(value):
            return color
        raise TraitError(
            f"{self.name} must be {', '.join(map(repr, (True, False, *self.words)))} or a colour, not {value!r}."
        )


class Choice(Trait[str, str]):
    """One of a few words, in any letter case. The first is the default."""

    def __init__(self, *words: str, **kwargs: Any) -> None:
        super().__init__(words[0], **kwargs)
        self.words = words

    def validate(self, obj: Any, value: Any) -> str:
        if isinstance(value, str) and value.lower() in self.words:
            return value.lower()
        raise TraitError(f"{self.name} must be one of {', '.join(map(repr, self.words))}, not {value!r}.")
