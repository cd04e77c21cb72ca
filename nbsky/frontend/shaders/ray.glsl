// Where a pixel looks, for passes that start with the layers' ray.vert.glsl. As in sky/model/projections.py.
uniform mat3 rotation;
in vec3 ray;

#include "dome.glsl"

vec3 fromCamera() {
#if defined(FISHEYE)
    float angle = max(length(ray.xy), 1e-9);
    return rotation * vec3(ray.xy * sin(angle) / angle, -cos(angle));
#elif defined(PLANET)
    return rotation * vec3(2.0 * ray.xy, dot(ray.xy, ray.xy) - 1.0);
#elif defined(EQUIRECT)
    return rotation * vec3(sin(ray.x) * cos(ray.y), sin(ray.y), -cos(ray.x) * cos(ray.y));
#else
    return ray;
#endif
}

// In the sky's axes, and of any length.
vec3 skyDirection() {
    return onDome(fromCamera());
}

// 0 outside a fisheye's disc.
float insideLens() {
#ifdef FISHEYE
    return step(length(ray.xy), TURN / 2.0);
#else
    return 1.0;
#endif
}

#include "faces.glsl"
