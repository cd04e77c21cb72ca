// How a reveal canvas shows each kind of channel. widgets/reveal/layers.py puts this before a mainImage that calls one.

// Scaled to cover the canvas. Its clear parts show the paper.
vec3 covering(sampler2D picture, vec2 pixel) {
    vec2 size = vec2(textureSize(picture, 0)), fit = iResolution.xy / size;
    vec4 texel = texture(picture, (pixel - 0.5 * iResolution.xy) / (size * max(fit.x, fit.y)) + 0.5);
    return mix(vec3(245.0, 244.0, 239.0) / 255.0, texel.rgb, texel.a);
}

// The spectrum as bars, with the wave over them.
vec3 heard(sampler2D sound, vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    float bar = (floor(uv.x * 64.0) + 0.5) / 64.0;
    float level = texture(sound, vec2(bar * bar, 0.25)).r, wave = texture(sound, vec2(uv.x, 0.75)).r;
    vec3 tint = 0.55 + 0.45 * cos(4.0 * bar + vec3(0.0, 2.0, 4.0));
    vec3 bars = mix(vec3(0.05, 0.06, 0.1), tint, step(uv.y, level) * step(0.2, fract(uv.x * 64.0)));
    return mix(bars, vec3(1.0), 1.0 - smoothstep(0.0, 2.0 + iResolution.y * fwidth(wave), abs(uv.y - wave) * iResolution.y));
}

// A slice, which drifts through it. One with a single channel is grey.
vec3 sliced(highp sampler3D volume, vec2 pixel) {
    vec3 texel = texture(volume, vec3(pixel / iResolution.y, 0.1 * iTime)).rgb;
    return texel.gb == vec2(0.0) ? texel.rrr : texel;
}

// As `Sky.view()` sees it.
vec3 ahead(samplerCube sky, vec2 pixel) {
    return texture(sky, vec3((2.0 * pixel - iResolution.xy) / iResolution.y * tan(radians(37.5)), 1.0)).rgb;
}
