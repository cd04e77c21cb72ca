"""What the course's figures share: two panes, a choice of controls, and live numbers."""

from typing import Any, ClassVar

from PIL import Image
from traitlets import TraitError, validate

from nbsky.teaching.card import card
from nbsky.widgets.base.capture import MAX_SIDE
from nbsky.widgets.base.controls import Control
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Pixels, Source


class Figure(PictureWidget):
    """A picture that explains one technique, with a control for each thing that can go wrong.

    `only` lists the traits to show controls for. `width`, `height`, `controls` and `layout` are as on every widget.
    """

    height = Pixels(320, 16, MAX_SIDE, help="The picture's height in CSS pixels.").tag(sync=True)
    only = Source(None, help="The traits to show controls for; None shows all.").tag(sync=True)

    #: Every control that it can show, in order.
    _all_controls: ClassVar[list[Control]]

    @validate("only")
    def _check_only(self, proposal: Any) -> list[str] | None:
        if proposal.value is None:
            return None
        names = list(proposal.value) if isinstance(proposal.value, list | tuple) else [proposal.value]
        known = [control.trait for control in self._all_controls]
        if not all(name in known for name in names):
            raise TraitError(f"only takes names from {', '.join(known)}, not {proposal.value!r}.")
        return list(dict.fromkeys(names))

    def _build(self) -> None:
        self.observe(self._refresh_controls, "only")

    def _controls(self) -> list[Control]:
        by_trait = {control.trait: control for control in self._all_controls}
        return self._all_controls if self.only is None else [by_trait[name] for name in self.only]

    def _still(self) -> Image.Image:
        return card(type(self).__name__, (self.__doc__ or "").partition("\n")[0])
