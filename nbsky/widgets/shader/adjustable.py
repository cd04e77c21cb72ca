"""A stage whose panel holds a control for each uniform of a user's shader."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Widget
from traitlets import Unicode

from nbsky.widgets.shader.controls import UniformControls
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.stage.controls import Panel
from nbsky.widgets.stage.sharing import reference
from nbsky.widgets.stage.stage import Stage


class Adjustable(Stage):
    """The base of `Shader` and `Exercise`. Call `_make_uniforms` from `_build`."""

    _uniforms = Unicode().tag(sync=True)

    def _make_uniforms(self, check_channel: Callable[[Any], None] = lambda channel: None) -> None:
        self._values = self._own(Uniforms(check_channel))
        self._uniforms = reference(self._values)
        self._controls = UniformControls(self._values)

    def _fill_panel(self, panel: Panel) -> None:
        self._controls.fill(panel)

    def _arrange(self) -> list[Widget]:
        if self._panel is None:
            self._controls.fill(None)
        return super()._arrange()

    def _release(self) -> None:
        if controls := self.__dict__.pop("_controls", None):
            controls.close()
        super()._release()
