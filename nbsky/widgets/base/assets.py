"""Skies and pictures on their way to the browser. The other half is `frontend/assets`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from IPython import get_ipython
from traitlets import Dict, Int, Unicode

from nbsky.sky import Sky, SkyError
from nbsky.widgets.base.sharing import MESSAGE_BYTES, Blob, SharedModel, digest
from nbsky.widgets.base.sight import Sight
from nbsky.widgets.base.traits import Data

if TYPE_CHECKING:
    from nbsky.sky.flat_picture import FlatPicture
    from nbsky.sky.io.tiles import Place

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

    source: Any

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.id: str = self.model_id

    @property
    def blobs(self) -> Iterable[Blob]:
        raise NotImplementedError

    def revive(self) -> None:
        for blob in self.blobs:
            blob.revive()
        super().revive()

    def close(self) -> None:
        super().close()
        for blob in self.blobs:
            blob.close()


class PictureAsset(Asset):
    picture = Data()

    def __init__(self, source: FlatPicture) -> None:
        self.source = source
        self.blob = Blob(source.pack().data)
        super().__init__(picture=asdict(source.pack()) | {"data": self.blob.id})

    @property
    def blobs(self) -> Iterable[Blob]:
        return [self.blob]


class SkyAsset(Asset):
    """It starts as its smallest cube. Every tile that is sent is state, so a saved notebook and a new page have it."""

    shape = Data()
    sent = Dict(help="For each tile's name, its format and the id of its bytes.").tag(sync=True)
    loose = Dict(help="The latest tile that went without a model: its format and bytes.").tag(sync=True)
    turn = Int(help="How many requests have been answered.").tag(sync=True)
    lighting = Data()
    error = Unicode().tag(sync=True)

    #: Device pixels a CSS pixel, on the page that last said.
    pixel_ratio: ClassVar[float] = 1

    def __init__(self, source: Sky | Sampled) -> None:
        self.source = source
        self._blobs: dict[Place, Blob] = {}
        self._is_sampled = isinstance(source, Sampled)
        self.sky = source.sky if isinstance(source, Sampled) else source
        self.tiles = tiles = self.sky.tiles(self._is_sampled)
        shape = {"sides": tiles.sides, "hdr": tiles.is_hdr, "gain": tiles.gain, "density": tiles.density}
        super().__init__(shape=shape, sent=self._open_blobs(tiles.whole(0)))
        self.on_msg(_on_request)

    @property
    def blobs(self) -> Iterable[Blob]:
        return self._blobs.values()

    def in_view(self, sight: Sight) -> list[Place]:
        """A shader may look anywhere, so it starts with a small cube."""
        return self.tiles.whole(self.tiles.level(0)) if self._is_sampled else sight.in_view(self.tiles)

    def all_round(self, sight: Sight) -> list[Place]:
        return self.tiles.whole(self.tiles.level(SAMPLED_SIDE)) if self._is_sampled else sight.all_round(self.tiles)

    def deliver(self, places: Iterable[Place], allowance: float = np.inf) -> int:
        """Send those that have not gone, until about `allowance` bytes have. Returns how many bytes that was."""
        lacking, total = [place for place in dict.fromkeys(places) if place not in self._blobs], 0
        while lacking and total < allowance and not self.error and self.comm is not None:
            # The page hears of each batch. The list of what has gone is sent whole, so less often as it grows.
            count = 4 + len(self._blobs) // 64
            batch, lacking = lacking[:count], lacking[count:]
            try:
                self.sent = self.sent | self._open_blobs(batch)
                total += sum(len(self._blobs[place].value) for place in batch)
            except (SkyError, MemoryError) as error:  # The cell may have ended, so the picture shows the message.
                self.error = str(error) or "the kernel ran out of memory."
        return total

    def answer(self, places: Iterable[Place]) -> None:
        """Send a page about one message's worth of the tiles that it wants."""
        if get_ipython():
            self.deliver(places, MESSAGE_BYTES)
        else:  # marimo opens no model outside a cell, and saves none.
            allowance = MESSAGE_BYTES
            for place in places:
                (picture,) = self.tiles.pictures([place])
                self.loose = {str(place): [picture.format, picture.data]}
                if (allowance := allowance - len(picture.data)) <= 0:
                    break
            self.loose = {}
        self.turn += 1

    def _open_blobs(self, places: list[Place]) -> dict[str, list[str]]:
        pictures = dict(zip(places, self.tiles.pictures(places), strict=True))
        self._blobs |= {place: Blob(picture.data, place.level) for place, picture in pictures.items()}
        return {str(place): [picture.format, self._blobs[place].id] for place, picture in pictures.items()}

    def described(self, places: list[Place]) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Its state with just these tiles, and their bytes by their ids."""
        pictures = self.tiles.pictures(places)
        ids = [digest(picture.data) for picture in pictures]
        sent = {str(place): [each.format, id] for place, each, id in zip(places, pictures, ids, strict=True)}
        state = self.get_state() | {"sent": sent, "turn": 0, "error": ""}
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


def _on_request(asset: SkyAsset, content: dict[str, Any], buffers: list[memoryview]) -> None:
    """A page asks again only when an answer has reached it, so nothing else waits behind more than one answer."""
    SkyAsset.pixel_ratio = min(max(content["ratio"], 1), 3)
    if content["turn"] == asset.turn:  # Others have waited behind a cell, and are out of date.
        asset.answer(map(asset.tiles.place, content["names"]))


class Holdings(dict[Any, Any]):
    """The assets that one widget keeps open, each under a slot name."""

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
