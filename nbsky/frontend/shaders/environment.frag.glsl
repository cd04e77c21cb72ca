#version 300 es
// Fills one face of the small cube that three.js lights objects with, or blurs: linear light, in the world's axes.
// For lighting the sun is cut out, because a directional light stands in for it.
precision highp float;
uniform highp samplerCube source;
uniform int face;
uniform float level;
uniform bool hdr;
uniform vec3 sunDirection;
uniform float sunCosine;
uniform float sunCeiling;
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"

void main() {
    vec3 direction = normalize(cubeSpace(faceDirection(face, uv)));
    vec3 light = textureLod(source, cubeSpace(direction), level).rgb;
    if (!hdr) light = decodeSrgb(light);
    if (dot(direction, sunDirection) > sunCosine) light = min(light, sunCeiling);
    color = vec4(light, 1.0);
}
