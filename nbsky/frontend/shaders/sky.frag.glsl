#version 300 es
// Looks each pixel's ray up in the cube. The projections are those of sky/model/projections.py.
precision highp float;
uniform highp samplerCube sky;
uniform mat3 rotation;
uniform float scale; // 2 to the power of the exposure
in vec3 ray;
out vec4 color;

#include "directions.glsl"
#include "panorama.glsl"
#include "tone.glsl"

const float SHARPEN = -0.6;

void main() {
    vec3 lookup = ray;
    float inside = 1.0;
#if defined(FISHEYE)
    // The distance from the centre is the angle from the view's axis.
    float angle = max(length(ray.xy), 1e-9);
    lookup = cubeSpace(rotation * vec3(ray.xy * sin(angle) / angle, -cos(angle)));
    inside = step(angle, TURN / 2.0);
#elif defined(PLANET)
    // Stereographic: the distance from the centre is the tangent of half that angle.
    lookup = cubeSpace(rotation * vec3(2.0 * ray.xy, dot(ray.xy, ray.xy) - 1.0));
#elif defined(EQUIRECT)
    lookup = cubeSpace(rotation * vec3(sin(ray.x) * cos(ray.y), sin(ray.y), -cos(ray.x) * cos(ray.y)));
#endif

#ifdef OBJECTS
    // Not a sky but a see-through cube of the scene's objects, drawn in world axes.
    lookup = cubeSpace(lookup);
#endif

#if defined(PANORAMA)
    // Until the cube is whole, straight from the picture. It has no mipmaps, so four lookups stand in for them.
    vec2 place = placeOf(cubeSpace(lookup));
#ifdef SHRUNK
    vec2 across = dFdx(place), up = dFdy(place);
    vec2 a = (across - round(across)) / 3.0, b = (up - round(up)) / 3.0; // less the jump at the seam
    color.rgb = texelAt(place + a + b) + texelAt(place + a - b) + texelAt(place - a + b) + texelAt(place - a - b);
    color.rgb /= 4.0;
#else
    color.rgb = texelAt(place);
#endif
    color = vec4(color.rgb * covers(place), 1.0);
#elif defined(SHRUNK)
    // Mipmaps stop the shimmer. The GPU picks one for a pixel's longest side, which blurs; the bias offsets that.
    color = texture(sky, lookup, SHARPEN);
#else
    color = textureLod(sky, lookup, 0.0);
#endif

#if defined(HDR)
    color.rgb = develop(color.rgb, true, scale);
#elif defined(EXPOSED)
    color.rgb = develop(color.rgb, false, scale);
#endif
    color *= inside;
#ifndef OBJECTS
    color.a = 1.0;
#endif
}
