#version 300 es
// Where two pictures differ: black where they agree, then through violet to yellow. Small differences are brightened.
precision highp float;
uniform highp sampler2D answer;
uniform highp sampler2D target;
in vec2 uv;
out vec4 color;

void main() {
    vec3 a = texture(answer, uv).rgb, b = texture(target, uv).rgb;
    vec3 gap = abs(a - b);
    float heat = sqrt(max(max(gap.r, gap.g), gap.b));
    vec3 ramp = mix(vec3(0.0), vec3(0.45, 0.1, 0.6), smoothstep(0.08, 0.22, heat));
    ramp = mix(ramp, vec3(0.95, 0.3, 0.35), smoothstep(0.22, 0.65, heat));
    color = vec4(mix(ramp, vec3(1.0, 0.9, 0.4), smoothstep(0.6, 1.0, heat)), 1.0);
}
