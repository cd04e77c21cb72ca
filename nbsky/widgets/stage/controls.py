"""The panel of sliders and switches under a picture."""

from typing import Any

import ipywidgets

from nbsky.widgets.stage.sharing import reference
from nbsky.widgets.stage.synced import set_quietly


class Panel(ipywidgets.Box):
    """Stock ipywidgets controls, each bound to a trait of a stage.

    The binding runs in the browser (`frontend/stage/controls.js`), so it needs no kernel. It is not a jslink:
    there a slider would clamp and round the trait it follows, and two pages would fight.
    """

    children: Any

    def __init__(self, stage: Any) -> None:
        super().__init__(_dom_classes=["nbsky-controls"])
        self._stage = stage
        self._bound: dict[str, Any] = {}
        # Every control would otherwise bring a layout model of its own, and every slider a style.
        self._look = {"layout": self.layout, "style": ipywidgets.SliderStyle()}

    def slider(self, trait: str, low: float, high: float, step: float, label: str = "") -> None:
        decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
        options = {"min": low, "max": high, "step": step, "readout_format": f".{decimals}f"}
        self._add(ipywidgets.FloatSlider, trait, label, **options, **self._look)

    def checkbox(self, trait: str, label: str = "") -> None:
        self._add(ipywidgets.Checkbox, trait, label, indent=False, layout=self._look["layout"])

    def buttons(self, trait: str, words: tuple[str, ...], label: str = "") -> None:
        self._add(ipywidgets.ToggleButtons, trait, label, options=words, layout=self._look["layout"])

    def menu(self, trait: str, words: tuple[str, ...], label: str = "") -> None:
        self._add(ipywidgets.Dropdown, trait, label, options=words, **self._look)

    def _add(self, kind: type, trait: str, label: str, **options: Any) -> None:
        label = label or trait.replace("_", " ")
        tooltip = self._stage.traits()[trait].help or None
        control = kind(value=getattr(self._stage, trait), description=label, tooltip=tooltip, **options)
        self._bound[trait] = control
        self._stage.observe(self._follow, trait)

        def lead(change: Any) -> None:
            if not control._property_lock:  # Set by a program. A page reports to the stage itself.
                setattr(self._stage, trait, change.new)

        control.observe(lead, "value")

    def _follow(self, change: Any) -> None:
        control = self._bound[change.name]
        if isinstance(control, ipywidgets.ToggleButtons | ipywidgets.Dropdown):
            set_quietly(control, index=control.options.index(change.new))
        elif isinstance(control, ipywidgets.FloatSlider):
            set_quietly(control, value=min(max(change.new, control.min), control.max))
        else:
            set_quietly(control, value=change.new)

    def finish(self) -> dict[str, str]:
        """Show the controls. Returns each one's reference by its trait, for the frontend."""
        self.children = [*self.children, *self._bound.values()]
        return {trait: reference(control) for trait, control in self._bound.items()}

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            for trait, control in self._bound.items():
                self._stage.unobserve(self._follow, trait)
                control.close()
                control.style.close()
            for model in self._look.values():
                model.close()
            self._stage = None
