"""An upload button for skies and models."""

import io
from typing import Any

from ipywidgets import Layout
from traitlets import Instance, List, Unicode, Union, observe

from nbsky.media.sequence import Sequence
from nbsky.sky import Sky
from nbsky.sky.layout.table import LAYOUTS
from nbsky.widgets.base.traits import Source
from nbsky.widgets.receiving import ReceivingWidget


class Upload(ReceivingWidget):
    """A button that opens a file, six faces or a zip from the browser's computer as `sky`, or a 3D model as `model`.

    Nothing is written to disk. A bad upload shows its error under the button and leaves both as they were.
    """

    sky = Union(
        [Instance(Sky), Instance(Sequence)],
        default_value=None,
        allow_none=True,
        help="The last sky, or the Sequence of a video or of several skies.",
    )
    model = Source(None, help="The last Model that was uploaded.")
    status = Unicode(
        "A panorama, a cube sheet, six faces, a 360 video, a 3D model, or a zip.", help="What the button says."
    ).tag(sync=True)

    _kind = Unicode("Upload").tag(sync=True)
    _layouts = List(Unicode(), help="The menu that shows once there is a file.").tag(sync=True)
    _layout = Unicode("auto").tag(sync=True)
    _layout_advice = 'If it is a sky, choose its layout under "read as".'

    def __init__(self, *, layout: Layout | dict[str, Any] | None = None) -> None:
        #: The latest whole upload and its name, to read again as another layout.
        self._file: tuple[io.BytesIO, str] | None = None
        super().__init__(layout=layout)

    def _take_sky(self, sky: Sky | Sequence) -> None:
        self.sky = sky

    def _take_model(self, model: Any) -> None:
        self.model = model

    @observe("_reception")
    def _follow(self, change: Any) -> None:
        if not isinstance(change.old, dict) or change.new["id"] != change.old["id"]:
            self._file, self._layouts, self._layout = None, [], "auto"
        self.status = change.new["text"]

    def _open_sky_file(self, file: io.BytesIO, label: str, layout: str = "auto") -> None:
        self._file, self._layouts = (file, label), ["auto", *LAYOUTS]
        super()._open_sky_file(file, label, layout)

    @observe("_layout")
    def _read_again(self, change: Any) -> None:
        if self._file:
            self._open_sky_file(*self._file, self._layout)
