#version 300 es
// The trail pass: fade the old trail, then paint where the pointer has been since the last frame.
// It reads one target and writes the other; the two swap after every pass.
precision highp float;

uniform highp sampler2D previous;
uniform float keep;        // decay ^ (60 * seconds since the last pass), so frame rate does not matter
uniform float aspect;      // the canvas's width / height
uniform float radius;      // where paint ends, as a share of the canvas height
uniform float softness;    // the share of the radius over which paint thins out
uniform int count;
uniform vec4 segments[32]; // from xy to zw, 0 to 1 from the bottom left

in vec2 uv;
out vec4 color;

// Multiplying never reaches zero. Below this, less than half a screen level, the trail is gone.
const float GONE = 0.0018;

float distanceToSegment(vec2 p, vec2 a, vec2 b) {
    vec2 along = b - a;
    float t = clamp(dot(p - a, along) / max(dot(along, along), 1e-12), 0.0, 1.0);
    return length(p - a - t * along);
}

void main() {
    float trail = texelFetch(previous, ivec2(gl_FragCoord.xy), 0).r * keep;

    // Segments, not dots, so a fast stroke has no gaps. The target is square and the canvas is not:
    // measuring in canvas heights keeps the brush round.
    vec2 scale = vec2(aspect, 1.0);
    float nearest = 1e6;
    for (int i = 0; i < count; i++) {
        vec4 segment = segments[i];
        nearest = min(nearest, distanceToSegment(uv * scale, segment.xy * scale, segment.zw * scale));
    }
    float edge = max(radius * softness, 0.002); // even a hard brush needs a texel or two to look smooth
    float paint = 1.0 - smoothstep(radius - edge, radius, nearest);

    trail = max(trail, paint);
    color = vec4(trail < GONE ? 0.0 : trail, 0.0, 0.0, 1.0);
}
