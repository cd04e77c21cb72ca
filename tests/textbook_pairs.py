"""Shaders in the style of OpenGL's textbooks, written for these tests."""

HEAD = "#version 330 core\n"

VERTEX = f"""{HEAD}layout (location = 0) in vec3 aPos;
layout (location = 1) in vec3 aNormal;
layout (location = 2) in vec2 aTexCoords;
out Surface {{
    vec3 place;
    vec3 normal;
    vec2 uv;
}} vs_out;
uniform mat4 model, view, projection;
uniform mat3 normalMatrix;
void main() {{
    vs_out.place = vec3(model * vec4(aPos, 1));
    vs_out.normal = normalMatrix * aNormal;
    vs_out.uv = aTexCoords * 2;
    gl_Position = projection * view * vec4(vs_out.place, 1.0f);
}}"""

SURFACE = """in Surface {
    vec3 place;
    vec3 normal;
    vec2 uv;
} fs_in;
"""

LAMPS = f"""{HEAD}{SURFACE}struct Material {{ sampler2D diffuse; float shininess; }};
struct Fading {{ float constant, quadratic; }};
struct PointLight {{
    vec3 position;
    vec3 color;
    Fading fading;
}};
#define NUM_POINT_LIGHTS 3
uniform Material material;
uniform PointLight pointLights[NUM_POINT_LIGHTS];
uniform vec3 viewPos;
uniform float gain = 1;
out vec4 FragColor;

vec3 shine(PointLight lamp, vec3 normal) {{
    vec3 toLamp = lamp.position - fs_in.place;
    vec3 halfway = normalize(normalize(toLamp) + normalize(viewPos - fs_in.place));
    float lit = max(dot(normal, normalize(toLamp)), 0) + pow(max(dot(normal, halfway), 0), material.shininess) / 4;
    return lamp.color * lit / (lamp.fading.constant + lamp.fading.quadratic * dot(toLamp, toLamp));
}}

void main() {{
    vec3 sum = vec3(0);
    for (int i = 0; i < NUM_POINT_LIGHTS; i++) sum += shine(pointLights[i], normalize(fs_in.normal));
    FragColor = vec4(gain * sum * texture(material.diffuse, fs_in.uv).rgb, 1);
}}"""
