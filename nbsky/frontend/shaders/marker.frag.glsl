#version 300 es
// A coloured dot in a white ring with a soft dark rim, to stand out on any sky.
precision highp float;
uniform float diameter; // in pixels
in vec2 offset;
flat in vec3 tint;
out vec4 color;

void main() {
    float r = length(offset);
    vec2 within = clamp((vec2(0.52, 0.74) - r) * diameter * 0.5 + 0.5, 0.0, 1.0);
    float rim = 0.45 * (1.0 - smoothstep(0.7, 1.0, r));
    color = vec4(mix(vec3(1.0), tint, within.x) * within.y, max(within.y, rim));
}
