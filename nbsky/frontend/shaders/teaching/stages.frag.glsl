#version 300 es
// The reveal's display pass, with its two refinements as switches.
precision highp float;
uniform highp sampler2D trail;
uniform sampler2D hidden;
uniform bool halo;
uniform float grain;
uniform bool maskGrain;
in vec2 uv;
out vec4 color;

#include "nebula.glsl"

const vec3 PAPER = vec3(245, 244, 239) / 255.0;

void main() {
    float amount = texture(trail, uv).r;
    vec3 mixed = mix(PAPER, texture(hidden, uv).rgb, amount);

    float speck = (hash(vec4(gl_FragCoord.x), vec4(gl_FragCoord.y)).x - 0.5) * grain * 0.3;
    mixed += speck * (maskGrain ? amount : 1.0);

    // 0 on bare paper and in the middle of a stroke, and 1 halfway between.
    float edge = 4.0 * amount * (1.0 - amount);
    color = vec4(mixed * (halo ? 1.0 - 0.25 * edge : 1.0), 1.0);
}
