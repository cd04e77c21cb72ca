"""The end of lesson 14: a student's shader beside three.js's, with the same model, camera, material and sky."""

from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np
from PIL import ImageColor

from nbsky.sky import Sky
from nbsky.sky.model.directions import direction
from nbsky.sky.model.tone import to_linear
from nbsky.teaching.course.lights import VERTEX, lit_by
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.pottery import vase
from nbsky.widgets.shader.shader import Shader
from nbsky.widgets.skybox.skybox import Skybox

#: A Shader's camera, as in `frontend/textbook/mesh/camera.ts`: its fov, and its distance in radii at a zoom of 1.
_FOV, _DISTANCE = 35, 4.2
_YAW, _PITCH, _ZOOM = 25, -8, 1.2
_HEIGHT = 340


class SideBySide(ipywidgets.VBox):
    """A vase under `sky`: on the left with the code of `exercise` as it is typed, and on the right with three.js's.

    The code is that of exercise 14.3. `yours` is the Shader and `theirs` the Skybox. `color`, `roughness` and
    `metalness` are the controls that set the material of both.
    """

    _parts: Sequence[Any] = ()

    def __init__(self, exercise: Exercise, sky: Any) -> None:
        import pythreejs

        if not isinstance(exercise, Exercise):
            raise TypeError(f'SideBySide takes Exercise.from_course("14.3"), not a {type(exercise).__name__}.')
        sky = sky if isinstance(sky, Sky) else Sky.open(sky)
        self._material = pythreejs.MeshStandardMaterial()
        self._model = vase(material=self._material)
        view: dict[str, Any] = {"yaw": _YAW, "pitch": _PITCH, "height": _HEIGHT, "controls": False}
        self.yours = Shader(exercise.starter, vertex=VERTEX, geometry=self._model, zoom=_ZOOM, **lit_by(sky), **view)
        self.yours.source = exercise.source  # Only now: code that is half typed may lack the channels' samplers.
        # The student's shader knows of no shadows.
        self.theirs = Skybox(sky, fov=_FOV, navigation="orbit", shadows=False, **view)
        self.theirs.position = tuple((-_DISTANCE / _ZOOM * direction(_YAW, _PITCH)).tolist())
        self.theirs.add(self._model)

        self.color = ipywidgets.ColorPicker(value="#ffd490", description="base colour")
        self.roughness = ipywidgets.FloatSlider(0.25, min=0, max=1, step=0.01, description="roughness")
        self.metalness = ipywidgets.FloatSlider(1, min=0, max=1, step=0.01, description="metalness")
        controls = [self.color, self.roughness, self.metalness]
        for control in controls:
            control.observe(self._set_material, "value")
        self.yours.observe(self._set_material, "source")  # A uniform that is typed anew starts from its comment.
        self.theirs.observe(self._follow_distance, "position")
        self._set_material()

        # The page keeps these itself, so they also work while a cell runs, and with no kernel.
        follows = [(exercise, "source"), (self.theirs, "yaw"), (self.theirs, "pitch")]
        links = [ipywidgets.jsdlink((leader, name), (self.yours, name)) for leader, name in follows]
        labels = [ipywidgets.Label(text) for text in ("Your shader", "three.js")]
        # In a picture that is taller than wide, a Shader's camera would step back.
        pairs, half = zip(labels, (self.yours, self.theirs), strict=True), {"flex": f"1 1 {_HEIGHT}px"}
        columns = [ipywidgets.VBox(pair, layout=half) for pair in pairs]
        row = ipywidgets.HBox(columns, layout={"flex_flow": "row wrap"})
        self._parts = [*links, *controls, *labels, *columns, row, self.yours, self.theirs, self._model, self._material]
        super().__init__([row, *controls])

    def _set_material(self, change: Any = None) -> None:
        color = ImageColor.getrgb(self.color.value)[:3]
        numbers = {"roughness": self.roughness.value, "metalness": self.metalness.value}
        for name, value in (numbers | {"color": "#" + bytes(color).hex()}).items():
            setattr(self._material, name, value)
        values = numbers | {"baseColor": tuple(to_linear(np.array(color, np.uint8)).tolist())}
        for name in values.keys() & set(self.yours.uniforms):
            self.yours.uniforms[name] = values[name]

    def _follow_distance(self, change: Any) -> None:
        self.yours.zoom = _DISTANCE / float(np.clip(np.linalg.norm(change.new), 0.1, 80))

    def close(self) -> None:
        """Close all its parts too. ipywidgets leaves a box's children open, and each one's layout and style."""
        parts, self._parts = self._parts, []
        looks = [getattr(part, name, None) for part in (self, *parts) for name in ("layout", "style")] if parts else []
        for each in (*parts, *filter(None, looks)):
            each.close()
        super().close()
