"""Conversion speed beside py360convert with OpenCV, and peak memory.

Run it with `python -m tests.benchmarks.convert`. Every measurement has a process of its own. nbsky's times
include `Sky.open` of the array, and neither side's include imports.
"""

import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from tests.benchmarks.memory import peak_megabytes
from tests.benchmarks.table import Row, show

ROUNDS = 5
VIEW = (1280, 720)
FOV = 75
PEER = "py360convert with OpenCV"


def panorama(width):
    """Detail at every scale, so that it compresses about as a photograph does."""
    noise = np.random.default_rng(0).integers(0, 256, (width // 16, width // 8, 3), np.uint8)
    return Image.fromarray(noise).resize((width, width // 2), Image.Resampling.BICUBIC)


def timed(task, library):
    pixels = np.array(panorama(4096))
    directions = np.random.default_rng(1).uniform((-180, -85), (180, 85), (100, 2)).tolist()
    if library == "nbsky":
        from nbsky import Sky

        start = time.perf_counter()
        sky = Sky.open(pixels)
        if task == "cube":
            sky.faces(1024)
        for yaw, pitch in directions if task == "views" else []:
            sky.view(yaw, pitch, FOV, VIEW)
    else:
        import cv2  # noqa: F401  (without it, py360convert falls back on the slower SciPy)
        import py360convert

        across = math.degrees(2 * math.atan(math.tan(math.radians(FOV / 2)) * VIEW[0] / VIEW[1]))
        start = time.perf_counter()
        if task == "cube":
            py360convert.e2c(pixels, 1024, cube_format="dict")
        for yaw, pitch in directions if task == "views" else []:
            py360convert.e2p(pixels, (across, FOV), yaw, pitch, VIEW[::-1])
    return time.perf_counter() - start


def converting_peak(path):
    """The whole process's peak, the interpreter included."""
    from nbsky import Sky

    sky = Sky.open(path)
    sky.view()
    sky.faces()
    return peak_megabytes()


def saving_time(degrees):
    """Seconds to save 2000 x 1500 pixels that cover this many degrees across, as a photo sphere."""
    from nbsky import Sky

    sky = Sky.open(np.array(panorama(4096))[:1500, :2000], span=(degrees, degrees * 3 / 4))
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        sky.save(f"{folder}/part.jpg", "photosphere")
        return time.perf_counter() - start


def write_16k(path):
    panorama(16384).save(path, quality=85)


def in_new_process(function, *arguments):
    call = f"convert.{function.__name__}(*{arguments!r})"
    code = f"import json; from tests.benchmarks import convert; print(json.dumps({call}))"
    root = Path(__file__).parents[2]
    return json.loads(subprocess.run([sys.executable, "-c", code], cwd=root, check=True, stdout=subprocess.PIPE).stdout)


def race(name, task, rounds, target):
    times = [[in_new_process(timed, task, library) for library in ("nbsky", "peer")] for _ in range(rounds)]
    ours, theirs = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    return Row(name, ours, theirs, "ms", PEER, target)


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/16k.jpg"
        in_new_process(write_16k, path)
        peak = in_new_process(converting_peak, path)
    narrow, wide = (1000 * in_new_process(saving_time, degrees) for degrees in (30, 180))
    return [
        race("First 4096 x 2048 panorama to 1024 faces", "cube", ROUNDS, 1 / 2),
        race("100 views at 1280 x 720", "views", 1, 1 / 4),
        Row("Peak memory, 16k JPEG to a view and faces", peak, 16384 * 8192 * 3 / 1e6, "MB", "decoded size", 3),
        Row("Saving a 2000 x 1500 photo sphere of 30°", narrow, wide, "ms", "the same of 180°", 2),
    ]


if __name__ == "__main__":
    show(measure())
