"""What handing frames from the shared renderer to the page costs in Firefox, beside drawing on the page directly."""

import json
import shutil
import tempfile
from pathlib import Path

from tests.benchmarks.browser import PEERS, SIZE, interleaved, write_photo
from tests.benchmarks.table import Row, show
from tests.browser.firefox import PROGRAM, open_firefox
from tests.browser.hosts import Server, until

KERNEL = "[...jupyterapp.shell.widgets('main')].at(-1).sessionContext.session.kernel"


def measure():
    if not (PROGRAM and shutil.which("xvfb-run")):
        print("Left out: Firefox, which needs Firefox and Xvfb.")
        return []
    with tempfile.TemporaryDirectory() as folder, open_firefox() as firefox:
        write_photo(Path(folder, "4k.jpg"), 4096)
        with Server(folder) as server:
            server.write_notebook("bench.ipynb", f"import nbsky; w = nbsky.Skybox('4k.jpg', {SIZE}); w")
            firefox.run_notebook(server, "bench.ipynb")
            until(lambda: firefox.evaluate("probes.shown") > 0, timeout=90)
            peers = PEERS.read_text(encoding="utf-8")
            firefox.evaluate(f"(() => {{ {peers} }})()")

            def frame(stopwatch, autorotate):
                code = json.dumps(f"w.autorotate = {autorotate}")
                firefox.evaluate(f"void await {KERNEL}.requestExecute({{code: {code}}}).done")
                return firefox.evaluate(f"await bench.{stopwatch}()")

            ours, theirs, handing = interleaved(
                lambda: frame("frame", 30), lambda: frame("bareSkyFrame", 0), lambda: frame("handOver", 0)
            )
    return [
        Row("Sky frame in Firefox", ours, theirs, "ms", "bare cube lookup", 1.3),
        Row("Handing over a frame in Firefox", handing, 1000 / 60, "ms", "a frame at 60 Hz", 0.25),
    ]


if __name__ == "__main__":
    show(measure())
