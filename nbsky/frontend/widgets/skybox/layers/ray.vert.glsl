#version 300 es
// One triangle over the screen, with the lens's coordinates. `skyDirection` in ray.glsl takes them from there.
uniform mat3 rotation; // camera to world
uniform vec2 reach;    // the lens's coordinates at the right and top edges of the screen
in vec3 position;
out vec3 ray;

void main() {
    ray = vec3(position.xy * reach, -1.0);
#ifdef PERSPECTIVE
    ray = rotation * ray;
#endif
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
