"""Takes files from a page, and opens them as a sky or a model. The other half is `frontend/widgets/sending.ts`.

The stock FileUpload sends one message, which Jupyter caps at 10 MiB. These come in chunks, and never touch the disk.
"""

import io
import re
import warnings
import zipfile
from contextlib import suppress
from typing import Any

from traitlets import Dict

from nbsky.media.sequence import Sequence, open_skies
from nbsky.models.opening import SUFFIXES, UNREAD, is_model_name
from nbsky.sky import Sky, SkyError, limits
from nbsky.widgets.base.widget import EngineWidget

#: The end of a sentence, or a whole one, that says what to write in Python.
_CODE_ADVICE = re.compile(r"(?:(?<=[.:] )|[,;] )(?:[^.,;]|\.\S)*(?:\w=|\w\(|\b[Pp]ass\b|Pillow)(?:[^.]|\.\S)*\.\s*")


class ReceivingWidget(EngineWidget):
    """Subclasses fill in `_take_sky` and `_take_model`."""

    _reception = Dict(
        {"id": 0, "text": "", "failed": False, "done": True, "limit": limits.MAX_BYTES},
        help="The latest upload, and what is said of it.",
    ).tag(sync=True)
    #: What is said after an error that naming the layout might mend.
    _layout_advice = ""
    _received: io.BytesIO | None = None

    def _take_sky(self, sky: Sky | Sequence) -> None:
        raise NotImplementedError

    def _take_model(self, model: Any) -> None:
        raise NotImplementedError

    def _say(self, text: str, failed: bool = False, done: bool = True) -> None:
        self._reception = self._reception | {"text": text, "failed": failed, "done": done}

    def _on_chunk(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        names, total = message["names"], sum(message["sizes"])
        label = names[0] if len(names) == 1 else f"{len(names)} files"
        if message.get("offset") == 0 or message.get("unreadable"):
            self._received = io.BytesIO()
            self._reception = self._reception | {
                "id": message["id"],
                "text": f"Receiving {label}",
                "failed": False,
                "done": False,
            }
        if message["id"] != self._reception["id"] or self._received is None:
            return  # the rest of an upload that failed, or that a newer one replaced
        received, self._received = self._received, None
        try:
            limits.check_bytes(label, total)
            if message.get("unreadable"):
                raise SkyError(f"The browser cannot read {label}. For a folder, choose its files or a zip of it.")
            if message["offset"] != received.tell():
                raise SkyError(f"Part of {label} was lost on the way. Upload it again.")
        except SkyError as error:
            return self._refuse(error)
        received.writelines(buffers)
        if received.tell() < total:
            self._received = received
            return self._say(f"Receiving {label}: {received.tell() / total:.0%}", done=False)
        file = _as_one_file(received, names, message["sizes"])
        if _holds_model(file):
            self._open_model(file, label)
        else:
            self._open_sky_file(file, label)

    def _open_model(self, file: io.BytesIO, label: str) -> None:
        from nbsky.widgets.scene.model import Model

        self._say(f"Opening {label}", done=False)
        try:
            with warnings.catch_warnings(record=True, action="always", category=UserWarning) as left_out:
                model = Model(file)
        except SkyError as error:
            return self._refuse(error)
        self._say(" ".join([f"{label}: read as a model.", *(str(each.message) for each in left_out or ())]))
        self._take_model(model)

    def _open_sky_file(self, file: io.BytesIO, label: str, layout: str = "auto") -> None:
        self._say(f"Opening {label}", done=False)
        try:
            file.seek(0)
            with warnings.catch_warnings(record=True, action="always", category=UserWarning) as skipped:
                sky = open_skies(file, layout)
                found = _described(sky)
                self._take_sky(sky)
        except SkyError as error:
            return self._refuse(error)
        self._say("\n".join([f"{label}: read as {found}", *(str(each.message) for each in skipped or ())]))

    def _refuse(self, error: SkyError) -> None:
        """In words for someone who has a button, and no code."""
        text = re.sub(r"layout='([\w-]+)'(?= (?:needs|does))|(?<=shape of )layout='([\w-]+)'", r'"\1\2"', str(error))
        plain = _CODE_ADVICE.sub(lambda advice: ". " * (advice[0][0] in ",;"), text).strip()
        self._say(plain + f" {self._layout_advice}" * ("layout=" in text or "span=" in text), failed=True)


def _described(sky: Sky | Sequence) -> str:
    if isinstance(sky, Sky):
        return sky.layout
    return f"a video of {len(sky):,} frames, {sky[0].layout}" if sky._video else f"{len(sky):,} skies"


def _holds_model(file: io.BytesIO) -> bool:
    names = [file.name]
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        names += zipfile.ZipFile(file).namelist()
    return any(is_model_name(name, SUFFIXES + UNREAD) for name in names)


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
