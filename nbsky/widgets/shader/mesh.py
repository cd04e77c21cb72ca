"""What a widget has whose shader may be drawn on a geometry. `frontend/textbook/mesh/` draws it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from ipywidgets import Widget
from traitlets import Bool, TraitError, Unicode, validate

from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Data, Number, Source, drawn
from nbsky.widgets.transport.shared import bundle

#: For a geometry that comes with no vertex shader.
DEFAULT_VERTEX = """\
varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vPosition;

void main() {
    vUv = uv;
    vNormal = normalMatrix * normal;
    vPosition = position;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    gl_PointSize = 3.0;
}
"""
#: The geometries that have a name: pythreejs's class, and its arguments.
SHAPES: dict[str, tuple[str, dict[str, float]]] = {
    "sphere": ("SphereGeometry", {"widthSegments": 96, "heightSegments": 48}),
    "plane": ("PlaneGeometry", {"width": 2, "height": 2, "widthSegments": 48, "heightSegments": 48}),
    "box": ("BoxGeometry", {"widthSegments": 16, "heightSegments": 16, "depthSegments": 16}),
    "torus": ("TorusGeometry", {"tube": 0.4, "radialSegments": 32, "tubularSegments": 96}),
    "knot": ("TorusKnotGeometry", {"tube": 0.36, "tubularSegments": 160, "radialSegments": 24}),
    "triangle": ("BufferGeometry", {}),
}
#: The first thing that every book draws, with a red, a green and a blue corner.
_TRIANGLE = {
    "position": [(-0.6, -0.5, 0), (0.6, -0.5, 0), (0, 0.6, 0)],
    "color": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "uv": [(0, 0), (1, 0), (0.5, 1)],
}
_LINES = ("EdgesGeometry", "WireframeGeometry", "BoxLineGeometry")


def _may_be_path(text: str) -> bool:
    return bool(re.search(r"[./\\]", text)) or (0 < len(text) < 256 and Path(text).exists())


def _primitive(geometry: Any) -> str:
    import pythreejs

    from nbsky.widgets.scene.model import Model
    from nbsky.widgets.scene.reader import kind_of

    if isinstance(geometry, Model):
        return "triangles"  # The page draws each of its parts as what it is.
    if not isinstance(geometry, pythreejs.BaseGeometry | pythreejs.BaseBufferGeometry):
        advice = "Pass its .geometry." if hasattr(geometry, "geometry") else "Try pythreejs.SphereGeometry(1, 64, 32)."
        raise TraitError(f"geometry must be a pythreejs geometry or a Model, not a {type(geometry).__name__}. {advice}")
    kind = kind_of(geometry)
    if kind in ("LineGeometry", "LineSegmentsGeometry"):
        raise TraitError(f"A {kind} needs three.js's own shader for thick lines. Use a BufferGeometry.")
    return "lines" if kind in _LINES else "points" if kind == "Geometry" and not geometry.faces else "triangles"


class MeshWidget(PictureWidget):
    """The camera orbits the middle of the geometry. As in a Skybox, the angles say which way it looks."""

    geometry = Source(
        None, allow_none=True, help="A pythreejs geometry, a shape's name, a Model or its file. None is flat."
    )
    yaw = drawn(Number(0, help="Degrees. At 0 the camera looks along -Z, and at 90 along +X."))
    pitch = drawn(Number(0, -90, 90, help="Degrees. Below 0 the camera looks down on the geometry."))
    zoom = drawn(Number(1, 0.05, 50, help="At 1 the whole geometry is in view, and at 2 the camera is half as far."))
    wireframe = drawn(Bool(False, help="Whether only the edges of the triangles are drawn."))

    _primitive = drawn(Unicode(help="'triangles', 'lines' or 'points'; empty if there is no geometry."))
    _textbook = Data(help="The bundle that draws on a mesh and reads desktop GLSL, once it is needed.")

    def _shape(self, name: str) -> Any:
        import pythreejs

        if name.strip().lower() not in SHAPES:
            names = ", ".join(map(repr, SHAPES))
            raise TraitError(f"geometry must be a pythreejs geometry, a model's file or one of {names}, not {name!r}.")
        kind, arguments = SHAPES[name.strip().lower()]
        if kind == "BufferGeometry":
            arrays = {key: pythreejs.BufferAttribute(np.array(rows, np.float32)) for key, rows in _TRIANGLE.items()}
            return self._own(
                pythreejs.BufferGeometry(attributes={key: self._own(each) for key, each in arrays.items()})
            )
        return self._own(getattr(pythreejs, kind)(**arguments))

    def _opened(self, given: Any) -> Any:
        """A shape for its name, and a Model for its file."""
        from nbsky.widgets.scene.model import Model, is_source

        if isinstance(given, str) and (given.strip().lower() in SHAPES or not _may_be_path(given)):
            return self._shape(given)
        return self._own(Model(given)) if is_source(given) else given

    @validate("geometry")
    def _check_geometry(self, proposal: Any) -> Any:
        geometry = None if proposal.value is None else self._opened(proposal.value)
        if geometry is not None:
            from nbsky.widgets.scene.description import SceneDescription
            from nbsky.widgets.scene.reader import CannotDraw

            _primitive(geometry)
            self._description = self._description or SceneDescription(self._publish)
            try:
                self._description.cast("geometry", geometry)
            except CannotDraw:
                self._description.cast("geometry", self.geometry or self._shape("sphere"))
                raise
        return geometry

    def _send_primitive(self) -> None:
        self._primitive = "" if self.geometry is None else _primitive(self.geometry)
        if self._needs_textbook():
            _, self._textbook = bundle("textbook")

    def _needs_textbook(self) -> bool:
        return self.geometry is not None

    def _models(self) -> Iterable[Widget]:
        return [*super()._models(), *([bundle("textbook")[0]] if self._textbook else [])]
