"""Videos, sounds and sequences on their way to a page. The other half is `frontend/assets/reel.ts`."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from traitlets import Dict

from nbsky.digests import digest
from nbsky.media.reel import Reel
from nbsky.sky import SkyError
from nbsky.sky.model.wire import Part
from nbsky.widgets.transport import queue
from nbsky.widgets.transport.pacing import Pacer
from nbsky.widgets.transport.queue import MESSAGE_BYTES
from nbsky.widgets.transport.shared import Asset, Blob


class ReelAsset(Asset):
    """Its first parts are state, so they play while a cell runs and in a saved notebook.

    The rest only pass through, in chunks of one message, so neither the kernel nor the notebook grows with its length.
    """

    info = Dict().tag(sync=True)
    sent = Dict(help="For each part that is state, its note and the id of its bytes.").tag(sync=True)
    batch_size = 1

    def __init__(self, reel: Reel) -> None:
        self.content = self.reel = reel
        self._blobs: dict[str, Blob] = {}
        self._latest: tuple[str, Part] | None = None
        self._pushed: deque[str] = deque(maxlen=3)
        self._pacer = Pacer()
        self._is_open = False
        super().__init__(info=reel.info() | {"name": reel.name.replace("\\", "/").rpartition("/")[2]})
        self.send_parts(reel.essentials())

    @property
    def blobs(self) -> Iterable[Blob]:
        return self._blobs.values()

    def _whole(self, name: str) -> Part:
        """One that cannot be made says why in its note, since the cell may have ended."""
        latest = self._latest
        if latest is None or latest[0] != name:
            try:
                latest = self._latest = name, self.reel.part(name)
            except (SkyError, MemoryError) as error:
                return Part({"error": str(error) or "the kernel ran out of memory."}, b"")
        return latest[1]

    def parts(self, names: list[str]) -> list[Part]:
        """A chunk is called as in "frame 3#0". Its note says how many there are."""
        chunks = []
        for name, _, number in (each.partition("#") for each in names):
            (note, data), start = self._whole(name), int(number) * MESSAGE_BYTES
            count = max(1, math.ceil(len(data) / MESSAGE_BYTES))
            chunks.append(Part(note | {"chunks": count}, data[start : start + MESSAGE_BYTES]))
        return chunks

    def source(self) -> queue.Source:
        return self.stream()

    def opening(self, frame: int) -> Iterator[queue.Item]:
        """What to send unasked, the first time that it is shown."""
        is_new, self._is_open = not self._is_open, True
        return ((self, name) for name in (self.reel.parts_from(frame) if is_new else ()))

    def page_lacks(self, part: str) -> bool:
        return part not in self._blobs

    def send_parts(self, parts: list[str]) -> int:
        made = {name: self._whole(name) for name in parts}
        self._blobs |= {name: Blob(part.data, detail=1) for name, part in made.items()}
        self.sent = self.sent | {name: [part.note, self._blobs[name].id] for name, part in made.items()}
        return sum(len(part.data) for part in made.values())

    def push(self, frame: int) -> None:
        """Send what a frame needs, for a program that has gone there: the page cannot ask while its cell runs."""

        def send() -> int:
            names = [name for name in self.reel.parts_at(frame) if self.page_lacks(name) and name not in self._pushed]
            self._pushed.extend(names)
            counts = ((name, self.parts([f"{name}#0"])[0].note["chunks"]) for name in names)
            return sum(self.stream().send_parts([f"{name}#{at}" for at in range(count)]) for name, count in counts)

        self._pacer.offer(send)

    def described(
        self, names: Iterable[str] = (), allowance: float = math.inf
    ) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Its state with these parts, and their bytes by their ids.

        Raises SkyError as soon as they pass `allowance` bytes.
        """
        sent, blobs, total = {}, {}, 0
        for name in chain(self.reel.essentials(), names):
            if name not in sent:
                note, data = self._whole(name)
                if "error" in note:  # The author's folders are not for readers.
                    note = {"error": f"{name.capitalize()} could not be read when this page was made."}
                sent[name] = [note, id := digest(data)]
                blobs[id] = data
                if (total := total + len(data)) > allowance:
                    raise SkyError(
                        f"{self.reel.name} is too large for a page, which holds {allowance / 1e6:.0f} MB of each "
                        "video, sound or sequence. Export a part of it, or a smaller copy."
                    )
        return {"info": self.info, "sent": sent}, blobs

    def close(self) -> None:
        self._pacer.cancel()
        super().close()
