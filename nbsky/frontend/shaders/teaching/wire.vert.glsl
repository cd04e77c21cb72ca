#version 300 es
// WebGL's own lines are one pixel wide, so each line is a thin quad that faces the screen.
uniform mat4 world;
uniform mat4 view;
uniform mat4 projection;
uniform vec2 pixel; // half the line's width, in clip space
in vec3 position;
in vec4 other;      // the line's other end, and which side of the line this corner is on

vec4 onScreen(vec3 point) {
    vec4 place = world * vec4(point, 1.0); // `world` may be an inverse projection, hence the division
    return projection * view * vec4(place.xyz / place.w, 1.0);
}

void main() {
    vec4 here = onScreen(position), there = onScreen(other.xyz);
    vec2 along = normalize((there.xy / there.w - here.xy / here.w) / pixel);
    gl_Position = here + vec4(vec2(-along.y, along.x) * other.w * pixel * here.w, 0.0, 0.0);
}
