"""A skybox's `frame`: that of its sequence of skies, and of its layers' sequences.

The other half is `frontend/widgets/skybox/playhead.ts`.
"""

import warnings
from numbers import Integral
from typing import Any

from traitlets import TraitError

from nbsky.media.sequence import Sequence
from nbsky.media.skies import reel_of
from nbsky.sky import Sky, SkyError
from nbsky.widgets.skybox.part import Part
from nbsky.widgets.transport import opening

#: How many bad files in a row are stepped over.
_MOST_SKIPPED = 20


class Playback(Part):
    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self.sequence: Sequence | None = None
        #: The frame that `sky` is, and whether that is being set to follow `frame`.
        self.opened = 0
        self.is_following = False

    def start(self) -> None:
        self.send()
        self._box.observe(self._follow, "frame")

    def first_of(self, sequence: Sequence) -> tuple[int, Sky]:
        """The first frame that can be shown."""
        if sequence._video:
            return 0, sequence[0]
        return _nearest(sequence, 0, 1)

    def take(self, sequence: Sequence | None, frame: int) -> None:
        """The box is being given a sequence, or a sky in place of one."""
        had, self.sequence, self.opened = self.sequence, sequence, frame
        if sequence or had:
            self.is_following = True
            try:
                self._box.frame = frame
            finally:
                self.is_following = False
            self._box.playing &= bool(sequence)

    @property
    def _sequences(self) -> list[Sequence]:
        of_layers = [layer._frames.sequence for layer in self._box.layers if layer._frames]
        return [self.sequence] if self.sequence else of_layers

    def check(self, frame: Any) -> int:
        """What `frame` is being set to. A file that cannot be read is skipped, in the direction of travel."""
        box, length = self._box, max(map(len, self._sequences), default=1)
        if isinstance(frame, bool) or not isinstance(frame, Integral) or not -length <= int(frame) < length:
            if "frame" in box._reported:  # It is of a sequence that has been replaced since.
                return int(box.frame)
            advice = "" if self._sequences else " Give the skybox a Sequence, a folder of skies or a video."
            raise TraitError(f"frame must be a whole number from 0 to {length - 1}, not {frame!r}.{advice}")
        frame = int(frame) % length
        if not self.sequence or self.sequence._video or self.is_following:
            return frame
        is_quiet = "frame" in box._reported  # The page names it.
        with warnings.catch_warnings(action="ignore" if is_quiet else None):
            return _nearest(self.sequence, frame, -1 if frame == self.opened - 1 else 1)[0]

    def _follow(self, change: Any) -> None:
        box = self._box
        if self.is_following:
            return
        if self.sequence:
            self.opened, self.is_following = box.frame, True
            try:
                box.sky = self.sequence[box.frame]
            finally:
                self.is_following = False
        if "frame" not in box._reported and opening.is_shown(box):
            for reel in box._assets.reels:
                if box.frame < reel.reel.timing.length:
                    reel.push(box.frame)

    def send(self) -> None:
        """Call when the sequences may have changed, or whether there are objects to light."""
        box = self._box
        reel = self.sequence and reel_of(self.sequence, box._objects.are_lit)
        box._reel = box._assets.hold("reel", reel)
        if box.frame >= max(map(len, self._sequences), default=1):
            box.frame = 0


def _nearest(sequence: Sequence, frame: int, step: int) -> tuple[int, Sky]:
    faults = []
    for index in ((frame + count * step) % len(sequence) for count in range(min(len(sequence), _MOST_SKIPPED))):
        try:
            sky = sequence[index]
            sky.preview()
        except SkyError as error:
            faults.append(error)
            continue
        if faults:
            warnings.warn("\n".join(["These are skipped:", *map(str, faults)]), stacklevel=2)
        return index, sky
    raise faults[0]
