"""Events on their way to Python's callbacks."""

import pytest

BLACK = "np.zeros((8, 16, 3), 'uint8')"
SIZE = "width=400, height=200, fov=90"


def test_a_markers_clicks_and_drags_arrive_though_a_callback_has_changed_the_list(lab):
    picture = lab.show(f"""
        w = nbsky.Skybox({BLACK}, {SIZE}, markers=[nbsky.Marker(0, 0, "a", draggable=True), nbsky.Marker(-45, 0, "b")])
        heard = []
        def clicked(marker):
            heard.append(marker.label)
            w.markers = [nbsky.Marker(180, 0, "new"), *(each for each in w.markers if each.label != "b")]
        w.on_marker(clicked); w.on_marker_moved(lambda index, marker: heard.append((index, marker.label))); w
    """)
    picture.expect((255, 176, 32), 2, at=(0.5, 0.5))
    with lab.busy():  # So the page sends them all before it hears of any change.
        picture.click(0.5, 0.5)
        picture.click(0.25, 0.5)
        picture.drag((0.5, 0.5), (0.75, 0.5))
    lab.wait("len(heard) == 3")
    assert lab.value("heard") == ["a", "b", (2, "a")]
    assert lab.value("[each.yaw for each in w.markers if each.label == 'a']") == pytest.approx([45], abs=1)


def test_on_event_gives_the_browsers_events_with_their_place_on_the_sky(lab):
    picture = lab.show(f"""
        w, events, clicks = nbsky.Skybox({BLACK}, {SIZE}), [], []
        w.on_event(["dblclick", "mouseleave"], events.append); w.on_click(clicks.append); w
    """)
    picture.expect((0, 0, 0), 0)
    lab.page.keyboard.down("Shift")
    picture.canvas.dblclick(position={"x": 300, "y": 100})
    lab.page.keyboard.up("Shift")
    lab.page.mouse.move(0, 0)
    lab.wait("len(events) == 2")
    assert lab.value("[(each.type, each.details['shiftKey']) for each in events]") == [
        ("dblclick", True),
        ("mouseleave", False),
    ]
    assert lab.value("events[0].x, events[0].y") == pytest.approx((0.75, 0.5), abs=0.01)
    assert lab.value("events[0].yaw, events[0].pitch") == pytest.approx((45, 0), abs=1)
    assert lab.value("events[1].x, len(clicks)") == (None, 2)

    lab.run("w.on_event(['dblclick', 'mouseleave'], events.append, remove=True)")
    picture.canvas.dblclick()
    lab.wait("len(clicks) == 4")
    assert lab.value("len(events)") == 2
    with pytest.raises(Exception, match=r"no event 'keyup'.*on_key"):
        lab.run("w.on_event('keyup', print)")
