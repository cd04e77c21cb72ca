#version 300 es
// Lays one finished picture over another.
precision highp float;
uniform sampler2D picture;
uniform float opacity;
in vec2 uv;
out vec4 color;

void main() {
    color = vec4(texture(picture, uv).rgb, 1.0) * opacity;
}
