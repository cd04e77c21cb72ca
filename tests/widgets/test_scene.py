"""Describing pythreejs objects, with no browser. tests/browser/test_pythreejs.py checks what they look like."""

import numpy as np
import pytest
import pythreejs as three
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky import Skybox
from nbsky.widgets.scene import methods, poses

FLAT = np.zeros((4, 8, 3), "uint8")
angles = st.floats(-7, 7)


def mesh(geometry=None, **material):
    return three.Mesh(geometry or three.BoxBufferGeometry(), three.MeshBasicMaterial(**material))


def published(box, change):
    """The keys that a change sends."""
    sent = []
    box._send = lambda message, buffers=None: sent.extend(message["state"])
    change()
    return sent


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (three.RectAreaLight, "RectAreaLight"),
        (three.LOD, "LOD"),
        (lambda: mesh(three.ShapeGeometry()), "ShapeGeometry"),
        (lambda: mesh(map=three.DepthTexture()), "DepthTexture"),
        (lambda: three.Group(children=[three.Mesh(three.BoxGeometry(), three.Material())]), "bare Material"),
    ],
)
def test_what_cannot_be_drawn_is_named_and_nothing_is_added(make, name):
    box = Skybox(FLAT)
    with pytest.raises(TypeError, match=name):
        box.add(mesh(), make())
    assert box.objects == ()


def test_a_change_to_something_undrawable_is_named_too():
    box, thing = Skybox(FLAT), mesh()
    box.add(thing)
    with pytest.raises(TypeError, match="ShapeGeometry"):
        thing.geometry = three.ShapeGeometry()


def test_moving_one_of_many_objects_sends_that_one_alone():
    box, things = Skybox(FLAT), [mesh() for _ in range(20)]
    box.add(things)
    assert len(published(box, lambda: setattr(things[7], "position", (1, 2, 3)))) == 1


def test_a_removed_object_is_let_go(models):
    box = Skybox(FLAT)
    thing = mesh(map=three.DataTexture(np.zeros((64, 64, 4), "uint8")))
    box.add(three.Group())
    before = models(), set(box._records)
    box.add(thing)
    box.remove(thing)
    assert (models(), set(box._records)) == before
    assert published(box, lambda: setattr(thing.material, "color", "red")) == []


@settings(derandomize=True, max_examples=50, deadline=None)
@given(angles, angles, angles, st.sampled_from(["XYZ", "ZYX", "YXZ"]))
def test_a_placement_survives_its_matrix(x, y, z, order):
    matrix = poses.compose((1, 2, 3), poses.from_euler(x, y, z, order), (2, -3, 0.5))
    assert poses.compose(*poses.decompose(matrix)) == pytest.approx(matrix, abs=1e-9)


def test_rotation_and_the_turning_methods_end_in_the_quaternion():
    by_angles, by_method, by_aim = three.Group(rotation=(0, np.pi / 2, 0, "XYZ")), three.Group(), three.Group()
    by_method.rotateY(np.pi / 4)
    by_method.rotateY(np.pi / 4)
    by_aim.lookAt((5, 0, 0))
    for each in (by_angles, by_method, by_aim):
        assert each.quaternion == pytest.approx((0, 0.5**0.5, 0, 0.5**0.5))


def test_an_action_that_nbsky_does_not_draw_is_left_to_pythreejs():
    def reported(is_drawn):
        thing = mesh()
        track = three.NumberKeyframeTrack(".position[x]", times=[0, 1], values=[0, 1])
        action = three.AnimationAction(three.AnimationMixer(thing), three.AnimationClip(tracks=[track]), thing)
        Skybox(FLAT).add(action if is_drawn else mesh())
        action.play()
        action.set_state({"time": 0.5, "paused": True})
        return action.time, action.paused

    assert reported(is_drawn=False) == (0.5, True)
    assert reported(is_drawn=True) == (0, False)


def test_the_calls_kept_for_an_object_are_bounded():
    shape, turned = three.BoxBufferGeometry(), three.BoxBufferGeometry()
    for _ in range(methods.MAX_CALLS + 5):
        shape.exec_three_obj_method("computeVertexNormals")
        turned.exec_three_obj_method("rotateX", 0.1)
    assert [len(methods.notes(each).calls) for each in (shape, turned)] == [1, methods.MAX_CALLS]
    Skybox(FLAT).add(mesh(shape))
    with pytest.raises(TypeError, match="over 1,000 calls"):
        Skybox(FLAT).add(mesh(turned))
