#version 300 es
// Fills one face of the cube, from a panorama or from a stored face. The source's top row is at v = 0.
precision highp float;
uniform highp sampler2D source;
uniform int face;
uniform int turns;  // quarter turns anticlockwise that stand the source upright
uniform float gain;
uniform vec4 span;  // the panorama's left and right yaw and its top and bottom pitch, in turns
in vec2 uv;
out vec4 color;

#include "directions.glsl"

void main() {
    vec2 at = uv;
    float covered = 1.0;
#ifdef PANORAMA
    vec2 angles = anglesOf(faceDirection(face, uv));
    at = vec2(fract(angles.x - span.x), span.z - angles.y) / vec2(span.y - span.x, span.z - span.w);
    covered = step(at.x, 1.0001) * step(abs(at.y - 0.5), 0.5001);
#endif
    if ((turns & 1) == 1) at = vec2(1.0 - at.y, at.x);
    if ((turns & 2) == 2) at = 1.0 - at;
    // An explicit level: u jumps from 1 to 0 behind the viewer, and a level chosen from that jump draws a seam.
    color = vec4(textureLod(source, at, 0.0).rgb * gain * covered, 1.0);
}
