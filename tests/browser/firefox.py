"""Debian's Firefox, driven over WebDriver BiDi. Playwright drives only a Firefox of its own making."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from websocket import create_connection

from tests.browser.hosts import PROBES, free_port, kill, listening, until

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    """One tab."""

    def __init__(self, socket):
        self.socket, self.count = socket, 0
        self.command("session.new", capabilities={})
        self.tab = self.command("browsingContext.getTree")["contexts"][0]["context"]
        self.command("browsingContext.setViewport", context=self.tab, viewport={"width": 1500, "height": 1000})
        probes = PROBES.read_text(encoding="utf-8")
        self.command("script.addPreloadScript", functionDeclaration=f"() => {{ {probes} }}")

    def command(self, method, **params):
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.count:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        """The JSON value of a JavaScript expression, which may await."""
        wrapped = f"(async () => JSON.stringify(({expression}) ?? null))()"
        reply = self.command("script.evaluate", expression=wrapped, target={"context": self.tab}, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def mouse(self, *actions):
        """Each action is "down", "up" or an (x, y) to move to."""
        steps = [
            {"type": f"pointer{action.title()}", "button": 0}
            if isinstance(action, str)
            else {"type": "pointerMove", "x": round(action[0]), "y": round(action[1]), "duration": 150}
            for action in actions
        ]
        self.command(
            "input.performActions", context=self.tab, actions=[{"type": "pointer", "id": "mouse", "actions": steps}]
        )

    def open(self, url):
        self.command("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def run_notebook(self, server, name):
        self.open(f"{server.url}/lab/workspaces/{os.urandom(4).hex()}/tree/{name}?token={server.token}")
        # With no window manager nothing has the focus, so JupyterLab has no current widget.
        kernel = "[...(window.jupyterapp?.shell.widgets('main') ?? [])].at(-1)?.sessionContext?.session?.kernel"
        until(lambda: self.evaluate(f"{kernel}?.connectionStatus") == "connected", timeout=120)
        until(lambda: self.evaluate("!document.querySelector('#jupyterlab-splash')"))
        self.evaluate("jupyterapp.shell.collapseLeft()")
        self.evaluate("await jupyterapp.commands.execute('notebook:run-all-cells')")


@contextlib.contextmanager
def open_firefox(*switches):
    """Under Xvfb: headless Firefox has no WebGL2. `switches` are preferences to turn on."""
    port = free_port()
    with tempfile.TemporaryDirectory() as profile:
        preferences = (f'user_pref("{name}", true);' for name in ("webgl.force-enabled", *switches))
        Path(profile, "user.js").write_text("\n".join(preferences))
        display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1200x24"]
        command = [*display, PROGRAM, "--profile", profile, f"--remote-debugging-port={port}"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            until(lambda: listening(port), timeout=90, what="Firefox did not start")
            yield Firefox(create_connection(f"ws://127.0.0.1:{port}/session", suppress_origin=True, timeout=120))
        finally:
            kill(process)
