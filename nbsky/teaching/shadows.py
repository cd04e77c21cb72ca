"""The figure that shows a shadow map."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ipywidgets import Layout
from traitlets import Bool, Unicode

from nbsky.teaching.figure import Figure
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.traits import Number, Pixels, drawn


class ShadowMap(Figure):
    """A scene under a directional light, beside the depths that the light's own camera sees."""

    light_yaw = drawn(Number(-115, -180, 180, help="The direction of the light, in degrees."))
    light_pitch = drawn(Number(42, 5, 90, help="Its height above the horizon, in degrees."))
    extent = drawn(Number(4.5, 0.5, 20, help="Half the width of the light's box."))
    map_size = drawn(Pixels(512, 16, 2048, help="The side of the shadow map, in texels."))
    bias = drawn(Number(0.06, 0, 2, help="How much nearer the light a surface must be to cast a shadow."))
    soften = drawn(Bool(False, help="Average the answers of nine texels."))

    _kind = Unicode("ShadowMap").tag(sync=True)
    _all_controls: ClassVar = [
        Control("light_yaw", (-180, 180, 1)),
        Control("light_pitch", (5, 90, 1)),
        Control("extent", (1, 12, 0.1)),
        Control("map_size", (32, 1024, 32)),
        Control("bias"),
        Control("soften"),
    ]
    _orbit_yaw = drawn(Number(-25))
    _orbit_pitch = drawn(Number(32))

    def __init__(
        self,
        *,
        light_yaw: float = -115,
        light_pitch: float = 42,
        extent: float = 4.5,
        map_size: int = 512,
        bias: float = 0.06,
        soften: bool = False,
        only: Sequence[str] | None = None,
        width: int | None = None,
        height: int = 320,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        super().__init__(
            light_yaw=light_yaw,
            light_pitch=light_pitch,
            extent=extent,
            map_size=map_size,
            bias=bias,
            soften=soften,
            only=only,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
        )
