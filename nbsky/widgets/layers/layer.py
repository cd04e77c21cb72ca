"""The Layer class."""

from __future__ import annotations

import difflib
import os
import weakref
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count as counter
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from traitlets import Bool, HasTraits, Int, TraitError, Unicode, observe, validate

from nbsky.sky import Sky
from nbsky.sky.arguments import count, extent
from nbsky.sky.data import SphereData
from nbsky.sky.flat_picture import FlatPicture
from nbsky.sky.io.fields import Data, open_data
from nbsky.sky.limits import check_pixels
from nbsky.sky.model.directions import rotation
from nbsky.sky.resample.field import Field
from nbsky.widgets.base.picture import MAX_SECONDS
from nbsky.widgets.base.traits import Number, Source, finite
from nbsky.widgets.layers import colors
from nbsky.widgets.layers.packing import Packer
from nbsky.widgets.layers.paint import Paint
from nbsky.widgets.layers.strokes import Stroke, brush_angle, mask_of, path_through

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

#: The traits that a page's controls change.
TUNED = ("opacity", "visible", "vmin", "vmax", "decay", "brush_radius", "softness")
_PLACING = ("yaw", "pitch", "roll", "fov")
_PHOTO_FOV = 60
_ids = counter(1)


class Layer(HasTraits):
    """Data, a picture or another sky on the sphere, for a skybox's `layers`. docs/layers.md has the details.

    Parameters
    ----------
    source
        A `Sky`, a .npy file, or anything that `Sky.open` takes. `layout` and `span` are as for that.
    cmap, vmin, vmax
        A colour map's name, a list of colours or a matplotlib colour map, and the values at its ends. For labels it may
        also be a dict of colours.
    labels
        Whether the values are labels, which are never mixed. One channel of integers is. A dict names them.
    opacity
        From 0 to 1. By default 0.6, or 1 with `reveal`.
    reveal
        Show it only where the brush has been. `decay`, `brush_radius` and `softness` are as on `Reveal`.
    yaw, pitch, roll, fov
        Any of these makes the source a camera's picture, placed as `Sky.view` would take it.
    """

    name = Unicode(help="What the legend and the controls call it.")
    cmap = Source(colors.DEFAULT)
    vmin = Number(None, help="The value at the colour map's low end. None is the data's least.")
    vmax = Number(None, help="The value at its high end. None is the data's greatest.")
    labels = Source(None, help="A dict of the labels' names, or whether the values are labels.")
    opacity = Number(0.6, 0, 1)
    visible = Bool(True)
    reveal = Bool(False, help="Whether it shows only where the brush has been.")
    decay = Number(0.98, 0, 1, help="The share of the trail left after 1/60 s; 1 never fades.")
    brush_radius = Number(0.12, 0.001, 2, help="Where paint ends, as a share of the picture's height.")
    softness = Number(0.6, 0, 1, help="The share of the radius over which paint thins out.")
    yaw = Number(0)
    pitch = Number(0, -90, 90)
    roll = Number(0)
    fov = Number(_PHOTO_FOV, 0.01, 179, help="A photo's vertical field of view.")

    _repainted = Int(0, help="Rises with each change to the paint.")
    _data: Data | None = None
    _sky: Sky | None = None
    _is_built = False

    def __init__(
        self,
        source: Any,
        cmap: Any = colors.DEFAULT,
        vmin: float | None = None,
        vmax: float | None = None,
        labels: bool | Mapping[int, str] | Sequence[str] | None = None,
        opacity: float | None = None,
        reveal: bool = False,
        *,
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
        span: float | Sequence[float] | None = None,
    ) -> None:
        super().__init__()
        placing = {
            key: value for key, value in zip(_PLACING, (yaw, pitch, roll, fov), strict=True) if value is not None
        }
        if placing and (isinstance(source, Sky) or layout != "auto" or span is not None):
            raise TypeError("yaw, pitch, roll and fov place a camera's picture. To turn a sky, use sky.rotated().")
        if isinstance(source, Sky):
            self._sky = Sky.open(source, layout, span=span)
        else:
            opened = open_data(source, layout, extent(span), bool(placing), labels not in (None, False))
            self._data, self._sky = (opened, None) if isinstance(opened, Data) else (None, Sky(opened))
        self._id = str(next(_ids))
        self._paint = Paint()
        self._boxes: weakref.WeakSet[Any] = weakref.WeakSet()
        traits = {
            "name": name or (Path(source).stem if isinstance(source, str | os.PathLike) else ""),
            "labels": labels,
            **{"cmap": cmap, "vmin": vmin, "vmax": vmax, "visible": visible, "reveal": reveal},
            "opacity": opacity if opacity is not None else 1 if reveal else 0.6,
            **{"decay": decay, "brush_radius": brush_radius, "softness": softness},
        }
        for key, value in (traits | placing).items():
            setattr(self, key, value)
        self._is_built = True

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_built and not name.startswith("_") and not hasattr(type(self), name):
            near = difflib.get_close_matches(name, self.trait_names(), n=1, cutoff=0.5)
            raise AttributeError(f"Layer has no {name!r} to set." + "".join(f" Did you mean {each}?" for each in near))
        super().__setattr__(name, value)

    @validate("labels")
    def _check_labels(self, proposal: Any) -> bool | dict[int, str]:
        labels = proposal.value
        if labels is None:
            values = self._data and self._data.field.values
            is_whole = values is not None and values.shape[2] == 1 and values.dtype.kind in "biu"
            return bool(is_whole and self._data and not self._data.stored.is_lossy)
        if isinstance(labels, list | tuple):
            labels = dict(enumerate(labels))
        if isinstance(labels, Mapping) and all(isinstance(key, Integral) for key in labels):
            labels = {int(key): str(value) for key, value in labels.items()} or True
        elif not isinstance(labels, bool | np.bool_):
            raise TraitError(f"labels must be True, False or names such as {{1: 'road', 7: 'car'}}, not {labels!r}.")
        if labels and not self._data:
            raise TraitError("A Sky holds colours, not labels. Pass the array or the file itself.")
        return labels if isinstance(labels, dict) else bool(labels)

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
        return self._sky or SphereData(self._placed(self._field), smooth=not self.labels)

    @property
    def _field(self) -> Field:
        assert self._data
        return self._data.field

    def _placed(self, field: Field) -> Field:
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

    def _shown(self) -> tuple[dict[str, Any], Sky | FlatPicture | bytes]:
        """The `Description` in `frontend/widgets/skybox/layers/description.ts`, and what is needed to draw it."""
        common = {"id": self._id, "name": self.name, "reveal": self.reveal}
        if self._sky:
            return common | {"kind": "sky", "span": list(self._sky.span)}, self._sky
        if self._field.values.shape[2] > 1:
            description, content = self._packer.picture(self.vmin, self.vmax)
        else:
            description, content = (
                self._packer.labels(self.cmap, self.labels) if self.labels else self._packer.values(self.cmap)
            )
        field = self._placed(self._packer.field)
        shape = {"shape": field.shape, "size": field.values.shape[1::-1], "span": field.span, "fov": field.fov}
        return common | description | shape | {"turn": field.turn.T.ravel().tolist()}, content  # By columns, as in GL.

    @cached_property
    def _packer(self) -> Packer:
        assert self._data
        return Packer(self._data)

    def __repr__(self) -> str:
        if not self._data:
            return f"<Layer {self._sky!r}>"
        values = self._field.values
        kind = "labels" if self.labels else "values" if values.shape[2] == 1 else f"{values.shape[2]} channels"
        return f"<Layer {self.layout}, {kind}, {values.dtype}>"
