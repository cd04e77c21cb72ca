"""A model from a file, as one pythreejs object. `frontend/models/` makes three.js objects of it."""

from __future__ import annotations

import difflib
import io
import math
import os
from collections.abc import Iterable
from itertools import count
from numbers import Integral
from typing import Any, Self

import pythreejs

from nbsky.models.opening import ModelFile, is_array, is_trimesh, open_model
from nbsky.widgets.base.names import check_settable
from nbsky.widgets.base.traits import finite
from nbsky.widgets.scene import methods
from nbsky.widgets.scene.reader import Reader, Recipe, entries, make
from nbsky.widgets.transport.shared import Blob, bundle

_COPIED = ("name", "position", "scale", "up", "visible", "castShadow", "receiveShadow", "material")
_numbers = count()
_HALF = math.sqrt(0.5)
#: For the axis that is up in a file, the quaternion that turns it to +Y.
_UPRIGHT = {
    **{"y": (0, 0, 0, 1), "z": (-_HALF, 0, 0, _HALF), "x": (0, 0, _HALF, _HALF)},
    **{"-y": (1, 0, 0, 0), "-z": (_HALF, 0, 0, _HALF), "-x": (0, 0, -_HALF, _HALF)},
}


def is_source(value: Any) -> bool:
    return isinstance(value, str | os.PathLike | bytes | bytearray | io.IOBase) or is_trimesh(value) or is_array(value)


def _unknown(kind: str, name: Any, known: tuple[str, ...]) -> ValueError:
    near = difflib.get_close_matches(str(name).lower(), [each.lower() for each in known], n=1)
    guess = [f" Did you mean {each!r}?" for each in known if each.lower() in near][:1]
    listed = ", ".join(map(repr, known[:30])) + ", ..." * (len(known) > 30)
    return ValueError(f"The model has no {kind} {name!r}.{''.join(guess)} It has {listed or 'none'}.")


class Model(pythreejs.Object3D):
    """A glTF, GLB, OBJ, STL or PLY file, or a trimesh object, to place in a scene as any pythreejs object.

    `source` is a path, a folder or a zip with one model, bytes, a binary file, or an array of points. A damaged one
    raises `SkyError`. Keywords are `material` and those of `pythreejs.Object3D`. `scale` may be one number, and `up`
    the axis that is up in the file, such as "z". docs/models.md has the details.
    """

    _axis = "y"
    _material: Any = None
    _is_built = False

    def __init__(self, source: Any, **traits: Any) -> None:
        if unknown := set(traits) - {*self.class_trait_names(), "material"}:
            raise TypeError(f"Model has no {unknown.pop()!r}. It takes position, rotation, scale and so on.")
        self._file: ModelFile = source._file if isinstance(source, Model) else open_model(source)
        self._plays: list[dict[str, Any]] = []
        super().__init__(name=self._file.name, castShadow=True, receiveShadow=True)
        self._axis, self._is_built = source._axis if isinstance(source, Model) else "y", True
        for name, value in traits.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._is_built:
            check_settable(self, name, value, lambda: ["material", *(key for key in self.keys if key[0] != "_")])
        if name == "up" and isinstance(value, str):
            if (axis := value.strip().lower().removeprefix("+")) not in _UPRIGHT:
                raise ValueError(f"up must be one of {', '.join(map(repr, _UPRIGHT))}, not {value!r}.")
            self._axis = axis
            return methods.announce(self)
        is_uniform = name == "scale" and not isinstance(value, Iterable)
        super().__setattr__(name, (finite("scale", value),) * 3 if is_uniform else value)

    @classmethod
    def figure(cls, **traits: Any) -> Self:
        """A skinned figure, 1.7 tall and facing +Z, with the clips "Walk", "Wave" and "Cheer"."""
        from nbsky.models.figure import figure

        return cls(figure(), **traits)

    @property
    def material(self) -> Any:
        """A pythreejs material for all its surfaces, in place of the file's. None restores those."""
        return self._material

    @material.setter
    def material(self, material: Any) -> None:
        if not (material is None or isinstance(material, pythreejs.Material)):
            raise TypeError(
                f"material takes a pythreejs material, such as MeshStandardMaterial(), or None; not {material!r}."
            )
        self._material = material
        methods.announce(self)

    @property
    def clips(self) -> list[str]:
        """The names of its animations."""
        return list(self._file.clips)

    @property
    def bones(self) -> list[str]:
        """The names of its bones, and of any other part that a clip moves."""
        return list(self._file.bones)

    def copy(self, **traits: Any) -> Self:
        """Another in the same place, which shares this one's geometry and textures and plays its own clips."""
        same = {name: getattr(self, name) for name in _COPIED} | {"quaternion": methods.quaternion(self)}
        return type(self)(self, **same | traits)

    __copy__ = copy

    def play(
        self, clip: str | int = 0, bones: str | Iterable[str] | None = None, speed: float = 1, loop: bool = True
    ) -> None:
        """Play a clip from its start, in place of any others. Without `loop` it stays at its end.

        With `bones` it moves only those and the ones below them, and the rest carry on with what they were playing.
        """
        clips = self._file.clips
        if isinstance(clip, Integral) and -len(clips) <= int(clip) < len(clips):
            clip = clips[int(clip)]
        if clip not in clips:
            raise _unknown("clip", clip, clips)
        play = {"clip": clips.index(clip), "speed": finite("speed", speed), "loop": bool(loop)}
        self._take_over(play, bones)

    def stop(self, bones: str | Iterable[str] | None = None) -> None:
        """Go back to the rest pose: all of it, or these bones and those below them."""
        self._take_over({"clip": None}, bones)

    def _take_over(self, play: dict[str, Any], bones: str | Iterable[str] | None) -> None:
        nodes = None if bones is None else sorted(self._nodes(bones))
        covered = [each for each in self._plays if nodes is None or set(each["nodes"] or [-1]) <= set(nodes)]
        kept = [each for each in self._plays if each not in covered]
        self._plays = [*kept, play | {"id": next(_numbers), "nodes": nodes}]
        methods.announce(self)

    def _nodes(self, bones: str | Iterable[str]) -> set[int]:
        nodes: set[int] = set()
        for name in [bones] if isinstance(bones, str) else bones:
            found = self._file.nodes_from(name)
            if not found:
                raise _unknown("bone", name, self._file.bones)
            nodes.update(found)
        return nodes

    def _recipe(self, reader: Reader) -> Recipe:
        bundles = {name: bundle(name) for name in self._file.decoders}
        # By its key, since a model that is moved is described again, and its bytes may be many.
        blob = Blob.acquire(self._file.key, self._file.content)
        reader.blobs += [(code.retain(), "") for code, _ in bundles.values()]
        reader.blobs.append((blob, {name: address for name, (_, address) in bundles.items()}))
        shadows = [self.castShadow, self.receiveShadow]
        return make(
            "Model",
            {"bytes": blob.id},
            plays=list(map(entries, self._plays)),
            shadows=shadows,
            material=reader.ref(self._material),
            upright=list(_UPRIGHT[self._axis]),
        )

    def __repr__(self) -> str:
        return f"<Model {self.name}" + f", with {', '.join(self.clips)}" * bool(self.clips) + ">"

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        """As text. pythreejs's own preview would be an empty box."""
        return {"text/plain": repr(self)}

    _ipython_display_ = None
