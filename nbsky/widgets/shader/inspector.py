"""What a widget has whose code can be inspected. `frontend/inspector` does the work."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from numpy.typing import NDArray
from traitlets import TraitError, validate

from nbsky.widgets.base.capture import unpacked
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Data, Source, finite
from nbsky.widgets.transport.shared import bundle

_VIEWS: dict[Any, str | int] = {
    "colors": "colors",
    "colours": "colors",
    "arrows": "arrows",
    "x": 0,
    "y": 1,
    "z": 2,
    "w": 3,
}
_MAX_EXPRESSION = 10_000


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > _MAX_EXPRESSION:
        raise TraitError(f"{name} must be some text, of at most {_MAX_EXPRESSION:,} characters, not {value!r:.80}.")
    return value.strip()


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 < int(value) < 2**31:
        raise TraitError(f"{name} must be a whole number from 1, not {value!r}.")
    return int(value)


def _view(name: str, value: Any) -> str | int:
    if value not in (*_VIEWS, *_VIEWS.values()):
        raise TraitError(f"{name} must be 'colors', 'arrows', 'x', 'y', 'z' or 'w', not {value!r}.")
    return _VIEWS.get(value, value)


def _pair(name: str, value: Any) -> list[float]:
    limits = (0, 1) if name == "pin" else (-3e38, 3e38)
    numbers = [finite(f"Each part of {name}", each, *limits) for each in value] if isinstance(value, Iterable) else []
    if len(numbers) != 2 or (name == "range" and numbers[0] >= numbers[1]):
        raise TraitError(f"{name} must be {'(x, y)' if name == 'pin' else '(low, high)'}, not {value!r}.")
    return numbers


_SETTINGS = {
    "expression": _text,
    "line": _count,
    "column": _count,
    "stage": _text,
    "view": _view,
    "range": _pair,
    "pin": _pair,
}


class InspectedWidget(PictureWidget):
    """Subclasses call `_send_inspector` when an editor shows, so that it opens with no help from the kernel."""

    inspector = Source(
        False,
        help="Whether the inspector is open. Give an expression, or a dict of expression, line, stage, view, range "
        "and pin, to say what it shows.",
    ).tag(sync=True)
    _inspector = Data(help="The inspector's bundle, once it may be needed.")

    def _stage_named(self, stage: str) -> str:
        """What the page calls a stage."""
        return stage

    def _checked_watch(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in given if name not in _SETTINGS]:
            raise TraitError(f"The inspector has no setting {unknown[0]!r}. It has {', '.join(_SETTINGS)}.")
        watch = {name: _SETTINGS[name](name, value) for name, value in given.items() if value is not None}
        is_pythons = "stage" in watch and "inspector" not in self._reported
        return watch | {"stage": self._stage_named(given["stage"])} if is_pythons else watch

    @validate("inspector")
    def _check_inspector(self, proposal: Any) -> bool | dict[str, Any]:
        value = {"expression": proposal.value} if isinstance(proposal.value, str) else proposal.value
        if not isinstance(value, bool | Mapping | None):
            raise TraitError(f"inspector must be True, False, an expression or a dict, not {value!r}.")
        return (self._checked_watch(value) or True) if isinstance(value, Mapping) else bool(value)

    def _send_inspector(self) -> None:
        _, self._inspector = bundle("inspector")

    def _inspect(self, time: float, size: Any, **watch: Any) -> NDArray[Any]:
        from nbsky.output import copies

        self._check_open("inspect")
        _text("expression", watch["expression"])
        checked, time = self._checked_watch(watch), finite("time", time, 0, self._latest_time)
        with copies.opened(copies.snapshot(self), size) as copy:
            reply, data = copy.inspect(checked, time)
        if "refusal" in reply:
            raise ValueError(f"nbsky cannot inspect {watch['expression']!r}. {reply['refusal']}")
        return unpacked(data, reply)[0]
