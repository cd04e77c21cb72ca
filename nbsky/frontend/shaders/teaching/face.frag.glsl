#version 300 es
// Copies one face out of a sky, at whatever size the target has.
precision highp float;
uniform highp samplerCube sky;
uniform int face;
uniform float hdrGain; // 0 for an 8-bit sky
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"

void main() {
    vec3 texel = texture(sky, cubeSpace(faceDirection(face, uv))).rgb;
    color = vec4(hdrGain > 0.0 ? develop(texel, true, hdrGain) : texel, 1.0);
}
