// From light to what a target holds, by the tone map that a macro names. See scene/tone-maps.ts.
#include "tone.glsl"
#if defined(AGX) || defined(NEUTRAL)
#include <tone_curves>
#endif

vec3 shown(vec3 light) {
#if defined(AS_LIGHT)
    return light;
#elif defined(ACES)
    return encodeSrgb(filmic(light));
#elif defined(AGX)
    return encodeSrgb(AgXToneMapping(light));
#elif defined(NEUTRAL)
    return encodeSrgb(NeutralToneMapping(light));
#else
    return encodeSrgb(light);
#endif
}
