#version 300 es
// Looks each pixel's ray up in the cube. The projections are those of sky/model/projections.py.
precision highp float;
uniform highp samplerCube sky;
uniform mat3 rotation;
uniform float scale; // the sky's gain, times 2 to the power of the exposure
uniform highp sampler2D tile;
uniform mat3 toFace; // from the world to the tile's face, which is at z = 1
uniform vec3 texels; // where the face's middle is in the tile, and half the face's side
uniform float opacity;
uniform vec4 softEdges, softCorners; // 1 for each, of the tile's, that has no detail beyond it
in vec3 ray;
out vec4 color;

#include "directions.glsl"
#include "dome.glsl"
#include "tone-maps.glsl"
#ifdef FLAT
#include "flat.glsl"
#endif

// Mipmaps stop the shimmer. The GPU picks one for a pixel's longest side, which blurs; this bias offsets that.
const float SHARPEN = -0.65;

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

    lookup = cubeSpace(onDome(cubeSpace(lookup)));
#ifdef WORLD_AXES
    // A cube that three.js has drawn: the scene's objects, or the sky blurred.
    lookup = cubeSpace(lookup);
#endif

#if defined(TILE)
    // Not the cube but one finer tile. Its edge is half way across its border, where the next has the same colours.
    vec3 onFace = toFace * cubeSpace(lookup);
    vec2 size = vec2(textureSize(tile, 0)), texel = onFace.xy / onFace.z * texels.z + texels.xy;
    color = texture(tile, texel / size, SHARPEN);
    if (onFace.z <= 0.0 || any(greaterThan(abs(2.0 * texel - size), size - 1.0))) discard;
#elif defined(FLAT) && defined(SHRUNK)
    color = vec4(shrunkFlatSky(cubeSpace(lookup)), 1.0);
#elif defined(FLAT)
    color = vec4(flatSky(cubeSpace(lookup)), 1.0);
#elif defined(SHRUNK)
    // Two lookups across the pixel are as sharp as one, with half the moire in bricks and railings.
    vec3 aside = 0.2 * (dFdx(lookup) + dFdy(lookup));
    color = 0.5 * (texture(sky, lookup - aside, SHARPEN - 0.15) + texture(sky, lookup + aside, SHARPEN - 0.15));
#else
    color = textureLod(sky, lookup, 0.0);
#endif

#ifdef ENCODED
    color.rgb = decodeSrgb(color.rgb);
#endif
#ifdef DEVELOP
    color.rgb = shown(color.rgb * scale);
#endif
    color *= inside;
#ifndef SEE_THROUGH
    color.a = 1.0;
#endif
#ifdef TILE
    color *= opacity;
#endif
#ifdef SOFT
    // Sharp beside blurred makes a hard line, so the tile fades out towards what is lacking.
    vec4 away = vec4(texel, size - texel) / size.xyxy;
    vec4 toEdges = mix(vec4(1.0), away, softEdges);
    vec4 toCorners = mix(vec4(1.0), sqrt(away.xzxz * away.xzxz + away.yyww * away.yyww), softCorners);
    vec4 nearest = min(toEdges, toCorners);
    color *= smoothstep(0.0, 0.45, min(min(nearest.x, nearest.y), min(nearest.z, nearest.w)));
#endif
}
