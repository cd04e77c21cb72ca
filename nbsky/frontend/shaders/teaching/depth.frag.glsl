#version 300 es
// Fills a shadow map. The depth test keeps the surface nearest to the light: 0 at its near plane, 1 at its far.
precision highp float;
out vec4 color;

void main() {
    color = vec4(gl_FragCoord.z, 0.0, 0.0, 1.0);
}
