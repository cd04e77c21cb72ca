"""What the kernel is being asked just now."""

from typing import Any, NamedTuple

from IPython import get_ipython


class Request(NamedTuple):
    kind: str
    content: dict[str, Any]

    @classmethod
    def present(cls) -> "Request":
        message = getattr(get_ipython(), "parent_header", None) or {}
        return cls(message.get("header", {}).get("msg_type", ""), message.get("content", {}))

    @property
    def has_page(self) -> bool:
        """nbconvert and its like have no page, and say that nobody can type."""
        return self.kind == "comm_msg" or bool(self.content.get("allow_stdin"))

    @property
    def is_for_all_state(self) -> bool:
        """A page that loads or reconnects asks for every widget's state, which ipywidgets sends as one message."""
        return self.kind == "comm_msg" and self.content["data"].get("method") == "request_states"
