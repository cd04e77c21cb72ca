// Ends three.js's ShadowMaterial. It darkens the sky's own ground by the light that objects keep off it.
uniform sampler2D occlusion;
uniform vec3 shares; // of the light on the ground: what casts no shadow, and what is the sky's. Then the target's gamma.
varying vec2 onMap;

float darkness() {
    float hidden = shares.y * texture(occlusion, onMap).r;
    vec2 kept = pow(max(vec2(shares.x, 1.0) - hidden, 1e-9), vec2(1.0 / shares.z));
    return 1.0 - mix(kept.x, kept.y, getShadowMask());
}
