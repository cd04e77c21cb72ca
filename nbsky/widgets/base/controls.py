"""The sliders and switches under a picture. `frontend/ui/controls.ts` draws them."""

import math
from dataclasses import dataclass
from typing import Any

from traitlets import Bool, HasTraits

from nbsky.widgets.base.traits import BoolOrColor, Choice, Pixels


@dataclass(frozen=True)
class Control:
    """A control for a trait: a checkbox for a Bool, buttons or a `menu` for a Choice, and otherwise a slider."""

    trait: str
    #: A slider's lowest value, highest value and step.
    track: tuple[float, float, float] = (0, 1, 0.01)
    menu: bool = False
    #: For a trait whose name is too long to fit.
    label: str = ""

    def describe(self, widget: HasTraits) -> dict[str, Any]:
        trait: Any = widget.traits()[self.trait]
        names = {"trait": self.trait, "label": self.label or self.trait.replace("_", " "), "help": trait.help}
        if isinstance(trait, Bool | BoolOrColor):
            return names | {"kind": "checkbox"}
        if isinstance(trait, Choice):
            return names | {"kind": "menu" if self.menu else "buttons", "options": trait.words}
        limits = {name: limit for name in ("low", "high") if math.isfinite(limit := getattr(trait, name))}
        track = dict(zip(("min", "max", "step"), self.track, strict=True))
        return names | {"kind": "slider", "whole": isinstance(trait, Pixels)} | track | limits
