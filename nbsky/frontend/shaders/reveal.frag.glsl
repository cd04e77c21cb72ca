#version 300 es
// The display pass: the base where the trail is 0, the hidden picture where it is 1, a mix in between.
// The widget defines HIDDEN_PICTURE, HIDDEN_SKY, BASE_PICTURE, BASE_TRANSPARENT, SHOW_TRAIL and SHOW_HIDDEN as they apply.
precision highp float;

uniform highp sampler2D trail;
uniform float time;   // seconds
uniform float aspect; // the canvas's width / height
uniform float halo;
uniform float grain;

in vec2 uv;
out vec4 color;

#include "directions.glsl"
#include "tone.glsl"
#include "nebula.glsl"

// A picture scaled to cover the canvas. Its transparent parts show the paper.
vec3 cover(highp sampler2D picture, vec2 fit, vec3 paper) {
    vec4 texel = texture(picture, (uv - 0.5) * fit + 0.5);
    return mix(paper, texel.rgb, texel.a);
}

uniform vec3 baseColor;
uniform highp sampler2D basePicture;
uniform vec2 baseFit;

vec3 base() {
#ifdef BASE_PICTURE
    return cover(basePicture, baseFit, baseColor);
#else
    return baseColor;
#endif
}

uniform highp sampler2D hiddenPicture;
uniform vec2 hiddenFit;
uniform highp samplerCube hiddenSky;
uniform float hdrGain; // 0 for an 8-bit sky

vec3 hidden() {
    vec2 p = (uv - 0.5) * vec2(aspect, 1.0);
#if defined(HIDDEN_PICTURE)
    return cover(hiddenPicture, hiddenFit, baseColor);
#elif defined(HIDDEN_SKY)
    vec3 texel = texture(hiddenSky, cubeSpace(vec3(p * 2.0 * tan(radians(75.0 / 2.0)), -1.0))).rgb;
    return hdrGain > 0.0 ? develop(texel, true, hdrGain) : texel;
#else
    return nebula(p, time);
#endif
}

void main() {
#if defined(SHOW_HIDDEN)
    color = vec4(hidden(), 1.0);
#elif defined(SHOW_TRAIL)
    color = vec4(texture(trail, uv).rrr, 1.0);
#else
    float amount = texture(trail, uv).r;
    color = vec4(base(), 1.0);
#ifdef BASE_TRANSPARENT
    color = vec4(0.0);
#endif
#if !defined(HIDDEN_PICTURE) && !defined(HIDDEN_SKY)
    // Most pixels need no nebula. A picture cannot skip: choosing its mipmap takes the neighbouring pixels.
    if (amount == 0.0) return;
#endif

    // Grain goes into the hidden picture before the mix, so the base stays clean.
    vec2 pixel = gl_FragCoord.xy + floor(fract(time * vec2(7.31, 4.73)) * 251.0);
    vec3 revealed = hidden() + (hash(vec4(pixel.x), vec4(pixel.y)).x - 0.5) * grain * 0.3;
    vec3 mixed = mix(color.rgb, revealed, amount);

    // The halo darkens the stroke's edge, where the trail is part way, as if the base had thickness.
    float edge = 4.0 * amount * (1.0 - amount);
    color = vec4(mixed * (1.0 - 0.3 * halo * edge), 1.0);

#ifdef BASE_TRANSPARENT
    // The page is the base. The browser adds 1 - alpha of it to this colour, so that is where its share goes.
#ifdef HIDDEN_PICTURE
    amount *= texture(hiddenPicture, (uv - 0.5) * hiddenFit + 0.5).a;
#endif
    color.a = 1.0 - (1.0 - amount) * (1.0 - 0.3 * halo * edge);
    color.rgb = min(color.rgb, color.a);
#endif
#endif
}
