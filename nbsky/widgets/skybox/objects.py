"""The pythreejs objects under a skybox's sky, and the sun that lights them."""

import cmath
import math
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse
from typing import Any

import numpy as np

from nbsky.sky.model.directions import direction
from nbsky.sky.model.tone import to_srgb
from nbsky.widgets.base.traits import hex_color
from nbsky.widgets.skybox.part import Part


@cache
def _sunlight_class() -> type:
    import pythreejs

    class Sunlight(pythreejs.DirectionalLight):
        """The sky's sun. It is true while it is switched on."""

        def __bool__(self) -> bool:
            return bool(self.visible)

    return Sunlight


def _family(parent: Any) -> Iterator[Any]:
    yield parent
    for child in parent.children or ():  # A Blackbox's are None.
        yield from _family(child)


def _flat(objects: tuple[Any, ...]) -> list[Any]:
    return [item for each in objects for item in (each if isinstance(each, list | tuple) else [each])]


class Objects(Part):
    """pythreejs is slow to import, so nothing here does that until there is an object."""

    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self._sun: Any = None
        #: Their checkbox must not vanish under the pointer when it is cleared.
        self.has_had_balls = False

    @property
    def added(self) -> tuple[Any, ...]:
        children = self._box.scene.children if self._box.trait_has_value("scene") else ()
        return tuple(child for child in children if child not in self._box._owned)

    @property
    def are_lit(self) -> bool:
        """Whether a sky's light must be measured."""
        return self._sun is not None

    def add(self, objects: tuple[Any, ...]) -> Any:
        import pythreejs

        from nbsky.widgets.scene import methods
        from nbsky.widgets.scene.model import Model, is_source
        from nbsky.widgets.scene.objects import root_of
        from nbsky.widgets.scene.reader import CannotDraw

        scene = self._box.scene
        given = [Model(each) if is_source(each) else each for each in _flat(objects)]
        models = tuple(each for each in given if isinstance(each, Model))
        actions, things = self._actions_and_things(given)
        present = {member for root in (scene, *things) for member in _family(root)} if actions else set()
        things += [root_of(action) for action in actions if root_of(action) not in present]
        self.sun()
        before = scene.children
        new = list(filterfalse(set(before).__contains__, dict.fromkeys(things)))
        for member in (member for thing in new for member in _family(thing)):
            if isinstance(member, pythreejs.Mesh | pythreejs.DirectionalLight):
                with member.hold_sync():
                    member.castShadow = member.receiveShadow = True
        self._box._walked &= not models  # A model may be anywhere, and of any size.
        try:
            scene.children = (*before, *new)
        except CannotDraw:
            scene.children = before
            raise
        for action in actions:
            methods.control(action, "play")
        return models[0] if len(models) == 1 else models or None

    def remove(self, objects: tuple[Any, ...]) -> None:
        from nbsky.widgets.scene import methods

        scene = self._box.scene
        actions, things = self._actions_and_things(_flat(objects))
        absent = [*(set(things) - set(self.added)), *(each for each in actions if not methods.notes(each).plays)]
        if absent:
            raise ValueError(f"That {type(absent[0]).__name__} was not added to this skybox; see `objects`.")
        scene.children = tuple(filterfalse(set(things).__contains__, scene.children))
        for action in actions:
            methods.control(action, "stop")

    def _actions_and_things(self, flat: list[Any]) -> tuple[list[Any], list[Any]]:
        import pythreejs

        for item in flat:
            if not isinstance(item, pythreejs.Object3D | pythreejs.AnimationAction) or item is self._box.scene:
                raise TypeError(
                    f"Pass pythreejs objects, such as Mesh(geometry, material), not this {type(item).__name__}."
                )
            if item.comm is None:
                raise ValueError(f"That {type(item).__name__} is closed. Make a new one.")
        actions = [item for item in flat if isinstance(item, pythreejs.AnimationAction)]
        return actions, [item for item in flat if item not in actions]

    def sun(self) -> Any:
        """It is made with the first object: a plain sky needs no light."""
        if self._sun is None:
            import pythreejs

            box = self._box
            # Left to pythreejs's browser half, these would be unset until the cell ends, and never closed.
            camera = box._own(pythreejs.OrthographicCamera())
            shadow = box._own(pythreejs.DirectionalLightShadow(camera=camera))
            target = box._own(pythreejs.Object3D())
            self._sun = _sunlight_class()(name="sun", castShadow=True, shadow=shadow, target=target)
            self.aim_sun()
            box.scene.add(box._show("sun", self._sun))
            box._skies.rest()
            box._playback.send()
        return self._sun

    def aim_sun(self) -> None:
        """Follow the present sky, and send the lighting of any other that a tour may show."""
        if self._sun is None:
            return
        for asset in self._box._assets.skies:
            asset.light()
        asset = self._box._assets["sky"]
        with self._sun.hold_sync():
            if sun := asset.lighting["sun"]:
                self._sun.position = tuple((10 * direction(sun["yaw"] + self._box.sky_yaw, sun["pitch"])).tolist())
                self._sun.color = hex_color(to_srgb(np.array(sun["color"])).tolist())
            # In pythreejs's units, in which a light of intensity 1 gives an irradiance of pi.
            self._sun.intensity = sun["irradiance"] / math.pi if sun else 0.0
        self._box._sun_for, self._box._sun_turn = asset.id, self._box.sky_yaw

    def turn_sun(self, change: Any) -> None:
        """With the sky, from wherever a user may have put it. A page makes up for what it lags behind."""
        if self._sun is None:
            return
        box, (x, y, z) = self._box, self._sun.position
        turned = complex(x, z) * cmath.rect(1, math.radians(box.sky_yaw - box._sun_turn))
        with box.hold_sync():
            self._sun.position, box._sun_turn = (turned.real, y, turned.imag), box.sky_yaw
