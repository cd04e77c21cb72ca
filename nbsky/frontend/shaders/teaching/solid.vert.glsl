#version 300 es
// The three steps that take a corner of a model to the screen.
uniform mat4 modelMatrix;      // model to world: where the object is, and how large
uniform mat4 viewMatrix;       // world to camera: the camera moves to the origin and looks along -Z
uniform mat4 projectionMatrix; // camera to clip space: what is in sight ends up between -1 and 1
in vec3 position;
in vec3 normal;
out vec3 place;
out vec3 facing;

void main() {
    place = (modelMatrix * vec4(position, 1.0)).xyz;
    facing = mat3(modelMatrix) * normal; // right for the shapes here: upright boxes and round balls
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
