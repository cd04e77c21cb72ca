#version 300 es
// A trail as a panorama, for a capture.
precision highp float;
uniform highp samplerCube trail;
uniform float scale;
in vec2 uv;
out vec4 color;

#include "directions.glsl"

void main() {
    vec2 a = (uv - 0.5) * vec2(TURN, TURN / 2.0);
    vec3 d = vec3(sin(a.x) * cos(a.y), sin(a.y), -cos(a.x) * cos(a.y));
    color = vec4(min(textureLod(trail, cubeSpace(d), 0.0).r * scale, 1.0), 0.0, 0.0, 1.0);
}
