#version 300 es
// A target as a screen shows it and a sealed exercise stores it: 8 bits a colour, with alpha 0 where it is no number.
precision highp float;
uniform highp sampler2D source;
out vec4 color;

#include "teaching/not-a-number.glsl"

void main() {
    vec3 value = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
    color = vec4(round(255.0 * clamped(value)) / 255.0, !any(notANumber(value)));
}
