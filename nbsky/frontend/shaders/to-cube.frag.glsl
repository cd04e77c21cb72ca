#version 300 es
// Fills one face of the cube, from a panorama or from a stored face.
precision highp float;
uniform int face;
uniform int turns; // quarter turns anticlockwise that stand a stored face upright
uniform float gain;
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "panorama.glsl"

void main() {
#ifdef PANORAMA
    vec2 place = placeOf(faceDirection(face, uv));
    color = vec4(texelAt(place) * covers(place), 1.0);
#else
    vec2 place = (turns & 1) == 1 ? vec2(1.0 - uv.y, uv.x) : uv;
    color = vec4(texelAt((turns & 2) == 2 ? 1.0 - place : place) * gain, 1.0);
#endif
}
