"""pythreejs objects under a sky: adding them, the sun, and the ground."""

import math
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

import numpy as np
import pythreejs
from traitlets import Bool, List, TraitError, Unicode, validate

from nbsky.sky.model.directions import direction
from nbsky.sky.model.tone import to_srgb
from nbsky.widgets.skybox.viewpoint import Viewpoint
from nbsky.widgets.stage.sharing import reference
from nbsky.widgets.stage.traits import Number, Source, drawn, hex_color


class Sunlight(pythreejs.DirectionalLight):
    """The sky's sun. It is true while it is switched on."""

    def __bool__(self) -> bool:
        return bool(self.visible)


def _family(parent: pythreejs.Object3D) -> Iterator[pythreejs.Object3D]:
    yield parent
    for child in parent.children:
        yield from _family(child)


class LitScene(Viewpoint):
    """A viewpoint among objects that the sky in the slot "sky" lights."""

    shadows = drawn(Bool(True, help="Whether lights cast shadows."))
    reflections = drawn(Bool(True, help="Whether shiny objects reflect the sky."))
    ground = Source(False, help="True catches shadows on the sky's own ground; a colour makes a disc.")
    ground_height = Number(None, help="None is the objects' lowest point when they were added.").tag(sync=True)

    _actions = List(Unicode(), help="References to the animations that play.").tag(sync=True)
    _sun_for = Unicode(None, allow_none=True, help="The sky that the sun was last aimed for.").tag(sync=True)
    _sun: Sunlight | None = None
    _ground: pythreejs.Mesh | None = None

    @property
    def sunlight(self) -> Sunlight:
        """The pythreejs light that follows the sky's sun. Assign True or False to switch it."""
        return self._light()

    @sunlight.setter
    def sunlight(self, on: bool) -> None:
        if not isinstance(on, bool | np.bool_):
            raise TraitError(f"sunlight takes True or False, not {on!r}. Pass other lights to add().")
        self._light().visible = bool(on)

    @property
    def objects(self) -> tuple[pythreejs.Object3D, ...]:
        """What has been added to the scene."""
        return tuple(child for child in self.scene.children if child not in self._owned)

    def add(self, *objects: Any) -> None:
        """Put pythreejs objects and lights in the scene, with shadows on. An AnimationAction is played."""
        actions, things = self._sorted(objects)
        present = {member for root in (self.scene, *things) for member in _family(root)} if actions else set()
        things += [action.localRoot for action in actions if action.localRoot not in present]
        known = set(self.scene.children)
        new = [thing for thing in dict.fromkeys(things) if thing not in known]
        for member in (member for thing in new for member in _family(thing)):
            if isinstance(member, pythreejs.Mesh | pythreejs.DirectionalLight):
                with member.hold_sync():
                    member.castShadow = member.receiveShadow = True
        self.scene.children = (*self.scene.children, *new)
        self._actions = list(dict.fromkeys([*self._actions, *map(reference, actions)]))

    def remove(self, *objects: Any) -> None:
        """Take objects out of the scene, or stop actions. They stay yours to reuse or close."""
        actions, things = self._sorted(objects)
        absent = list(set(things) - set(self.objects))
        absent += [action for action in actions if reference(action) not in self._actions]
        if absent:
            raise ValueError(f"That {type(absent[0]).__name__} was not added to this skybox; see `objects`.")
        self.scene.children = tuple(filterfalse(set(things).__contains__, self.scene.children))
        self._actions = [ref for ref in self._actions if ref not in map(reference, actions)]

    def _sorted(self, objects: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
        flat = [item for each in objects for item in (each if isinstance(each, list | tuple) else [each])]
        for item in flat:
            if not isinstance(item, pythreejs.Object3D | pythreejs.AnimationAction) or item is self.scene:
                raise TypeError(
                    f"Pass pythreejs objects, such as Mesh(geometry, material), not this {type(item).__name__}."
                )
            if item.comm is None:
                raise ValueError(f"That {type(item).__name__} is closed. Make a new one.")
        actions = [item for item in flat if isinstance(item, pythreejs.AnimationAction)]
        return actions, [item for item in flat if item not in actions]

    @validate("ground")
    def _check_ground(self, proposal: Any) -> bool | str:
        ground = proposal.value
        if ground is None or isinstance(ground, bool):
            return bool(ground)
        if color := hex_color(ground):
            return color
        raise TraitError(f"ground must be True, False or a colour, not {ground!r}. See also ground_height.")

    def _watch_scene(self) -> None:
        self._lay_ground()
        self.observe(self._lay_ground, "ground")
        self.scene.observe(self._populated, "children")

    def _populated(self, change: Any) -> None:
        if self.objects:
            self._light()
        if bool(self.objects) != any(child not in self._owned for child in change.old):
            self._refresh_controls()

    def _light(self) -> Sunlight:
        """Made with the first object: a plain sky needs no light, and each pythreejs model costs messages."""
        if self._sun is None:
            # Left to the browser, these would be unset until the cell ends, and never closed.
            camera = self._own(pythreejs.OrthographicCamera())
            shadow = self._own(pythreejs.DirectionalLightShadow(camera=camera))
            target = self._own(pythreejs.Object3D())
            self._sun = self._own(Sunlight(name="nbsky sun", castShadow=True, shadow=shadow, target=target))
            self._aim_sun()
            self.scene.add(self._sun)
        return self._sun

    def _aim_sun(self) -> None:
        if self._sun is None:
            return
        for asset in self._holdings.values():
            asset.light()
        asset = self._holdings["sky"]
        with self._sun.hold_sync():
            if sun := asset.lighting["sun"]:
                self._sun.position = tuple((10 * direction(sun["yaw"], sun["pitch"])).tolist())
                self._sun.color = hex_color(to_srgb(np.array(sun["color"])).tolist())
            # three.js multiplies a light's intensity by pi.
            self._sun.intensity = sun["irradiance"] / math.pi if sun else 0.0
        self._sun_for = reference(asset)

    def _lay_ground(self, change: Any = None) -> None:
        old, self._ground = self._ground, None
        if self.ground:
            # The frontend places and sizes it, and the macro picks its shading in frontend/shaders/lit.glsl.
            kind, color = ("SHADOW_CATCHER", "white") if self.ground is True else ("GROUND_DISC", self.ground)
            material = pythreejs.MeshPhongMaterial(
                color=color, specular="black", transparent=True, depthWrite=False, defines={kind: 1}
            )
            geometry = self._own(pythreejs.PlaneBufferGeometry(2, 2))
            self._ground = self._own(
                pythreejs.Mesh(geometry, self._own(material), name="nbsky ground", receiveShadow=True, renderOrder=-1)
            )
        kept = [child for child in self.scene.children if child is not old]
        self.scene.children = kept if self._ground is None else [*kept, self._ground]
        if old is not None:
            for model in (old, old.geometry, old.material):
                self._owned.remove(model)
                model.close()
