"""What goes to a page, and when, with a fake comm in place of a kernel and its page."""

import time
from unittest import mock

import ipywidgets
import numpy as np
import pytest

from nbsky import Layer, Reveal, Shader, Sky, Skybox
from nbsky.sky.io.tiles import Tiles
from nbsky.widgets.transport import jupyter, opening, queue
from nbsky.widgets.transport.shared import Blob, SharedModel
from tests.media.specimens import SHOW, write_video

SMALL = {"width": 320, "height": 200}


def grain(seed, width=4096):
    """Its cubes have 6, 24 and 96 tiles, and hardly compress."""
    return Sky.open(np.random.default_rng(seed).integers(0, 256, (width // 2, width, 3), "uint8"), "equirect")


class Page:
    """It hears every message of every comm, and can send requests."""

    def __init__(self):
        self.heard = []
        self.request = {"header": {"msg_type": "execute_request"}, "content": {"allow_stdin": True}}

    def tiles(self):
        """Each tile that has come, as its model's id and its name, in order."""
        states = [(id, data.get("state", {})) for id, data, _ in self.heard]
        return list(dict.fromkeys((id, name) for id, state in states for name in state.get("sent", ())))

    def ask(self, model, items, turn=None):
        """Returns the bytes of the answer."""
        before = len(self.heard)
        content = {"type": "request", "turn": model.turn if turn is None else turn, "items": items, "ratio": 1}
        model.comm.handle_msg({"content": {"data": {"method": "custom", "content": content}}, "buffers": []})
        return sum(len(buffer) for *_, buffers in self.heard[before:] for buffer in buffers)


@pytest.fixture
def page(monkeypatch):
    page = Page()

    def publish(comm, msg_type, data=None, metadata=None, buffers=None, **keys):
        page.heard.append((comm.comm_id, data or {}, buffers or []))

    stand_in = type(ipywidgets.Widget().comm)  # What a widget gets where there is no kernel.
    monkeypatch.setattr(stand_in, "publish_msg", publish)
    monkeypatch.setattr(stand_in, "kernel", mock.Mock(), raising=False)  # ipywidgets 7 sends nothing without one.
    monkeypatch.setattr(jupyter, "has_kernel", lambda: True)
    monkeypatch.setattr(jupyter, "watch_cells", lambda *hooks: None)
    monkeypatch.setattr(jupyter, "present_request", lambda: page.request)
    monkeypatch.setattr(opening, "_viewers", {})
    monkeypatch.setattr(SharedModel, "pixel_ratio", 1)
    return page


def test_previews_go_first_then_every_opening_view_and_then_the_spheres(page):
    boxes = [Skybox(grain(seed), **SMALL) for seed in (0, 1)]
    assert [name[0] for _, name in page.tiles()] == ["0"] * 12, "until there is an output, only the previews"
    opening.send_waiting()
    assets = [box._assets["sky"] for box in boxes]
    views = [(asset.id, str(place)) for asset in assets for place in asset.in_view(boxes[0]._viewport())]
    assert 2 <= len(views) < 24 and page.tiles()[12:][: len(views)] == views
    assert [len(asset.sent) for asset in assets] == [6 + 24, 6 + 24]


def test_only_so_much_goes_unasked_unless_there_is_no_page_to_ask(page, monkeypatch):
    monkeypatch.setattr(opening, "MAX_UNASKED", 1)
    box = Skybox(grain(2), **SMALL)
    opening._after_cell()
    assert 6 < len(page.tiles()) < 6 + 24
    page.request["content"]["allow_stdin"] = False  # As under nbconvert.
    box.fov = 5
    opening._after_cell()
    assert len(page.tiles()) > 6 + 24


def test_a_request_gets_about_one_message_in_the_order_asked_and_a_repeat_gets_nothing(page):
    asset = Skybox(grain(3), **SMALL)._assets["sky"]
    wanted = [[asset.id, str(place)] for place in reversed(asset.tiles.whole(2))]
    assert queue.MESSAGE_BYTES <= page.ask(asset, wanted) < 2 * queue.MESSAGE_BYTES
    came = [list(each) for each in page.tiles()[6:]]
    assert came == wanted[: len(came)] and asset.turn == 1
    assert page.ask(asset, wanted, turn=0) == 0 and asset.turn == 1
    while page.ask(asset, wanted):
        pass
    assert [list(each) for each in page.tiles()[6:]] == wanted


def test_reloaded_bytes_and_tiles_share_the_queue_and_a_closed_model_is_passed_over(page):
    asset = Skybox(grain(4, 2048), **SMALL)._assets["sky"]
    kept, closed = Blob(b"kept" * 100), Blob(b"gone")
    page.request = {"header": {"msg_type": "comm_msg"}, "content": {"data": {"method": "request_states"}}}
    assert kept.get_state()["withheld"] and "value" not in kept.get_state()
    page.request["content"]["data"]["method"] = "custom"
    closed.close()
    tile = str(asset.tiles.whole(1)[0])
    page.heard.clear()
    page.ask(asset, [[closed.id, "value"], ["unknown", "value"], [kept.id, "value"], [asset.id, tile]])
    assert (page.heard[0][0], bytes(page.heard[0][2][0])) == (kept.id, b"kept" * 100)
    assert page.tiles()[-1] == (asset.id, tile)


def test_setting_or_closing_cuts_no_tiles(page, monkeypatch):
    box = Skybox(grain(5), **SMALL, layers=[Layer(np.eye(4, 8))])
    unshown = Skybox(grain(6), **SMALL)
    opening.send(box)
    monkeypatch.setattr(Tiles, "pictures", lambda *_: pytest.fail("a tile was cut"))
    box.fov, box.yaw, box.height, box.projection = 10, 90, 900, "fisheye"
    box.set_state({"fov": 5})
    box.look_at(10, 10)
    unshown.exposure = 1
    unshown.close()
    box.close()


def test_a_burst_sends_few_frames_and_its_last_with_no_help_from_the_cell(page, models):
    frames = [np.full((300, 300, 4), number, "f4") for number in range(100)]  # Each is three messages.
    shader = Shader(SHOW, channels=[frames[0]])
    follower, asset = Reveal(shader), shader._assets["image", "iChannel0"]
    with mock.patch("time.monotonic", return_value=1.0):  # However slow this computer is.
        for frame in frames[1:50]:
            shader.channels = [frame]
        before = len(models())
        for frame in frames[50:]:
            shader.channels = [frame]
    deadline = time.monotonic() + 30
    while asset.picture["version"] != shader.channels[0].source.fingerprint:
        assert time.monotonic() < deadline, "the last frame was never sent"
        time.sleep(0.01)
    assert bytes(asset._blobs[0].value) == frames[-1].tobytes() and asset in follower._assets.values()
    assert len(models()) == before and shader._assets["image", "iChannel0"] is asset
    assert max(len(buffer) for *_, buffers in page.heard for buffer in buffers) <= queue.MESSAGE_BYTES
    assert sum(id == asset.id for id, *_ in page.heard) < len(frames) / 2


def test_a_picture_that_a_capture_or_another_widget_holds_is_not_written_over(page):
    frames = [np.full((4, 4), number, "u1") for number in range(4)]
    shader, other = Shader(SHOW, channels=[frames[0]]), Shader(SHOW, channels=[frames[0]])
    ids = []
    for frame in frames[1:3]:
        shader.channels = [frame]
        shader.capture()
        ids.append(shader._assets["image", "iChannel0"])
    shader.channels = [frames[3]]
    assert [bytes(each._blobs[0].value)[0] for each in (other._assets["image", "iChannel0"], *ids)] == [0, 1, 2]


def test_a_films_later_parts_pass_through_in_chunks_and_are_not_kept(page, tmp_path, monkeypatch, models):
    monkeypatch.setattr(opening, "MAX_UNASKED", 1)
    noise = np.random.default_rng(0).integers(0, 256, (6, 512, 1024, 3), "u1")
    box = Skybox(write_video(tmp_path / "a.mp4", list(noise), fps=2, g=2, qp=1, preset="ultrafast"), layout="equirect")
    opening.send(box)
    asset, before = box._assets["reel"], models()
    whole = asset.reel.part("own 2").data
    assert list(asset.sent) == ["own 0"] and len(whole) > 2 * queue.MESSAGE_BYTES
    page.heard.clear()
    for at in range(3):
        assert page.ask(asset, [[asset.id, f"own 2#{each}"] for each in range(at, 3)]) <= queue.MESSAGE_BYTES
    assert b"".join(buffer for *_, buffers in page.heard for buffer in buffers) == whole[: 3 * queue.MESSAGE_BYTES]
    assert models() == before and list(asset.sent) == ["own 0"] and not asset.inline
