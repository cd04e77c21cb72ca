"""An upload button for skies and models. The stock FileUpload sends one message, which Jupyter caps at 10 MiB."""

import io
import re
import warnings
import zipfile
from contextlib import suppress
from typing import Any

from ipywidgets import Layout
from traitlets import Bool, Float, Instance, Int, List, Unicode, observe

from nbsky.models.opening import is_model_name
from nbsky.sky import Sky, SkyError, limits
from nbsky.sky.layout.table import LAYOUTS
from nbsky.widgets.base.traits import Source
from nbsky.widgets.base.widget import EngineWidget

#: A sentence of an error's that says what to write in Python.
_CODE_ADVICE = re.compile(r"(?<=[.:] )[^.]*(?:\w=|\w\(|\b[Pp]ass\b)(?:[^.]|\.\S)*\.\s*")


class Upload(EngineWidget):
    """A button that opens a file, six faces or a zip from the browser's computer as `sky`, or a 3D model as `model`.

    Nothing is written to disk. A bad upload shows its error under the button and leaves both as they were.
    """

    sky = Instance(Sky, allow_none=True, help="The last sky that was uploaded.")
    model = Source(None, help="The last Model that was uploaded.")
    status = Unicode("A panorama, a cube sheet, six faces, a 3D model, or a zip.", help="What the button says.").tag(
        sync=True
    )

    _kind = Unicode("Upload").tag(sync=True)
    _failed = Bool(False, help="Whether `status` is an error.").tag(sync=True)
    _answered = Float(0, help="The upload that `status` is about.").tag(sync=True)
    _limit = Int().tag(sync=True)
    _layouts = List(Unicode(), help="The menu that shows once there is a file.").tag(sync=True)
    _layout = Unicode("auto").tag(sync=True)

    def __init__(self, *, layout: Layout | dict[str, Any] | None = None) -> None:
        self._received: io.BytesIO | None = None
        #: The latest whole upload and its name, to read again as another layout.
        self._file: tuple[io.BytesIO, str] | None = None
        super().__init__(_limit=limits.MAX_BYTES, layout=layout)

    def _say(self, status: str, failed: bool = False) -> None:
        with self.hold_sync():
            self.status, self._failed = status, failed

    def _on_chunk(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        names, total = message["names"], sum(message["sizes"])
        label = names[0] if len(names) == 1 else f"{len(names)} files"
        if message.get("offset") == 0 or message.get("unreadable"):
            self._file, self._received, self._layouts, self._layout = None, io.BytesIO(), [], "auto"
            self._say(f"Receiving {label}")
            self._answered = message["id"]
        if message["id"] != self._answered or self._received is None:
            return  # the rest of an upload that failed, or that a newer one replaced
        received, self._received = self._received, None
        try:
            limits.check_bytes(label, total)
            if message.get("unreadable"):
                raise SkyError(f"The browser cannot read {label}. For a folder, choose its files or a zip of it.")
            if message["offset"] != received.tell():
                raise SkyError(f"Part of {label} was lost on the way. Upload it again.")
        except SkyError as error:
            return self._say(str(error), failed=True)
        received.writelines(buffers)
        if received.tell() < total:
            self._received = received
            return self._say(f"Receiving {label}: {received.tell() / total:.0%}")
        file = _as_one_file(received, names, message["sizes"])
        if _holds_model(file):
            return self._open_model(file, label)
        self._file = (file, label)
        self._layouts = ["auto", *LAYOUTS]
        self._open()

    def _open_model(self, file: io.BytesIO, label: str) -> None:
        from nbsky.widgets.scene.model import Model

        self._say(f"Opening {label}")
        try:
            with warnings.catch_warnings(record=True, action="always", category=UserWarning) as left_out:
                model = Model(file)
        except SkyError as error:
            return self._say(str(error), failed=True)
        self._say(" ".join([f"{label}: read as a model.", *(str(each.message) for each in left_out or ())]))
        self.model = model

    @observe("_layout")
    def _open(self, change: Any = None) -> None:
        if self._file is None:
            return
        file, label = self._file
        self._say(f"Opening {label}")
        try:
            file.seek(0)
            self.sky = Sky.open(file, self._layout)
            self._say(f"{label}: read as {self.sky.layout}")
        except SkyError as error:
            advice = ' If it is a sky, choose its layout under "read as".' * ("layout=" in str(error))
            self._say(_CODE_ADVICE.sub("", str(error)).strip() + advice, failed=True)


def _holds_model(file: io.BytesIO) -> bool:
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        return any(map(is_model_name, zipfile.ZipFile(file).namelist()))
    return is_model_name(file.name)


def _as_one_file(received: io.BytesIO, names: list[str], sizes: list[int]) -> io.BytesIO:
    """Several files become a zip, so that their names can say which face each is."""
    received.seek(0)
    if len(names) == 1:
        received.name = names[0]
        return received
    bundle = io.BytesIO()
    bundle.name = "the upload"
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, size in zip(names, sizes, strict=True):
            archive.writestr(name, received.read(size))
    return bundle
