"""The Layer class."""

from __future__ import annotations

import os
import weakref
from collections import abc
from collections.abc import Mapping
from functools import partial
from itertools import count as counter
from numbers import Integral
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from traitlets import Bool, HasTraits, Int, TraitError, Unicode, observe, validate

from nbsky.media.sequence import Sequence
from nbsky.sky import Sky
from nbsky.sky.arguments import count, extent
from nbsky.sky.data import SphereData
from nbsky.sky.io.fields import Data
from nbsky.sky.limits import check_pixels
from nbsky.sky.model.directions import rotation
from nbsky.sky.resample.field import Field
from nbsky.widgets.base.names import check_settable
from nbsky.widgets.base.picture import MAX_SECONDS
from nbsky.widgets.base.traits import Number, Source, finite, hex_color
from nbsky.widgets.layers import colors
from nbsky.widgets.layers.frames import Frames, LayerReel, are_alike, open_like
from nbsky.widgets.layers.packing import Key, Packer
from nbsky.widgets.layers.paint import Paint
from nbsky.widgets.layers.readings import are_measured
from nbsky.widgets.layers.strokes import Stroke, brush_angle, mask_of, path_through

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

#: The traits that a page's controls change.
TUNED = ("opacity", "visible", "vmin", "vmax", "decay", "brush_radius", "softness")
_PLACING = ("yaw", "pitch", "roll", "fov")
_PHOTO_FOV = 60
_ids = counter(1)


def _label(key: Any) -> int | None:
    """A label's number. That of a colour, such as "#804080" or (128, 64, 128), is 0xRRGGBB."""
    if isinstance(key, Integral):
        return int(key)
    if (
        isinstance(key, tuple)
        and len(key) == 3
        and all(isinstance(part, Integral) and 0 <= int(part) < 256 for part in key)
    ):
        return int.from_bytes(bytes(map(int, key)))
    color = hex_color(key) if isinstance(key, str) and key.startswith("#") else None
    return int(color[1:], 16) if color else None


class Layer(HasTraits):
    """Data, a picture or another sky on the sphere, for a skybox's `layers`. docs/layers.md has the details.

    Parameters
    ----------
    source
        A `Sky`, a .npy, .npz, .pfm or .pgm file, or anything that `Sky.open` takes, with its `layout` and `span`.
        A `Sequence` of such follows the skybox's `frame`.
    channel
        The name or number of one channel of a file or an array, such as "Z", or of one array of a .npz file.
    made_from
        "file" for data that was computed from the pixels of the sky's own file, which is then turned and placed as
        that file is. "sky" for data that was computed from the `Sky`, as by `equirect()`.
    cmap, vmin, vmax
        A colour map's name, a list of colours or a matplotlib colour map, and the values at its ends. For labels it may
        also be a dict of colours.
    labels
        Whether the values are labels, which are never mixed. One channel of integers is, unless it changes
        smoothly as depth does, or `vmin` or `vmax` is set. A dict names them, by their numbers or their colours.
    opacity
        From 0 to 1. By default 0.6, or 1 with `reveal`.
    reveal
        Show it only where the brush has been. `decay`, `brush_radius` and `softness` are as on `Reveal`.
    yaw, pitch, roll, fov
        Any of these makes the source a camera's picture, placed as `Sky.view` would take it.
    """

    name = Unicode(help="What the legend and the controls call it.")
    cmap = Source(colors.DEFAULT, help="A colour map's name or a list of colours. For labels, also a dict of colours.")
    vmin = Number(None, help="The value at the colour map's low end. None is the data's least, ignoring outliers.")
    vmax = Number(None, help="The value at the colour map's high end. None is the data's greatest, likewise.")
    made_from = Source(None, help="Whether the data was computed from the sky's 'file' or from the levelled 'sky'.")
    labels = Source(None, help="A dict of the labels' names, or whether the values are labels.")
    opacity = Number(0.6, 0, 1, help="How much it hides what is under it. With `reveal` it starts at 1.")
    visible = Bool(True, help="Whether it is drawn.")
    reveal = Bool(False, help="Whether it shows only where the brush has been.")
    decay = Number(0.98, 0, 1, help="The share of the trail left after 1/60 s; 1 never fades.")
    brush_radius = Number(0.12, 0.001, 2, help="Where paint ends, as a share of the picture's height.")
    softness = Number(0.6, 0, 1, help="The share of the radius over which paint thins out.")
    yaw = Number(0, help="Degrees that a photo's centre is to the right.")
    pitch = Number(0, -90, 90, help="Degrees that a photo's centre is above the horizon.")
    roll = Number(0, help="The roll of the camera that took a photo, in degrees, as in `Sky.view`.")
    fov = Number(_PHOTO_FOV, 0.01, 179, help="A photo's vertical field of view.")

    _repainted = Int(0, help="Rises with each change to the paint.")
    _refilled = Int(0, help="Rises each time that `data` is set.")
    _data: Data | None = None
    _frames: Frames | None = None
    _packer: Packer
    _sky: Sky | None = None
    _is_built = _guesses_labels = False

    def __init__(
        self,
        source: Any,
        cmap: Any = colors.DEFAULT,
        vmin: float | None = None,
        vmax: float | None = None,
        labels: bool | Mapping[Any, str] | abc.Sequence[str] | None = None,
        opacity: float | None = None,
        reveal: bool = False,
        *,
        channel: str | int | None = None,
        made_from: Literal["file", "sky"] | None = None,
        name: str = "",
        visible: bool = True,
        decay: float = 0.98,
        brush_radius: float = 0.12,
        softness: float = 0.6,
        yaw: float | None = None,
        pitch: float | None = None,
        roll: float | None = None,
        fov: float | None = None,
        layout: str = "auto",
        span: float | abc.Sequence[float] | None = None,
    ) -> None:
        super().__init__()
        placing = {
            key: value for key, value in zip(_PLACING, (yaw, pitch, roll, fov), strict=True) if value is not None
        }
        if placing and (isinstance(source, Sky) or layout != "auto" or span is not None):
            raise TypeError("yaw, pitch, roll and fov place a camera's picture. To turn a sky, use sky.rotated().")
        if isinstance(source, Sky) and (channel is not None or made_from == "file"):
            raise TypeError("channel and made_from='file' are for an array or a file, not a Sky.")
        follows = made_from == "file"
        self._opening: dict[str, Any] = {
            **{"layout_name": layout, "span": extent(span), "channel": channel, "any_shape": follows},
            **{"is_photo": bool(placing), "is_exact": follows or labels not in (None, False)},
        }
        self._take(Sky.open(source, layout, span=span) if isinstance(source, Sky) else source)
        self._id = str(next(_ids))
        self._paint = Paint()
        self._boxes: weakref.WeakSet[Any] = weakref.WeakSet()
        traits = {
            "name": name or (Path(source).stem if isinstance(source, str | os.PathLike) else ""),
            **{"vmin": vmin, "vmax": vmax, "labels": labels, "made_from": made_from},
            **{"cmap": cmap, "visible": visible, "reveal": reveal},
            "opacity": opacity if opacity is not None else 1 if reveal else 0.6,
            **{"decay": decay, "brush_radius": brush_radius, "softness": softness},
        }
        for key, value in (traits | placing).items():
            setattr(self, key, value)
        self._is_built = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_built:
            check_settable(
                self, name, value, lambda: ["data", *(each for each in self.trait_names() if each[0] != "_")]
            )
        super().__setattr__(name, value)

    @property
    def data(self) -> Any:
        """What it shows: an array, six faces by name, a Sky or a Sequence. Assign any source, as often as you like.

        It keeps its colours, its range, its opacity and its paint.
        """
        if self._frames or self._sky:
            return self._frames.sequence if self._frames else self._sky
        return self.faces() if self._field.shape == "cube" else np.squeeze(self._field.values).copy()

    @data.setter
    def data(self, source: Any) -> None:
        before = dict(vars(self))
        try:
            self._take(source)
            if self._sky and (self.labels or self.made_from == "file" or self._opening["is_photo"]):
                raise TraitError("This layer shows data, and a Sky holds colours. Pass an array, or make a new Layer.")
            if self._guesses_labels and self.labels and self._field.values.dtype.kind == "f":
                self.labels = None
            self._shown()
        except BaseException:
            self.__dict__ = before
            raise
        self._refilled += 1

    def _take(self, source: Any) -> None:
        earlier, opening = None if self._frames else self._data, self._opening
        self._frames, self._is_given_sky = None, isinstance(source, Sky)
        if isinstance(source, Sequence):
            layout, span = source._options["layout"], source._options["span"]
            own = {"layout_name": layout} if opening["layout_name"] == "auto" else {}
            own |= {"span": opening["span"] or extent(span), "is_exact": True}
            self._frames = Frames(source, partial(open_like, opening | own))
            opened = self._frames.first
        elif isinstance(source, Sky):
            self._data, self._sky = None, source
            return
        else:
            # In a loop, a picture is quicker to send as data than as a sky.
            is_quick = self._is_built and getattr(source, "dtype", None) == np.uint8
            opened = open_like(opening | {"is_exact": True} if is_quick else opening, source, earlier)
        self._data, self._sky = (opened, None) if isinstance(opened, Data) else (None, Sky(opened))
        if self._data:
            is_alike = earlier and not self._frames and are_alike(earlier, self._data)
            key = self._packer.key if is_alike else Key(self._frames.survey if self._frames else tuple)
            self._packer = Packer(self._data, key)

    @validate("labels")
    def _check_labels(self, proposal: Any) -> bool | dict[int, str]:
        labels = proposal.value
        self._guesses_labels = labels is None
        if labels is None:
            return self._seems_labels()
        if isinstance(labels, list | tuple):
            labels = dict(enumerate(labels))
        if isinstance(labels, Mapping) and None not in (keys := list(map(_label, labels))):
            labels = dict(zip(keys, map(str, labels.values()), strict=True)) or True
        elif not isinstance(labels, bool | np.bool_):
            raise TraitError(f"labels must be True, False or names such as {{1: 'road', 7: 'car'}}, not {labels!r}.")
        if labels and not self._data:
            raise TraitError("A Sky holds colours, not labels. Pass the array or the file itself.")
        return labels if isinstance(labels, dict) else bool(labels)

    def _seems_labels(self) -> bool:
        data = self._data
        if (
            not data
            or data.field.values.shape[2] > 1
            or data.field.values.dtype.kind not in "biu"
            or data.stored.is_lossy
        ):
            return False
        has_range = self.vmin is not None or self.vmax is not None
        return data.stored.palette is not None or not (has_range or are_measured(data.field.values[..., 0]))

    @observe("vmin", "vmax")
    def _guess_again(self, change: Any) -> None:
        if self._guesses_labels and self.labels:
            self.labels = self._seems_labels()
            self._guesses_labels = True

    @validate("made_from")
    def _check_made_from(self, proposal: Any) -> str | None:
        if proposal.value not in (None, "file", "sky"):
            raise TraitError(f"made_from must be 'file' or 'sky', not {proposal.value!r}.")
        if proposal.value == "file" and (not self._data or self._field.shape == "photo"):
            raise TraitError(
                "made_from='file' is for data on the sphere. Pass it to Layer() with the array or the file."
            )
        return proposal.value

    @validate("cmap")
    def _check_cmap(self, proposal: Any) -> Any:
        cmap = colors.DEFAULT if proposal.value is None else proposal.value
        if not (isinstance(cmap, str) and cmap == colors.DEFAULT):
            colors.check(cmap, bool(self.labels))
        return cmap

    @validate(*_PLACING)
    def _check_placing(self, proposal: Any) -> float:
        if not self._data or self._data.field.shape != "photo":
            raise TraitError(f"{proposal.trait.name} places a camera's picture: make one with Layer(photo, fov=60).")
        return proposal.value

    @observe("decay")
    def _note_fading(self, change: Any) -> None:
        if change.old == 1:
            self._paint.start_fading()
            self._repainted += 1

    # As on Sky.

    @property
    def layout(self) -> str:
        """The name of the layout that it was read from, or "photo"."""
        return self._data.layout if self._data else self._converter.layout

    def view(
        self,
        yaw: float = 0,
        pitch: float = 0,
        fov: float = 75,
        size: tuple[int, int] = (640, 360),
        roll: float = 0,
        projection: str = "perspective",
    ) -> np.ndarray:
        """What a camera sees, in the data's own type and values. Where there is none, floats are NaN and integers 0."""
        return self._converter.view(yaw, pitch, fov, size, roll, projection)

    def faces(self, size: int | None = None) -> dict[str, np.ndarray]:
        """Front, right, back, left, up and down; by default at the data's own detail."""
        return self._converter.faces(size)

    def equirect(self, width: int | None = None) -> np.ndarray:
        """The whole sphere as a 2:1 panorama; by default at the data's own detail."""
        return self._converter.equirect(width)

    def sample(self, yaw: ArrayLike, pitch: ArrayLike) -> np.ndarray:
        """The values in directions that broadcast together."""
        return self._converter.sample(yaw, pitch)

    @property
    def _converter(self) -> Any:
        if self._sky:
            return self._sky
        box = next(iter(self._boxes), None)
        field = self._frames[box.frame].field if self._frames and box else self._field
        return SphereData(self._placed(field, box and box.sky), smooth=not self.labels)

    @property
    def _field(self) -> Field:
        assert self._data
        return self._data.field

    def _placed(self, field: Field, sky: Sky | None) -> Field:
        """`sky` is the one that it lies over."""
        if self.made_from == "file" and sky and self._data and not self._data.is_placed:
            is_part = field.shape == "panorama" and not sky._atlas.is_cube
            return field._replace(turn=sky._atlas.turn, span=sky._atlas.span if is_part else field.span)
        if field.shape != "photo":
            return field
        return field._replace(turn=rotation(self.yaw, self.pitch, self.roll).T, fov=self.fov)

    # The brush.

    def stroke(self, points: Any, duration: float = 0) -> None:
        """Paint through `points`, each (yaw, pitch), with the brush at its present size on screen.

        With a `duration` it is drawn over that many seconds, after any other such strokes.
        """
        self._brush(points, finite("duration", duration, 0, MAX_SECONDS), erases=False)

    def erase(self, points: Any) -> None:
        """Take paint away along `points`, as `stroke` would put it there."""
        self._brush(points, 0, erases=True)

    def _brush(self, points: Any, seconds: float, erases: bool) -> None:
        if not self.reveal:
            raise ValueError("Only a layer with reveal=True has a brush.")
        lens = next(((box.fov, box.projection) for box in self._boxes), (75, "perspective"))
        if path := path_through(points):
            self._paint.add(Stroke(path, brush_angle(self.brush_radius, *lens), self.softness, seconds, erases))
            self._repainted += 1

    def clear(self) -> None:
        """Wipe the trail."""
        self._paint.clear()
        self._repainted += 1

    def undo(self) -> None:
        """Take back the last stroke, erasure or clearing, or the fade that a lower `decay` began."""
        step = self._paint.undo()
        if step and step.is_fade:
            self.decay = 1
        self._repainted += 1

    def mask(self, width: int = 1024) -> np.ndarray:
        """The paint as a float32 panorama from 0 to 1, faded as far as a page has shown it to. It needs no page."""
        across = count("width", width)
        check_pixels("The mask", (across, max(1, across // 2)))
        return mask_of(self._paint.showing(), across)

    # For a skybox.

    def _tuning(self) -> dict[str, Any]:
        """The traits that its controls change."""
        return {name: getattr(self, name) for name in TUNED}

    def _may_lie_off(self, sky: Sky) -> bool:
        """Whether it matters what it was made from, and that has not been said."""
        if self._sky:
            is_plain = not self._sky._atlas.is_turned and not self._is_given_sky and not self._sky._atlas.is_cube
        else:
            is_plain = self._data is not None and not self._data.is_placed and self._field.shape == "panorama"
        return self.made_from is None and is_plain and sky._atlas.is_levelled

    def _shown(self, sky: Sky | None = None) -> tuple[dict[str, Any], Any]:
        """The `Description` in `frontend/widgets/skybox/layers/description.ts`, and what is needed to draw it."""
        common = {"id": self._id, "name": self.name, "reveal": self.reveal}
        if self._sky:
            return common | {"kind": "sky", "span": list(self._sky.span)}, self._sky
        if self.labels and self._packer.has_labels:
            pack, ends = methodcaller("labels", self.cmap, self.labels), None
        elif self._field.values.shape[2] > 1:
            pack, ends = methodcaller("picture", self.vmin, self.vmax), (self.vmin, self.vmax)
        else:
            pack, ends = methodcaller("values", self.cmap), None
        description, content = pack(self._packer)
        if self._frames:
            content = LayerReel(self._frames, self._packer, pack, (description["kind"], ends))
            description |= {"moves": True}
        field = self._placed(self._packer.field, sky)
        shape = {"shape": field.shape, "size": field.values.shape[1::-1], "span": field.span, "fov": field.fov}
        return common | description | shape | {"turn": field.turn.T.ravel().tolist()}, content  # By columns, as in GL.

    def __repr__(self) -> str:
        if not self._data:
            return f"<Layer {self._sky!r}>"
        values = self._field.values
        kind = "labels" if self.labels else "values" if values.shape[2] == 1 else f"{values.shape[2]} channels"
        return f"<Layer {self.layout}, {kind}, {values.dtype}>"
