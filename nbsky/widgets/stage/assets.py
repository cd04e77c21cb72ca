"""Skies and pictures on their way to the browser."""

from __future__ import annotations

from dataclasses import asdict
from threading import Event, Thread
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from traitlets import Dict, Unicode

from nbsky.sky import Sky
from nbsky.sky.model.wire import Packed
from nbsky.widgets.stage.sharing import SharedModel, reference

if TYPE_CHECKING:
    from nbsky.sky.flat_picture import FlatPicture

# A preview is worth sending ahead only of a sky this many times its size.
PREVIEW_RATIO = 5
# Seconds that a full sky waits, at most, so that the widget's small messages do not queue behind it.
HEAD_START = 0.15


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
        self._go = Event()
        if not isinstance(source, Sky):
            super().__init__(full=asdict(source.pack()))
            return
        sky_id = f"{uuid4().hex}-sky"  # The frontend tells a sky from a picture by its reference.
        preview = source.preview().pack()
        if source.packs_at_once and _weight(full := source.pack()) < PREVIEW_RATIO * _weight(preview):
            super().__init__(model_id=sky_id, full=asdict(full))
        else:
            super().__init__(model_id=sky_id, preview=asdict(preview))
            self._packing = Thread(target=self._pack, args=(source,), name="nbsky-pack")
            self._packing.start()

    def _pack(self, sky: Sky) -> None:
        self._go.wait(HEAD_START)
        try:
            if self.comm is not None:
                self.full = asdict(sky.pack())
        except Exception as error:  # This thread has no cell to raise in; the picture shows the message.
            self.error = str(error)

    def sharpen(self) -> None:
        """Send the full picture now: whatever shows the preview has gone ahead."""
        self._go.set()

    def finish(self) -> None:
        """Wait for the full picture."""
        self.sharpen()
        if self._packing is not None:
            self._packing.join()

    def _get_embed_state(self, drop_defaults: bool = False) -> dict[str, Any]:
        self.finish()
        return super()._get_embed_state(drop_defaults)

    def close(self) -> None:
        super().close()
        self._go.set()

    def light(self) -> None:
        """Send what a scene needs to be lit by this sky."""
        if self.lighting is None and isinstance(self.source, Sky):
            sun, ambient, radius, ceiling = self.source.lighting()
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

    def copy(self) -> Holdings:
        """A second hold on the same assets."""
        return Holdings({slot: asset.retain() for slot, asset in self.items()})

    def release(self) -> None:
        while self:
            self.popitem()[1].release()
