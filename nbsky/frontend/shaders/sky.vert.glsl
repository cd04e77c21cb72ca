#version 300 es
// The sky is one triangle over the whole screen, drawn first and without depth. It has no position in the
// world, so no camera move shifts it and no near or far plane cuts it.
uniform mat3 rotation; // camera to world
uniform vec2 reach;    // the lens's coordinates at the right and top edges of the screen
in vec3 position;
out vec3 ray;

#include "directions.glsl"

void main() {
    ray = vec3(position.xy * reach, -1.0);
#if !defined(FISHEYE) && !defined(PLANET) && !defined(EQUIRECT)
    // In perspective a ray is linear across the screen, so the three corners can do all the work.
    ray = cubeSpace(rotation * ray);
#endif
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
