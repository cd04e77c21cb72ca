#version 300 es
// Makes the blurred skies that rough materials reflect, one cube face at a time.
precision highp float;
uniform highp samplerCube source;
uniform int face;
in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"

#ifndef BLUR
// First a small copy in linear light. The sun is cut out, because a directional light stands in for it.
uniform float level;
uniform bool hdr;
uniform vec3 sunDirection;
uniform float sunCosine;
uniform float sunCeiling;

void main() {
    vec3 direction = normalize(faceDirection(face, uv));
    vec3 light = textureLod(source, cubeSpace(direction), level).rgb;
    if (!hdr) light = decodeSrgb(light);
    if (dot(direction, sunDirection) > sunCosine) light = min(light, sunCeiling);
    color = vec4(light, 1.0);
}
#else
// Then that copy, averaged over the GGX lobe of one roughness (Karis, "Real Shading in Unreal Engine 4").
uniform float roughness;
const int SAMPLES = 64;

void main() {
    vec3 normal = normalize(cubeSpace(faceDirection(face, uv)));
    vec3 across = normalize(cross(abs(normal.y) < 0.99 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    mat3 frame = mat3(across, cross(normal, across), normal);
    float alpha2 = pow(roughness, 4.0);
    float size = float(textureSize(source, 0).x);
    float texelAngle = 2.0 * TURN / (6.0 * size * size);

    vec4 sum = vec4(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        // Facet normals on a golden-angle spiral, as dense as the material's facets are.
        float share = (float(i) + 0.5) / float(SAMPLES), around = float(i) * 2.39996323;
        float cos2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
        vec3 facet = vec3(sqrt(1.0 - cos2) * vec2(cos(around), sin(around)), sqrt(cos2));
        vec3 bounced = reflect(vec3(0, 0, -1), facet);

        // Each sample reads the mipmap whose texels cover its share of the lobe, so few samples leave no speckle.
        float spread = cos2 * (alpha2 - 1.0) + 1.0;
        float sampleAngle = 2.0 * TURN * spread * spread / (alpha2 * float(SAMPLES));
        vec3 light = textureLod(source, frame * bounced, 0.5 * log2(sampleAngle / texelAngle) + 0.5).rgb;
        sum += vec4(light, 1.0) * max(bounced.z, 0.0);
    }
    color = vec4(sum.rgb / sum.a, 1.0);
}
#endif
