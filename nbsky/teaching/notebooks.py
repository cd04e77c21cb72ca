"""Reads a teacher's notebook, and runs it with no kernel and no page."""

import _thread
import contextlib
import io
import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from ipywidgets import Widget
from traitlets.config import Config

from nbsky.files import natural
from nbsky.stopping import unwinding

#: Seconds for one cell. One that waits for a page would wait for ever.
CELL_LIMIT = 120
VIEW = "application/vnd.jupyter.widget-view+json"

#: As a notebook stores one.
Output = dict[str, Any]
Value = TypeVar("Value")


@dataclass
class Cell:
    kind: str
    source: str
    id: str
    saved: list[Output] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Result:
    outputs: list[Output] = field(default_factory=list)
    widgets: list[Widget] = field(default_factory=list)
    error: str = ""


def joined(text: str | list[str]) -> str:
    return "".join(text)


def view_of(output: Output) -> str | None:
    """The id of the widget that it shows, if it does."""
    return output.get("data", {}).get(VIEW, {}).get("model_id")


def notebooks_in(path: Path) -> list[Path]:
    """A file, or the notebooks under a folder that are not hidden."""
    if not path.exists():
        raise FileNotFoundError(f"There is no {path}.")
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.suffix.lower() == ".ipynb" and file.is_file())
    shown = [file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]
    if not shown:
        raise FileNotFoundError(f"There is no notebook in {path}.")
    return sorted(shown, key=lambda file: (len(file.parts), natural(file)))


def read(path: Path) -> list[Cell]:
    """A Python file is one cell."""
    if path.suffix.lower() == ".py":
        return [Cell("code", path.read_text("utf-8-sig"), "0")]
    try:
        return [
            Cell(
                cell["cell_type"],
                joined(cell["source"]),
                str(cell.get("id", at)),
                list(cell.get("outputs", [])),
                dict(cell.get("metadata") or {}),
                dict(cell.get("attachments") or {}),
            )
            for at, cell in enumerate(json.loads(path.read_bytes())["cells"])
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is not a Jupyter notebook of format 4, or is damaged.") from None


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *others: Any, **options: Any) -> None:
        if not options.get("update"):
            self.shell.result.outputs.append({"output_type": "display_data", "data": data})

    def clear_output(self, wait: bool = False) -> None:
        self.shell.result.outputs.clear()


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        cast(_Shell, self.shell).display_pub.publish(format_dict)

    def finish_displayhook(self) -> None:
        pass


class _Printed(io.TextIOBase):
    def __init__(self, shell: "_Shell") -> None:
        self._shell = shell

    def write(self, text: str) -> int:
        outputs = self._shell.result.outputs
        if not outputs or outputs[-1]["output_type"] != "stream":
            outputs.append({"output_type": "stream", "text": []})
        outputs[-1]["text"].append(text)
        return len(text)


class _Shell(InteractiveShell):
    result: Result
    request: dict[str, Any]

    def get_parent(self) -> dict[str, Any]:
        """As ipykernel's, by which a widget knows its cell."""
        return self.request

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def _showtraceback(self, *error: Any) -> None:
        pass

    def run(self, cell: Cell, notebook: str) -> Result:
        self.result = Result()
        self.request = {"header": {"msg_id": os.urandom(8).hex()}, "metadata": {"cellId": f"{notebook}/{cell.id}"}}
        timer = threading.Timer(CELL_LIMIT, _thread.interrupt_main)
        timer.daemon = True
        timer.start()
        with contextlib.redirect_stdout(_Printed(self)), contextlib.redirect_stderr(io.StringIO()):
            ran = self.run_cell(cell.source)
        was_late = not timer.is_alive()
        timer.cancel()
        error = ran.error_before_exec or ran.error_in_exec
        if isinstance(error, KeyboardInterrupt) and not was_late:
            raise error
        if error:
            self.result.error = f"it ran for over {CELL_LIMIT} s" if was_late else f"{type(error).__name__}: {error}"
        return self.result


@contextlib.contextmanager
def running(path: Path) -> Iterator[Callable[[Cell], Result]]:
    """Yields a function that runs the notebook's cells, in its folder."""
    path = path.resolve()
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    config = Config({"HistoryManager": {"enabled": False}})
    shell = _Shell.instance(config=config, display_pub_class=_Publisher, displayhook_class=_LastValue)
    shell.run_line_magic("load_ext", "nbsky")
    shell.user_ns["__file__"] = str(path)
    Widget.on_widget_constructed(lambda widget: shell.result.widgets.append(widget))
    sys.path.insert(0, str(path.parent))
    try:
        with contextlib.chdir(path.parent):
            yield lambda cell: shell.run(cell, path.stem)
    finally:
        sys.path.remove(str(path.parent))
        Widget.on_widget_constructed(None)
        shell.restore_sys_module_state()
        _Shell.clear_instance()


def namespace() -> dict[str, Any]:
    """The variables of the notebook that is running."""
    shell = _Shell.instance()
    return {name: value for name, value in shell.user_ns.items() if name not in shell.user_ns_hidden}


def in_own_process(function: Callable[..., Value], *arguments: Any) -> Value:
    """Call a module's function in a new Python, as a notebook would have a kernel of its own.

    So the modules that one notebook imports from its folder are never another's. Raises ChildProcessError if it stops.
    """
    with unwinding(), tempfile.TemporaryDirectory() as folder:
        call, result = Path(folder, "call"), Path(folder, "result")
        call.write_bytes(pickle.dumps((function, arguments, result)))
        command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()", str(call)]
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if result.exists():
            return cast(Value, pickle.loads(result.read_bytes()))
    last_line = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    raise ChildProcessError(f"Python stopped ({last_line or f'status {ended.returncode}'})")


def _serve() -> None:
    function, arguments, result = pickle.loads(Path(sys.argv.pop()).read_bytes())
    result.write_bytes(pickle.dumps(function(*arguments)))
