"""What the parts of a skybox have in common."""

import weakref
from typing import Any


class Part:
    """It holds its skybox weakly, so that a closed one goes at once, with its pictures, and waits for no collector."""

    def __init__(self, box: Any) -> None:
        self._reference = weakref.ref(box)

    @property
    def _box(self) -> Any:
        return self._reference()
