"""nbsky beside Pannellum and bare WebGL2, in one JupyterLab page."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from nbsky import Sky
from nbsky.widgets.transport.shared import static_file
from tests.benchmarks.page import UnwatchedPage
from tests.benchmarks.table import Row, show
from tests.browser.hosts import Server, free_port, launch_chromium, npm_packages, until
from tests.browser.lab import Lab
from tests.browser.picture import rest

ROUNDS = int(os.environ.get("NBSKY_ROUNDS", 5))
PANNELLUM = "pannellum@2.5.7"
PEERS = Path(__file__).with_name("peers.js")
SIZE = "width=1280, height=720"
MARKERS = "[nbsky.Marker(i * 137.5, i % 100 - 50, f'Place {i}') for i in range(1000)]"
#: A depth map with a hole and a mask, each 4096 x 2048.
LAYERS = """
yaw, pitch = nbsky.pixel_to_direction(np.arange(4096), np.arange(2048)[:, None], (4096, 2048))
depth = np.where(pitch > 30, np.nan, 20 + np.sin(yaw) * np.cos(pitch)).astype("float32")
layers = [nbsky.Layer(depth), nbsky.Layer((yaw // 20 + pitch // 10).astype(int) % 20)]
"""
SHADER = """
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = pixel / iResolution.y * 4.0;
    for (int i = 1; i <= ROUNDS; i++) p += sin(p.yx * float(i) + iTime) / float(i);
    color = vec4(0.5 + 0.5 * cos(p.xyx + vec3(0, 2, 4)), 1.0);
}
"""
BARE_SHADER = f"""
precision highp float; uniform vec3 iResolution; uniform float iTime; out vec4 result;
{SHADER}
void main() {{ mainImage(result, gl_FragCoord.xy); }}
"""


def shader_source(name):
    return static_file(name).decode()


def write_photo(path, width):
    """The daylight sky with sensor-like noise, so that it weighs and decodes like a photograph."""
    picture = np.array(Image.fromarray(Sky.daylight().equirect()).resize((width, width // 2)))
    for rows in np.array_split(picture, 16):
        rows[:] = np.clip(rows + np.random.default_rng(0).integers(-7, 8, (*rows.shape[:2], 1), "int16"), 0, 255)
    Image.fromarray(picture).save(path, quality=88)


def interleaved(*contenders):
    """Each one's median, over rounds in which they take turns. A first round warms everything up."""
    rounds = [[contender() for contender in contenders] for _ in range(ROUNDS + 1)][1:]
    return [np.median(results, axis=0) for results in zip(*rounds, strict=True)]


class Bench:
    def __init__(self, lab):
        self.lab = lab

    def call(self, name, argument=None):
        return self.lab.page.evaluate(f"(argument) => bench.{name}(argument)", argument)

    def url(self, name):
        return f"{self.lab.server.url}/files/{name}?token={self.lab.server.token}&fresh={os.urandom(4).hex()}"

    def show(self, code):
        self.lab.set_cells(code)
        self.lab.command("notebook:hide-all-cell-code")
        self.lab.run_all()
        until(lambda: self.call("drawn"))

    def frame(self, widget, stopwatch="frame", start="pass"):
        self.show(f"w = nbsky.{widget}; w")
        self.lab.captured("w.capture(size=(1280, 720))")  # It waits for the sharp sky.
        self.lab.run(start)
        time = self.call(stopwatch)
        self.clear()
        return time

    def clear(self):
        self.lab.run("w.close()")
        self.lab.set_cells("")
        rest(self.lab.page)

    def layer_frames(self):
        self.lab.run(LAYERS)
        plain, layered = interleaved(
            lambda: self.frame(f"Skybox('4k.jpg', {SIZE})", start="w.autorotate = 30"),
            lambda: self.frame(f"Skybox('4k.jpg', {SIZE}, layers=layers)", start="w.autorotate = 30"),
        )
        yield Row("Sky frame with two 4k layers", layered, plain, "ms", "none", 2)

    def sky_frames(self):
        ours, marked, theirs, bare = interleaved(
            lambda: self.frame(f"Skybox('4k.jpg', {SIZE})", start="w.autorotate = 30"),
            lambda: self.frame(f"Skybox('4k.jpg', {SIZE}, markers={MARKERS})", start="w.autorotate = 30"),
            lambda: self.call("pannellumFrame", self.url("4k.jpg")),
            lambda: self.call("bareSkyFrame"),
        )
        yield Row("Sky frame", ours, theirs, "ms", "Pannellum", 0.8)
        yield Row("Sky frame", ours, bare, "ms", "bare cube lookup", 1.3)
        yield Row("Sky frame with 1,000 labelled markers", marked, ours, "ms", "none", 1.5)

    def weight(self):
        self.lab.run("earlier.close(); bundle('engine')[0].close()")
        received = []
        for _ in range(2):
            before = self.lab.page.evaluate("probes.receivedBytes")
            self.lab.run("w = nbsky.Reveal()")
            rest(self.lab.page)
            received.append(self.lab.page.evaluate("probes.receivedBytes") - before)
            self.clear()
        yield Row("On the wire, the engine", (received[0] - received[1]) / 1e3, 320, "kB", "budget", 1)

    def reveal_frames(self):
        sources = [shader_source(name) for name in ("triangle.vert.glsl", "trail.frag.glsl", "reveal.frag.glsl")]
        sources[2] = sources[2].replace("if (amount == 0.0) return;", "")
        ours, theirs = interleaved(
            lambda: self.frame(f"Reveal({SIZE})", "revealFrame"), lambda: self.call("bareRevealFrame", sources)
        )
        yield Row("Reveal frame during a stroke", ours, theirs, "ms", "both passes on every pixel", 0.55)

    def shader_frames(self):
        # Whole frames of the display would hide a loss, or make one, at any single cost.
        for rounds in (2, 6, 24):
            source, bare = (f"#define ROUNDS {rounds}\n{text}" for text in (SHADER, BARE_SHADER))
            ours, theirs = interleaved(
                partial(self.frame, f"Shader({source!r}, {SIZE})"),
                partial(
                    self.call, "bareShaderFrame", [shader_source("triangle.vert.glsl"), f"#version 300 es\n{bare}"]
                ),
            )
            yield Row(f"Shader frame, {rounds} rounds", ours, theirs, "ms", "bare WebGL2", 1.3)


PARTS = ("sky_frames", "layer_frames", "reveal_frames", "shader_frames", "weight")


def open_bench(playwright, server, *scripts):
    """A notebook with these scripts and style sheets in its page. Its kernel is warm: it has had a widget."""
    port = free_port()
    page = UnwatchedPage(launch_chromium(playwright, f"--remote-debugging-port={port}"), port, 1500, 1000)
    lab = Lab(server, page, "bench.ipynb")
    for path in scripts:
        page.add(path)
    Bench(lab).show("earlier = nbsky.Skybox(np.zeros((2, 4, 3), 'uint8')); earlier")
    return lab


def measure(parts=PARTS):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_photo(Path(folder, "4k.jpg"), 4096)
        build = npm_packages(folder, PANNELLUM)[PANNELLUM] / "build"
        with Server(folder) as server:
            bench = Bench(open_bench(playwright, server, build / "pannellum.css", build / "pannellum.js", PEERS))
            for part in parts:
                yield from getattr(bench, part)()


if __name__ == "__main__":
    show(measure(sys.argv[1:] or PARTS))
