"""The three main widgets in Firefox. Run with `python run.py drills`."""

import shutil
from functools import partial

import numpy as np
import pytest

from nbsky import Sky, Skybox
from tests.browser.firefox import PROGRAM, open_firefox
from tests.browser.hosts import until
from tests.browser.picture import READ, decode, difference
from tests.sky.specimens import patchwork

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (PROGRAM and shutil.which("xvfb-run")), reason="Needs Firefox and Xvfb."),
]

NOTEBOOK = """
import ipywidgets, nbsky, pythreejs as three
size = dict(width=320, height=200, controls=False)
scene = nbsky.Skybox(nbsky.Sky.daylight(hdr=True).preview(), ground=True, **size)
scene.add(three.Mesh(three.SphereBufferGeometry(), three.MeshStandardMaterial(color="red", metalness=0)))
feedback = "void mainImage(out vec4 c, vec2 p) { c = min(texelFetch(iChannel0, ivec2(p), 0) + 0.05, 0.5); }"
image = "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, texelFetch(iChannel0, ivec2(p), 0).r, 1); }"
shader = nbsky.Shader(image, channels=["A"], buffers={"A": nbsky.Buffer(feedback, channels=["A"])}, **size)
ipywidgets.HBox([nbsky.Skybox("sky.jpg", **size), nbsky.Reveal(decay=1, **size), shader, scene])
"""
CANVASES = "document.querySelectorAll('.nbsky-drawn > canvas')"


def test_skybox_reveal_and_shader_in_firefox(server):
    Sky.grid().save(server.folder / "sky.jpg", overwrite=True)
    server.write_notebook("firefox.ipynb", NOTEBOOK)
    with open_firefox() as firefox:
        firefox.run_notebook(server, "firefox.ipynb")
        until(lambda: firefox.evaluate(f"{CANVASES}.length") == 4, timeout=90)

        def pixels(index):
            return decode(firefox.evaluate(f"await ({READ})({CANVASES}[{index}])"))

        def place(index, x):
            box = firefox.evaluate(f"{CANVASES}[{index}].getBoundingClientRect()")
            return box["x"] + x * box["width"], box["y"] + box["height"] / 2

        ahead = Sky.open(server.folder / "sky.jpg").view(size=pixels(0).shape[1::-1])
        until(lambda: difference(pixels(0), ahead) < 3)
        firefox.mouse(place(0, 0.8), "down", place(0, 0.3), "up")
        until(lambda: difference(pixels(0), ahead) > 10)

        assert (pixels(1) == (0xF5, 0xF4, 0xEF)).all()
        firefox.mouse(place(1, 0.3), place(1, 0.7))
        until(lambda: pixels(1)[100, 160, 1] < 200)

        until(lambda: np.abs(pixels(2)[50, 240] - (191, 191, 128)).max() < 4)
        red, green, _ = pixels(3)[100, 160]
        assert red > green + 50


def test_large_jpegs_in_firefox_at_full_and_half_size(server, models):
    names = {width: f"sky{width}.jpg" for width in (2048, 4096)}
    for width, name in names.items():
        patchwork(width, width // 2).save(server.folder / name, quality=95)
    boxes = f"[nbsky.Skybox(name, width=320, height=200) for name in {list(names.values())}]"
    server.write_notebook("jpegs.ipynb", f"import ipywidgets, nbsky; ipywidgets.HBox({boxes})")
    with open_firefox() as firefox:
        firefox.run_notebook(server, "jpegs.ipynb")
        until(lambda: firefox.evaluate(f"{CANVASES}.length") == 2, timeout=90)

        def agrees(index, name):
            seen = decode(firefox.evaluate(f"await ({READ})({CANVASES}[{index}])"))
            box = Skybox(server.folder / name)
            assert difference(seen, box.sky.view(size=(320, 200))) < 3
            assert np.median(np.abs(seen - box.render(size=(320, 200)))) == 0, "the colours are not Chromium's"
            return True

        for index, name in enumerate(names.values()):
            until(partial(agrees, index, name))
