// Reads a panorama, whose top row is at v = 0.
uniform highp sampler2D source, blueness, redness;
uniform vec4 span; // its left and right yaw and its top and bottom pitch, in turns

vec2 placeOf(vec3 direction) {
    vec2 angles = anglesOf(direction);
    return vec2(fract(angles.x - span.x), span.z - angles.y) / vec2(span.y - span.x, span.z - span.w);
}

// 0 where the picture covers only part of the sphere, and this place is outside it.
float covers(vec2 place) {
    return step(place.x, 1.0001) * step(abs(place.y - 0.5), 0.5001);
}

// An explicit level: u jumps from 1 to 0 behind the viewer, and a level chosen from that jump draws a seam.
vec3 texelAt(vec2 place) {
    vec3 texel = textureLod(source, place, 0.0).rgb;
#ifdef PLANAR
    // A JPEG's own YCbCr, to RGB as JFIF defines it.
    float cb = textureLod(blueness, place, 0.0).r - 128.0 / 255.0;
    float cr = textureLod(redness, place, 0.0).r - 128.0 / 255.0;
    texel = clamp(texel.r + vec3(1.402 * cr, -0.344136 * cb - 0.714136 * cr, 1.772 * cb), 0.0, 1.0);
#endif
    return texel;
}
