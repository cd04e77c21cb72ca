#version 300 es
// A skybox is an ordinary model: a cube from -1 to 1, moved and scaled by its world matrix.
uniform mat4 world;
uniform mat4 view;
uniform mat4 projection;
uniform float inset; // how far to pull the UVs in from the texture's edges
in vec3 position;
in vec2 corner;      // 0 or 1 each way across one face
out vec2 uv;
out vec3 direction;

void main() {
    uv = mix(vec2(inset), vec2(1.0 - inset), corner);
    direction = position; // from the cube's centre
    gl_Position = projection * view * world * vec4(position, 1.0);
}
