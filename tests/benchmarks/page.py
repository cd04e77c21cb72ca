"""A Chromium page that Playwright does not watch.

Playwright has the browser copy every WebSocket message of its own pages to it, as base64. That would tax a sky that
comes through the kernel, and not one that a peer fetches.
"""

import json
from pathlib import Path

from websocket import create_connection

from tests.browser.hosts import PROBES, until

TOOLBARS = 87  # pixels


class UnwatchedPage:
    """The part of Playwright's Page that a Lab needs, over the DevTools protocol."""

    def __init__(self, browser, port, width, height):
        """`browser` was launched with `--remote-debugging-port=port`."""
        session = browser.new_browser_cdp_session()
        context = session.send("Target.createBrowserContext")  # Playwright ignores one that it did not make.
        target = session.send("Target.createTarget", {"url": "about:blank", **context})["targetId"]
        window = session.send("Browser.getWindowForTarget", {"targetId": target})["windowId"]
        # Only what the window holds is composited, so it must be as large as the page.
        bounds = {"width": width, "height": height + TOOLBARS}
        session.send("Browser.setWindowBounds", {"windowId": window, "bounds": bounds})
        self.socket = create_connection(f"ws://127.0.0.1:{port}/devtools/page/{target}", suppress_origin=True)
        self.count = 0
        self.send("Page.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.send("Page.addScriptToEvaluateOnNewDocument", source=PROBES.read_text(encoding="utf-8"))

    def send(self, method, **params):
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.count:
            pass
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def goto(self, url):
        self.send("Page.navigate", url=url)
        until(lambda: self.evaluate("Boolean(window.jupyterapp)"), timeout=120)

    def evaluate(self, source, argument=None):
        """The value of an expression, or of a function called with `argument`."""
        return self.execute(f"((it) => typeof it === 'function' ? it({json.dumps(argument)}) : it)({source})")

    def execute(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply["exceptionDetails"]
        return reply["result"].get("value")

    def add(self, path):
        """Load a script or a style sheet."""
        tag = "style" if Path(path).suffix == ".css" else "script"
        self.evaluate(
            "([tag, textContent]) => document.head.append(Object.assign(document.createElement(tag), {textContent}))",
            [tag, Path(path).read_text(encoding="utf-8")],
        )
