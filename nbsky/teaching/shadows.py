"""The figure that shows a shadow map."""

from typing import ClassVar

from traitlets import Bool

from nbsky.teaching.figure import Figure
from nbsky.widgets.stage.traits import Number, Pixels, drawn


class ShadowMap(Figure):
    """A scene under a directional light, beside the depths that the light's own camera sees."""

    light_yaw = drawn(Number(-115, -180, 180, help="The direction of the light, in degrees."))
    light_pitch = drawn(Number(42, 5, 90, help="Its height above the horizon, in degrees."))
    extent = drawn(Number(4.5, 0.5, 20, help="Half the width of the light's box."))
    map_size = drawn(Pixels(512, 16, 2048, help="The side of the shadow map, in texels."))
    bias = drawn(Number(0.06, 0, 2, help="How much nearer the light a surface must be to cast a shadow."))
    soften = drawn(Bool(False, help="Average the answers of nine texels."))

    _module = "teaching/figures/shadows.js"
    _controls: ClassVar = {
        "light_yaw": (-180, 180, 1),
        "light_pitch": (5, 90, 1),
        "extent": (1, 12, 0.1),
        "map_size": (32, 1024, 32),
        "bias": (0, 1, 0.01),
        "soften": None,
    }
    _orbit_yaw = drawn(Number(-25))
    _orbit_pitch = drawn(Number(32))
