"""An upload button for skies. The stock FileUpload sends one message, which Jupyter caps at 10 MiB."""

import html
import io
import zipfile
from pathlib import Path
from typing import Any

import anywidget
from ipywidgets import HTML, HBox, Layout
from traitlets import Instance, Int, Unicode

from nbsky.sky import Sky, SkyError, limits


class _Picker(anywidget.AnyWidget):
    """Only sends: an anywidget model that is slow to start misses messages from Python."""

    _esm = Unicode((Path(__file__).parent.parent / "frontend" / "upload.js").read_text("utf-8")).tag(sync=True)
    limit = Int().tag(sync=True)


class Upload(HBox):
    """A button that opens a file, six faces or a zip from the browser's computer as `sky`.

    Nothing is written to disk. A bad upload shows its error beside the button and leaves `sky` as it was.
    """

    sky = Instance(Sky, allow_none=True, help="The last sky that was uploaded.")
    status = Unicode(help="The text beside the button.")

    def __init__(self) -> None:
        self._picker = _Picker(limit=limits.MAX_BYTES, layout=Layout(flex="none"))
        self._label = HTML()
        self._upload: object = None
        self._received = io.BytesIO()
        super().__init__([self._picker, self._label])
        self._picker.on_msg(self._receive)
        self.observe(self._show_status, "status")
        self.status = "A panorama, a cube sheet, six faces at once, or a zip."

    def _show_status(self, _: object) -> None:
        self._label.value = f'<div style="white-space: pre-wrap">{html.escape(self.status)}</div>'

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message.get("offset") == 0 or message.get("unreadable"):
            self._upload, self._received = message["id"], io.BytesIO()
        if message["id"] != self._upload:
            return  # the rest of an upload that failed, or that a newer one replaced
        names, total = message["names"], sum(message["sizes"])
        label = names[0] if len(names) == 1 else f"{len(names)} files"
        try:
            limits.check_bytes(label, total)
            if message.get("unreadable"):
                raise SkyError(f"The browser cannot read {label}. For a folder, choose its files or a zip of it.")
            if message["offset"] != self._received.tell():
                raise SkyError(f"Part of {label} was lost on the way. Upload it again.")
            self._received.writelines(buffers)
            if self._received.tell() < total:
                self.status = f"Receiving {label}: {self._received.tell() / total:.0%}"
                return
            self.status = f"Opening {label}"
            self.sky = Sky.open(_as_one_file(self._received, names, message["sizes"]))
            self.status = f"{label}: read as {self.sky.layout}"
        except SkyError as error:
            self.status = str(error)
        self._upload, self._received = None, io.BytesIO()

    def close(self) -> None:
        if self.comm is not None:
            for model in (
                self._picker.layout,
                self._picker,
                self._label.layout,
                self._label.style,
                self._label,
                self.layout,
            ):
                model.close()
        super().close()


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
