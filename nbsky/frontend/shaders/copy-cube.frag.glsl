#version 300 es
// Fills one face of a cube with a sky's, multiplied.
precision highp float;
uniform highp samplerCube source;
uniform int face;
uniform float gain;
in vec2 uv;
out vec4 color;

#include "directions.glsl"

void main() {
    vec3 light = gain * textureLod(source, cubeSpace(faceDirection(face, uv)), 0.0).rgb;
    color = vec4(min(light, 65504.0), 1.0); // The largest half float: anything more would become infinity.
}
