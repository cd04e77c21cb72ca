// Looks a direction up in a sky that is one flat picture: a panorama, or with SHEET six faces. See sky/io/flat.py.
uniform highp sampler2D flatPicture;
uniform mat3 flatTurn;      // from the world to its own directions
uniform vec4 flatSpan;      // left, right, top and bottom, in turns
uniform vec2 flatMiddles[6];
uniform mat2 flatAxes[6];   // from -1 to 1 across a face, with y up, to the texture
uniform vec2 flatLimit;     // how far from its middle a tile may be read, without a trace of what lies beside it

#include "faces.glsl"

vec3 flatSky(vec3 direction) {
    vec3 own = flatTurn * direction;
#ifdef SHEET
    vec3 on = onCube(own);
#ifdef ANGULAR
    on.xy = atan(on.xy) * (8.0 / TURN);
#endif
    int face = int(on.z + 0.5);
    return textureLod(flatPicture, flatMiddles[face] + flatAxes[face] * clamp(on.xy, -flatLimit, flatLimit), 0.0).rgb;
#else
    vec2 angles = anglesOf(own);
    vec2 on = 2.0 * vec2(fract(angles.x - flatSpan.x), angles.y - flatSpan.w) / (flatSpan.yz - flatSpan.xw) - 1.0;
    vec3 texel = textureLod(flatPicture, flatMiddles[0] + flatAxes[0] * clamp(on, -flatLimit, flatLimit), 0.0).rgb;
    return texel * step(on.x, 1.0001) * step(abs(on.y), 1.0001);
#endif
}

// It has no mipmaps, which would cost more than all else. Four lookups across the pixel stop most of the shimmer.
vec3 shrunkFlatSky(vec3 direction) {
    vec3 x = dFdx(direction) / 8.0, y = dFdy(direction) / 8.0, a = 3.0 * x + y, b = 3.0 * y - x;
    return 0.25 * (flatSky(direction + a) + flatSky(direction - a) + flatSky(direction + b) + flatSky(direction - b));
}
