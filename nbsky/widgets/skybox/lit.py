"""pythreejs objects under a sky: adding them, the sun, and the ground."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse
from typing import Any

import numpy as np
from traitlets import Bool, Dict, Instance, List, TraitError, Unicode, observe, validate

from nbsky.glsl import CompileError
from nbsky.sky.model.directions import direction
from nbsky.sky.model.tone import to_srgb
from nbsky.widgets.base.traits import Number, Source, drawn, hex_color
from nbsky.widgets.skybox.viewpoint import Viewpoint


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


class LitScene(Viewpoint):
    """A viewpoint among objects that the sky in the slot "sky" lights."""

    shadows = drawn(Bool(True, help="Whether lights cast shadows."))
    reflections = drawn(Bool(True, help="Whether shiny objects reflect the sky."))
    ground = drawn(Source(False, help="True catches shadows on the sky's own ground; a colour makes a disc."))
    ground_height = Number(None, help="None is the objects' lowest point when they were added.").tag(sync=True)
    errors = List(Instance(CompileError), read_only=True, help="Those of ShaderMaterials, once a page has drawn them.")

    _errors = List(Dict()).tag(sync=True)
    _sun_for = Unicode(None, allow_none=True, help="The sky that the sun was last aimed for.").tag(sync=True)
    _sun: Any = None

    @observe("_errors")
    def _take_errors(self, change: Any) -> None:
        self.set_trait("errors", list(map(CompileError.from_page, change.new)))

    @property
    def sunlight(self) -> Any:
        """The pythreejs light that follows the sky's sun. Assign True or False to switch it."""
        return self._light()

    @sunlight.setter
    def sunlight(self, on: bool) -> None:
        if not isinstance(on, bool | np.bool_):
            raise TraitError(f"sunlight takes True or False, not {on!r}. Pass other lights to add().")
        self._light().visible = bool(on)

    @property
    def objects(self) -> tuple[Any, ...]:
        """What has been added to the scene."""
        children = self.scene.children if self.trait_has_value("scene") else ()
        return tuple(child for child in children if child not in self._owned)

    def add(self, *objects: Any) -> None:
        """Put pythreejs objects and lights in the scene, with shadows on. An AnimationAction is played.

        What nbsky cannot draw raises a TypeError that names it, and nothing is added.
        """
        import pythreejs

        from nbsky.widgets.scene import methods
        from nbsky.widgets.scene.objects import root_of
        from nbsky.widgets.scene.reader import CannotDraw

        actions, things = self._sorted(objects)
        present = {member for root in (self.scene, *things) for member in _family(root)} if actions else set()
        things += [root_of(action) for action in actions if root_of(action) not in present]
        self._light()
        before = self.scene.children
        new = list(filterfalse(set(before).__contains__, dict.fromkeys(things)))
        for member in (member for thing in new for member in _family(thing)):
            if isinstance(member, pythreejs.Mesh | pythreejs.DirectionalLight):
                with member.hold_sync():
                    member.castShadow = member.receiveShadow = True
        try:
            self.scene.children = (*before, *new)
        except CannotDraw:
            self.scene.children = before
            raise
        for action in actions:
            methods.control(action, "play")

    def remove(self, *objects: Any) -> None:
        """Take objects out of the scene, or stop actions. They stay yours to reuse or close."""
        from nbsky.widgets.scene import methods

        actions, things = self._sorted(objects)
        absent = [*(set(things) - set(self.objects)), *(each for each in actions if not methods.notes(each).plays)]
        if absent:
            raise ValueError(f"That {type(absent[0]).__name__} was not added to this skybox; see `objects`.")
        self.scene.children = tuple(filterfalse(set(things).__contains__, self.scene.children))
        for action in actions:
            methods.control(action, "stop")

    def _sorted(self, objects: tuple[Any, ...]) -> tuple[list[Any], list[Any]]:
        import pythreejs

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

    def _make_scene(self) -> Any:
        scene = super()._make_scene()
        scene.observe(self._populated, "children")
        return scene

    def _populated(self, change: Any) -> None:
        self._light()
        self._refresh_controls()

    def _light(self) -> Any:
        """Made with the first object: a plain sky needs no light."""
        if self._sun is None:
            import pythreejs

            # Left to pythreejs's browser half, these would be unset until the cell ends, and never closed.
            camera = self._own(pythreejs.OrthographicCamera())
            shadow = self._own(pythreejs.DirectionalLightShadow(camera=camera))
            target = self._own(pythreejs.Object3D())
            self._sun = _sunlight_class()(name="sun", castShadow=True, shadow=shadow, target=target)
            self._aim_sun()
            self.scene.add(self._show("sun", self._sun))
        return self._sun

    def _aim_sun(self) -> None:
        if self._sun is None:
            return
        for asset in self._holdings.skies:
            asset.light()
        asset = self._holdings["sky"]
        with self._sun.hold_sync():
            if sun := asset.lighting["sun"]:
                self._sun.position = tuple((10 * direction(sun["yaw"], sun["pitch"])).tolist())
                self._sun.color = hex_color(to_srgb(np.array(sun["color"])).tolist())
            # In pythreejs's units, in which a light of intensity 1 gives an irradiance of pi.
            self._sun.intensity = sun["irradiance"] / math.pi if sun else 0.0
        self._sun_for = asset.id
