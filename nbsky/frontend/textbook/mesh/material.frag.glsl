#version 300 es
// One of a model's textures as a book's C++ would load it: upright, and with colours as they are in a file.
uniform sampler2D source;
uniform bool hasSource, flip, isColor;
// The component that holds a single number, or -1.
uniform int component;
uniform vec4 factor;
in vec2 uv;
out vec4 color;

#include "tone.glsl"

void main() {
    vec4 texel = hasSource ? texture(source, vec2(uv.x, flip ? 1.0 - uv.y : uv.y)) : vec4(1.0);
    if (component >= 0) texel = vec4(vec3(texel[component]), 1.0);
    color = texel * factor;
    if (isColor) color.rgb = encodeSrgb(color.rgb);
}
