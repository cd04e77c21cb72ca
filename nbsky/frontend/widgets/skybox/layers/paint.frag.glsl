#version 300 es
// Paints segments on one face of a trail's cube, as `mask_of` in widgets/layers/strokes.py does on a panorama.
// Distance is the angle between directions, so the brush is round everywhere and knows of no seam.
precision highp float;

uniform int face;
uniform float gain;
uniform float radius;   // radians
uniform float softness; // the share of the radius over which paint thins out
uniform bool erases;    // it then gives the most paint that may stay
uniform int count;
uniform vec3 ends[64];  // two for each segment

in vec2 uv;
out vec4 color;

#include "directions.glsl"

void main() {
#ifdef FADE
    color = vec4(1.0 / gain);
#else
    vec3 here = normalize(faceDirection(face, uv));
    float nearest = 2.0;
    for (int i = 0; i < count; i++) {
        vec3 start = ends[2 * i], along = ends[2 * i + 1] - start;
        float t = clamp(dot(here - start, along) / max(dot(along, along), 1e-12), 0.0, 1.0);
        nearest = min(nearest, distance(here, normalize(start + t * along)));
    }
    float angle = 2.0 * asin(nearest / 2.0);
    float outside = smoothstep(radius - max(radius * softness, 0.003), radius, angle);
    color = vec4(gain * (erases ? outside : 1.0 - outside));
#endif
}
