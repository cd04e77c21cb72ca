// A slowly moving blue and violet nebula.

// A number from 0 to 1 that looks random but is always the same for the same cell.
vec4 hash(vec4 x, vec4 y) {
    vec4 h = fract(x * 0.1137 + y * 0.3719 + 0.211);
    h = fract(h * (h * 61.17 + fract(x * 0.2713) * 23.3 + 17.9));
    return fract(h * (h * 37.31 + fract(y * 0.1931) * 19.7 + 11.3));
}

// Value noise: random heights at the four corners of a cell, blended smoothly.
float noise(vec2 p) {
    vec2 cell = floor(p), f = p - cell;
    vec4 corners = hash(cell.x + vec4(0, 1, 0, 1), cell.y + vec4(0, 0, 1, 1));
    f = f * f * (3.0 - 2.0 * f);
    vec2 rows = mix(corners.xz, corners.yw, f.x);
    return mix(rows.x, rows.y, f.y);
}

// p is in canvas heights from the centre.
vec3 nebula(vec2 p, float time) {
    // fBm: each octave is twice as fine and about half as strong. Each also pushes the next one sideways,
    // which draws the clouds out into wisps, and drifts in a direction of its own.
    const mat2 FINER = mat2(1.66, 1.12, -1.12, 1.66);
    vec2 q = p * 1.7 + vec2(7.3, 2.9);
    float cloud = 0.0, tint = 0.0, weight = 0.44;
    for (int octave = 0; octave < 7; octave++) {
        float n = noise(q + time * 0.045);
        cloud += weight * n;
        if (octave == 1) tint = n;
        q = FINER * (q + vec2(0.3, -0.22) * n);
        weight *= 0.57;
    }

    vec3 gas = mix(vec3(0.10, 0.30, 0.95), vec3(0.47, 0.16, 0.88), smoothstep(0.25, 0.75, tint));
    vec3 light = vec3(0.02, 0.02, 0.12) + gas * (0.1 + 0.75 * smoothstep(0.24, 0.74, cloud));
    light += vec3(0.42, 0.46, 0.35) * smoothstep(0.56, 0.92, cloud);

    // At most one star in each cell of a grid, most of them too faint to see.
    vec2 grid = (p + vec2(time * 0.002, 0.0)) * 30.0, cell = floor(grid);
    vec4 star = hash(cell.x + vec4(0, 57, 131, 211), cell.y + vec4(0, 91, 17, 163));
    vec2 offset = grid - cell - 0.2 - 0.6 * star.xy;
    float brightness = star.z * star.z * star.z * step(0.6, star.w);
    float spot = max(0.0, 1.0 - length(offset) / (0.07 + 0.12 * brightness));
    return light + vec3(0.9, 0.92, 1.0) * spot * spot * brightness * 1.8;
}
