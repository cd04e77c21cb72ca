#version 300 es
// The cube's edges, its faces' names and the horizon.
precision highp float;
uniform mat3 turn;       // from the world to the cube
uniform int bad[6];      // for each face, a bit for each face that it does not meet
uniform sampler2D names; // one above another, front first
out vec4 color;

#include "directions.glsl"
#include "ray.glsl"

void lay(vec3 ink, float amount) {
    color = vec4(ink, 1.0) * amount + color * (1.0 - amount);
}

// A dark rim keeps it visible on any sky. Both lengths are in pixels.
void line(float away, float width, vec3 ink) {
    lay(vec3(0.0), 0.35 * clamp(width + 1.5 - away, 0.0, 1.0));
    lay(ink, clamp(width + 0.5 - away, 0.0, 1.0));
}

void main() {
    const vec3 RED = vec3(1.0, 0.16, 0.14);
    vec3 world = normalize(skyDirection()), d = turn * world, size = abs(d);
    vec3 dx = dFdx(d), dy = dFdy(d);
    vec3 on = onCube(d);
    int face = int(on.z + 0.5);
    color = vec4(0.0);

    line(abs(world.y) / max(length(vec2(dFdx(world.y), dFdy(world.y))), 1e-9), 0.6, vec3(1.0, 0.82, 0.3));

    // Without its own face's axis, a direction points at the nearest neighbour. They meet in the plane `across`.
    vec3 own = step(max(size.yzx, size.zxy), size), rest = d * (1.0 - own);
    vec3 across = sign(d) * (own - step(max(abs(rest.yzx), abs(rest.zxy)), abs(rest)));
    float away = abs(dot(d, across)) / max(length(vec2(dot(dx, across), dot(dy, across))), 1e-9);
    bool isBad = (bad[face] >> int(onCube(rest).z + 0.5) & 1) == 1;
    line(away, isBad ? 2.0 : 0.6, isBad ? RED : vec3(1.0));
    // A panorama's one seam is behind, where "back" meets itself.
    if ((bad[2] & 4) != 0 && d.z > 0.0) line(size.x / max(length(vec2(dx.x, dy.x)), 1e-9), 2.0, RED);

    vec2 p = vec2(on.x / 0.8, (0.14 - on.y) / 0.2) + 0.5;
    if (all(lessThan(abs(p - 0.5), vec2(0.5)))) {
        float texels = float(textureSize(names, 0).x) / 0.8 * max(length(dx), length(dy));
        vec4 letters = textureLod(names, vec2(p.x, (on.z + p.y) / 6.0), log2(texels) - 0.5);
        color = letters + color * (1.0 - letters.a);
    }
    color *= insideLens();
}
