#version 300 es
// For each point of the ground, the share of an even sky's light that objects keep off it.
precision highp float;
uniform sampler2D heights; // over each point: the highest surface, and 1 less the lowest. Both are 0 where there is none.
uniform float tallest; // what a height of 1 is, in widths of the map
in vec2 uv;
out vec4 color;

const int SLICES = 32, STEPS = 24;

// A level surface gets this share of its light from below a slope: the square of that angle's sine.
float shareBelow(float height, float away) {
    return height * height / (height * height + away * away);
}

void main() {
    float hidden = 0.0;
    for (int slice = 0; slice < SLICES; slice++) {
        float angle = 6.2831853 * (float(slice) + 0.5) / float(SLICES);
        // Each slice of the sky is taken to be hidden from the lowest thing in it to the highest.
        float low = 1.0, high = 0.0;
        for (int at = 0; at < STEPS; at++) {
            float share = (float(at) + fract(0.618 * float(slice)) + 0.05) / float(STEPS), away = 0.6 * share * share;
            vec2 range = textureLod(heights, uv + away * vec2(cos(angle), sin(angle)), 0.0).rg;
            if (range.y == 0.0) continue;
            low = min(low, shareBelow((1.0 - range.y) * tallest, away));
            high = max(high, shareBelow(range.x * tallest, away));
        }
        hidden += max(high - low, 0.0);
    }
    color = vec4(hidden / float(SLICES) * (1.0 - smoothstep(0.3, 0.49, distance(uv, vec2(0.5)))));
}
