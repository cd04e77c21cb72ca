"""Skies and pictures on their way to the browser. The other half is `frontend/assets`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from traitlets import Dict, Unicode

from nbsky.digests import digest
from nbsky.sky import Sky, SkyError
from nbsky.widgets.transport import jupyter, queue
from nbsky.widgets.transport.shared import Blob, SharedModel
from nbsky.widgets.transport.viewport import Viewport

if TYPE_CHECKING:
    from nbsky.sky.flat_picture import FlatPicture
    from nbsky.sky.io.tiles import Place
    from nbsky.sky.model.wire import Picture

#: As in `frontend/pipeline/channels.ts`: a shader may zoom in on a sky as far as it likes, so it gets a sharp one.
SAMPLED_SIDE = 2048
#: Each harmonic's share in the light on a surface that faces up (Ramamoorthi and Hanrahan, 2001). The first is
#: also the mean over all ways that it may face.
_FACING_UP = np.array([0.886227, 1.023327, 0, 0, 0, 0, -0.247708, 0, -0.429043])


class Sampled(NamedTuple):
    """A sky for a shader to read. It goes as one large cube, and with no loss unless its source had some."""

    sky: Sky

    @property
    def fingerprint(self) -> str:
        return self.sky.fingerprint


class Asset(SharedModel):
    """One sky or picture, however many widgets show it."""

    #: The sky or picture that it was made from.
    content: Any


class PictureAsset(Asset):
    picture = Dict().tag(sync=True)

    def __init__(self, source: FlatPicture) -> None:
        self.content = source
        self.blob = Blob(source.pack().data)
        super().__init__(picture=asdict(source.pack()) | {"data": self.blob.id})

    @property
    def blobs(self) -> Iterable[Blob]:
        return [self.blob]


class SkyAsset(Asset):
    """It starts as its smallest cube. Every tile that is sent is state, so a saved notebook and a new page have it."""

    shape = Dict().tag(sync=True)
    sent = Dict(help="For each tile's name, its format and the id of its bytes.").tag(sync=True)
    inline = Dict(help="The latest tile that went without a model of its own: its format and bytes.").tag(sync=True)
    lighting = Dict(default_value=None, allow_none=True).tag(sync=True)
    error = Unicode().tag(sync=True)

    def __init__(self, source: Sky | Sampled) -> None:
        self.content = source
        self._blobs: dict[str, Blob] = {}
        self._is_sampled = isinstance(source, Sampled)
        self.sky = source.sky if isinstance(source, Sampled) else source
        self.tiles = tiles = self.sky.tiles(self._is_sampled)
        shape = {"sides": tiles.sides, "hdr": tiles.is_hdr, "gain": tiles.gain, "density": tiles.density}
        super().__init__(shape=shape, sent=self._open_blobs(tiles.whole(0)))

    @property
    def blobs(self) -> Iterable[Blob]:
        return self._blobs.values()

    def in_view(self, viewport: Viewport) -> list[Place]:
        """A shader may look anywhere, so it starts with a small cube."""
        return self.tiles.whole(self.tiles.level(0)) if self._is_sampled else viewport.in_view(self.tiles)

    def all_round(self, viewport: Viewport) -> list[Place]:
        return self.tiles.whole(self.tiles.level(SAMPLED_SIDE)) if self._is_sampled else viewport.all_round(self.tiles)

    def source(self) -> queue.Source:
        # marimo, which has no such kernel, opens no model outside a cell.
        return self if jupyter.has_kernel() else queue.TileStream(self.tiles, self._send_inline)

    def _send_inline(self, name: str, picture: Picture) -> None:
        self.inline = {}  # The same tile may be asked for twice running, by two pages.
        self.inline = {name: [picture.format, picture.data]}

    @property
    def batch_size(self) -> int:
        """The list of what has been sent goes whole with each batch, so batches grow with it."""
        return 4 + len(self._blobs) // 64

    def page_lacks(self, part: str) -> bool:
        return part not in self._blobs

    def send_parts(self, parts: list[str]) -> int:
        if self.error or self.comm is None:
            return 0
        try:
            self.sent = self.sent | self._open_blobs(list(map(self.tiles.place, parts)))
        except (SkyError, MemoryError) as error:  # The cell may have ended, so the picture shows the message.
            self.error = str(error) or "the kernel ran out of memory."
            return 0
        return sum(len(self._blobs[part].value) for part in parts)

    def _open_blobs(self, places: list[Place]) -> dict[str, list[str]]:
        opened = {}
        for place, picture in zip(places, self.tiles.pictures(places), strict=True):
            blob = self._blobs[str(place)] = Blob(picture.data, place.level)
            opened[str(place)] = [picture.format, blob.id]
        return opened

    def described(self, places: list[Place]) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Its state with just these tiles, and their bytes by their ids."""
        pictures = self.tiles.pictures(places)
        ids = [digest(picture.data) for picture in pictures]
        sent = {str(place): [each.format, id] for place, each, id in zip(places, pictures, ids, strict=True)}
        state = self.get_state() | {"sent": sent, "inline": {}, "turn": 0, "error": ""}
        return state, {id: picture.data for id, picture in zip(ids, pictures, strict=True)}

    def light(self) -> None:
        """Send what a scene needs to be lit by this sky."""
        if self.lighting is None:
            sun, ambient, radius, ceiling = self.sky.lighting()
            self.lighting = {
                "ambient": (_FACING_UP[0] * ambient[0]).tolist(),
                "overhead": max(0.0, float((_FACING_UP @ ambient).mean())),
                "sun": sun and {**sun._asdict(), "radius": float(radius), "ceiling": float(ceiling)},
            }


class AssetSlots(dict[Any, Any]):
    """The assets that one widget keeps open, each in a slot with a name, such as "sky"."""

    def hold(self, slot: Any, source: Sky | Sampled | FlatPicture | None) -> str | None:
        """Put `source` in `slot`, freeing what was there. Returns the id that the frontend loads."""
        previous = self.get(slot)
        if source is None:
            self.pop(slot, None)
        else:
            kind = SkyAsset if isinstance(source, Sky | Sampled) else PictureAsset
            self[slot] = kind.acquire((type(source), source.fingerprint), source)
        if previous is not None:
            previous.release()
        return None if source is None else self[slot].id

    @property
    def skies(self) -> list[SkyAsset]:
        return [asset for asset in dict.fromkeys(self.values()) if isinstance(asset, SkyAsset)]

    def release(self) -> None:
        while self:
            self.popitem()[1].release()
