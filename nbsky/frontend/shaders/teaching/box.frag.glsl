#version 300 es
// Two ways to colour a skybox. A quad reads its own flat picture, and knows nothing of its neighbours.
// A cube texture is read by direction, and the GPU blends across the edges between its faces.
precision highp float;
uniform sampler2D face;
uniform samplerCube cube;
in vec2 place;
in vec3 direction;
out vec4 color;

#include "directions.glsl"

void main() {
#ifdef CUBE
    color = texture(cube, cubeSpace(direction));
#else
    color = texture(face, place);
#endif
}
