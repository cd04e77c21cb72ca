"""A layer's data on its way to the browser. `frontend/widgets/skybox/layers/numbers.ts` unpacks it."""

import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, reduce
from itertools import chain, count
from typing import Any

import numpy as np

from nbsky.digests import digest
from nbsky.sky import SkyError
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.sky.io.fields import Data
from nbsky.sky.io.formats.arrays import to_bytes
from nbsky.sky.io.formats.levels import stored_white
from nbsky.sky.model.raster import Raster
from nbsky.sky.model.wire import Part
from nbsky.sky.resample.field import Field
from nbsky.widgets.layers import colors
from nbsky.widgets.layers.readings import usual_range

#: The most texels on a side that go to the screen. Python's conversions always use all.
MAX_SIDE = 8192
MAX_LABELS = 65_536
#: A mask with more colours has been blurred or compressed, and shows as a picture.
_MOST_COLORS = 4096
#: A layer's description, and what the page draws it from.
Packed = tuple[dict[str, Any], "FlatPicture | Numbers"]
_keys = count()


class Numbers:
    """One for each texel. They are packed only if they are sent: in a loop, many are not."""

    def __init__(self, make: Callable[[], np.ndarray], *identity: object) -> None:
        self._make, self.fingerprint = make, digest(*identity)

    def part(self) -> Part:
        numbers = self._make()
        note = {"format": numbers.dtype.str[1:], "width": numbers.shape[1], "height": numbers.shape[0]}
        return Part(note, _deflated(numbers))


class Key:
    """What a layer's colours stand for. It outlasts the data, so that each frame is read in the same way."""

    def __init__(self, survey: Callable[[], Iterable[Data]] = tuple) -> None:
        """`survey` gives a sequence's frames, which it is to suit as well as the first."""
        self.id, self.survey = next(_keys), survey
        self.range: tuple[list[float], list[bool]] | None = None
        self.ends: tuple[float, float] | None = None
        self.are_colors: bool | None = None
        #: It only grows, and at its end, so that numbers which are on their way still mean what they did.
        self.labels: np.ndarray | None = None
        self.lock = threading.Lock()


class Packer:
    """Packs one array once, however often its colours change."""

    def __init__(self, data: Data, key: Key) -> None:
        self.field = data.field.reduced(MAX_SIDE)
        self._data, self.key = data, key
        self._picture: tuple[tuple[float | None, float | None], FlatPicture] | None = None

    def of(self, data: Data) -> "Packer":
        """For other data of the same layer."""
        return Packer(data, self.key)

    def picture(self, low: float | None, high: float | None) -> Packed:
        if not self._picture or self._picture[0] != (low, high):
            jpeg = self._data.jpeg
            self._picture = (low, high), open_picture(jpeg) if jpeg else _as_picture(self.field, low, high, self.key)
        return {"kind": "picture"}, self._picture[1]

    def values(self, cmap: Any) -> Packed:
        description, content = self._values
        scale = colors.scale(colors.DEFAULT if isinstance(cmap, Mapping) else cmap)
        return description | {"kind": "values", "colors": scale.tobytes().hex()}, content

    def labels(self, cmap: Any, names: bool | dict[int, str]) -> Packed:
        content = self._places
        assert self.key.labels is not None
        labels = [int(label) if label == int(label) else label for label in self.key.labels.tolist()]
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
        return {"kind": "labels", "labels": listed, "colors": palette.tobytes().hex()}, content

    @cached_property
    def has_labels(self) -> bool:
        """Whether it has a number for each texel, or few enough colours to list."""
        values = self.field.values
        is_color = values.shape[2] > 2 and values.dtype == np.uint8
        return values.shape[2] == 1 or (is_color and len(_distinct(_numbered(values))) <= _MOST_COLORS)

    @property
    def _are_colors(self) -> bool:
        """A mask in grey may have been saved as RGB."""
        if self.key.are_colors is None:
            self.key.are_colors = any(_is_colored(each.field.values) for each in self._surveyed)
        return self.key.are_colors

    @property
    def _surveyed(self) -> Iterable[Data]:
        return chain([self._data], self.key.survey())

    @cached_property
    def _values(self) -> tuple[dict[str, Any], Numbers]:
        key, values = self.key, self.field.values
        # Data that starts blank, as a simulation's may, has no range to keep yet.
        if key.range is None or key.range[0][0] == key.range[0][1]:
            known = (each.field.values for each in self._surveyed if np.isfinite(each.field.values).any())
            ends, beyond = zip(*(list(map(usual_range, known)) or [usual_range(values)]), strict=True)
            seen = np.r_[np.ravel(ends), key.range[0] if key.range else []]
            key.range = [float(seen.min()), float(seen.max())], np.any(beyond, axis=0).tolist()
        (low, high), is_beyond = key.range
        # Far from zero, 32 bits would not tell neighbours apart.
        offset = low if abs(low) > 1000 * (high - low) else 0.0

        def numbers() -> np.ndarray:
            with np.errstate(over="ignore"):
                return (values - np.float64(offset) if offset else values).astype("<f4")

        return {"extent": [low, high], "beyond": is_beyond, "offset": offset}, Numbers(numbers, values, offset)

    def _labels_in(self, field: Field) -> np.ndarray:
        return _numbered(field.values) if self._are_colors else field.values[..., :1]

    @cached_property
    def _places(self) -> Numbers:
        """Labels travel as their places in the key's list. NaN has the last place that there is, and no colour."""
        key = self.key
        with key.lock:
            frames = self._surveyed if key.labels is None else [self._data]
            found = reduce(np.union1d, (_distinct(self._labels_in(each.field)) for each in frames))
            labels = found if key.labels is None else np.r_[key.labels, np.setdiff1d(found, key.labels)]
            if len(labels) > MAX_LABELS:
                raise SkyError(f"A layer shows at most {MAX_LABELS:,} labels, not {len(labels):,}. Pass labels=False.")
            key.labels = labels
        shown = self._labels_in(self.field)

        def places() -> np.ndarray:
            order, is_few = np.argsort(labels), len(labels) < 256
            listed = np.r_[order, 255 if is_few else MAX_LABELS].astype("u1" if is_few else "<f4")
            return listed[np.searchsorted(labels[order], shown)]

        return Numbers(places, shown, labels)


def _is_colored(values: np.ndarray) -> bool:
    return values.shape[2] > 1 and not (values.shape[2] == 3 and np.array_equal(values[..., :2], values[..., 1:]))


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


def _as_picture(field: Field, low: float | None, high: float | None, key: Key) -> FlatPicture:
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
    least, white = key.ends = key.ends or (least, white)
    low, high = least if low is None else low, white if high is None else high
    opacity = to_bytes(alpha, 255 if alpha.dtype == np.uint8 else max(np.nanmax(alpha), 1))[..., :1] * is_known
    shown = np.nan_to_num((color.astype(np.float32) - low) / (high - low or 1)).clip(0, 1) * opacity
    if shown.shape[2] == 2:
        shown = np.pad(shown, ((0, 0), (0, 0), (0, 1)))
    return FlatPicture(Raster.holding("The layer", np.dstack([to_bytes(shown, 255), opacity])), False)
