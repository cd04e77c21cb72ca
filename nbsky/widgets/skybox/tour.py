"""A stop on a tour."""

from dataclasses import dataclass
from typing import Any

from nbsky.sky import Sky
from nbsky.widgets.base.traits import finite
from nbsky.widgets.skybox.camera import wrapped


@dataclass(frozen=True)
class Stop:
    """One stop of a tour, for `Skybox.play`.

    The camera eases to its direction over `duration` seconds, fading to `sky` if one is given. Then it stays for `hold`
    seconds. `caption` is plain text along the bottom.
    """

    yaw: float
    pitch: float = 0
    fov: float | None = None
    sky: Any = None
    caption: str = ""
    duration: float = 2
    hold: float = 2

    def __post_init__(self) -> None:
        vars(self).update(
            yaw=wrapped(finite("yaw", self.yaw)),
            pitch=finite("pitch", self.pitch, -90, 90),
            fov=None if self.fov is None else finite("fov", self.fov, 1, 360),
            sky=None if self.sky is None else Sky.open(self.sky),
            caption=str(self.caption),
            duration=finite("duration", self.duration, 0, 3600),
            hold=finite("hold", self.hold, 0, 3600),
        )
