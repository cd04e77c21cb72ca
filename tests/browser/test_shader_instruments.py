"""The controls around a shader: sliders, transport, read-out, buffers on show, the editor and the magic."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import until
from tests.browser.picture import activity, rest

SLIDERS = """uniform float red; // 1.0 in [0, 5]
uniform vec2 shift; // (0, 0.2)
uniform int steps; // 0 in [0, 4]
uniform bool dark;
uniform vec3 tint; // #000000
void mainImage(out vec4 c, in vec2 p) {
    c = vec4(vec3(red / 5., shift.y, float(steps) / 4.) * float(!dark) + tint, 1);
}"""
#: Red counts frames, green is the time in hundredths, and blue is wherever the button has been held.
PAINT = """void mainImage(out vec4 c, in vec2 p) {
    c = texelFetch(iChannel0, ivec2(p), 0);
    c = vec4(c.r + 1., iTime * 100., iMouse.z > 0. && distance(p, iMouse.xy) < 9. ? 255. : c.b, -2.5);
}"""
SHOW = """uniform float gain; // 1 in [0, 2]
void mainImage(out vec4 c, in vec2 p) { c = gain * texelFetch(iChannel0, ivec2(p), 0) / 255.; }"""
FEEDBACK = f"""
    s = nbsky.Shader({SHOW!r}, channels=["A"], buffers={{"A": nbsky.Buffer({PAINT!r}, ["A"])}},
                     width=400, height=100, paused=True)
    s
"""


def button(picture, name):
    return picture.widget.get_by_role("button", name=name, exact=True)


def test_controls_move_uniforms_without_recompiling_or_waiting_for_the_kernel(lab):
    picture = lab.show(f"""
        s = nbsky.Shader({SLIDERS!r}, height=40)
        seen = []; s.uniforms.observe(lambda change: seen.append(change.new), "red")
        other = ipywidgets.FloatText(1.0); ipywidgets.jslink((other, "value"), (s.uniforms, "red"))
        display(s, other)
    """)
    picture.expect([51, 51, 0])
    rest(lab.page)
    links = lab.page.evaluate("probes.links")
    with lab.busy():
        picture.slide("red", 1.1)
        picture.slide("shift.y", -0.1)
        picture.slide("steps", 0.5)
        picture.expect([255, 0, 128])
        picture.control("dark").locator("input").click()
        text = picture.control("tint").locator("input[type=text]")
        text.fill("#2040ff")
        text.blur()
        picture.expect([32, 64, 255])
        expect(lab.page.locator(".widget-text input[type=number]")).to_have_value("5")
    lab.wait("s.uniforms.tint[2] == 1")
    assert lab.value("seen[-1], s.uniforms.shift, s.uniforms.steps, s.uniforms.dark") == (5, (0, 0), 2, True)

    lab.run("s.uniforms = dict(dark=False, tint='black', red=-7.5)")
    picture.expect([0, 0, 128])
    until(lambda: picture.readout("red") == -7.5)
    assert lab.page.evaluate("probes.links") == links

    lab.run(
        "s.source = s.source.replace('red / 5.', 'extra').replace('bool dark;', 'bool dark;uniform float extra; // 1')"
    )
    picture.expect([255, 0, 128])
    picture.slide("extra", -0.1)
    picture.expect([0, 0, 128])


def drive_transport(picture):
    """Step, scrub, reset, paint, hover and play, on the FEEDBACK shader."""
    picture.expect([1, 0, 0], tolerance=0)
    for _ in range(3):
        button(picture, "Step one frame").click()
    picture.expect([4, 5, 0], tolerance=0)
    picture.widget.get_by_role("slider", name="Time").fill("1")
    expect(picture.widget).to_contain_text("1.00 s")
    button(picture, "Step one frame").click()
    picture.expect([5, 102, 0], tolerance=0)
    button(picture, "Reset").click()
    picture.expect([1, 0, 0], tolerance=0)

    picture.slide("gain", 1.1)
    picture.expect([2, 0, 0], tolerance=0)
    picture.move(0.25, 0.105)
    readout = picture.widget.locator(".nbsky-readout")
    expect(readout).to_contain_text("0.008  0.000  0.000  1.000")
    button(picture, "A").click()
    picture.expect([255, 0, 0])
    picture.move(0.25, 0.105)
    expect(readout).to_contain_text("1.000  0.000  0.000  -2.500")
    expect(readout).to_contain_text(", 89)")

    button(picture, "Play").click()
    picture.move(0.5, 0.5)
    picture.page.mouse.down()
    picture.expect([255, 255, 255], at=(0.5, 0.5))
    picture.page.mouse.up()
    button(picture, "Pause").click()
    assert picture.at(0.1, 0.1)[2] == 0
    rest(picture.page)


def test_transport_and_read_out(lab):
    drive_transport(lab.show(FEEDBACK))
    lab.wait("(s.paused, s.show, s.uniforms.gain) == (True, 'A', 2)")


def test_two_views_share_the_buffers_and_a_lost_context_starts_again(lab):
    picture = lab.show(FEEDBACK, "s.step(3); s")
    for each in (picture, lab.picture(1)):
        each.expect([4, 5, 0], tolerance=0)
    lab.page.evaluate("probes.evict()")
    picture.expect([1, 0, 0], tolerance=0)
    lab.run("s.step(3)")
    picture.expect([4, 5, 0], tolerance=0)


def test_an_exported_page_has_every_instrument(lab, exported, tmp_path):
    lab.run(FEEDBACK)
    lab.run(f"s.to_html({str(tmp_path / 'shader.html')!r})")
    picture = exported(tmp_path / "shader.html")
    drive_transport(picture)
    button(picture, "Image").first.click()
    button(picture, "Edit the code").click()
    picture.editor().fill("uniform float green; // 1\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(0, green, 0, 1); }")
    picture.expect([0, 255, 0])
    picture.slide("green", 0.1)
    picture.expect([0, 51, 0])
    picture.editor().fill("\n\nnope")
    expect(picture.messages).to_contain_text("Image, line 3")


def test_a_pair_shows_the_target_read_and_the_target_written(lab):
    fading = "void mainImage(out vec4 c, in vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0) + vec4(.2, 0, 0, 0); }"
    picture = lab.show(f"""
        s = nbsky.Shader({SHOW!r}, buffers={{"A": nbsky.Buffer({fading!r}, "A")}},
                         show="A pair", height=140, paused=True)
        s
    """)
    for frame, textures in enumerate(("12", "21")):
        picture.expect([51 * frame, 0, 0], at=(0.25, 0.5))
        picture.expect([51 * (frame + 1), 0, 0], at=(0.75, 0.5))
        labels = picture.widget.locator(".nbsky-pair-label")
        expect(labels).to_contain_text([f"readtexture {textures[0]}", f"writetexture {textures[1]}"])
        lab.run("s.step()")


def test_typing_recompiles_and_keeps_sliders_and_keys(lab):
    picture = lab.show(f"s = nbsky.Shader({SLIDERS!r}, uniforms=dict(red=5), height=200, editor=True); s")
    picture.expect([255, 51, 0])
    area, keyboard = picture.editor().content, lab.page.keyboard
    assert area.bounding_box()["x"] >= picture.point(1, 0)[0]
    area.click()
    for key in ("Control+End", "ArrowUp", "End", "Enter", "Tab"):
        keyboard.press(key)
    keyboard.type("c.b = add;")
    lab.wait("[error.line for error in s.errors][:1] == [8]")
    expect(picture.widget.locator(".cm-lintRange-error")).to_have_text("c.b = add;")
    picture.expect([255, 51, 0])
    for _ in "add;":
        keyboard.press("Backspace")
    keyboard.type("1.;")
    keyboard.press("Shift+Enter")
    picture.expect([255, 51, 255])
    lab.wait("not s.errors")
    assert lab.value("s.source") == SLIDERS.replace("\n}", "\n        c.b = 1.;\n}")
    assert lab.page.locator(".jp-Cell").count() == 1
    keyboard.press("Home")  # Or CodeMirror makes one step to undo of all that comes within half a second.
    keyboard.press("Control+/")
    picture.expect([255, 51, 0])
    keyboard.press("Control+z")
    picture.expect([255, 51, 255])

    lab.run(f"s.source = {SHOW!r}; s.buffers = {{'A': {PAINT!r}}}; s.channels = ['A']")
    until(lambda: picture.editor().text() == SHOW)
    button(picture, "Buffer A").click()
    picture.editor("Buffer A code").fill("void mainImage(out vec4 c, vec2 p) { c = vec4(9, 99, 199, 0); }")
    picture.expect([9, 99, 199])
    lab.wait("'199' in s.buffers['A'].source")


def test_the_cell_magic(lab):
    picture = lab.show(f"%%shader s height=40, uniforms={{'red': 5}}\n{SLIDERS}")
    picture.expect([255, 51, 0])
    assert lab.value("s.height") == 40


@pytest.mark.parametrize("reads", ["0.", "iMouse.x"])
def test_a_picture_that_cannot_change_rests(lab, reads):
    source = f"void mainImage(out vec4 c, in vec2 p) {{ float unused = 0.; c = vec4({reads}, 1, 0, 1); }} // iTime"
    picture = lab.show(f"s = nbsky.Shader({source!r}, height=40); s")
    picture.click(0.5, 0.5)
    picture.expect([255 * (reads != "0."), 255, 0])
    rest(lab.page)
    lab.run("s.source = s.source.replace('1, 0, 1', '1, fract(iTime), 1')")
    until(lambda: activity(lab.page)["draws"])
    until(lambda: activity(lab.page)["sent"] == 0)
