// The direction convention, as in sky/model/directions.py: +Y is up, yaw 0 looks along -Z and yaw 90 along +X.
const float TURN = 6.283185307179586;

// Yaw and pitch of a direction of any length, in turns.
vec2 anglesOf(vec3 direction) {
    float level = length(direction.xz);
    // atan(0, 0), straight up or down, is undefined.
    return vec2(atan(direction.x, level > 0.0 ? -direction.z : 1.0), atan(direction.y, level)) / TURN;
}

// Cube maps are left-handed and the world is right-handed. Without this flip, text in the sky reads backwards.
// The flip is its own inverse.
vec3 cubeSpace(vec3 direction) {
    return vec3(direction.xy, -direction.z);
}

// The world direction of a texel of a cube face, in GL's order +X, -X, +Y, -Y, +Z, -Z.
vec3 faceDirection(int face, vec2 uv) {
    vec2 p = uv * 2.0 - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    if (face < 2) return cubeSpace(vec3(side, -p.y, -side * p.x));
    if (face < 4) return cubeSpace(vec3(p.x, side, side * p.y));
    return cubeSpace(vec3(side * p.x, -p.y, side));
}
