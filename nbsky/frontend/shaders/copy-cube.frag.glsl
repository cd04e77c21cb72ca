#version 300 es
// Fills one face of a cube with a sky's, multiplied. With SEEN, as the screen shows it and in the world's axes.
precision highp float;
uniform highp samplerCube source;
uniform int face;
uniform float gain;
uniform bool hdr;
uniform float level;
uniform mat3 turn; // from the world to the sky's axes
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "tone-maps.glsl"

void main() {
#ifdef SEEN
    vec3 texel = textureLod(source, cubeSpace(turn * cubeSpace(faceDirection(face, uv))), level).rgb;
    color = vec4(shown(gain * (hdr ? texel : decodeSrgb(texel))), 1.0);
#else
    vec3 light = gain * textureLod(source, cubeSpace(faceDirection(face, uv)), 0.0).rgb;
    color = vec4(min(light, 65504.0), 1.0); // The largest half float: anything more would become infinity.
#endif
}
