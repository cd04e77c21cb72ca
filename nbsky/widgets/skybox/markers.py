"""Labelled points on a sky, and their way to a page and back."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from traitlets import TraitError

from nbsky.widgets.base.traits import finite, hex_color
from nbsky.widgets.skybox.camera import wrapped

MAX_MARKERS = 50_000
MARKERS_A_MESSAGE = 1000


@dataclass(frozen=True)
class Marker:
    """A dot in a direction. The label shows as plain text. A `draggable` one can be moved with the pointer."""

    yaw: float
    pitch: float
    label: str = ""
    color: str = "#ffb020"
    draggable: bool = False

    def __post_init__(self) -> None:
        color = hex_color(self.color)
        if color is None:
            raise TraitError(f"color must be a colour, such as '#ffb020' or 'red', not {self.color!r}.")
        vars(self).update(
            yaw=wrapped(finite("yaw", self.yaw)),
            pitch=finite("pitch", self.pitch, -90, 90),
            label=str(self.label),
            color=color,
            draggable=bool(self.draggable),
        )


def as_markers(given: Any) -> tuple[Marker, ...]:
    """What a skybox's `markers` was set to, checked."""
    markers = tuple(given) if isinstance(given, Iterable) else (None,)
    if not all(isinstance(marker, Marker) for marker in markers):
        raise TraitError("markers must be a list of nbsky.Marker(yaw, pitch, label).")
    if len(markers) > MAX_MARKERS:
        raise TraitError(f"A skybox shows at most {MAX_MARKERS:,} markers, not {len(markers):,}.")
    return markers


def _row(marker: Marker) -> tuple[Any, ...]:
    return marker.yaw, marker.pitch, marker.label, marker.color, marker.draggable


def send_markers(box: Any) -> None:
    """In parts, each a record, so that no message is large and a small change sends little."""
    before, parts = box._markers, math.ceil(len(box.markers) / MARKERS_A_MESSAGE)
    for part in range(max(parts, before["parts"])):
        rows = list(map(_row, box.markers[part * MARKERS_A_MESSAGE :][:MARKERS_A_MESSAGE])) or None
        if rows != box._records.get(f"_markers{part}"):
            box._publish({f"_markers{part}": rows})
    box._markers = {"parts": parts, "revision": before["revision"] + 1}


def find_equal(markers: Sequence[Marker], seen: Marker, index: int) -> int | None:
    """Where a marker that a page showed at `index` is in the list now. Python may have changed that meanwhile."""
    equal = (at for at, marker in enumerate(markers) if _row(marker) == _row(seen))
    return min(equal, key=lambda at: abs(at - index), default=None)


def find_dragged(markers: Sequence[Marker], seen: Marker, index: int) -> int | None:
    """The same, but it may also have been moved or relabelled where it stands, as by a callback on its last drag."""
    found = find_equal(markers, seen, index)
    if found is None and index < len(markers) and (there := markers[index]).draggable:
        return index if there.label == seen.label or (there.yaw, there.pitch) == (seen.yaw, seen.pitch) else None
    return found
