"""A layer's data on its way to the browser. `frontend/widgets/skybox/layers/numbers.ts` unpacks it."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from nbsky.sky import SkyError
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.sky.io.fields import Data
from nbsky.sky.io.formats.arrays import to_bytes
from nbsky.sky.io.formats.levels import stored_white
from nbsky.sky.model.raster import Raster
from nbsky.sky.resample.field import Field
from nbsky.widgets.layers import colors
from nbsky.widgets.layers.readings import usual_range

#: The most texels on a side that go to the screen. Python's conversions always use all.
MAX_SIDE = 8192
MAX_LABELS = 65_536
#: A mask with more colours has been blurred or compressed, and shows as a picture.
_MOST_COLORS = 4096
#: A layer's description, and what the page draws it from.
Packed = tuple[dict[str, Any], FlatPicture | bytes]


class Packer:
    """Packs one layer's data once, however often its colours change."""

    def __init__(self, data: Data) -> None:
        self.field = data.field.reduced(MAX_SIDE)
        self._data = data
        self._picture: tuple[tuple[float | None, float | None], FlatPicture] | None = None

    def picture(self, low: float | None, high: float | None) -> Packed:
        if not self._picture or self._picture[0] != (low, high):
            jpeg = self._data.jpeg
            self._picture = (low, high), open_picture(jpeg) if jpeg else _as_picture(self.field, low, high)
        return {"kind": "picture"}, self._picture[1]

    def values(self, cmap: Any) -> Packed:
        description, content = self._values
        scale = colors.scale(colors.DEFAULT if isinstance(cmap, Mapping) else cmap)
        return description | {"kind": "values", "colors": scale.tobytes().hex()}, content

    def labels(self, cmap: Any, names: bool | dict[int, str]) -> Packed:
        labels, dtype, content = self._labels
        named = names if isinstance(names, dict) else {}
        if self._are_colors:
            palette = np.array([[*label.to_bytes(3), 255] if label >= 0 else [0] * 4 for label in labels], np.uint8)
            listed = [[f"#{label:06x}" if label >= 0 else "clear", named.get(label, "")] for label in labels]
        else:
            palette = colors.of_labels(cmap, labels, list(named), self._data.stored.palette)
            listed = [[str(label), named.get(label, "")] for label in labels]
            # 0 is a mask's background, unless it has been given a name or a colour.
            if 0 in labels and 0 not in named and not (isinstance(cmap, Mapping) and 0 in cmap):
                palette[labels.index(0)] = 0
        return {"kind": "labels", "dtype": dtype, "labels": listed, "colors": palette.tobytes().hex()}, content

    @cached_property
    def has_labels(self) -> bool:
        """Whether it has a number for each texel, or few enough colours to list."""
        values = self.field.values
        is_color = values.shape[2] > 2 and values.dtype == np.uint8
        return values.shape[2] == 1 or (is_color and len(_distinct(_numbered(values))) <= _MOST_COLORS)

    @cached_property
    def _are_colors(self) -> bool:
        """A mask in grey may have been saved as RGB."""
        values = self.field.values
        return values.shape[2] > 1 and not (values.shape[2] == 3 and np.array_equal(values[..., :2], values[..., 1:]))

    @cached_property
    def _values(self) -> tuple[dict[str, Any], bytes]:
        (low, high), beyond = usual_range(self._data.field.values)
        # Far from zero, 32 bits would not tell neighbours apart.
        offset = low if abs(low) > 1000 * (high - low) else 0.0
        with np.errstate(over="ignore"):
            numbers = (self.field.values - np.float64(offset) if offset else self.field.values).astype("<f4")
        return {"dtype": "f4", "extent": [low, high], "beyond": beyond, "offset": offset}, _deflated(numbers)

    @cached_property
    def _labels(self) -> tuple[list[int], str, bytes]:
        """They travel as their places in this list. NaN sorts last, so its place is past the end and has no colour."""
        whole, shown = (
            _numbered(each.values) if self._are_colors else each.values[..., :1]
            for each in (self._data.field, self.field)
        )
        labels = _distinct(whole)
        if len(labels) > MAX_LABELS:
            raise SkyError(f"A layer shows at most {MAX_LABELS:,} labels, not {len(labels):,}. Pass labels=False.")
        places = np.searchsorted(labels, shown)
        numbers = places.astype("u1" if places.max() < 256 else "<f4")
        listed = [int(label) if label == int(label) else label for label in labels.tolist()]
        return listed, numbers.dtype.str[1:], _deflated(numbers)


def _distinct(values: np.ndarray) -> np.ndarray:
    flat = values.ravel()
    starts = flat[np.r_[True, flat[1:] != flat[:-1]]]  # A mask has few runs, and sorting is slow.
    return np.unique(starts[np.isfinite(starts)])


def _numbered(pixels: np.ndarray) -> np.ndarray:
    """Each colour as 0xRRGGBB, or -1 where it is clear."""
    numbers = pixels[..., 0].astype(np.int32) << 16 | pixels[..., 1].astype(np.int32) << 8 | pixels[..., 2]
    return (np.where(pixels[..., 3], numbers, -1) if pixels.shape[2] == 4 else numbers)[..., None]


def _deflated(numbers: np.ndarray) -> bytes:
    """Every number's first byte, then every number's second, which packs tighter."""
    return zlib.compress(np.ascontiguousarray(numbers).view("u1").reshape(-1, numbers.itemsize).T.tobytes(), 1)


def _as_picture(field: Field, low: float | None, high: float | None) -> FlatPicture:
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
