// Where a pixel looks, for passes that start with the layers' ray.vert.glsl. As in sky/model/projections.py.
uniform mat3 rotation;
in vec3 ray;

// Of any length.
vec3 worldDirection() {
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

// 0 outside a fisheye's disc.
float insideLens() {
#ifdef FISHEYE
    return step(length(ray.xy), TURN / 2.0);
#else
    return 1.0;
#endif
}

// Where a direction is on the cube, -1 to 1 with y up, and on which of front, right, back, left, up and down.
vec3 onCube(vec3 d) {
    vec3 size = abs(d), side = sign(d);
    if (size.y >= max(size.x, size.z)) return vec3(vec2(d.x, d.z * side.y) / size.y, 4.5 - side.y / 2.0);
    if (size.x >= size.z) return vec3(vec2(d.z * side.x, d.y) / size.x, 2.0 - side.x);
    return vec3(vec2(-d.x * side.z, d.y) / size.z, 1.0 + side.z);
}
