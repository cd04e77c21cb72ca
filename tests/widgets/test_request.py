"""Which cells may keep the kernel from hearing its pages."""

import time

import ipywidgets
import pytest

import nbsky
from nbsky.widgets.base.request import may_run_long

NAMES = {"nb": nbsky, "Sky": nbsky.Sky, "sky": nbsky.Sky.grid(), "w": ipywidgets, "time": time, "train": lambda: 0}


@pytest.mark.parametrize(
    "code",
    ["", "import numpy\nx = 1", "print(sky.rotated(3).size)", "display(w.HBox([nb.Skybox(Sky.open('a.jpg'))]))"],
)
def test_a_cell_that_only_works_widgets_ends_soon(code):
    assert not may_run_long(code, NAMES)


@pytest.mark.parametrize(
    "code",
    ["time.sleep(9)", "print(train())", "later()", "while True: pass", "[0 for _ in x]", "await x", "!ls", "%time 1"],
)
def test_any_other_may_run_long(code):
    assert may_run_long(code, NAMES)
