"""Skies and pictures on their way to the browser."""

from dataclasses import asdict
from threading import Thread
from typing import Any
from uuid import uuid4

from traitlets import Dict, Unicode

from nbsky.sky import Sky
from nbsky.sky.packing import Packed
from nbsky.sky.pictures import FlatPicture
from nbsky.widgets.sharing import SharedModel, reference

# A preview is worth sending ahead only of a sky this many times its size.
PREVIEW_RATIO = 5


def _weight(packed: Packed) -> int:
    return sum(len(picture.data) for picture in packed.pictures)


class Asset(SharedModel):
    """One sky or picture, however many widgets show it."""

    preview = Dict(default_value=None, allow_none=True).tag(sync=True)
    full = Dict(default_value=None, allow_none=True).tag(sync=True)
    lighting = Dict(default_value=None, allow_none=True).tag(sync=True)
    error = Unicode().tag(sync=True)

    def __init__(self, source: Sky | FlatPicture) -> None:
        self.source = source
        self._packing: Thread | None = None
        sky_id = f"{uuid4().hex}-sky"  # The frontend tells a sky from a picture by its reference.
        if not isinstance(source, Sky):
            super().__init__(full=asdict(source.pack()))
        elif source.packs_at_once:
            full, preview = source.pack(), source.preview().pack()
            worthwhile = _weight(full) > PREVIEW_RATIO * _weight(preview)
            super().__init__(model_id=sky_id, preview=asdict(preview) if worthwhile else None, full=asdict(full))
        else:
            super().__init__(model_id=sky_id, preview=asdict(source.preview().pack()))
            self._packing = Thread(target=self._pack, args=(source,), name="nbsky-pack")

    def _pack(self, sky: Sky) -> None:
        try:
            if self.comm is not None:
                self.full = asdict(sky.pack())
        except Exception as error:  # This thread has no cell to raise in; the picture shows the message.
            self.error = str(error)

    def sharpen(self) -> None:
        """Start making the full picture of a sky that is slow to pack. The browser shows the preview meanwhile."""
        if self._packing is not None and self._packing.ident is None:
            self._packing.start()

    def finish(self) -> None:
        """Wait for the full picture."""
        self.sharpen()
        if self._packing is not None:
            self._packing.join()

    def light(self) -> None:
        """Send what a scene needs to be lit by this sky."""
        if self.lighting is None and isinstance(self.source, Sky):
            sun, ambient, radius, ceiling = (
                getattr(self.source.lighting(), name) for name in ("sun", "ambient", "sun_radius", "sun_ceiling")
            )
            self.lighting = {
                "ambient": ambient.ravel().tolist(),
                "sun": sun
                and {
                    "yaw": float(sun.yaw),
                    "pitch": float(sun.pitch),
                    "color": [float(part) for part in sun.color],
                    "irradiance": float(sun.irradiance),
                    "radius": float(radius),
                    "ceiling": float(ceiling),
                },
            }


class Holdings(dict[Any, Asset]):
    """The assets that one widget keeps open, each under a slot name."""

    def hold(self, slot: Any, source: Sky | FlatPicture | None) -> str | None:
        """Put `source` in `slot`, freeing what was there. Returns the reference that the frontend loads."""
        previous = self.get(slot)
        if source is None:
            self.pop(slot, None)
        else:
            self[slot] = Asset.acquire((type(source), source.fingerprint), source)
        if previous is not None:
            previous.release()
        return None if source is None else reference(self[slot])

    def copy(self) -> "Holdings":
        """A second hold on the same assets."""
        return Holdings({slot: asset.retain() for slot, asset in self.items()})

    def release(self) -> None:
        while self:
            self.popitem()[1].release()
