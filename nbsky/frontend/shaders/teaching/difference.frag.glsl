#version 300 es
// The pixels that compare.frag.glsl marks as wrong, from violet for a small difference to yellow. The rest are black.
precision highp float;
uniform highp sampler2D marks;
uniform bool textured; // whether there were too many smoothed edges to forgive
in vec2 uv;
out vec4 color;

void main() {
    // Four places in the pixel, so that a thin line is not lost when the marks are shown smaller.
    vec2 reach = 0.25 * fwidth(uv);
    float gap = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 at = uv + reach * (2.0 * vec2(corner % 2, corner / 2) - 1.0);
        vec4 mark = texelFetch(marks, ivec2(at * vec2(textureSize(marks, 0))), 0);
        if (mark.a > (textured ? 0.5 : 1.5) / 255.0) gap = max(gap, mark.r);
    }
    float heat = sqrt(gap);
    vec3 ramp = mix(vec3(0.45, 0.1, 0.6), vec3(0.95, 0.3, 0.35), smoothstep(0.15, 0.65, heat));
    color = vec4(sign(gap) * mix(ramp, vec3(1.0, 0.9, 0.4), smoothstep(0.6, 1.0, heat)), 1.0);
}
