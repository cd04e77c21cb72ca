#version 300 es
// A matt surface under one directional light. With SHADOWS defined, it asks a shadow map whether light arrives.
precision highp float;
uniform vec3 paint;
uniform vec3 toLight;
uniform bool tiled;
in vec3 place;
in vec3 facing;
out vec4 color;

#ifdef SHADOWS
uniform highp sampler2D shadowMap;
uniform mat4 lightView;
uniform mat4 lightProjection;
uniform float bias; // as a share of the depth of the light's box
uniform int reach;  // 0 asks one texel; 1 asks the nine around it

float lit() {
    // Where would the light's camera have drawn this point? xy is a place in the map, and z a depth.
    vec3 seen = (lightProjection * lightView * vec4(place, 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(seen - 0.5), vec3(0.5)))) return 1.0; // outside its box, the map knows nothing

    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float sum = 0.0;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            float nearest = textureLod(shadowMap, seen.xy + vec2(x, y) * texel, 0.0).r;
            sum += step(seen.z - bias, nearest); // lit, unless something is nearer to the light
        }
    }
    return sum / float((2 * reach + 1) * (2 * reach + 1));
}
#else
float lit() {
    return 1.0;
}
#endif

void main() {
    vec3 normal = normalize(facing);
    vec3 sky = vec3(0.20, 0.24, 0.33) * (0.85 + 0.35 * normal.y);
    vec3 sun = vec3(1.0, 0.92, 0.78) * max(dot(normal, toLight), 0.0) * lit();
    float tile = tiled ? 1.0 - 0.06 * mod(floor(place.x + 0.01) + floor(place.z + 0.01), 2.0) : 1.0;
    color = vec4(paint * tile * pow(sky + sun, vec3(1.0 / 2.2)), 1.0);
}
