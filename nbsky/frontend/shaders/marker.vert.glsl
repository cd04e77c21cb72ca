#version 300 es
// A marker is one point: xy is its place on the screen, and z its colour as 0xRRGGBB.
uniform float diameter; // in pixels
in vec3 position;
flat out vec3 tint;

void main() {
    tint = vec3((ivec3(position.z) >> ivec3(16, 8, 0)) & 255) / 255.0;
    gl_Position = vec4(position.xy, 0.0, 1.0);
    gl_PointSize = diameter;
}
