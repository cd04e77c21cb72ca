#version 300 es
// A marker is a small square. It is not a point, whose largest size and whose clipping differ from one GPU to the next.
uniform vec2 reach; // from its middle to its corner, where the screen runs from -1 to 1
in vec3 position;   // which corner
in vec3 marker;     // xy is its place on the screen, and z its colour as 0xRRGGBB
out vec2 offset;
flat out vec3 tint;

void main() {
    tint = vec3((ivec3(marker.z) >> ivec3(16, 8, 0)) & 255) / 255.0;
    offset = position.xy;
    gl_Position = vec4(marker.xy + offset * reach, 0.0, 1.0);
}
