"""What the course's figures share: two panes, a choice of controls, and live numbers."""

from typing import Any, ClassVar

from ipywidgets import Widget
from PIL import Image
from traitlets import Bool, TraitError, validate

from nbsky.teaching.card import card
from nbsky.widgets.stage.controls import Panel
from nbsky.widgets.stage.stage import MAX_SIDE, Stage
from nbsky.widgets.stage.traits import Choice, Pixels, Source


class Figure(Stage):
    """A picture that explains one technique, with a control for each thing that can go wrong."""

    height = Pixels(320, 16, MAX_SIDE, help="CSS pixels.").tag(sync=True)
    only = Source(None, help="The traits to show controls for; None shows all.").tag(sync=True)

    _folders = ("teaching/panes", "teaching/figures", "skybox")
    #: The traits that have a control, in order. A slider's has its lowest value, its highest and its step.
    _controls: ClassVar[dict[str, tuple[float, float, float] | None]]

    @validate("only")
    def _check_only(self, proposal: Any) -> list[str] | None:
        if proposal.value is None:
            return None
        names = list(proposal.value) if isinstance(proposal.value, list | tuple) else [proposal.value]
        if not all(isinstance(name, str) and name in self._controls for name in names):
            raise TraitError(f"only takes names from {', '.join(self._controls)}, not {proposal.value!r}.")
        return list(dict.fromkeys(names))

    def _build(self) -> None:
        self._make_scene(self._material("copy.frag.glsl"))
        self._readout = self._part("readout")
        self.observe(self._refresh_controls, "only")

    def _fill_panel(self, panel: Panel) -> None:
        for name in self._controls if self.only is None else self.only:
            trait = self.traits()[name]
            if isinstance(trait, Bool):
                panel.checkbox(name)
            elif isinstance(trait, Choice):
                panel.buttons(name, trait.words)
            elif span := self._controls[name]:
                panel.slider(name, *span)

    def _arrange(self) -> list[Widget]:
        return [*super()._arrange(), self._readout]

    def _still(self) -> Image.Image:
        return card(type(self).__name__, (self.__doc__ or "").partition("\n")[0])
