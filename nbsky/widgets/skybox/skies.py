"""Which sky a skybox shows: the one that was chosen, or that of a tour's stop."""

from collections.abc import Iterable
from itertools import count
from typing import Any

from nbsky.sky import Sky
from nbsky.sky.model.span import FULL_SPAN
from nbsky.widgets.skybox.camera import POSE, view_within
from nbsky.widgets.skybox.part import Part
from nbsky.widgets.skybox.tour import Stop
from nbsky.widgets.transport import opening

_tours = count(1)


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

    def start(self) -> None:
        self._send()
        self._placed.clear()
        self._box.observe(self._send, "sky")
        self._box.observe(self._follow_tour, "_sky")

    def open(self, source: Any) -> Sky:
        """What the box's `sky` is being set to."""
        # None is also what an Upload offers until it has a file, and linking to that must not change the sky.
        source = self._box.sky if source is None else source
        sky = Sky.daylight() if source is None else Sky.open(source)
        sky.preview()  # Whatever is wrong with it shows now, while the old sky is still in place.
        if not self._is_following_tour:
            self._chosen, self.tour_start = sky, {}
            flights = self._box._flights
            if flights.latest and "_sky" in flights.latest[0]:  # A tour, which would bring its own sky back.
                flights.latest = None
        return sky

    def _send(self, change: Any = None) -> None:
        box = self._box
        span = None if box.sky.span == FULL_SPAN else list(box.sky.span)
        if span and span != box._span and not self._is_following_tour and box.projection == "perspective":
            for name, value in view_within(box, box.sky.span).items():
                if name not in self._placed:
                    setattr(box, name, value)
        box._span = span
        box._sky = str(box._assets.hold("sky", box.sky))
        box._objects.aim_sun()
        if not self._is_following_tour:
            if box._tour:
                self._send_tour(box._tour["id"], box._tour["loop"])
            opening.send_new_skies(box)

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
        box.sky = self._chosen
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
