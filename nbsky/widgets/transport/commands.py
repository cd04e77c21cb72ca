"""Commands that wait for a page. The other half is `frontend/runtime/commands.ts`.

A message would be lost if no page were listening yet, so commands are records of the widget's state. `_commands`
has the ids of the first and the last, and of the last that some page has carried out. `_command_0` is the first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbsky.widgets.transport.assets import AssetSlots


@dataclass(frozen=True)
class Command:
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    #: Traits as they were when it was given.
    pinned: dict[str, Any] = field(default_factory=dict)


def records(commands: Sequence[Command], first: int = 1, done: int = 0, start: int = 0) -> dict[str, Any]:
    """The records of a run of commands, leaving out the first `start` of them."""
    result = {}
    for index in range(start, len(commands)):
        command, before = commands[index], commands[index - 1].pinned if index else {}
        # Only what has changed, so that a thousand steps send a shader's code once.
        changes = {name: value for name, value in command.pinned.items() if name not in before or before[name] != value}
        header = {"id": first + index, "name": command.name, "pins": list(command.pinned), "changes": changes}
        result[f"_command_{index}"] = header | command.arguments
    return result | {"_commands": {"first": first, "last": first + len(commands) - 1, "done": done}}


class CommandQueue:
    def __init__(self, publish: Callable[[dict[str, Any]], None]) -> None:
        self._publish = publish
        self._run: list[Command] = []
        #: The skies and pictures that pinned traits name, which a later line may swap out.
        self.assets = AssetSlots()
        self._first, self._done = 1, 0
        #: Each is called with every command that is added.
        self.listeners: list[Callable[[Command], None]] = []
        publish(records([]))

    @property
    def waiting(self) -> list[Command]:
        return self._run[self._done - self._first + 1 :]

    def add(self, command: Command, assets: AssetSlots) -> int:
        """Returns its id."""
        if command.pinned:
            for asset in assets.values():
                asset.catch_up()
            self.assets.update({asset: asset.retain() for asset in set(assets.values()) - set(self.assets)})
        self._run.append(command)
        for listener in self.listeners:
            listener(command)
        self._publish(records(self._run, self._first, self._done, start=len(self._run) - 1))
        return self._first + len(self._run) - 1

    def acknowledge(self, done: int) -> None:
        """A page has carried out all up to this id. When that is all there are, their keys are used again."""
        if done <= self._done:
            return
        self._done = done
        gone = {} if self.waiting else dict.fromkeys(f"_command_{index}" for index in range(len(self._run)))
        if gone:
            self._first, self._run = done + 1, []
        self._publish(records(self._run, self._first, done, start=len(self._run)) | gone)
        if gone:
            self.assets.release()

    def close(self) -> None:
        self._publish = lambda records: None  # It would keep the closed widget alive until the collector runs.
        self.assets.release()
