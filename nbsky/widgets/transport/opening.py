"""What goes to a page unasked, and when: after the preview, the opening view, the sphere, and a film's start.

A kernel hears no request while a cell runs, so a page must have enough to look all round in by then. The preview goes
with the widget. The rest waits for the widget's output, which may be a layout's, or else for the end of the cell.
"""

import math
from typing import Protocol

from nbsky.widgets.transport import jupyter, queue
from nbsky.widgets.transport.assets import AssetSlots
from nbsky.widgets.transport.shared import SharedModel
from nbsky.widgets.transport.viewport import Viewport

#: Bytes of spheres at one go. Jupyter's server hangs up if its ping waits a minute, as behind more at 2 Mbit/s.
MAX_UNASKED = 12e6
#: For the start of a video or a sound, which may need converting.
_UNASKED_SECONDS = 2


class Viewer(Protocol):
    """A widget that may show skies."""

    _assets: AssetSlots

    def _viewport(self) -> Viewport: ...

    def _first_frame(self) -> int: ...


#: Every open widget, and whether it is still waiting for its output.
_viewers: dict[Viewer, bool] = {}


def add(viewer: Viewer) -> None:
    _viewers[viewer] = True
    jupyter.watch_cells(send_waiting, _after_cell)


def remove(viewer: Viewer) -> None:
    _viewers.pop(viewer, None)


def send(*viewers: Viewer) -> None:
    """Every opening view goes before any sphere. With no page to ask for more, each sphere goes whole."""
    _viewers.update({viewer: False for viewer in viewers if viewer in _viewers})
    viewports = {viewer: viewer._viewport().scaled(SharedModel.pixel_ratio) for viewer in viewers}
    shown = [(sky, viewport) for viewer, viewport in viewports.items() for sky in viewer._assets.skies]
    sent = queue.send((sky, str(place)) for sky, viewport in shown for place in sky.in_view(viewport))
    allowance = MAX_UNASKED - sent if jupyter.has_page() else math.inf
    queue.send(((sky, str(place)) for sky, viewport in shown for place in sky.all_round(viewport)), allowance)
    reels = [(reel, viewer._first_frame()) for viewer in viewers for reel in viewer._assets.reels]
    for reel, frame in reels:
        if not (reel.reel.is_slow and jupyter.has_page()):
            queue.send(reel.opening(frame), MAX_UNASKED / len(reels), _UNASKED_SECONDS)


def send_waiting() -> None:
    send(*(viewer for viewer, waits in _viewers.items() if waits))


def send_new_skies(viewer: Viewer) -> None:
    """For a widget that has been given another sky. One that is waiting for its output goes on waiting."""
    if is_shown(viewer):
        send(viewer)


def is_shown(viewer: Viewer) -> bool:
    return _viewers.get(viewer) is False


def _after_cell() -> None:
    if jupyter.has_page():
        send_waiting()
    else:
        send(*_viewers)  # The cell may have turned or zoomed any of them, and the notebook must hold that view.
