"""What a widget has whose shader may be drawn on a geometry. `frontend/pipeline/mesh.ts` draws it."""

from typing import Any

from traitlets import Bool, TraitError, Unicode, validate

from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.traits import Number, Source, drawn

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
_LINES = ("EdgesGeometry", "WireframeGeometry", "BoxLineGeometry")


def _primitive(geometry: Any) -> str:
    import pythreejs

    from nbsky.widgets.scene.reader import kind_of

    if not isinstance(geometry, pythreejs.BaseGeometry | pythreejs.BaseBufferGeometry):
        advice = "Pass its .geometry." if hasattr(geometry, "geometry") else "Try pythreejs.SphereGeometry(1, 64, 32)."
        raise TraitError(f"geometry must be a pythreejs geometry, not a {type(geometry).__name__}. {advice}")
    kind = kind_of(geometry)
    if kind in ("LineGeometry", "LineSegmentsGeometry"):
        raise TraitError(f"A {kind} needs three.js's own shader for thick lines. Use a BufferGeometry.")
    return "lines" if kind in _LINES else "points" if kind == "Geometry" and not geometry.faces else "triangles"


class MeshWidget(PictureWidget):
    """The camera orbits the middle of the geometry. As in a Skybox, the angles say which way it looks."""

    geometry = Source(None, allow_none=True, help="A pythreejs geometry to draw on, or None for a flat picture.")
    yaw = drawn(Number(0, help="Degrees. At 0 the camera looks along -Z, and at 90 along +X."))
    pitch = drawn(Number(0, -90, 90, help="Degrees. Below 0 the camera looks down on the geometry."))
    zoom = drawn(Number(1, 0.05, 50, help="At 1 the whole geometry is in view, and at 2 the camera is half as far."))
    wireframe = drawn(Bool(False, help="Whether only the edges of the triangles are drawn."))

    _primitive = drawn(Unicode(help="'triangles', 'lines' or 'points'; empty if there is no geometry."))

    def _sphere(self) -> Any:
        import pythreejs

        return self._own(pythreejs.SphereGeometry(1, 96, 48))

    @validate("geometry")
    def _check_geometry(self, proposal: Any) -> Any:
        geometry = proposal.value
        if geometry is not None:
            from nbsky.widgets.scene.description import SceneDescription
            from nbsky.widgets.scene.reader import CannotDraw

            _primitive(geometry)
            self._description = self._description or SceneDescription(self._publish)
            try:
                self._description.cast("geometry", geometry)
            except CannotDraw:
                self._description.cast("geometry", self.geometry or self._sphere())
                raise
        return geometry

    def _send_primitive(self) -> None:
        self._primitive = "" if self.geometry is None else _primitive(self.geometry)
