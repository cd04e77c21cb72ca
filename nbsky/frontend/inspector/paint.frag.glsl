#version 300 es
// Shows a texture of values: a scalar through a colour map, a vector as colours or as arrows.
precision highp float;
precision highp int;
uniform highp sampler2D source;
uniform vec4 counted; // 1 for each component that is shown
uniform int part; // a scalar's component
uniform vec2 range;
uniform float zero; // its place in the range, or 0.5 if it is not inside
uniform vec3 stops[7];
uniform float never;
uniform float unit; // texels in a CSS pixel
in vec2 uv;
out vec4 color;

vec4 valueAt(ivec2 texel) {
    return texelFetch(source, clamp(texel, ivec2(0), textureSize(source, 0) - 1), 0);
}

vec3 mapped(float value) {
    float share = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0);
    float at = share < zero ? 3.0 * share / zero : 3.0 + 3.0 * (share - zero) / (1.0 - zero);
    vec3 result = stops[0];
    for (int stop = 1; stop < 7; stop++) result = mix(result, stops[stop], clamp(at - float(stop - 1), 0.0, 1.0));
    return result;
}

float distanceTo(vec2 p, vec2 a, vec2 b) {
    return length(p - a - (b - a) * clamp(dot(p - a, b - a) / max(dot(b - a, b - a), 1e-9), 0.0, 1.0));
}

void main() {
    vec2 place = uv * vec2(textureSize(source, 0));
    ivec2 texel = ivec2(place);
    vec4 value = texelFetch(source, texel, 0);
    vec2 css = place / unit;
#if defined(SCALAR)
    float own = value[part];
    vec3 shade = mapped(own);
#ifdef ZERO_LINE
    // The line is one pixel to each side of a change of sign, and is darkest where the value is nearer to zero.
    int reach = int(unit + 0.5);
    for (int side = 0; side < 4; side++) {
        vec4 next = valueAt(texel + reach * (side < 2 ? ivec2(2 * side - 1, 0) : ivec2(0, 2 * side - 5)));
        bool crosses = next.x != never && (next[part] < 0.0 ? own >= 0.0 : next[part] >= 0.0 && own < 0.0);
        if (crosses) shade = min(shade, mix(vec3(0.06), shade, smoothstep(0.4, 1.0, own / (own - next[part]))));
    }
#endif
#elif defined(ARROWS)
    // The colour is the length, and each cell has the arrow of its middle.
    const float CELL = 26.0;
    vec2 middle = (floor(css / CELL) + 0.5) * CELL, p = css - middle;
    vec4 there = valueAt(ivec2(middle * unit));
    float size = length(there.xy);
    vec3 shade = 0.75 * mapped(length(value.xy));
    if (there.x != never && size < 1e37) {
        vec2 tip = there.xy / max(size, 1e-30) * sqrt(min(size / range.y, 1.0)) * 0.42 * CELL;
        vec2 back = 0.35 * tip, across = 0.4 * vec2(-tip.y, tip.x);
        float gap = min(distanceTo(p, -tip, tip), min(distanceTo(p, tip, back + across), distanceTo(p, tip, back - across)));
        shade = mix(shade, vec3(1.0), clamp(0.5 + (0.8 - gap) * unit, 0.0, 1.0));
    }
#else
    vec3 shade = clamp((value.rgb - range.x) / (range.y - range.x), 0.0, 1.0) * counted.rgb;
#endif

    // By their bits, since a compiler may assume that no number is NaN. Patterns tell these from any real colour.
    uvec4 bits = (floatBitsToUint(value) & 0x7fffffffu) * uvec4(counted);
    uint largest = max(max(bits.x, bits.y), max(bits.z, bits.w));
    if (value.x == never) {
        shade = vec3(mod(floor(css.x / 8.0) + floor(css.y / 8.0), 2.0) < 1.0 ? 0.2 : 0.27);
    } else if (largest > 0x7f800000u) {
        shade = mod(css.x + css.y, 10.0) < 6.0 ? vec3(1.0, 0.0, 0.85) : vec3(0.6, 0.0, 0.5);
    } else if (largest == 0x7f800000u) {
        bool isNegative = any(lessThan(value * counted, vec4(-3e38)));
        shade = (isNegative ? vec3(0.0, 0.95, 0.95) : vec3(1.0, 0.15, 0.1)) * (mod(css.x - css.y, 10.0) < 6.0 ? 1.0 : 0.6);
    }
    color = vec4(shade, 1.0);
}
