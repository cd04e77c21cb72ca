// Reads a panorama, whose top row is at v = 0.
uniform highp sampler2D source;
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
    return textureLod(source, place, 0.0).rgb;
}
