"""The figure that takes a skybox apart."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ipywidgets import Layout
from traitlets import Bool, Unicode, validate

from nbsky.sky import Sky
from nbsky.teaching.figure import Figure
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.traits import Choice, Number, Pixels, Source, drawn
from nbsky.widgets.transport import opening


class SkyboxAnatomy(Figure):
    """A skybox seen from outside, beside the view of the camera inside it.

    `sky` is a Sky, anything that `Sky.open` takes, or None for daylight. The defaults draw it correctly.
    """

    sky = Source(None, help="The sky on the box's walls. It takes anything that `Sky.open` does.")
    yaw = drawn(Number(15, -180, 180, help="Degrees that the camera looks to the right."))
    pitch = drawn(Number(12, -90, 90, help="Degrees that it looks up."))
    fov = drawn(Number(65, 10, 120, help="Its vertical field of view, in degrees."))
    walk = drawn(Number(0, 0, 18, help="How far it has gone along the jetty."))
    method = drawn(Choice("six quads", "one cube", help="Six flat textures, or one cube texture."))
    follow_camera = drawn(Bool(True, help="Keep the box centred on the camera."))
    depth_test = drawn(Bool(False, help="Give the box a depth, like any other object."))
    scale = drawn(Choice("halfway", "near", "far", help="Where the walls are, between the clipping planes."))
    sampling = drawn(Choice("wrap", "clamp", help="What a quad reads beyond the edge of its texture."))
    inset = drawn(Bool(True, help="Pull each quad's UVs in by 1 / (1.5 x texture size)."))
    texture_size = drawn(Pixels(256, 8, 1024, help="The side of one face, in texels."))

    _kind = Unicode("SkyboxAnatomy").tag(sync=True)
    _all_controls: ClassVar = [
        Control("yaw", (-180, 180, 1)),
        Control("pitch", (-90, 90, 1)),
        Control("fov", (10, 120, 1)),
        Control("walk", (0, 18, 0.1)),
        *map(Control, ["method", "scale", "follow_camera", "depth_test", "sampling", "inset"]),
        Control("texture_size", (16, 512, 16)),
    ]
    _sky = drawn(Unicode())
    _orbit_yaw = drawn(Number(-32))
    _orbit_pitch = drawn(Number(24))

    def __init__(
        self,
        sky: Any = None,
        *,
        yaw: float = 15,
        pitch: float = 12,
        fov: float = 65,
        walk: float = 0,
        method: str = "six quads",
        follow_camera: bool = True,
        depth_test: bool = False,
        scale: str = "halfway",
        sampling: str = "wrap",
        inset: bool = True,
        texture_size: int = 256,
        only: Sequence[str] | None = None,
        width: int | None = None,
        height: int = 320,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        super().__init__(
            yaw=yaw,
            pitch=pitch,
            fov=fov,
            walk=walk,
            method=method,
            follow_camera=follow_camera,
            depth_test=depth_test,
            scale=scale,
            sampling=sampling,
            inset=inset,
            texture_size=texture_size,
            only=only,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
            sky=sky,
        )

    @validate("sky")
    def _open_sky(self, proposal: Any) -> Sky:
        return Sky.daylight(size=2048) if proposal.value is None else Sky.open(proposal.value)

    def _build(self) -> None:
        super()._build()
        self._send_sky()
        self.observe(self._send_sky, "sky")

    def _send_sky(self, change: Any = None) -> None:
        self._sky = str(self._assets.hold("sky", self.sky))
        opening.send_new_skies(self)
