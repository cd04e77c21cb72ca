"""Models that many widgets use: each is sent to the browser once, and closed with its last user."""

import hashlib
import time
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar, Self
from weakref import WeakSet

import ipywidgets
from traitlets import Instance, Unicode

from nbsky.widgets.base.request import Request
from nbsky.widgets.base.synced import Keys

STATIC = Path(__file__).parents[2] / "static"
#: Colab drops larger messages than 1 MB, and they grow by a third on the way. A server's pings also wait behind each.
MESSAGE_BYTES = 700_000


class SharedModel(ipywidgets.Widget):
    """A widget model without a view, counted by its users."""

    _open: ClassVar[dict[object, Any]] = {}
    _key: object = None
    _users = 1

    @classmethod
    def acquire(cls, key: object, *args: Any) -> Self:
        """The open model for `key`, made from `args` if there is none. Pair with `release`."""
        if model := cls._open.get((cls, key)):
            model.revive()
            return model.retain()
        model = cls._open[cls, key] = cls(*args)
        model._key = (cls, key)
        return model

    def revive(self) -> None:
        """marimo closes a model's channel when the cell that made it runs again, whoever else uses it."""
        if getattr(self.comm, "_closed", False):
            ipywidgets.Widget._call_widget_constructed(self)

    def retain(self) -> Self:
        self._users += 1
        return self

    def release(self) -> None:
        self._users -= 1
        if self._users == 0:
            self.close()

    def close(self) -> None:
        if self._open.get(self._key) is self:
            del self._open[self._key]
        super().close()


class Blob(SharedModel):
    """Bytes. In the page it is an Image's model, the one stock model whose bytes last through Save Widget State.

    They are left out of the one message with every widget's state. `frontend/hosts/notebook-bytes.ts` asks for them.
    """

    _all: ClassVar["WeakSet[Blob]"] = WeakSet()
    _model_name = Unicode("ImageModel").tag(sync=True)
    _model_module = Unicode(ipywidgets.Image._model_module.default_value).tag(sync=True)
    _model_module_version = Unicode(ipywidgets.Image._model_module_version.default_value).tag(sync=True)
    value = Instance(memoryview).tag(sync=True, to_json=lambda value, _: bytes(value[:MESSAGE_BYTES]))

    def __init__(self, value: bytes | memoryview, detail: int = 0) -> None:
        """The model holds as much as fits a message. More models hold the rest, and `id` names them all.

        A page can do without bytes that are only `detail`, and fetches them last, the finest last of all.
        """
        self.detail = detail
        whole, starts = memoryview(value), range(MESSAGE_BYTES, len(value), MESSAGE_BYTES)
        self._rest = [Blob(whole[start : start + MESSAGE_BYTES], detail) for start in starts]
        super().__init__(value=whole)
        self.id: str = "+".join(each.model_id for each in (self, *self._rest))
        self._all.add(self)
        self.on_msg(lambda blob, *message: blob.send_state("value"))

    def get_state(self, key: Keys = None, drop_defaults: bool = False) -> dict[str, Any]:
        if not (self.value and Request.present().is_for_all_state):
            return super().get_state(key, drop_defaults)
        if self._key == (Blob, "engine"):  # It does the asking.
            others = [each.model_id for each in sorted(self._all, key=attrgetter("detail")) if each.comm is not None]
            return super().get_state(key, drop_defaults) | {"others": others, "others_at": time.time()}
        return super().get_state([name for name in self.keys if name != "value"]) | {"withheld": True}

    def revive(self) -> None:
        for part in self._rest:
            part.revive()
        super().revive()

    def close(self) -> None:
        super().close()
        for part in self._rest:
            part.close()

    @classmethod
    def of(cls, value: bytes) -> Self:
        """The shared model for these bytes."""
        return cls.acquire(digest(value), value)


def digest(value: bytes) -> str:
    return hashlib.sha256(value).hexdigest()[:24]


@cache
def static_file(name: str) -> bytes:
    """A file that the build made from `nbsky/frontend`."""
    try:
        return (STATIC / name).read_bytes()
    except FileNotFoundError:
        raise RuntimeError(
            "nbsky's frontend has not been built. Install it: `pip install -e .` in its folder."
        ) from None


def bundle(name: str) -> tuple[Blob, dict[str, str]]:
    """The "engine", "editor" or "inspector", and how a page finds it. Never released, it is sent once a kernel."""
    code = static_file(f"{name}.js.gz")
    blob = Blob.acquire(name, code)
    return blob, {"id": blob.id, "digest": digest(code)}
