"""A layer whose data changes: a Sequence, or arrays in a loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from nbsky.digests import digest
from nbsky.media.reel import Reel
from nbsky.media.sequence import Sequence
from nbsky.sky import SkyError
from nbsky.sky.io.fields import Data, open_data
from nbsky.sky.layout.table import SHEETS
from nbsky.sky.model.wire import Part
from nbsky.widgets.layers.packing import Packed, Packer

#: The range and the labels come from evenly spaced frames: as many as hold this many values, within these bounds.
_VALUES, _FEWEST, _MOST = 64e6, 8, 200


def open_like(options: dict[str, Any], source: Any, earlier: Data | None) -> Any:
    """`open_data`. A cube sheet keeps the layout that was found before, which one frame's pixels may not show."""
    if earlier and earlier.layout in (each.name for each in SHEETS) and options["layout_name"] == "auto":
        with suppress(SkyError):
            known: dict[str, Any] = options | {"layout_name": earlier.layout}
            return open_data(source, **known)
    return open_data(source, **options)


def are_alike(one: Data, other: Data) -> bool:
    """Whether the same range or labels can suit both."""
    a, b = one.field.values, other.field.values
    return a.shape[2] == b.shape[2] and (a.shape[2] == 1 or a.dtype == b.dtype)


class Frames:
    """`open_frame` is `open_like`, with its options."""

    def __init__(self, sequence: Sequence, open_frame: Callable[[Any, Data | None], Data]) -> None:
        self.sequence, self._open = sequence, open_frame
        faults = []
        for index in range(min(len(sequence), _FEWEST)):
            try:
                self.first = open_frame(sequence._source(index), None)
                return
            except SkyError as error:
                faults.append(error)
        raise faults[0]

    def __getitem__(self, index: int) -> Data:
        data = self._open(self.sequence._source(index), self.first)
        if (shape := data.field.values.shape) != self.first.field.values.shape:
            name, usual = self.sequence._name(index), self.first.field.values.shape
            raise SkyError(f"The layer's frame {name} has shape {shape}, and the first has {usual}. Make them alike.")
        return data

    def survey(self) -> Iterator[Data]:
        """Some frames from all through it."""
        count = int(np.clip(_VALUES / self.first.field.values.size, _FEWEST, _MOST))
        for index in np.unique(np.linspace(0, len(self.sequence) - 1, count).round().astype(int)).tolist():
            with suppress(SkyError):  # The page names it when it gets there.
                yield self[index]


class LayerReel(Reel):
    """`pack` is how the layer packs its first frame, and `manner` tells that from other ways."""

    def __init__(self, frames: Frames, packer: Packer, pack: Callable[[Packer], Packed], manner: object) -> None:
        self._frames, self._packer, self._pack = frames, packer, pack
        self.name, self.timing = frames.sequence._title, frames.sequence._timing
        self.fingerprint = digest(frames.sequence._fingerprint, packer.key.id, manner)

    def _part(self, kind: str, number: int) -> Part:
        description, content = self._pack(self._packer.of(self._frames[number]))
        note, data = content.part()
        # It may have labels that were not known when the layer was described.
        return Part(note | {name: description[name] for name in ("labels", "colors") if "labels" in description}, data)
