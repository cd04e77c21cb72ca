#version 300 es
// One moment of the nebula, drawn once, so that only the trail moves.
precision highp float;
uniform float aspect;
in vec2 uv;
out vec4 color;

#include "nebula.glsl"

void main() {
    color = vec4(nebula((uv - 0.5) * vec2(aspect, 1.0), 0.0), 1.0);
}
