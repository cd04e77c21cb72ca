def image(color, before=""):
    return f"{before}\nvoid mainImage(out vec4 color, in vec2 pixel) {{ color = vec4({color}); }}"


CLOCK = image("iTime, float(iFrame), pixel.y, 1.0")
#: Counts its frames in red, and adds up their lengths in green.
COUNTER = image("texelFetch(iChannel0, ivec2(pixel), 0).rg + vec2(1.0, iTimeDelta), 0.0, 1.0")
GRADIENT = image("0.5 + 0.4 * cos(iTime + pixel.xyx / iResolution.y + vec3(0, 2, 4)), 1.0")
ENDLESS = """void mainImage(out vec4 color, in vec2 pixel) {
    float x = pixel.x;
    while (x > -1.0) x = abs(sin(x) + iTime);
    color = vec4(x);
}"""
