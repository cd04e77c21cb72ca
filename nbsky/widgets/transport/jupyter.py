"""All that nbsky knows of the insides of ipykernel and ipywidgets. When either changes, this is the file to mend."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets
from IPython import get_ipython
from traitlets import Unicode


def has_kernel() -> bool:
    """False in a script, in a terminal and in marimo."""
    return hasattr(get_ipython(), "kernel")


def notebook_path() -> str:
    """As Jupyter Server or VS Code has told the kernel, or ""."""
    names = getattr(get_ipython(), "user_ns", {})
    return str(os.environ.get("JPY_SESSION_NAME") or names.get("__vsc_ipynb_file__") or "")


def present_request() -> dict[str, Any]:
    """The message that the kernel is carrying out: a cell to run, or something that a page has sent."""
    return getattr(get_ipython(), "get_parent", dict)() or {}


def _content_of(kind: str) -> dict[str, Any] | None:
    request = present_request()
    return request["content"] if request.get("header", {}).get("msg_type") == kind else None


def has_page() -> bool:
    """Whether a browser is there to ask for things. nbconvert and its like have none, and say that nobody can type."""
    return bool(_content_of("comm_msg") or (_content_of("execute_request") or {}).get("allow_stdin"))


def is_asked_for_all_state() -> bool:
    """A page that loads or reconnects asks for every widget's state, which ipywidgets then sends as one message."""
    return bool((content := _content_of("comm_msg")) and content["data"].get("method") == "request_states")


@cache
def _hook(shell: Any, after_output: Callable[[], None], after_cell: Callable[[], None]) -> None:
    # ipykernel has hooks for before an output is sent, and none for after.
    publish = shell.display_pub.publish

    def publish_then_call(*arguments: Any, **options: Any) -> None:
        publish(*arguments, **options)
        after_output()

    shell.display_pub.publish = publish_then_call
    shell.events.register("post_execute", after_cell)


def watch_cells(after_output: Callable[[], None], after_cell: Callable[[], None]) -> None:
    """Have the kernel call these from now on. A cell's last value is not such an output, but the cell then ends."""
    if has_kernel():
        _hook(get_ipython(), after_output, after_cell)


def reopen(widget: ipywidgets.Widget) -> None:
    """marimo closes a model's channel when the cell that made it runs again, whoever else uses it."""
    if getattr(widget.comm, "_closed", False):
        ipywidgets.Widget._call_widget_constructed(widget)


def is_being_reported(widget: ipywidgets.Widget, name: str) -> bool:
    """Whether a trait is changing because a page said so."""
    return name in widget._property_lock


def send_even_if_unchanged(widget: ipywidgets.Widget, *names: str) -> None:
    """Inside `hold_sync`, have these traits go with the rest when it ends."""
    widget._states_to_send.update(names)


class ImageModel(ipywidgets.Widget):
    """In the page this is the model of an ipywidgets.Image, the one stock model whose bytes Save Widget State keeps."""

    _model_name = Unicode("ImageModel").tag(sync=True)
    _model_module = Unicode(ipywidgets.Image._model_module.default_value).tag(sync=True)
    _model_module_version = Unicode(ipywidgets.Image._model_module_version.default_value).tag(sync=True)
