"""A layer's record of its paint. tests/browser/test_layers.py holds a page to it."""

import numpy as np
import pytest

from nbsky import Layer, Skybox

WHITE = np.full((8, 16, 3), 255, "uint8")


def at(layer, *yaws):
    return layer.mask(360)[90, [180 + yaw for yaw in yaws]].round(2).tolist()


def test_erasing_clearing_and_fading_are_undone_in_order():
    layer = Layer(WHITE, reveal=True, decay=1)
    box = Skybox(WHITE, layers=[layer])
    layer.stroke([(-40, 0), (40, 0)])
    layer.erase([(0, 0)])
    layer.decay = 0.9
    message = {"action": "fade", "page": "a", "count": 1, "layers": [layer._id], "revision": 0, "faded": [[2, 0.5]]}
    box._on_paint(message, [])
    box._on_paint(message | {"page": "b", "faded": [[2, 0.75]]}, [])
    layer.stroke([(90, 0)])
    layer.clear()
    for expected in ([0, 0, 0], [0.5, 0, 1], [0.5, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0], [0, 0, 0]):
        assert at(layer, -30, 0, 90) == expected
        assert len([key for key in box.get_state() if key.startswith("_stroke")]) == len(list(layer._paint.showing()))
        layer.undo()
    assert layer.decay == 1


def test_a_stroke_sends_the_same_however_many_came_before(monkeypatch):
    layer = Layer(WHITE, reveal=True)
    box, sizes = Skybox(WHITE, layers=[layer]), []
    monkeypatch.setattr(Skybox, "_publish", lambda _, records: sizes.append(len(records)))
    for _ in range(300):
        layer.stroke([(0, 0)])
    assert sizes == [1] * 300 and box._painted[layer._id]["end"] == 300


@pytest.mark.parametrize("clears", [150, 300])
def test_what_can_no_longer_be_undone_is_let_go(clears):
    layer = Layer(WHITE, reveal=True)
    for _ in range(clears):
        layer.stroke([(0, 0)])
        layer.clear()
    assert len(layer._paint.strokes) == 50
