#version 300 es
// What program.ts builds a pass of layers from. Every colour here is multiplied by its alpha.
// A "place" is a texture coordinate, top row first, with a z of 1 where the layer reaches and 0 where it does not.
precision highp float;
precision highp sampler2D;
precision highp samplerCube;
out vec4 color;

#include "directions.glsl"
#include "ray.glsl"
#include "tone-maps.glsl"

// Yaw and pitch in turns.
vec3 onSphere(vec2 angles) {
    return vec3(angles.x + 0.5, 0.5 - 2.0 * angles.y, 1.0);
}

vec3 onPart(vec2 angles, vec4 span) {
    vec2 uv = vec2(fract(angles.x - span.x), span.z - angles.y) / vec2(span.y - span.x, span.z - span.w);
    return vec3(uv, step(uv.x, 1.0) * step(abs(uv.y - 0.5), 0.5));
}

// `zoom` is 1 over the tangents that the photo covers. Its edge is smoothed over a pixel.
vec3 onPhoto(vec3 d, vec2 zoom) {
    vec2 p = vec2(d.x, -d.y) / max(-d.z, 1e-6) * zoom;
    vec2 inside = clamp((0.5 - abs(p)) / clamp(fwidth(p), 1e-9, 0.1) + 0.5, 0.0, 1.0);
    return vec3(clamp(p + 0.5, 0.0, 1.0), inside.x * inside.y * step(d.z, -1e-6));
}

// Three faces over three. `fill` is the share of its cell that a face takes, inside its rim.
vec3 onSheet(vec3 d, float fill) {
    vec3 on = onCube(d);
    float row = step(2.5, on.z);
    return vec3((vec2(on.z - 3.0 * row, row) + 0.5 + vec2(on.x, -on.y) * 0.5 * fill) / vec2(3.0, 2.0), 1.0);
}

// The place jumps at seams, so the mipmap is chosen by direction. `density` is in texels a radian.
vec4 pictureAt(sampler2D picture, vec3 place, vec3 d, float density) {
    vec3 unit = normalize(d);
    float texels = density * max(length(dFdx(unit)), length(dFdy(unit)));
    return textureLod(picture, place.xy, log2(max(texels, 1e-6)) - 0.6) * place.z;
}

// Four of a table of 256 colours, a byte a channel. A software renderer reads uniforms faster than a texture.
vec4 unpacked(uvec4 four, int index) {
    uvec2 two = (index & 2) == 0 ? four.xy : four.zw;
    uint bytes = (index & 1) == 0 ? two.x : two.y;
    return vec4(ivec4(uvec4(bytes) >> uvec4(24, 16, 8, 0) & 255u)) / 255.0;
}

int labelAt(sampler2D labels, vec3 place) {
    return int(textureLod(labels, place.xy, 0.0).r * 255.0 + 0.5);
}

// Too many for a table, they are in a texture of rows of 256.
vec4 oneOfManyLabelsAt(sampler2D labels, sampler2D colors, vec3 place) {
    int index = int(textureLod(labels, place.xy, 0.0).r);
    return texelFetch(colors, ivec2(index & 255, index >> 8), 0) * place.z;
}

// `range` is the value at the colour map's low end, and 1 over its length.
int stepOf(float value, vec2 range) {
    return int(clamp((value - range.x) * range.y * 256.0, 0.0, 255.0));
}

// `size` is the texture's. Where texels are finer than pixels, a filter would only cost.
float nearestValueAt(sampler2D values, vec2 size, inout vec3 place) {
    float value = texelFetch(values, ivec2(clamp(place.xy * size, vec2(0.0), size - 1.0)), 0).r;
    place.z *= step(value, 1e29);
    return value;
}

// A missing value is so large that it swamps any filtered one beside it. There the nearest texel decides.
float smoothValueAt(sampler2D values, vec2 size, inout vec3 place) {
    float value = textureLod(values, place.xy, 0.0).r;
    if (value > 1e18) value = nearestValueAt(values, size, place);
    return value;
}

// `scale` turns the trail's texture into 0 to 1.
vec4 revealed(vec4 layer, samplerCube trail, float scale, vec3 d) {
    return layer * min(textureLod(trail, cubeSpace(d), 0.0).r * scale, 1.0);
}

void lay(vec4 layer) {
    color = layer + color * (1.0 - layer.a);
}
