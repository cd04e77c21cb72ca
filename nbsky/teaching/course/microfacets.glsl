const float PI = 3.14159265;

// Of the angle between two directions of length 1. It stays above 0, so that it can be divided by.
float cosine(vec3 a, vec3 b) {
    return clamp(dot(a, b), 0.0001, 1.0);
}

// D, by GGX: how densely the facets crowd around the direction h.
float facets(vec3 n, vec3 h, float roughness) {
    float a2 = pow(max(roughness, 0.05), 4.0), c = cosine(n, h), k = c * c * (a2 - 1.0) + 1.0;
    return a2 / (PI * k * k);
}

// G, by Smith with correlated heights: the share of those facets that both the light and the eye can see.
float masking(vec3 n, vec3 l, vec3 v, float roughness) {
    float a2 = pow(max(roughness, 0.05), 4.0), nl = cosine(n, l), nv = cosine(n, v);
    return 2.0 * nl * nv / (nv * sqrt(mix(nl * nl, 1.0, a2)) + nl * sqrt(mix(nv * nv, 1.0, a2)));
}

// Cube maps are left-handed and the world is right-handed, so z changes sign.
vec3 cube(vec3 direction) {
    return direction * vec3(1, 1, -1);
}

// From linear light to the screen's numbers, as a Skybox does it: Narkowicz's fit of the ACES curve, and then sRGB.
vec3 screen(vec3 light) {
    vec3 x = clamp(0.72 * light, 0.0, 64.0);
    x = clamp(FILM_CURVE ? x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14) : light, 0.0, 1.0);
    return mix(12.92 * x, 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, x));
}
