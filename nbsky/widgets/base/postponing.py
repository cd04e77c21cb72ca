"""When a sky's tiles go, with no thread to send them.

A page asks for tiles at the pace of its link, but is heard only between cells. So what it may need meanwhile is
sent unasked just before the kernel stops listening for long. All else on the link waits behind that.
"""

import threading
from collections.abc import Callable
from typing import Any

from IPython import get_ipython

from nbsky.widgets.base.request import Request


class Postponed:
    """Sends a widget's skies: `first` what is in view, and `rest` all round, told whether a page could ask instead.

    A new widget waits for its output: until it is displayed, anything else is, or its cell ends.
    """

    def __init__(self, first: Callable[[], None], rest: Callable[[bool], None]) -> None:
        self._first, self._rest = first, rest
        self._shell = get_ipython()
        in_cell = hasattr(self._shell, "kernel") and threading.current_thread() is threading.main_thread()
        self.waiting = in_cell and hasattr(self._shell.display_pub, "register_hook")
        self._owes_rest = False
        if self.waiting:
            self._shell.events.register("post_execute", self._after_cell)
            self._shell.display_pub.register_hook(self._before_output)
        else:
            self.send()

    def send(self, cell_ends: bool = False) -> None:
        self._first()
        request = Request.present()
        # The display hook has a message under way only while it shows a cell's last value.
        if not request.has_page or not (
            cell_ends or request.ends_soon or getattr(self._shell.displayhook, "msg", False)
        ):
            self._rest(request.has_page)
        elif not self._owes_rest:
            self._owes_rest = True
            self._shell.events.register("pre_execute", self._before_cell)

    def _before_output(self, message: dict[str, Any]) -> dict[str, Any]:
        # The output may be a layout with the widget in it, and the cell may then run for an hour.
        if self.waiting:
            self.send()
        return message

    def _after_cell(self) -> None:
        self.cancel()
        self.send(cell_ends=True)

    def _before_cell(self) -> None:
        request = Request.present()
        if not request.ends_soon:  # A widget's message raises the same event.
            self.cancel()
            self._rest(request.has_page)

    def cancel(self) -> None:
        if self.waiting:
            self._shell.events.unregister("post_execute", self._after_cell)
            self._shell.display_pub.unregister_hook(self._before_output)
        if self._owes_rest:
            self._shell.events.unregister("pre_execute", self._before_cell)
        self.waiting = self._owes_rest = False
