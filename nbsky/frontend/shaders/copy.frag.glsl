#version 300 es
// Copies a texture, upside down or fainter if asked.
precision highp float;
uniform highp sampler2D source;
uniform bool flip;
uniform float opacity;
in vec2 uv;
out vec4 color;

vec4 read(vec2 place) {
#ifdef SMOOTH
    // Filtering by hand works whatever the texture's own filter is, and on GPUs that cannot filter floats.
    ivec2 last = textureSize(source, 0) - 1;
    vec2 texel = max(place * vec2(last + 1) - 0.5, 0.0), share = fract(texel);
    ivec2 low = ivec2(texel), high = min(low + 1, last);
    vec4 below = mix(texelFetch(source, low, 0), texelFetch(source, ivec2(high.x, low.y), 0), share.x);
    vec4 above = mix(texelFetch(source, ivec2(low.x, high.y), 0), texelFetch(source, high, 0), share.x);
    return mix(below, above, share.y);
#else
    return texelFetch(source, ivec2(place * vec2(textureSize(source, 0))), 0);
#endif
}

void main() {
    color = read(vec2(uv.x, flip ? 1.0 - uv.y : uv.y)) * opacity;
}
