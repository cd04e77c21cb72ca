// Fills in the one of three.js's tone curves that is left to its users, so that objects share the sky's.
#include "tone.glsl"

vec3 CustomToneMapping(vec3 light) {
    return filmic(light * toneMappingExposure);
}
