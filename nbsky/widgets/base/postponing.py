"""Lets a widget's output, with its preview, go ahead of a large sky, with no thread to send that."""

import threading
from collections.abc import Callable
from typing import Any

from IPython import get_ipython


class Postponed:
    """Runs `action` when the cell ends, or just before it displays anything. Outside a notebook's cell, at once."""

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action
        self._shell = get_ipython()
        in_cell = hasattr(self._shell, "kernel") and threading.current_thread() is threading.main_thread()
        self.waiting = in_cell and hasattr(self._shell.display_pub, "register_hook")
        if self.waiting:
            self._shell.events.register("post_execute", self.run)
            self._shell.display_pub.register_hook(self._before_output)
        else:
            action()

    def _before_output(self, message: dict[str, Any]) -> dict[str, Any]:
        # The output may be a layout with the widget in it, and the cell may then run for an hour.
        if self.waiting:
            self._action()
        return message

    def run(self) -> None:
        self.cancel()
        self._action()

    def cancel(self) -> None:
        if self.waiting:
            self.waiting = False
            self._shell.events.unregister("post_execute", self.run)
            self._shell.display_pub.unregister_hook(self._before_output)
