"""A layer's data on its way to the browser. `frontend/layers/data.ts` unpacks it."""

import zlib
from functools import cached_property

import numpy as np

from nbsky.sky import SkyError
from nbsky.sky.flat_picture import FlatPicture
from nbsky.sky.io.formats.arrays import to_bytes
from nbsky.sky.io.formats.levels import stored_white
from nbsky.sky.model.raster import Raster
from nbsky.sky.resample.field import Field

#: The most texels on a side that go to the screen. Python's conversions always use all.
MAX_SIDE = 8192
MAX_LABELS = 65_536


class Numbers:
    """One channel as bytes or 32-bit floats. Labels travel as their places in `labels`."""

    def __init__(self, field: Field, is_labels: bool) -> None:
        self.field = field.reduced(MAX_SIDE)
        self._all, self._is_labels = field.values, is_labels

    @cached_property
    def labels(self) -> list[int]:
        values = self._all.ravel()
        starts = values[np.r_[True, values[1:] != values[:-1]]]  # A mask has few runs, and sorting is slow.
        labels = np.unique(starts[np.isfinite(starts)])
        if len(labels) > MAX_LABELS:
            raise SkyError(f"A layer shows at most {MAX_LABELS:,} labels, not {len(labels):,}. Pass labels=False.")
        return [int(label) if label == int(label) else label for label in labels.tolist()]

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest finite value."""
        known = self._all[np.isfinite(self._all)]
        return (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)

    @property
    def offset(self) -> float:
        """What is taken from each value first. Far from zero, 32 bits would not tell neighbours apart."""
        low, high = self.extent
        return low if self._all.itemsize > 2 and abs(low) > 1000 * (high - low) else 0.0

    @cached_property
    def packed(self) -> tuple[str, bytes]:
        """The type, and the deflated bytes: every number's first, then every number's second, which packs tighter."""
        values = self.field.values[..., 0]
        if self._is_labels:
            # NaN sorts last, and so gets the place after the last label, which has no colour.
            places = np.searchsorted(np.array(self.labels, values.dtype), values)
            numbers = places.astype("u1" if places.max() < 256 else "<f4")
        else:
            with np.errstate(over="ignore"):
                numbers = (values - np.float64(self.offset) if self.offset else values).astype("<f4")
        planes = np.ascontiguousarray(numbers).view("u1").reshape(-1, numbers.itemsize).T
        return numbers.dtype.str[1:], zlib.compress(planes.tobytes(), 1)


def as_picture(field: Field, low: float | None, high: float | None) -> FlatPicture:
    """Several channels as colour, already multiplied by its alpha so that filtering leaves no dark fringe."""
    values = field.values
    has_alpha = values.shape[2] == 4 or (values.shape[2] == 2 and values.dtype.kind != "f")
    color, alpha = (values[..., :-1], values[..., -1:]) if has_alpha else (values, np.ones((1, 1, 1), bool))
    if values.dtype == np.uint8 and low is None and high is None and not has_alpha:
        return FlatPicture(Raster.holding("The layer", values), False)
    is_known = np.isfinite(color).all(axis=2, keepdims=True)
    least, most = (float(end(color, where=is_known, initial=0)) for end in (np.min, np.max))
    white = (
        stored_white("The layer", [color]) if color.dtype.kind != "f" and 0 <= least <= most < 2**16 else max(most, 1)
    )
    low, high = least if low is None else low, white if high is None else high
    opacity = to_bytes(alpha, 255 if alpha.dtype == np.uint8 else max(np.nanmax(alpha), 1))[..., :1] * is_known
    shown = np.nan_to_num((color.astype(np.float32) - low) / (high - low or 1)).clip(0, 1) * opacity
    if shown.shape[2] == 2:
        shown = np.pad(shown, ((0, 0), (0, 0), (0, 1)))
    return FlatPicture(Raster.holding("The layer", np.dstack([to_bytes(shown, 255), opacity])), False)
