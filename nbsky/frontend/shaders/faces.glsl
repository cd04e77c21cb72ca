// Where a direction is on the cube, -1 to 1 with y up, and on which of front, right, back, left, up and down.
vec3 onCube(vec3 d) {
    vec3 size = abs(d), side = sign(d);
    if (size.y >= max(size.x, size.z)) return vec3(vec2(d.x, d.z * side.y) / size.y, 4.5 - side.y / 2.0);
    if (size.x >= size.z) return vec3(vec2(d.z * side.x, d.y) / size.x, 2.0 - side.x);
    return vec3(vec2(-d.x * side.z, d.y) / size.z, 1.0 + side.z);
}
