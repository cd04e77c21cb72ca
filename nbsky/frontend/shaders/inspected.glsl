// The colour of an inspected value. It also runs at the end of the user's own program, which may be GLSL ES 1.00.
// A software renderer pays for both sides of every branch, so it is kept short.
uniform vec4 inspector_counted; // 1 for each component that is shown
uniform bool inspector_mapped; // whether that is one scalar, for the colour map
uniform vec3 inspector_range; // the low end, 1 over the length, and the place of zero in it or else 0.5
uniform vec3 inspector_map[7]; // a polynomial in Newton's form, through seven colours
uniform float inspector_unit; // CSS pixels in a pixel
uniform bool inspector_lined; // whether zero is inside the range

vec4 inspector_shown(vec4 value) {
    bvec4 is = bvec4(inspector_counted);
    return vec4(is.x ? value.x : 0.0, is.y ? value.y : 0.0, is.z ? value.z : 0.0, is.w ? value.w : 0.0);
}

vec3 inspector_colorOf(float value) {
    float share = clamp((value - inspector_range.x) * inspector_range.y, 0.0, 1.0), zero = inspector_range.z;
    float t = 3.0 + 3.0 * (share - zero) / (share < zero ? zero : 1.0 - zero);
    vec3 rest = inspector_map[4] + (t - 4.0) * (inspector_map[5] + (t - 5.0) * inspector_map[6]);
    return inspector_map[0] + t * (inspector_map[1] + (t - 1.0) * (inspector_map[2] + (t - 2.0) * (inspector_map[3] + (t - 3.0) * rest)));
}

// How much of the zero line is on this pixel, judged from its own value and slope. A jump is no slope.
float inspector_nearZero(float value) {
#if __VERSION__ >= 300
    float slope = fwidth(value);
    return slope * inspector_range.y < 0.2 ? clamp(2.0 - 2.0 * abs(value) / (slope + 1e-30), 0.0, sign(slope)) : 0.0;
#else
    return value == 0.0 ? 0.0 : clamp(2.0 - 500.0 * abs(value) * inspector_range.y, 0.0, 1.0);
#endif
}

// `value` has only the components that are shown. Patterns tell what is no number from any real colour.
vec3 inspector_paint(vec4 value, bool ran, float line) {
    float sum = dot(value, vec4(1.0));
    vec3 mixed = (value.rgb - inspector_range.x) * inspector_range.y * inspector_counted.rgb;
    vec3 shade = inspector_mapped ? inspector_colorOf(sum) * (inspector_lined ? 1.0 - 0.94 * line : 1.0) : mixed;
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
