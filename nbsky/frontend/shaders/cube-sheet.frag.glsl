#version 300 es
// A cube's faces in two rows: +X, -X and +Y above -Y, +Z and -Z.
precision highp float;
uniform highp samplerCube source;
in vec2 uv;
out vec4 color;

#include "directions.glsl"

void main() {
    vec2 at = vec2(3.0 * uv.x, 2.0 - 2.0 * uv.y);
    color = textureLod(source, cubeSpace(faceDirection(int(at.x) + 3 * int(at.y), fract(at))), 0.0);
}
