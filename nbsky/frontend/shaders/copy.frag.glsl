#version 300 es
// Copies a texture, upside down if asked.
precision highp float;
uniform highp sampler2D source;
uniform bool flip;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(source, vec2(uv.x, flip ? 1.0 - uv.y : uv.y));
}
