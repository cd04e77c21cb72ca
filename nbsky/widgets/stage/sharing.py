"""Models that many widgets use: each is sent to the browser once and closed with its last user."""

from typing import Any, ClassVar, Self

from ipywidgets import Widget

MODEL_PREFIX = "IPY_MODEL_"


def reference(widget: Widget) -> str:
    """How one model's state names another. `to_html` follows these."""
    return MODEL_PREFIX + str(widget.model_id)


class SharedModel(Widget):
    """A widget model without a view, counted by its users."""

    _open: ClassVar[dict[object, Any]] = {}

    @classmethod
    def acquire(cls, key: object, *args: Any) -> Self:
        """The open model for `key`, made from `args` if there is none. Pair with `release`."""
        model = cls._open.get((cls, key))
        if model is None:
            model = cls._open[cls, key] = cls(*args)
            model._key, model._users = (cls, key), 0
        return model.retain()

    def retain(self) -> Self:
        self._users += 1
        return self

    def release(self) -> None:
        self._users -= 1
        if self._users == 0:
            self.close()

    def close(self) -> None:
        key = getattr(self, "_key", None)
        if self._open.get(key) is self:
            del self._open[key]
        super().close()
