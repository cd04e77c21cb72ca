// A sky that is projected onto a flat ground under a dome. As in scene/dome.ts.
#ifdef DOME
uniform vec4 dome; // the camera's place, and the dome's radius

// Where a ray from the camera meets them. That is also the direction in which the sky was photographed there.
vec3 onDome(vec3 way) {
    way = normalize(way);
    float along = dot(dome.xyz, way);
    float toDome = sqrt(along * along + dome.w * dome.w - dot(dome.xyz, dome.xyz)) - along;
    float toGround = (1.0 + dome.y) / max(-way.y, 1e-9);
    return dome.xyz + way * min(toDome, toGround);
}
#else
#define onDome(way) (way)
#endif
