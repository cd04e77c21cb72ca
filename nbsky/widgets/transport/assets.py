"""Skies and pictures on their way to the browser. The other half is `frontend/assets`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from traitlets import Dict, Unicode

from nbsky.digests import digest
from nbsky.media.reel import Reel
from nbsky.sky import Sky, SkyError
from nbsky.sky.model.wire import Part
from nbsky.widgets.transport import jupyter, queue
from nbsky.widgets.transport.pacing import Pacer
from nbsky.widgets.transport.reels import ReelAsset
from nbsky.widgets.transport.shared import Asset, Blob
from nbsky.widgets.transport.viewport import Viewport

if TYPE_CHECKING:
    from nbsky.sky.io.tiles import Place

#: As in `frontend/pipeline/channels.ts`: a shader may zoom in on a sky as far as it likes, so it gets a sharp one.
SAMPLED_SIDE = 2048


class Sampled(NamedTuple):
    """A sky for a shader to read. It goes as one large cube, and with no loss unless its source had some."""

    sky: Sky

    @property
    def fingerprint(self) -> str:
        return self.sky.fingerprint


class Still(Protocol):
    """A picture, a 3D texture, a layer's numbers or a flat sky."""

    @property
    def fingerprint(self) -> str: ...

    def part(self) -> Part: ...


class PictureAsset(Asset):
    """Its content can be replaced, as in a loop. The page then shows the old until it has the new."""

    picture = Dict(help="The note, with the id of the bytes.").tag(sync=True)

    def __init__(self, source: Still) -> None:
        self.content = source
        self._pacer = Pacer()
        note, data = source.part()
        # Two take turns, so that a page is never reading the one that is being written.
        self._blobs = [Blob(data)]
        super().__init__(picture=note | {"data": self._blobs[0].id, "version": source.fingerprint})

    @property
    def blobs(self) -> Iterable[Blob]:
        return self._blobs

    def may_become(self, source: object, uses: int = 1) -> bool:
        """Not if it has more `uses` than its owner's, such as a waiting command's. With no page, nothing is gained."""
        is_own = self._users - self.followers == uses and type(source) is type(self.content)
        return is_own and (PictureAsset, _key_of(source)) not in self._by_key and jupyter.has_page()

    def become(self, source: Still) -> None:
        self.content = source
        del self._by_key[self._key]
        self._key = (PictureAsset, _key_of(source))
        self._by_key[self._key] = self
        self._pacer.offer(partial(self._rewrite, source))

    def _rewrite(self, source: Still) -> int:
        note, data = source.part()
        if len(self._blobs) == 1:
            self._blobs.append(Blob(data))
        else:
            self._blobs[1].rewrite(data)
        self._blobs.reverse()
        self.picture = note | {"data": self._blobs[0].id, "version": source.fingerprint}
        return len(data)

    def catch_up(self) -> None:
        self._pacer.flush()

    def described(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        """Its state, and its bytes by their id."""
        self.catch_up()
        id = digest(type(self.content), self.content.fingerprint)
        return {"picture": self.picture | {"data": id}}, {id: bytes(self._blobs[0].value)}

    def close(self) -> None:
        self._pacer.cancel()
        super().close()


class SkyAsset(Asset):
    """It starts as its smallest cube. Every tile that is sent is state, so a saved notebook and a new page have it."""

    shape = Dict().tag(sync=True)
    sent = Dict(help="For each tile's name, its format and the id of its bytes.").tag(sync=True)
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
        return self if jupyter.has_kernel() else self.stream()

    def parts(self, names: list[str]) -> list[Part]:
        return [Part(each.format, each.data) for each in self.tiles.pictures(map(self.tiles.place, names))]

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
            self.lighting = self.sky.lighting().described()


def _key_of(source: Any) -> tuple[type, str]:
    return type(source), source.fingerprint


class AssetSlots(dict[Any, Any]):
    """The assets that one widget keeps open, each in a slot with a name, such as "sky"."""

    def hold(self, slot: Any, source: Sky | Sampled | Still | Reel | None) -> str | None:
        """Put `source` in `slot`, freeing what was there. Returns the id that the frontend loads."""
        previous = self.get(slot)
        if isinstance(previous, PictureAsset) and source is not None and previous.may_become(source):
            previous.become(cast(Still, source))
            return previous.id
        if source is None:
            self.pop(slot, None)
        elif previous is not None and _key_of(previous.content) == _key_of(source):
            previous.reopen()
            return previous.id
        else:
            kinds: dict[Any, type[Asset]] = {Sky | Sampled: SkyAsset, Reel: ReelAsset, object: PictureAsset}
            kind = next(kind for holds, kind in kinds.items() if isinstance(source, holds))
            self[slot] = kind.acquire(_key_of(source), source)
        if previous is not None:
            previous.release()
        return None if source is None else self[slot].id

    @contextmanager
    def holding(self, wanted: dict[Any, Any], fixed: Collection[Any] = ()) -> Iterator[dict[Any, str | None]]:
        """Hold these sources and no others. Gives each slot's id, and frees the old ones when the block ends.

        A picture takes the place of one that is no longer wanted in any slot, unless its slot is `fixed`.
        """
        keys = {slot: _key_of(source) for slot, source in wanted.items() if source is not None}
        old = {slot: self.pop(slot) for slot in list(self)}
        try:
            for slot, asset in old.items():
                is_spare = slot in keys and slot not in fixed and _key_of(asset.content) not in keys.values()
                uses = sum(each is asset for each in old.values())
                if is_spare and isinstance(asset, PictureAsset) and asset.may_become(wanted[slot], uses):
                    asset.become(wanted[slot])
            yield {slot: self.hold(slot, source) for slot, source in wanted.items()}
        finally:
            for asset in old.values():
                asset.release()

    def follow(self, assets: Iterable[Asset]) -> None:
        """Hold these assets of other widgets, and none that were followed before. They change as their owners say."""
        old = [self.pop(slot) for slot in list(self) if isinstance(slot, Asset)]
        for asset in set(assets):
            self[asset] = asset.retain()
            asset.followers += 1
        for asset in old:
            asset.followers -= 1
            asset.release()

    @property
    def reels(self) -> list[ReelAsset]:
        return [asset for asset in dict.fromkeys(self.values()) if isinstance(asset, ReelAsset)]

    @property
    def skies(self) -> list[SkyAsset]:
        return [asset for asset in dict.fromkeys(self.values()) if isinstance(asset, SkyAsset)]

    def release(self) -> None:
        while self:
            self.popitem()[1].release()
