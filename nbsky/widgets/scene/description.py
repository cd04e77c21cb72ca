"""Keeps a widget's pythreejs objects described, in its records. `frontend/scene/graph.ts` builds from them.

`_scene` has `roles`, the ids of the nodes that are the scene, the camera and so on, and `actions`, those of the
animations that play. `_node_<id>` is a recipe: a three.js `type`, the `args` to make it with, the `props` to give it
and the methods to run in `calls`. It also lists the nodes in `refs` and the `bytes` that it needs.

A value is JSON, or a recipe, or {"ref": id}, {"constant": name}, {"entries": pairs} for a plain object, or an array:
{"dtype", "numbers"} or {"dtype", "bytes"}. Without a dtype, bytes are an image file or a model.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import pythreejs

from nbsky.sky import SkyError
from nbsky.widgets.scene import geometries, materials, methods, objects
from nbsky.widgets.scene.reader import CannotDraw, Reader, Recipe, Use, kind_of
from nbsky.widgets.transport.shared import Blob

_DESCRIBERS: dict[type, Callable[[Reader, Use], Recipe]] = {
    pythreejs.Object3D: objects.describe_object,
    pythreejs.AnimationAction: objects.describe_action,
    pythreejs.BaseGeometry: geometries.describe,
    pythreejs.BaseBufferGeometry: geometries.describe,
    pythreejs.Material: materials.describe_material,
    pythreejs.Texture: materials.describe_texture,
}
#: Traits that pythreejs's browser half works out and reports, and that no recipe reads.
_DERIVED = {"version", "matrixWorld", "matrixWorldInverse", "projectionMatrix", "modelViewMatrix", "normalMatrix"}


@dataclass
class _Node:
    record: dict[str, Any]
    reader: Reader


class SceneDescription:
    def __init__(self, publish: Callable[[dict[str, Any]], None]) -> None:
        self._publish = publish
        self._roles: dict[str, Use] = {}
        self._nodes: dict[Use, _Node] = {}
        self._ids: dict[Use, str] = defaultdict(map(str, count(1)).__next__)
        #: For each pythreejs object, the nodes that were read from it.
        self._readers: dict[Any, set[Use]] = {}
        self._summary: dict[str, Any] | None = None
        methods.listeners.add(self)

    @property
    def blobs(self) -> Iterator[Blob]:
        return (blob for node in self._nodes.values() for blob, _ in node.reader.blobs)

    def __contains__(self, thing: Any) -> bool:
        return thing in self._readers

    def thing_of(self, node: str | None) -> Any:
        """The pythreejs object that a node was read from, if it is still in the scene."""
        return next((use.thing for use, known in self._ids.items() if known == node), None)

    def cast(self, role: str, thing: Any) -> None:
        self._roles[role] = Use(thing)
        self._update(set(), is_rearranged=True)

    def refresh(self, thing: Any) -> None:
        """Describe again whatever was read from `thing`. Raises CannotDraw, after leaving out what is at fault."""
        is_action = isinstance(thing, pythreejs.AnimationAction)
        if thing in self._readers or is_action:
            self._update(set(self._readers.get(thing, ())), is_rearranged=is_action)

    def _changed(self, change: Any) -> None:
        if change.name in change.owner.keys and change.name not in _DERIVED:
            self.refresh(change.owner)

    def _update(self, outdated: set[Use], is_rearranged: bool) -> None:
        before = {use: self._nodes[use] for use in outdated}
        faults: list[Exception] = []
        fresh = {use: self._read(use, faults) for use in outdated}
        self._nodes |= fresh
        records: dict[str, Any] = {}
        if is_rearranged or any(fresh[use].reader.refs != before[use].reader.refs for use in outdated):
            reached = self._reach(fresh, faults)
            before |= {use: self._nodes.pop(use) for use in set(self._nodes) - set(reached) - outdated}
            for use in outdated - set(reached):
                self._let_go(use, self._nodes.pop(use))
                del fresh[use]
            summary = {
                "roles": {role: self._ids[use] for role, use in self._roles.items()},
                "actions": [self._ids[use] for use in reached if use.thing in methods.actions],
            }
            if summary != self._summary:
                records["_scene"] = self._summary = summary
        records |= {f"_node_{self._ids.pop(use)}": None for use in before if use not in fresh}
        changed = (use for use in fresh if use not in before or fresh[use].record != before[use].record)
        records |= {f"_node_{self._ids[use]}": fresh[use].record for use in changed}
        if records:
            self._publish(records)
        for use, node in before.items():
            self._let_go(use, node)
        for fault in faults:
            if isinstance(fault, CannotDraw):
                raise fault
            warnings.warn(str(fault), stacklevel=2)

    def _reach(self, fresh: dict[Use, _Node], faults: list[Exception]) -> dict[Use, None]:
        """All that the roles lead to, and the actions that move any of it. New nodes are read, into `fresh`."""
        reached: dict[Use, None] = {}

        def follow(waiting: list[Use]) -> None:
            for use in waiting:
                if use not in reached:
                    reached[use] = None
                    if use not in self._nodes:
                        fresh[use] = self._nodes[use] = self._read(use, faults)
                    waiting.extend(self._nodes[use].reader.refs.values())

        follow(list(self._roles.values()))
        follow([Use(each) for each in methods.actions if each.comm and Use(objects.root_of(each)) in reached])
        return reached

    def _read(self, use: Use, faults: list[Exception]) -> _Node:
        old = self._nodes.get(use)
        reader = Reader(self._ids.__getitem__, old.reader.touched if old else set())
        thing = reader.watch(use.thing)
        try:
            describe = next((each for base, each in _DESCRIBERS.items() if isinstance(thing, base)), None)
            if describe is None:
                raise CannotDraw(f"nbsky cannot draw a {type(thing).__name__}.")
            if methods.notes(thing).has_lost_calls:
                raise CannotDraw(
                    f"This {kind_of(thing)} has had over {methods.MAX_CALLS:,} calls of its methods, and nbsky would "
                    "have to repeat them all. Make a new one, and to animate it, move its mesh."
                )
            recipe = describe(reader, use)
        except (CannotDraw, SkyError) as fault:
            # A texture's file may be missing today and there tomorrow. The rest of the scene still shows.
            faults.append(fault if isinstance(fault, CannotDraw) else SkyError(f"A texture is left out: {fault}"))
            recipe = {"type": kind_of(thing), "error": str(faults[-1])}
        for each in reader.watched:
            if each not in self._readers:
                each.observe(self._changed)
            self._readers.setdefault(each, set()).add(use)
        needs = {"refs": list(reader.refs), "bytes": {blob.id: image_type for blob, image_type in reader.blobs}}
        return _Node(recipe | needs, reader)

    def _let_go(self, use: Use, node: _Node) -> None:
        """Of all that an old version of a node held, and the present one does not."""
        present = self._nodes[use].reader.watched if use in self._nodes else set()
        for each in node.reader.watched - present:
            self._readers.get(each, set()).discard(use)
            if self._readers.get(each) == set():
                each.unobserve(self._changed)
                del self._readers[each]
        for blob, _ in node.reader.blobs:
            blob.release()

    def close(self) -> None:
        methods.listeners.discard(self)
        while self._nodes:
            self._let_go(*self._nodes.popitem())
