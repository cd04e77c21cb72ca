"""Labelled points on a sky."""

from dataclasses import dataclass

from traitlets import TraitError

from nbsky.widgets.base.traits import finite, hex_color
from nbsky.widgets.skybox.viewpoint import wrapped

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
