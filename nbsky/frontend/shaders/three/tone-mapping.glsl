// Takes the place of three.js's tone curves, so that objects share the sky's.
uniform float toneMappingExposure;

#include "tone.glsl"

vec3 LinearToneMapping(vec3 light) {
    return clamp(light * toneMappingExposure, 0.0, 1.0);
}

vec3 CustomToneMapping(vec3 light) {
    return filmic(light * toneMappingExposure);
}
