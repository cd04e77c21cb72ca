#version 300 es
// A skybox is an ordinary model: a cube from -1 to 1, moved and scaled by its world matrix.
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform float inset; // how far to pull the UVs in from the texture's edges
in vec3 position;
in vec2 uv;          // 0 to 1 across one face, from the bottom left
out vec2 place;
out vec3 direction;

void main() {
    place = mix(vec2(inset), vec2(1.0 - inset), vec2(uv.x, 1.0 - uv.y)); // a face's top row comes first
    direction = position; // from the cube's centre
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0);
}
