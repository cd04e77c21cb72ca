"""The figure that builds the reveal one refinement at a time."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from ipywidgets import Layout
from traitlets import Bool, Unicode

from nbsky.teaching.figure import Figure
from nbsky.widgets.base.capture import MAX_SIDE
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.traits import Number, Pixels, drawn, finite

#: Frames for one command. They all run before the page next draws.
MAX_FRAMES = 1200


class RevealStages(Figure):
    """The reveal beside its trail texture, with a switch for each refinement.

    A pointer draws by itself until yours comes over the canvas. The defaults have every refinement on.
    """

    height = Pixels(260, 16, MAX_SIDE, help="The picture's height in CSS pixels.").tag(sync=True)
    segments = drawn(Bool(True, help="Join each position to the last, instead of stamping dots."))
    snap = drawn(Bool(True, help="Start afresh where the pointer comes in."))
    round_brush = drawn(Bool(True, help="Correct distances for the canvas's aspect ratio."))
    halo = drawn(Bool(True, help="Darken the edge of a stroke."))
    grain = drawn(Number(0.5, 0, 1, help="How strong the film grain is."))
    mask_grain = drawn(Bool(True, help="Add grain only where the picture is revealed."))
    float_trail = drawn(Bool(True, help="Keep the trail in floats, instead of 8 bits."))
    per_second = drawn(Bool(True, help="Fade by the time that has passed, instead of once a frame."))
    frame_rate = drawn(Pixels(60, 10, 240, help="The frames a second of the screen to imitate."))
    decay = drawn(Number(0.98, 0, 1, help="The share of the trail left after 1/60 s."))
    demo = Bool(True, help="Let a pointer draw by itself.").tag(sync=True)
    paused = Bool(False, help="Stop the clock.").tag(sync=True)

    _kind = Unicode("RevealStages").tag(sync=True)
    _all_controls: ClassVar = [
        *map(Control, ["segments", "snap", "round_brush", "halo", "mask_grain", "float_trail", "per_second"]),
        Control("grain", (0, 1, 0.05)),
        Control("frame_rate", (15, 240, 15)),
        Control("demo"),
        Control("paused"),
    ]

    def __init__(
        self,
        *,
        segments: bool = True,
        snap: bool = True,
        round_brush: bool = True,
        halo: bool = True,
        grain: float = 0.5,
        mask_grain: bool = True,
        float_trail: bool = True,
        per_second: bool = True,
        frame_rate: int = 60,
        decay: float = 0.98,
        demo: bool = True,
        paused: bool = False,
        only: Sequence[str] | None = None,
        width: int | None = None,
        height: int = 260,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        super().__init__(
            segments=segments,
            snap=snap,
            round_brush=round_brush,
            halo=halo,
            grain=grain,
            mask_grain=mask_grain,
            float_trail=float_trail,
            per_second=per_second,
            frame_rate=frame_rate,
            decay=decay,
            demo=demo,
            paused=paused,
            only=only,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
        )

    def stroke(self, points: Any) -> None:
        """Bring a pointer in, move it to one (x, y) a frame, from 0 to 1 from the top left, and take it away."""
        path = np.asarray(points, float)
        if path.ndim != 2 or path.shape[1] != 2 or len(path) > MAX_FRAMES or not np.isfinite(path).all():
            raise ValueError(f"points must be up to {MAX_FRAMES:,} pairs of numbers, such as [(0.2, 0.5), (0.8, 0.5)].")
        self._command("stroke", self._pinned(), points=path.tolist())

    def step(self, frames: int = 1) -> None:
        """Let the trail fade for some frames."""
        self._command("step", self._pinned(), frames=round(finite("frames", frames, 0, MAX_FRAMES)))

    def clear(self) -> None:
        """Wipe the trail."""
        self._command("clear")
