"""Does in Python what pythreejs leaves to its own browser half, which nbsky does not use.

There, `rotateX`, `lookAt` and `play` are only messages, and `rotation`, `quaternion` and `matrix` are separate traits.
Here they end in traits or in an object's `Notes`, which can be described at any later time, for any page.
`install` runs when both pythreejs and nbsky have been imported.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import wrapt

from nbsky.widgets.scene import poses
from nbsky.widgets.transport.jupyter import is_being_reported

#: The most calls that are kept for one object. A loop that turns a geometry for ever must not fill the memory.
MAX_CALLS = 1000
#: Methods that work something out afresh, so that only the latest call of each counts.
_RECOMPUTING = ("compute", "update")


@dataclass
class Notes:
    """What nbsky knows of a pythreejs object, beyond its traits."""

    parent: Callable[[], Any] = lambda: None
    #: Whether `quaternion` is known to be up to date.
    turned: bool = False
    #: The methods that three.js itself must run, with their arguments.
    calls: list[tuple[str, tuple[Any, ...]]] = field(default_factory=list)
    #: Whether there were more of those than could be kept.
    has_lost_calls: bool = False
    #: For a skinned mesh: each bone's position, quaternion and scale when it got its skeleton.
    rest: list[list[float]] | None = None
    #: For an action: its last command, and how often it has had each.
    playback: str = "stop"
    plays: int = 0
    stops: int = 0


#: The actions that are playing or paused, oldest first.
actions: weakref.WeakKeyDictionary[Any, None] = weakref.WeakKeyDictionary()
#: The scenes that nbsky draws. Each has its `refresh` called with any object whose notes have changed.
listeners: weakref.WeakSet[Any] = weakref.WeakSet()


def notes(thing: Any) -> Notes:
    return vars(thing).setdefault("_nbsky_notes", Notes())


def quaternion(thing: Any) -> poses.Quaternion:
    if not notes(thing).turned and any(thing.rotation[:3]) and not any(thing.quaternion[:3]):
        return poses.from_euler(*thing.rotation)  # It was set before nbsky was imported.
    return thing.quaternion


def rest_pose(mesh: Any) -> list[list[float]]:
    if notes(mesh).rest is None or len(notes(mesh).rest or ()) != len(mesh.skeleton.bones):
        notes(mesh).rest = [[*bone.position, *quaternion(bone), *bone.scale] for bone in mesh.skeleton.bones]
    return notes(mesh).rest or []


def control(action: Any, command: str) -> None:
    """Note that an action is to "play", "pause" or "stop"."""
    noted = notes(action)
    if command == "pause" and noted.playback == "stop":
        return
    noted.playback = command
    noted.plays += command == "play"
    noted.stops += command == "stop"
    if command == "stop":
        actions.pop(action, None)
    else:
        actions[action] = None
    announce(action)


def announce(thing: Any) -> None:
    for listener in list(listeners):
        listener.refresh(thing)


def _is_drawn(thing: Any) -> bool:
    return any(thing in listener for listener in listeners)


def _parent_matrix(thing: Any) -> np.ndarray:
    parent = notes(thing).parent()
    if parent is None or thing not in parent.children:
        return np.eye(4)
    return _parent_matrix(parent) @ poses.compose(parent.position, quaternion(parent), parent.scale)


def _look_at(thing: Any, *target: Any) -> np.ndarray:
    parent = _parent_matrix(thing)
    way = np.ravel(target) - (parent @ [*thing.position, 1])[:3]
    is_camera = hasattr(thing, "projectionMatrix")  # Cameras look along -Z.
    return poses.matrix_of(poses.decompose(parent)[1]).T @ poses.facing(-way if is_camera else way, thing.up)


def _move(thing: Any, method: str, arguments: tuple[Any, ...]) -> bool:
    """Carry out one of Object3D's methods on its traits. Returns False for any that does more than move it."""
    if method[:-1] in ("rotate", "translate") and method[-1] in poses.AXES:
        method, arguments = f"{method[:-1]}OnAxis", (poses.AXES[method[-1]], *arguments)
    present = poses.matrix_of(quaternion(thing))
    turns: dict[str, Any] = {
        "lookAt": lambda *target: _look_at(thing, *target),
        "rotateOnAxis": lambda axis, angle: present @ poses.turn(axis, angle),
        "rotateOnWorldAxis": lambda axis, angle: poses.turn(axis, angle) @ present,
        "setRotationFromAxisAngle": poses.turn,
    }
    if method in turns:
        thing.quaternion = poses.quaternion_of(turns[method](*arguments))
    elif method == "translateOnAxis":
        thing.position = tuple((present @ arguments[0] * arguments[1] + thing.position).tolist())
    return method in turns or method == "translateOnAxis"


def _exec(send: Callable[..., None], thing: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    method, *rest = arguments or (keywords["method_name"],)
    if hasattr(thing, "quaternion") and _move(thing, method, tuple(rest)):
        return  # pythreejs's browser half follows the traits.
    send(*arguments, **keywords)
    noted = notes(thing)
    if method.startswith(_RECOMPUTING):
        noted.calls = [call for call in noted.calls if call[0] != method]
    if len(noted.calls) < MAX_CALLS:
        noted.calls.append((method, tuple(rest)))
    else:
        noted.has_lost_calls = True
    announce(thing)


def _changed(notify: Callable[..., None], thing: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    (change,) = arguments
    name, value = change["name"], change["new"]
    if name == "children":
        for child in value:
            notes(child).parent = weakref.ref(thing)
    elif name == "skeleton" and value is not None:
        notes(thing).rest = None
        rest_pose(thing)
    elif name in ("rotation", "quaternion"):
        notes(thing).turned = True
    notify(change)
    if name == "rotation" and not is_being_reported(thing, name):
        thing.quaternion = poses.from_euler(*value)
    elif name == "matrix" and not is_being_reported(thing, name):
        thing.position, thing.quaternion, thing.scale = poses.decompose(np.reshape(value, (4, 4)).T)


def _reported(apply: Callable[..., None], thing: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    # pythreejs 2.4's browser half lowercases the order of a `rotation`, then ignores the rotation, and reports that.
    if not arguments[0].get("rotation", ["XYZ"])[-1].islower():
        apply(*arguments)


def _action_reported(
    apply: Callable[..., None], action: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> None:
    # That half has a clock of its own, which stands still while it shows nothing, and must not stop nbsky's.
    ignored = ("time", "paused", "enabled") if _is_drawn(action) else ()
    apply({name: value for name, value in arguments[0].items() if name not in ignored})


def _controlled(send: Callable[..., None], action: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
    send()
    control(action, send.__name__)


def install(pythreejs: Any) -> None:
    wrapt.wrap_function_wrapper("pythreejs._base.Three", "ThreeWidget.exec_three_obj_method", _exec)
    wrapt.wrap_function_wrapper(pythreejs, "Object3D.notify_change", _changed)
    wrapt.wrap_function_wrapper(pythreejs, "Object3D.set_state", _reported)
    wrapt.wrap_function_wrapper(pythreejs, "AnimationAction.set_state", _action_reported)
    for command in ("play", "pause", "stop"):
        wrapt.wrap_function_wrapper(pythreejs, f"AnimationAction.{command}", _controlled)
