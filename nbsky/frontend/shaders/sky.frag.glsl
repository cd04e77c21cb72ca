#version 300 es
// Looks each pixel's ray up in the cube. The projections are those of sky/projections.py.
precision highp float;
uniform highp samplerCube sky;
uniform mat3 rotation;
uniform float scale; // 2 to the power of the exposure
in vec3 ray;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"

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

#if defined(OBJECTS)
    // Not a sky but a see-through cube of the scene's objects, drawn in world axes.
    color = texture(sky, cubeSpace(lookup)) * inside;
#elif defined(HDR)
    color = vec4(develop(texture(sky, lookup).rgb, true, scale) * inside, 1.0);
#elif defined(EXPOSED)
    color = vec4(develop(texture(sky, lookup).rgb, false, scale) * inside, 1.0);
#else
    color = vec4(texture(sky, lookup).rgb * inside, 1.0);
#endif
}
