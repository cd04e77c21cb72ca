// Added to three.js's own materials by skybox/scene/materials.js, so that the sky lights them.
uniform vec3 skyHarmonics[9];
uniform highp samplerCube skySharp;
uniform highp samplerCube skyBlurred;
uniform float skyGain;
uniform float skyScale; // 2 to the power of the exposure
uniform bool skyHdr;
uniform bool skyReflects;
varying vec2 groundPlace;

#include "directions.glsl"
#include "tone.glsl"

vec3 toWorld(vec3 viewDirection) {
    return normalize((vec4(viewDirection, 0.0) * viewMatrix).xyz);
}

// The light falling on a surface from the whole sky (Ramamoorthi and Hanrahan, 2001). Each constant is a
// harmonic's own factor times how much of that band a matte surface passes: pi, 2 pi / 3 or pi / 4.
vec3 skyIrradiance(vec3 viewNormal) {
    vec3 n = toWorld(viewNormal);
    vec3 light = 0.886227 * skyHarmonics[0]
        + 1.023327 * (n.y * skyHarmonics[1] + n.z * skyHarmonics[2] + n.x * skyHarmonics[3])
        + 0.858086 * (n.x * n.y * skyHarmonics[4] + n.y * n.z * skyHarmonics[5] + n.x * n.z * skyHarmonics[7])
        + 0.247708 * (3.0 * n.z * n.z - 1.0) * skyHarmonics[6]
        + 0.429043 * (n.x * n.x - n.y * n.y) * skyHarmonics[8];
    return max(light, 0.0);
}

// The light that a surface mirrors towards the eye. A mirror reads the very texture that is drawn behind it.
vec3 skyRadiance(vec3 viewNormal, vec3 toEye, float roughness) {
    // With reflections off, metals keep the sky's general light rather than turn black.
    if (!skyReflects) return skyIrradiance(viewNormal) / (TURN / 2.0);
    vec3 mirrored = reflect(-toEye, viewNormal);
    vec3 sharp = textureCube(skySharp, cubeSpace(toWorld(mirrored))).rgb;
    // A rough lobe leans towards the normal. The levels are those of skybox/scene/reflections.js.
    vec3 lobe = cubeSpace(toWorld(mix(mirrored, viewNormal, pow(roughness, 4.0))));
    vec3 blurred = textureCubeLodEXT(skyBlurred, lobe, 5.0 * pow(max(roughness - 0.1, 0.0) / 0.9, 0.75)).rgb;
    return skyGain * mix(skyHdr ? sharp : decodeSrgb(sharp), blurred, smoothstep(0.04, 0.1, roughness));
}

// The sky's own tone map.
vec3 skyDevelop(vec3 light) {
    return encodeSrgb(skyHdr ? filmic(light * skyScale) : light * skyScale);
}
