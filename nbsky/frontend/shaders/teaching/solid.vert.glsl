#version 300 es
// The three steps that take a corner of a model to the screen.
uniform mat4 world;      // model to world: where the object is, and how large
uniform mat4 view;       // world to camera: the camera moves to the origin and looks along -Z
uniform mat4 projection; // camera to clip space: what is in sight ends up between -1 and 1
in vec3 position;
in vec3 normal;
out vec3 place;
out vec3 facing;

void main() {
    place = (world * vec4(position, 1.0)).xyz;
    facing = mat3(world) * normal; // right for the shapes here: upright boxes and round balls
    gl_Position = projection * view * vec4(place, 1.0);
}
