// By its bits, since a compiler may assume that no float is NaN, and drop isnan.
bvec3 notANumber(vec3 value) {
    return greaterThan(floatBitsToUint(value) & 0x7fffffffu, uvec3(0x7f800000u));
}

// As the screen shows it.
vec3 clamped(vec3 value) {
    return mix(clamp(value, 0.0, 1.0), vec3(0.0), notANumber(value));
}
