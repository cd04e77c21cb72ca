// Follows three.js's lights. pythreejs's point and spot lights do not fall off with the square of the distance:
// they fade to nothing at their `distance`, or not at all where that is 0.
float falloffRatio(float away, float reach, float decay) {
    float fade = reach > 0.0 && decay > 0.0 ? pow(max(1.0 - away / reach, 0.0), decay) : 1.0;
    return fade / max(getDistanceAttenuation(away, reach, decay), 1e-30);
}

#define FADED(get, source, place, light) \
    get(source, place, light); light.color *= falloffRatio(distance(source.position, place), source.distance, source.decay)

#if NUM_POINT_LIGHTS > 0
void fadedPointLight(PointLight source, vec3 place, out IncidentLight light) {
    FADED(getPointLightInfo, source, place, light);
}
#define getPointLightInfo fadedPointLight
#endif

#if NUM_SPOT_LIGHTS > 0
void fadedSpotLight(SpotLight source, vec3 place, out IncidentLight light) {
    FADED(getSpotLightInfo, source, place, light);
}
#define getSpotLightInfo fadedSpotLight
#endif
