"""A notebook open in JupyterLab, driven through the application's own commands."""

import ast
import base64
import contextlib
import pickle
import re
import secrets
import textwrap

from tests.browser.hosts import SKIES, until
from tests.browser.picture import CANVASES, Picture

PRELUDE = f"""
import base64, pickle, time
from pathlib import Path
import numpy as np, ipywidgets, pythreejs as three, nbsky
from nbsky import Sky
from nbsky.widgets.transport.shared import bundle
SKIES = Path({str(SKIES)!r})
"""

_PANEL = "jupyterapp.shell.currentWidget"

_EXECUTE = f"""async ([code, expression]) => {{
  const user_expressions = expression ? {{value: expression}} : {{}};
  const request = {{code, silent: true, stop_on_error: false, user_expressions}};
  return (await {_PANEL}.sessionContext.session.kernel.requestExecute(request).done).content;
}}"""


class KernelError(Exception):
    """Code run in the kernel raised."""


def _raise(error):
    raise KernelError(re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(error["traceback"][-4:])))


class Lab:
    """`show` runs code in a cell and returns its picture; `run` and `value` talk to the kernel without a cell."""

    def __init__(self, server, page, name):
        self.server, self.page, self.name = server, page, name
        if not (server.folder / name).exists():
            server.write_notebook(name, "")
        page.goto(f"{server.url}/lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={server.token}")
        self._wait_for_kernel()
        page.evaluate("jupyterapp.shell.collapseLeft()")
        self.run(PRELUDE)

    def _wait_for_kernel(self):
        kernel = f"window.jupyterapp && {_PANEL}?.sessionContext?.session?.kernel"
        ready = f"({kernel})?.connectionStatus === 'connected' && !document.querySelector('#jupyterlab-splash')"
        until(lambda: self.page.evaluate(ready), timeout=120, what="JupyterLab did not start")

    def command(self, name, **arguments):
        self.page.evaluate("async ([n, a]) => { await jupyterapp.commands.execute(n, a); }", [name, arguments])

    def run(self, code, expression=None):
        reply = self.page.evaluate(_EXECUTE, [textwrap.dedent(code), expression])
        if reply["status"] != "ok":
            _raise(reply)
        return reply

    @contextlib.contextmanager
    def busy(self, before="", after=""):
        """Keep the kernel in a running cell for the length of the block, between two pieces of code."""
        gate = self.server.folder / f".gate-{secrets.token_hex(4)}"
        code = f"{before}\nimport os, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.02)\n{after}"
        self.page.evaluate(f"(a) => {{ ({_EXECUTE})(a); }}", [code, None])
        try:
            yield
        finally:
            gate.touch()

    def value(self, expression):
        """Any picklable value of the kernel's."""
        result = self.run("", f"base64.b64encode(pickle.dumps(({expression}))).decode()")["user_expressions"]["value"]
        if result["status"] != "ok":
            _raise(result)
        return pickle.loads(base64.b64decode(ast.literal_eval(result["data"]["text/plain"])))

    def wait(self, condition):
        """Wait until a Python expression is true in the kernel."""
        until(lambda: self.value(f"bool({condition})"), what=f"never true: {condition}")

    def rendered(self, call):
        """Leaves no headless browser in the kernel, which later tests share."""
        try:
            return self.value(call)
        finally:
            self.run("from nbsky.output.browser import shared; shared.close()")

    def captured(self, call):
        """The result of a capture, such as `captured("w.capture()")`."""
        self.run(f"_capture = {call}")
        self.wait("_capture.done()")
        return self.value("_capture.result()")

    def set_cells(self, *sources):
        self.page.evaluate(
            f"""(sources) => {{
              const model = {_PANEL}.content.model.sharedModel;
              const old = model.cells.length;
              const metadata = {{trusted: true}};
              model.insertCells(old, sources.map((source) => ({{cell_type: "code", source, metadata}})));
              model.deleteCellRange(0, old);
            }}""",
            [textwrap.dedent(source).strip() for source in sources],
        )

    def run_all(self):
        """Run every cell, then go back to the top."""
        self.command("notebook:run-all-cells")
        for output in self.outputs():
            if output["output_type"] == "error":
                _raise(output)
        self.scroll_to(0)

    def outputs(self):
        return self.page.evaluate(f"{_PANEL}.content.model.toJSON().cells.flatMap((cell) => cell.outputs ?? [])")

    def scroll_to(self, cell, align="start"):
        """JupyterLab detaches cells that are out of sight, so ordinary scrolling cannot find them."""
        self.page.evaluate(f"([i, align]) => {_PANEL}.content.scrollToItem(i, align).catch(() => {{}})", [cell, align])

    def cell(self, index):
        return self.page.locator(f".jp-Cell[data-windowed-list-index='{index}']")

    def show(self, code, *more):
        """Replace the notebook with these cells, their code folded away, run them, and return the first picture."""
        self.page.mouse.move(0, 0)
        self.set_cells(code, *more)
        self.command("notebook:hide-all-cell-code")
        self.run_all()
        return self.picture()

    def picture(self, index=0):
        return Picture(self.page, index)

    def drawn(self):
        """How many pictures have drawn."""
        return self.page.locator(CANVASES).count()

    def resources(self):
        """How many widget models the kernel holds, and how many GPU objects of each kind the page does."""
        gpu = self.page.evaluate("Object.entries(probes.live).map(([kind, live]) => [kind, live.size])")
        return {"models": self.value("len(ipywidgets.widgets.widget._instances)"), **dict(gpu)}

    def reload(self, save=True):
        if save:
            self.command("docmanager:save")
        self.page.reload()
        self._wait_for_kernel()

    def reset(self):
        """Back to an empty notebook and a kernel without widgets."""
        self.page.evaluate("probes.latency = 0")
        self.page.mouse.up()
        self.set_cells("")
        self.page.evaluate(f"{_PANEL}.content.model.deleteMetadata('nbsky')")
        self.page.evaluate("Object.keys(localStorage).forEach((k) => /^nbsky/.test(k) && localStorage.removeItem(k))")
        self.run("""
            _bundles = [bundle(name)[0] for name in ("engine", "editor")]
            for _widget in reversed(list(ipywidgets.widgets.widget._instances.values())):
                if _widget not in _bundles:
                    _widget.close()
        """)

    def close(self):
        self.page.context.close()
        for session in self.server.api("sessions"):
            if session["path"] == self.name:
                self.server.api(f"sessions/{session['id']}", "DELETE")
