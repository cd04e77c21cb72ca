// Follows three.js's environment lighting, which has only physical materials mirror the sky.
#if defined(PHONG) && defined(USE_ENVMAP) && defined(ENVMAP_TYPE_PMREM)
float phongRoughness = pow(2.0 / (material.specularShininess + 2.0), 0.25);
reflectedLight.indirectSpecular += getIBLRadiance(geometryViewDir, geometryNormal, phongRoughness)
    * material.specularColor * material.specularStrength;
#endif
