#version 300 es
// Fills one face of a cube from a flat sky.
precision highp float;
uniform int face;
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "flat.glsl"

void main() {
    color = vec4(shrunkFlatSky(faceDirection(face, uv)), 1.0);
}
