#version 300 es
// The mean light of each quarter of each face of an 8-bit cube: faces across, and quarters up.
precision highp float;
uniform highp samplerCube source;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 sum = vec3(0.0);
    for (int index = 0; index < 64; index++) {
        vec2 uv = (vec2(at.y & 1, at.y >> 1) + (vec2(index & 7, index >> 3) + 0.5) / 8.0) / 2.0;
        sum += decodeSrgb(textureLod(source, cubeSpace(faceDirection(at.x, uv)), 3.0).rgb);
    }
    color = vec4(sum / 64.0, 1.0);
}
