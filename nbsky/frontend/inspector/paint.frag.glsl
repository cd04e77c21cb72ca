#version 300 es
// Shows a texture of values: a scalar through a colour map, a vector as colours or as arrows.
precision highp float;
precision highp int;
uniform highp sampler2D source;
uniform float never;
in vec2 uv;
out vec4 color;

#include "inspected.glsl"

vec4 valueAt(ivec2 texel) {
    return texelFetch(source, clamp(texel, ivec2(0), textureSize(source, 0) - 1), 0);
}

float distanceTo(vec2 p, vec2 a, vec2 b) {
    return length(p - a - (b - a) * clamp(dot(p - a, b - a) / max(dot(b - a, b - a), 1e-9), 0.0, 1.0));
}

void main() {
    vec2 place = uv * vec2(textureSize(source, 0));
    vec4 value = texelFetch(source, ivec2(place), 0), shown = inspector_shown(value);
    float own = dot(shown, vec4(1.0)), line = 0.0;
#if defined(ARROWS)
    // The colour is the length, and each cell has the arrow of its middle.
    const float CELL = 26.0;
    vec2 css = place * inspector_unit, middle = (floor(css / CELL) + 0.5) * CELL, p = css - middle;
    vec2 there = valueAt(ivec2(middle / inspector_unit)).xy;
    float size = length(there);
    vec2 tip = there / max(size, 1e-30) * sqrt(min(size * inspector_range.y, 1.0)) * 0.42 * CELL;
    vec2 back = 0.35 * tip, across = 0.4 * vec2(-tip.y, tip.x);
    // The arrow is the same on both sides of its shaft.
    float gap = min(distanceTo(p, -tip, tip), distanceTo(p, tip, dot(p, across) < 0.0 ? back - across : back + across));
    float arrow = there.x != never && size < 1e37 ? clamp(0.5 + (0.8 - gap) / inspector_unit, 0.0, 1.0) : 0.0;
    own = length(value.xy);
    color = vec4(mix(0.8 * inspector_marked(inspector_colorOf(own, 0.0), own, value.x != never), vec3(1.0), arrow), 1.0);
#elif defined(COLORS)
    color = vec4(inspector_marked(inspector_mixOf(shown), own, value.x != never), 1.0);
#else
#if defined(EXACT_LINE)
    // The line is one pixel to each side of any change of sign, and is darkest where the value is nearer to zero.
    int reach = int(1.0 / inspector_unit + 0.5);
    for (int side = 0; side < 4; side++) {
        vec4 beside = valueAt(ivec2(place) + reach * (side < 2 ? ivec2(2 * side - 1, 0) : ivec2(0, 2 * side - 5)));
        float next = dot(inspector_shown(beside), vec4(1.0));
        bool crosses = beside.x != never && (next < 0.0 ? own >= 0.0 : next >= 0.0 && own < 0.0);
        if (crosses) line = max(line, 1.0 - smoothstep(0.4, 1.0, own / (own - next)));
    }
#elif defined(LINE)
    line = inspector_nearZero(own);
#endif
    color = vec4(inspector_marked(inspector_colorOf(own, line), own, value.x != never), 1.0);
#endif
}
