"""Code as Shadertoy, glslCanvas and older sites have it compiles unchanged, and errors land on the user's lines."""

import numpy as np
import pytest

from tests.browser.hosts import until

IMAGE = "void mainImage(out vec4 c, in vec2 p)"
#: Each draws (0.25, 0.5, 0.75) at frame 0 of a 32 x 16 picture.
WORKING = {
    "ES 3.00": f"""{IMAGE} {{ uint n = 1u << 2; float a[2] = float[](0.5, 0.75);
        switch (int(n)) {{ case 4: c = vec4(1.0 / float(n), a[0], inverse(mat2(1))[0][0] * a[1], 0); }} }}""",
    "output never set to zero": "void mainImage(out vec4 O, vec2 U) { O += vec4(.25, .5, .75, 0); }",
    "inout colour": "void mainImage(inout vec4 O, vec2 U) { O.rgb += vec3(.25, .5, .75); }",
    "entry made by a macro": "#define main() mainImage(out vec4 o, vec2 u)\nvoid main() { o = vec4(1, 2, 3, 4) / 4.; }",
    "macros named as a wrapper's locals": f"""#define color 0.25\n#define coord 0.5\n#define xy 0.75\n#define main 1.0
        {IMAGE} {{ c = vec4(color, coord, xy, main); }}""",
    "entry wrapped for antialiasing": f"""void inner(out vec4 c, vec2 p);\n{IMAGE} {{ inner(c, p); c /= 4.; }}
        #define mainImage inner\n{IMAGE} {{ c = vec4(1, 2, 3, 4); }}""",
    "a built-in redefined by a macro": f"#define iTime (iTime + .25)\n{IMAGE} {{ c = vec4(iTime, .5, .75, 1); }}",
    "own built-in uniforms": f"""precision mediump float; uniform vec2 iResolution; uniform float iTime;
        uniform sampler2D iChannel0; {IMAGE} {{ c = vec4(8. / iResolution + iTime, .75, 1); }}""",
    "own built-in uniforms for other hosts": f"""#ifdef GLSLVIEWER\nuniform vec3 iResolution;\n#endif
        {IMAGE} {{ c = vec4(8. / iResolution.xy, .75, 1); }}""",
    "old Shadertoy names": f"""{IMAGE} {{
        c = vec4(.25 + iGlobalTime, .5, .75, 0) + texture2D(iChannel0, p) + texture2DLodEXT(iChannel1, p, 0.); }}""",
    "oldest Shadertoy": "void main(void) { gl_FragColor = vec4(8. / iResolution.xy, .75 + iGlobalTime, 1); }",
    "own round, and a global from a uniform": f"""float round(float x) {{ return x / 4.; }}
        vec2 q = 8. / iResolution.xy, unused;\nfloat sample = round(3.);
        {IMAGE} {{ c = vec4(q, sample + texture(iChannel0, p).r + fwidth(1.), 1); }}""",
    "ported with both entries": f"""uniform vec2 u_resolution;\n#define iResolution u_resolution
        {IMAGE} {{ c = vec4(8. / iResolution, .75, 1); }}
        void main() {{ mainImage(gl_FragColor, gl_FragCoord.xy); }}""",
    "names that three.js uses": f"""#define NUM_POINT_LIGHTS 3\nuniform float position; // 0.25
        uniform vec3 cameraPosition; // 0.5
        float saturate(float x) {{ return x / 4.; }}\n/*\n#include <common>\n*/
        {IMAGE} {{ c = vec4(position, cameraPosition.y, saturate(float(NUM_POINT_LIGHTS)), 1); }}""",
    "a comment inside a macro": f"#define C vec4(.25, /* a\n b */ .5, .75, 1)\n{IMAGE} {{ c = C; }}",
    "channel structs": f"{IMAGE} {{ c = vec4(.25, .5, .75, 0) + iCh0.size.x + texture(iCh0.sampler, p); }}",
    "BOM, CRLF and accents": f"""\ufeff// Größe 空 \U0001f30c '"@$\r
        {IMAGE} {{\r\n c =\u00a0vec4(1, 2, 3, 4) / 4.;\r\n}}""",
    "Book of Shaders": """#ifdef GL_ES\nprecision mediump float;\n#endif
        uniform vec2 u_resolution; uniform float u_time;
        void main() { gl_FragColor = vec4(8. / u_resolution, .75 + u_time, 1.); }""",
    "what only ES 1.00 allows": """uniform vec2 u_resolution; vec2 st = 8. / u_resolution; uniform sampler2D texture;
        float max(float a, float b, float c) { return max(a, max(b, c)); } int abs(int x) { return x; }
        void main() { float filter = max(0., 0., .75);
        gl_FragColor = vec4(st, filter, 1) + texture2D(texture, st); }""",
    "derivatives": """#ifdef GL_OES_standard_derivatives\n#extension GL_OES_standard_derivatives : enable\n#endif
        precision mediump float; uniform vec2 u_resolution; varying vec2 v_texcoord; float x = 8. / u_resolution.x;
        float inverse(float v) { return 1. / v; }\nvoid main() {\n#ifdef GL_OES_standard_derivatives
        gl_FragColor = vec4(x, 8. * dFdy(v_texcoord.y), inverse(4. / 3.), 1.);
        #else\ngl_FragColor = vec4(1);\n#endif\n}""",
    "texture LOD": """#extension GL_EXT_shader_texture_lod : require\nuniform sampler2D texture;
        void main() { gl_FragData[0] = vec4(.25, .5, .75, 0) + texture2DLodEXT(texture, vec2(0), 0.); }""",
    "#version 100": "#version 100\nvoid main() { gl_FragColor = vec4(.25, .5, .75, 1); }",
    "#version 300 es after a comment": """/* Title\n\n */ #version 300 es\nprecision highp float; in vec2 v_texcoord;
        layout(location = 0) out vec4 result; void main() { result = vec4(8. * fwidth(v_texcoord), .75, 1); }""",
    "newer functions in old code": "void main() { gl_FragColor = vec4(.25, .5, round(2.9) / 4., 1); }",
    "arrays, matrices and integers": f"""const int N = 2; uniform float w[N]; // (0.25, 0.5)
        uniform mat2 m;\n uniform uint k; // 3\n uniform ivec2 j; // (4, 1)\n uniform bvec2 b; // (true, false)
        {IMAGE} {{ c = vec4(m * vec2(w[0], w[1]), float(k) / float(j.x), 1) * float(b.x && !b.y); }}""",
}

#: The code, then the line and a word of its first error.
BROKEN = {
    "Shadertoy": (f"// one\n/* two\nthree */\n{IMAGE} {{\n  c = vec4(nope);\n}}", 5, "nope"),
    "BOM and CRLF": (f"\ufeff// é\r\n\r\n{IMAGE} {{\r\n  c = vec4(nope);\r\n}}", 4, "nope"),
    "ES 1.00": ("precision mediump float;\n\nvoid main() {\n  gl_FragColor = vec4(nope);\n}", 4, "nope"),
    "#version": ("#version 300 es\nout vec4 c;\n#line 90\nvoid main() {\n  c = vec4(nope);\n}", 5, "nope"),
    "after rewritten code": (
        "#extension GL_OES_standard_derivatives : enable\nuniform float u_time;\nfloat t =\n  u_time;\n"
        "float round(float x) { return fwidth(x); }\nvoid main() {\n  gl_FragColor = vec4(round(t, t));\n}",
        7,
        "'round'",
    ),
    "after a continued line": (f"#define A \\\n  1.\n{IMAGE} {{\n  c = vec4(A, nope);\n}}", 4, "nope"),
    "missing brace": (f"{IMAGE} {{\n  c = vec4(1);\n\n", 2, "}"),
    "no entry": ("float f() { return 1.; }", 1, "mainImage"),
    "empty": ("", 1, "mainImage"),
}


def test_each_kind_of_code_draws(lab):
    lab.show(f"s = nbsky.Shader('{IMAGE} {{ }}', width=32, height=16, paused=True, controls=False); s")
    lab.run(f"""
        shots = {{}}
        for name, source in {WORKING!r}.items():
            s.source = "void main() {{ gl_FragColor = vec4(0); }}"
            s.step(0)
            s.source = source
            shots[name] = s.capture()
    """)
    until(lambda: lab.value("all(shot.done() for shot in shots.values())"), timeout=90)
    seen = lab.value("{name: shot.result()[5, 5] for name, shot in shots.items()}")
    assert {name: rgb for name, rgb in seen.items() if np.abs(rgb - np.array([64, 128, 191])).max() > 1} == {}


def test_errors_name_the_users_line_and_the_last_good_shader_runs_on(lab):
    good = f"{IMAGE} {{ c = vec4(0, iFrame, 1, 1); }}"
    picture = lab.show(f"s = nbsky.Shader({good!r}, height=40, paused=True); s")
    for name, (source, line, word) in BROKEN.items():
        lab.run(f"s.source = {source!r}")
        lab.wait("s.errors")
        first = lab.value("s.errors[0]")
        assert (first.stage, first.line, word in first.message) == ("image", line, True), (name, first)
    lab.run("s.step()")
    picture.expect([0, 255, 255])

    markup = "c = nope; // <img src=x><b>bold</b>"
    lab.run(f"s.source = {good!r}; s.common = '\\n\\nfloat f() {{ return 1; }}'")
    lab.run(f"s.buffers = {{'B': '\\n{IMAGE} {{\\n\\n{markup}\\n}}'}}")
    lab.wait("{(e.stage, e.line) for e in s.errors} == {('common', 3), ('B', 4)}")
    assert lab.value("[e.stage for e in s.errors].count('common')") == 1
    shown = picture.messages
    assert all(text in shown.inner_text() for text in ("Common, line 3", "Buffer B, line 4", markup))
    assert shown.locator("img, code b").count() == 0
    assert shown.bounding_box()["y"] >= picture.point(0, 1)[1]


def test_a_page_that_opens_on_broken_code_runs_the_last_good_code(lab):
    picture = lab.show(f"s = nbsky.Shader('{IMAGE} {{ c = vec4(1); }}', height=40); s.source += ' nope'; s")
    picture.expect([255, 255, 255])
    assert lab.value("len(s.errors)") == 1


def test_a_shader_that_never_compiled_fails_its_capture(lab):
    lab.set_cells("s = nbsky.Shader('void main() { nope; }', height=40); shot = s.capture(); s")
    lab.run_all()
    lab.wait("shot.done() and s.errors")
    with pytest.raises(Exception, match="line 1: 'nope'"):
        lab.run("shot.result()")
    lab.run("s.source = 'void main() { gl_FragColor = vec4(1, 0, 0, 1); }'")
    lab.picture().expect([255, 0, 0])


def test_glslcanvas_uniforms_textures_and_buffers(lab):
    source = """
        uniform vec2 u_resolution, u_mouse, u_tex0Resolution;
        uniform float u_time, u_delta;
        uniform vec4 u_date;
        uniform sampler2D u_buffer0, u_buffer1, u_tex0, photo;
        varying vec2 v_texcoord;
        void main() {
        #if defined( BUFFER_0 )
            gl_FragColor = vec4(texture2D(u_buffer0, v_texcoord).r + 1., u_time, u_delta, u_date.x);
        #elif defined(BUFFER_1)
            gl_FragColor = vec4(u_mouse, u_tex0Resolution) + vec4(0, 0, 0, 100) * texture2D(u_buffer0, v_texcoord).r;
        #else
            gl_FragColor = texture2D(u_tex0, v_texcoord) + texture2D(photo, v_texcoord);
        #endif
        }"""
    picture = lab.show(f"""
        tall = np.zeros((16, 4, 3), "uint8"); tall[:8, :, 0] = 255
        s = nbsky.Shader({source!r}, channels=[tall], width=200, height=100, paused=True); s
    """)
    picture.expect([255, 0, 0], at=(0.5, 0))
    picture.expect([0, 0, 0], at=(0.5, 0.99))
    assert lab.value("list(s.uniforms)") == ["u_tex0", "photo"]
    picture.move(0.25, 0.25)
    lab.run("s.step(2)")
    year = lab.page.evaluate("new Date().getFullYear()")
    assert lab.captured("s.capture('u_buffer0')")[0, 0] == pytest.approx([3, 2 / 60, 1 / 60, year])
    assert lab.captured("s.capture('BUFFER_1')")[0, 0] == pytest.approx([50, 75, 4, 316], abs=1)
    lab.run("s.uniforms.photo = np.full((2, 2, 3), (0, 0, 255), 'uint8')")
    picture.expect([255, 0, 255], at=(0.5, 0))
    lab.run("s.source = s.source.replace('u_date.x', 'nope')")
    lab.wait("[(e.stage, e.line) for e in s.errors] == [('BUFFER_0', 9)]")
