#version 300 es
// Where two pictures differ: black where they agree, then through red to yellow. Small differences are brightened.
precision highp float;
uniform highp sampler2D answer;
uniform highp sampler2D target;
in vec2 uv;
out vec4 color;

void main() {
    vec3 a = texture(answer, uv).rgb, b = texture(target, uv).rgb;
    vec3 gap = abs(a - b);
    float heat = sqrt(max(max(gap.r, gap.g), gap.b));
    color = vec4(smoothstep(vec3(0.08, 0.45, 0.75), vec3(0.4, 1.15, 1.6), vec3(heat)), 1.0);
}
