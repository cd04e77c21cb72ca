"""Importing nbsky and making a first widget, beside importing pythreejs."""

import os
import statistics
import subprocess
import sys
import tempfile

from tests.benchmarks.table import Row, show

ROUNDS = 9
PROGRAMS = {
    "pythreejs": "import pythreejs",
    "Skybox": "import nbsky; nbsky.Skybox()",
    "Reveal": "import nbsky; nbsky.Reveal()",
    "Shader": "import nbsky; nbsky.Shader('void mainImage(out vec4 c, vec2 p) { c = vec4(1); }')",
}


def milliseconds(program, environment):
    timed = (
        f"import os, time; t = time.perf_counter(); {program}; print(time.perf_counter() - t, flush=True); os._exit(0)"
    )
    return 1000 * float(subprocess.check_output([sys.executable, "-c", timed], env=environment))


def measure():
    with tempfile.TemporaryDirectory() as cache:
        # Installed packages have their bytecode, so the first round writes it and is not counted.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [[milliseconds(program, environment) for program in PROGRAMS.values()] for _ in range(ROUNDS + 1)]
    times = dict(zip(PROGRAMS, map(statistics.median, zip(*rounds[1:], strict=True)), strict=True))
    theirs = times.pop("pythreejs")
    return [
        Row(f"Import and first {name}", ours, theirs, "ms", "import pythreejs", 1.5) for name, ours in times.items()
    ]


if __name__ == "__main__":
    show(measure())
