#version 300 es
// One triangle covers the screen: its corners are (-1, -1), (3, -1) and (-1, 3), and the GPU clips the excess.
// Two triangles would shade the pixels along their shared diagonal twice.
in vec3 position;
out vec2 uv; // 0 to 1 across the screen, from the bottom left

void main() {
    uv = position.xy * 0.5 + 0.5;
    gl_Position = vec4(position.xy, 0.0, 1.0);
}
