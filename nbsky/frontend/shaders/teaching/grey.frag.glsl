#version 300 es
// Shows a texture's first channel: 0 is black and 1 is white.
precision highp float;
uniform highp sampler2D source;
in vec2 uv;
out vec4 color;

void main() {
    color = vec4(texture(source, uv).rrr, 1.0);
}
