#version 300 es
// Bytes that gpu/read-back.ts can work out for itself. They need whole 32-bit integers, and no two rows are alike.
out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int mixed = (at.x + 1) * 40503 + at.y * 1234567;
    color = vec4((ivec3(mixed) >> ivec3(0, 8, 16)) & 255, 255) / 255.0;
}
