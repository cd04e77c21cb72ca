// The colour of an inspected value. It also runs at the end of the user's own program, which may be GLSL ES 1.00.
// A software renderer pays for both sides of every branch, so it is kept short.
uniform vec4 inspector_counted; // 1 for each component that is shown
uniform bool inspector_mapped; // whether that is one scalar, for the colour map
uniform vec2 inspector_range; // the low end, and 1 over the length
uniform vec3 inspector_halves; // the value in the middle of the map, and colours for each unit below and above it
uniform vec3 inspector_map[7]; // a polynomial in Newton's form, through seven colours
uniform float inspector_unit; // CSS pixels in a pixel
uniform float inspector_ink; // how dark the zero line is

vec4 inspector_shown(vec4 value) {
    bvec4 is = bvec4(inspector_counted);
    return vec4(is.x ? value.x : 0.0, is.y ? value.y : 0.0, is.z ? value.z : 0.0, is.w ? value.w : 0.0);
}

vec3 inspector_colorOf(float value, float line) {
    float off = value - inspector_halves.x;
    float t = clamp(3.0 + off * (off < 0.0 ? inspector_halves.y : inspector_halves.z), 0.0, 6.0);
    vec3 rest = inspector_map[3] + (t - 3.0) * (inspector_map[4] + (t - 4.0) * (inspector_map[5] + (t - 5.0) * inspector_map[6]));
    return (inspector_map[0] + t * (inspector_map[1] + (t - 1.0) * (inspector_map[2] + (t - 2.0) * rest))) * (1.0 - inspector_ink * line);
}

vec3 inspector_mixOf(vec4 shown) {
    return (shown.rgb - inspector_range.x) * inspector_range.y * inspector_counted.rgb;
}

// How much of the zero line is on this pixel, judged from its own value and slope. A jump is no slope.
float inspector_nearZero(float value) {
#if __VERSION__ >= 300
    float slope = fwidth(value);
    return abs(value) < slope && slope * inspector_range.y < 0.2 ? min(2.0 - 2.0 * abs(value) / slope, 1.0) : 0.0;
#else
    return value == 0.0 ? 0.0 : clamp(2.0 - 500.0 * abs(value) * inspector_range.y, 0.0, 1.0);
#endif
}

// `sum` is that of the components that are shown. Patterns tell what is no number from any real colour.
vec3 inspector_marked(vec3 shade, float sum, bool ran) {
#if __VERSION__ >= 300
    bool isNan = (floatBitsToUint(sum) & 0x7fffffffu) > 0x7f800000u; // A compiler may assume that no float is NaN.
#else
    bool isNan = !(sum < 0.0 || sum >= 0.0);
#endif
    vec2 at = gl_FragCoord.xy * inspector_unit;
    float stripe = fract(0.1 * (isNan ? at.x + at.y : at.x - at.y)) < 0.6 ? 1.0 : 0.6;
    vec3 fault = isNan ? vec3(1.0, 0.0, 0.85) : sum < 0.0 ? vec3(0.0, 0.95, 0.95) : vec3(1.0, 0.15, 0.1);
    shade = isNan || abs(sum) > 3.402e38 ? fault * stripe : shade;
    return ran ? shade : vec3(0.2 + 0.14 * fract(dot(floor(at / 8.0), vec2(0.5))));
}
