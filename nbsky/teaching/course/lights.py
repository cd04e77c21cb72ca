"""What the physically based shaders of lesson 14 are given: their functions, and lamps or a sky."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from nbsky.sky import Sky
from nbsky.sky.model.directions import direction
from nbsky.widgets.shader.channels import Channel

#: For a mesh. It hands on each vertex's normal and place, in the world's space.
VERTEX = """\
varying vec3 vNormal;
varying vec3 vPlace;

void main() {
    vNormal = normal;
    vPlace = position;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}"""
#: The yaw, pitch and irradiance of a warm lamp in front, a cool one at the side, and one behind for the rim.
_LAMPS = [(-115, 40, (2.4, 2.2, 1.9)), (140, -10, (0.35, 0.5, 0.8)), (60, 15, (1.8, 1.9, 2.2))]


def _vec3(values: Iterable[float]) -> str:
    return f"vec3({', '.join(f'{each:.5g}' for each in values)})"


def _common(has_film_curve: bool, *constants: str) -> str:
    functions = Path(__file__).with_name("microfacets.glsl").read_text("utf-8")
    lines = [f"const {each};" for each in (f"bool FILM_CURVE = {str(has_film_curve).lower()}", *constants)]
    return "\n".join([*lines, functions])


def lit_by_lamps() -> dict[str, Any]:
    directions = ", ".join(_vec3(direction(yaw, pitch)) for yaw, pitch, _ in _LAMPS)
    lights = ", ".join(_vec3(light) for _, _, light in _LAMPS)
    return {"common": _common(True, f"vec3 TO_LAMP[3] = vec3[]({directions})", f"vec3 LAMPLIGHT[3] = vec3[]({lights})")}


def lit_by(sky: Any) -> dict[str, Any]:
    """The `common` and `channels` of a Shader or an Exercise that is lit by a Sky, or by a sky's file.

    The sun is `TO_SUN` and `SUNLIGHT`. The sampler `sky` reads all the rest, prefiltered, and `table` the split sum's
    table. docs/lit-shaders.md lists the functions.
    """
    sky = sky if isinstance(sky, Sky) else Sky.open(sky)
    yaw, pitch, color, irradiance = sky.sun() or (0, 90, (0, 0, 0), 0)
    sun = f"vec3 TO_SUN = {_vec3(direction(yaw, pitch))}", f"vec3 SUNLIGHT = {_vec3(np.multiply(color, irradiance))}"
    channels = {"sky": Channel(sky.without_sun(), prefiltered=True), "table": Channel.brdf_table()}
    # A Skybox leaves the film curve out under an 8-bit sky, which has been through its camera's.
    return {"common": _common(sky.is_hdr, *sun), "channels": channels}
