// From light to screen values, as in sky/model/tone.py.

vec3 decodeSrgb(vec3 value) {
    return mix(value / 12.92, pow((max(value, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, value));
}

vec3 encodeSrgb(vec3 light) {
    light = clamp(light, 0.0, 1.0);
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// Narkowicz's fit of the ACES film curve, scaled so that middle grey stays middle grey.
// The cap keeps the square of a bright sun from overflowing.
vec3 filmic(vec3 light) {
    vec3 x = clamp(light * 0.72, 0.0, 64.0);
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// A texel of a sky, as the screen shows it. `scale` is 2 to the power of the exposure.
vec3 develop(vec3 texel, bool hdr, float scale) {
    return encodeSrgb(hdr ? filmic(texel * scale) : decodeSrgb(texel) * scale);
}
