// Follows three.js's environment lookups. With reflections off, metals keep the sky's general light, and not black.
#if defined(USE_ENVMAP) && defined(NO_REFLECTIONS)
#define getIBLRadiance(toEye, normal, roughness) (getIBLIrradiance(normal) / PI)
#endif
