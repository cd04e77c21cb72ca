"""Skies and pictures on their way to the browser. The other half is `frontend/assets`."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from traitlets import Unicode

from nbsky.sky import Sky, SkyError
from nbsky.widgets.base.sharing import Blob, SharedModel
from nbsky.widgets.base.traits import Data

if TYPE_CHECKING:
    from nbsky.sky.flat_picture import FlatPicture
    from nbsky.sky.model.wire import Packed, Picture

#: A preview is worth sending ahead only of a sky this many times its size.
PREVIEW_RATIO = 5
#: Each harmonic's share in the light on a surface that faces up (Ramamoorthi and Hanrahan, 2001). The first is
#: also the mean over all ways that it may face.
_FACING_UP = np.array([0.886227, 1.023327, 0, 0, 0, 0, -0.247708, 0, -0.429043])


def _weight(packed: Packed) -> int:
    return sum(len(picture.data) for picture in packed.pictures)


class Asset(SharedModel):
    """One sky or picture, however many widgets show it. A large sky starts as a preview: see `finish`."""

    preview = Data()
    full = Data()
    lighting = Data()
    error = Unicode().tag(sync=True)

    def __init__(self, source: Sky | FlatPicture) -> None:
        self.source = source
        self.blobs: list[Blob] = []
        if not isinstance(source, Sky):
            super().__init__(full=self._picture(source.pack()))
        elif source.packs_at_once and _weight(source.pack()) < PREVIEW_RATIO * _weight(source.preview().pack()):
            super().__init__(full=self._sky(source.pack()))
        else:
            super().__init__(preview=self._sky(source.preview().pack()))
        self.id: str = self.model_id

    def _picture(self, picture: Picture) -> dict[str, Any]:
        self.blobs.append(Blob(picture.data))
        return asdict(picture) | {"data": self.blobs[-1].id}

    def _sky(self, packed: Packed) -> dict[str, Any]:
        return asdict(replace(packed, pictures=())) | {"pictures": list(map(self._picture, packed.pictures))}

    def finish(self) -> None:
        """Send the full sky."""
        if self.full is None and not self.error and self.comm is not None and isinstance(self.source, Sky):
            try:
                self.full = self._sky(self.source.pack())
            except (SkyError, MemoryError) as error:  # The cell may have ended, so the picture shows the message.
                self.error = str(error) or "the kernel ran out of memory."

    def light(self) -> None:
        """Send what a scene needs to be lit by this sky."""
        if self.lighting is None and isinstance(self.source, Sky):
            sun, ambient, radius, ceiling = self.source.lighting()
            self.lighting = {
                "ambient": (_FACING_UP[0] * ambient[0]).tolist(),
                "overhead": max(0.0, float((_FACING_UP @ ambient).mean())),
                "sun": sun and {**sun._asdict(), "radius": float(radius), "ceiling": float(ceiling)},
            }

    def revive(self) -> None:
        for blob in self.blobs:
            blob.revive()
        super().revive()

    def close(self) -> None:
        super().close()
        for blob in self.blobs:
            blob.close()


class Holdings(dict[Any, Asset]):
    """The assets that one widget keeps open, each under a slot name."""

    def hold(self, slot: Any, source: Sky | FlatPicture | None) -> str | None:
        """Put `source` in `slot`, freeing what was there. Returns the id that the frontend loads."""
        previous = self.get(slot)
        if source is None:
            self.pop(slot, None)
        else:
            self[slot] = Asset.acquire((type(source), source.fingerprint), source)
        if previous is not None:
            previous.release()
        return None if source is None else self[slot].id

    def finish(self) -> None:
        for asset in self.values():
            asset.finish()

    def release(self) -> None:
        while self:
            self.popitem()[1].release()
