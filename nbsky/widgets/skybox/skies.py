"""Which sky a skybox shows: the one that was chosen, a sequence's, or that of a tour's stop."""

import math
import time
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np

from nbsky.media.sequence import Sequence, open_skies
from nbsky.media.skies import FlatSky
from nbsky.sky import Sky
from nbsky.sky.layout.table import SHEETS
from nbsky.sky.model.span import FULL_SPAN
from nbsky.widgets.skybox.camera import POSE, view_within
from nbsky.widgets.skybox.part import Part
from nbsky.widgets.skybox.tour import Stop
from nbsky.widgets.transport import jupyter, opening

_tours = count(1)
#: A sky that is set within this many seconds of the last is one of a loop's.
_LOOP = 0.5
#: The layouts that say all there is to know of where an array's pixels lie.
_STEADY = {"equirect", "band", *(layout.name for layout in SHEETS)}


class Skies(Part):
    """`placed` names the angles that the user gave at the start, which a partial sky must leave alone."""

    def __init__(self, box: Any, placed: Iterable[str]) -> None:
        super().__init__(box)
        self._placed = set(placed)
        #: The last sky that was chosen by anything but a tour.
        self._chosen: Sky
        self._stops: list[Stop] = []
        #: The traits that the tour started from, until it is stopped or another sky is chosen.
        self.tour_start: dict[str, Any] = {}
        self._is_following_tour = False
        #: Whether the tiles are of an earlier sky.
        self._is_behind = False
        self._sent_at = -math.inf
        #: The shape and type of the array that the sky is, if it is one.
        self._array: tuple[Any, ...] | None = None

    def start(self) -> None:
        self._send()
        self._placed.clear()
        self._box.observe(self._send, "sky")
        self._box.observe(self._follow_tour, "_sky")

    def open(self, source: Any) -> Sky:
        """What the box's `sky` is being set to."""
        playback = self._box._playback
        if playback.is_following:
            self._chosen = source
            return source
        # None is also what an Upload offers until it has a file, and linking to that must not change the sky.
        if self._box.sky is not None and (source is None or source is self._box.sky):
            source = self._box.sky
            if playback.sequence:
                return source
        opened = self._open_frame(source) or (Sky.daylight() if source is None else open_skies(source))
        frame, sky = playback.first_of(opened) if isinstance(opened, Sequence) else (0, opened)
        sky.preview()  # Whatever is wrong with it shows now, while the old sky is still in place.
        self._array = (source.shape, source.dtype) if isinstance(source, np.ndarray) else None
        if not self._is_following_tour:
            self._chosen, self.tour_start = sky, {}
            flights = self._box._flights
            if flights.latest and "_sky" in flights.latest[0]:  # A tour, which would bring its own sky back.
                flights.latest = None
            playback.take(opened if isinstance(opened, Sequence) else None, frame)
            if sky is self._box.sky and playback.sequence:  # No observer would be told.
                self._send()
        return sky

    @property
    def _is_in_loop(self) -> bool:
        return time.monotonic() < self._sent_at + _LOOP

    def _open_frame(self, source: Any) -> Sky | None:
        """Arrays in a loop are all read as the first was, though the pixels of one may look like something else."""
        if not (self._is_in_loop and isinstance(source, np.ndarray) and self._array == (source.shape, source.dtype)):
            return None
        last = self._box.sky
        if last.layout not in _STEADY:
            return None
        return Sky.open(source, last.layout, hdr=last.is_hdr or None)

    def _send(self, change: Any = None) -> None:
        """A sky that moves goes flat, or as a part of its sequence. It goes as tiles once it rests."""
        box, playback = self._box, self._box._playback
        span = None if box.sky.span == FULL_SPAN else list(box.sky.span)
        is_chosen = not (self._is_following_tour or playback.is_following)
        if span and span != box._span and is_chosen and box.projection == "perspective":
            for name, value in view_within(box, box.sky.span).items():
                if name not in self._placed:
                    setattr(box, name, value)
        box._span = span
        is_live = opening.is_shown(box) and jupyter.has_page() and not box._tour
        if playback.is_following:
            self._is_behind = True
            if jupyter.has_kernel() and not is_live:  # In a script, whatever needs the tiles sends for them.
                self.rest()
            return
        if is_live and not playback.sequence and (self._array or self._is_in_loop):
            self._is_behind = True
            with box.hold_sync():
                box._flat = box._assets.hold("flat", FlatSky(box.sky, box._objects.are_lit))
                playback.send()
        else:
            with box.hold_sync():
                playback.send()
                self._send_tiles()
        if not self._is_following_tour:
            opening.send_new_skies(box)
        self._sent_at = time.monotonic() if opening.is_shown(box) else -math.inf

    def _send_tiles(self) -> None:
        box, sequence = self._box, self._box._playback.sequence
        self._is_behind = False
        # A page draws a video by itself, and these only stand in until it can.
        is_video = sequence and sequence._video
        with box.hold_sync():
            box._sky = str(box._assets.hold("sky", box.sky.preview() if is_video else box.sky))
            box._sky_frame = None if is_video else box._playback.opened
            box._flat = None
        box._assets.hold("flat", None)
        box._objects.aim_sun()
        if box._tour and not self._is_following_tour:
            self._send_tour(box._tour["id"], box._tour["loop"])

    def rest(self) -> None:
        """Send the present sky in all its detail, if it has only gone flat."""
        if self._is_behind:
            self._send_tiles()
            opening.send_new_skies(self._box)

    def play(self, tour: Iterable[Any] | None, loop: bool) -> None:
        box = self._box
        if tour is None:
            box.stop()
            self._stops = []
            return self._send_tour(0, False)
        stops = [
            stop if isinstance(stop, Stop) else Stop(**stop) if isinstance(stop, dict) else Stop(*stop) for stop in tour
        ]
        if not stops:
            raise ValueError("A tour needs at least one stop, such as [nbsky.Stop(yaw=90)]. None removes one.")
        # Under the sky that was chosen last, not the one that an earlier tour has left. A loop comes back to it.
        if box._playback.sequence and any(stop.sky for stop in stops):
            raise ValueError("A tour's stops cannot have skies of their own while the skybox shows a sequence.")
        box.sky = self._chosen
        self.rest()
        self._stops = stops
        self._send_tour(next(_tours), bool(loop))
        self.tour_start = {**box.get_state(POSE), "_sky": box._tour["sky"]}
        box._flights.start("play", self.tour_start)
        opening.send_new_skies(box)

    def _send_tour(self, id: int, loop: bool) -> None:
        """It opens under the sky that was chosen last."""
        box, stops = self._box, self._stops
        old = [slot for slot in box._assets if isinstance(slot, tuple)]
        if stops:
            skies = [self._chosen, stops[0].sky or self._chosen, *(stop.sky for stop in stops[1:])]
            first, *ids = (box._assets.hold(("stop", object()), sky) for sky in skies)
            box._objects.aim_sun()
            described = [{**vars(stop), "sky": sky} for stop, sky in zip(stops, ids, strict=True)]
        box._tour = {"id": id, "sky": first, "loop": loop, "stops": described} if stops else None
        for slot in old:
            box._assets.hold(slot, None)

    def _follow_tour(self, change: Any) -> None:
        """A tour changes the sky in the browser, and `sky` follows."""
        box = self._box
        if box._sky != box._assets["sky"].id:
            self._is_following_tour = True
            try:
                box.sky = next((each.content for each in box._assets.values() if each.id == box._sky), box.sky)
                self._send()
            finally:
                self._is_following_tour = False
