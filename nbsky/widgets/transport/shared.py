"""Models that many widgets use: each is sent to the browser once, and closed with its last user."""

import time
from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

import ipywidgets
from traitlets import Dict, Instance, Int

from nbsky.digests import digest
from nbsky.sky.model.wire import Part
from nbsky.widgets.transport import jupyter, queue
from nbsky.widgets.transport.queue import MESSAGE_BYTES
from nbsky.widgets.transport.synced import Keys

STATIC = Path(__file__).parents[2] / "static"
#: An answer starts nothing more after this long. A thumbnail is small, and may take a second.
_ANSWER_SECONDS = 0.5


class SharedModel(ipywidgets.Widget):
    """A widget model without a view, counted by its users. A page may send any of them a request for the queue."""

    turn = Int(help="How many requests sent to this model have been answered.").tag(sync=True)
    #: Device pixels a CSS pixel, on the page that last sent a request.
    pixel_ratio: ClassVar[float] = 1
    _by_id: ClassVar["WeakValueDictionary[str, SharedModel]"] = WeakValueDictionary()
    _by_key: ClassVar[dict[object, Any]] = {}
    _key: object = None
    _users = 1

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        #: Unlike `model_id`, it can still be read once the model is closed.
        self.id: str = self.model_id
        self._by_id[self.model_id] = self
        self.on_msg(_answer)

    def source(self) -> queue.Source:
        """What answers a page's requests for its parts."""
        raise NotImplementedError

    @classmethod
    def acquire(cls, key: object, *args: Any) -> Self:
        """The open model for `key`, made from `args` if there is none. Pair with `release`."""
        if model := cls._by_key.get((cls, key)):
            model.reopen()
            return model.retain()
        model = cls._by_key[cls, key] = cls(*args)
        model._key = (cls, key)
        return model

    @property
    def blobs(self) -> Iterable["Blob"]:
        """The other models that hold its bytes. They reopen and close with it."""
        return ()

    def reopen(self) -> None:
        for blob in self.blobs:
            blob.reopen()
        jupyter.reopen(self)

    def retain(self) -> Self:
        self._users += 1
        return self

    def release(self) -> None:
        self._users -= 1
        if self._users == 0:
            self.close()

    def close(self) -> None:
        if self._by_key.get(self._key) is self:
            del self._by_key[self._key]
        super().close()
        for blob in self.blobs:
            blob.close()


def _answer(model: SharedModel, request: dict[str, Any], buffers: list[memoryview]) -> None:
    """Send about one message's worth. The page asks again when it sees the turn change, so nothing else waits long."""
    SharedModel.pixel_ratio = min(max(request["ratio"], 1), 3)
    if request["turn"] != model.turn:
        return  # It is a repeat of one that waited behind a cell.
    named = {id: SharedModel._by_id.get(id) for id, _ in request["items"]}
    sources = {id: each.source() for id, each in named.items() if each and each.comm is not None}
    items = dict.fromkeys((sources[id], part) for id, part in request["items"] if id in sources)
    queue.send(items, MESSAGE_BYTES, _ANSWER_SECONDS)
    model.turn += 1


class Asset(SharedModel):
    """One sky, picture or reel, however many widgets show it."""

    inline = Dict(help="A part on its way without a model of its own: its note and its bytes.").tag(sync=True)
    #: What it was made from.
    content: Any
    #: How many of its users show whatever its owner does.
    followers = 0
    batch_size: Any = 1

    def parts(self, names: list[str]) -> list[Part]:
        raise NotImplementedError

    def catch_up(self) -> None:
        """Send at once whatever is being held back."""

    def stream(self) -> queue.Stream:
        return queue.Stream(self.parts, self._send_inline, self.batch_size)

    def _send_inline(self, name: str, part: Part) -> None:
        self.inline = {name: list(part)}
        self.inline = {}  # The same part may be asked for twice running, by two pages.


class Blob(SharedModel, jupyter.ImageModel):
    """Bytes. They are left out of the one message with every widget's state, so a reloaded page must ask for them."""

    value = Instance(memoryview).tag(sync=True, to_json=lambda value, _: bytes(value[:MESSAGE_BYTES]))
    batch_size = 1

    def __init__(self, value: bytes | memoryview, detail: int = 0) -> None:
        """The model holds as much as fits a message. More models hold the rest, and `id` names them all.

        A page can do without bytes that are only `detail`, and fetches them last, the finest last of all.
        """
        self.detail = detail
        self._rest: list[Blob] = []
        super().__init__(value=memoryview(value))
        self._spread()

    def rewrite(self, value: bytes | memoryview) -> None:
        """Hold other bytes, in the same models as far as they go. The `id` may change."""
        self.value = memoryview(value)
        self._spread()

    def _spread(self) -> None:
        chunks = [self.value[at : at + MESSAGE_BYTES] for at in range(MESSAGE_BYTES, len(self.value), MESSAGE_BYTES)]
        while len(self._rest) > len(chunks):
            self._rest.pop().close()
        for blob, chunk in zip(self._rest, chunks, strict=False):
            blob.rewrite(chunk)
        self._rest += [Blob(chunk, self.detail) for chunk in chunks[len(self._rest) :]]
        self.id = "+".join(each.model_id for each in (self, *self._rest))

    def source(self) -> queue.Source:
        return self

    def page_lacks(self, part: str) -> bool:
        return True  # Only a page that lacks them asks.

    def send_parts(self, parts: list[str]) -> int:
        self.send_state("value")
        return min(len(self.value), MESSAGE_BYTES)

    def get_state(self, key: Keys = None, drop_defaults: bool = False) -> dict[str, Any]:
        if not (self.value and jupyter.is_asked_for_all_state()):
            return super().get_state(key, drop_defaults)
        if self._key != (Blob, "engine"):
            return super().get_state([name for name in self.keys if name != "value"]) | {"withheld": True}
        # The engine must come whole, since it is the code that asks for the others. It brings a list of them.
        blobs = [each for each in self._by_id.values() if isinstance(each, Blob) and each.comm is not None]
        others = [each.model_id for each in sorted(blobs, key=attrgetter("detail"))]
        return super().get_state(key, drop_defaults) | {"others": others, "others_at": time.time()}

    @property
    def blobs(self) -> Iterable["Blob"]:
        return self._rest

    @classmethod
    def of(cls, value: bytes) -> Self:
        """The shared model for these bytes."""
        return cls.acquire(digest(value), value)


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
    """One such as "engine" or "editor", and how a page finds it. Each is sent once a kernel."""
    code = static_file(f"{name}.js.gz")
    blob = Blob.acquire(name, code)
    return blob, {"id": blob.id, "digest": digest(code)}
