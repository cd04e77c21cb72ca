"""The inspector's interface, mostly in an exported page, where there is no kernel."""

import re

import numpy as np
import pytest
import pythreejs as three
from playwright.sync_api import expect

import nbsky
from tests.browser.hosts import until
from tests.browser.picture import activity, difference, rest

SOURCE = """#define TWICE(x) (2. * (x))
void mainImage(out vec4 color, in vec2 pixel) {
    float ramp = (pixel.x - 50.) / 50.;
    vec2 flow = vec2(fwidth(ramp), TWICE(pixel.y + 1.));
    float sum = 0.;
    for (int i = 1; i <= 3; i++) sum += float(i) * pixel.x;
    color = vec4(0, 1, 0, 1);
    if (pixel.x < 50.) return;
    float odd = pixel.x < 100. ? sqrt(-ramp) : 1. / floor(ramp / 2.);
}"""
BLUE, PALE, BROWN = [21, 69, 141], [243, 241, 232], [158, 69, 8]


def opened(exported, source=SOURCE, **options):
    return exported(nbsky.Shader(source, width=200, height=200, **options))


def field(picture, label):
    return picture.widget.get_by_label(label, exact=True)


def value_at(picture, x, y):
    """The readout for a pixel of a 200 x 200 picture."""
    picture.move((x + 0.5) / 200, 1 - (y + 0.5) / 200)
    expect(field(picture, "The value at the pointer")).to_contain_text(f"pixel ({x}, {y})")
    return field(picture, "The value at the pointer").locator("b")


def notes(picture, line):
    return picture.widget.locator(".nbsky-code:visible .cm-line").nth(line - 1).locator(".nbsky-note")


def test_clicking_and_selecting_show_values_and_closing_costs_nothing(exported):
    picture = opened(exported, editor=True)
    editor, button = picture.editor(), field(picture, "Inspect")
    editor.click("ramp")
    assert picture.page.evaluate("nbskyModules.size") == 2
    button.click()
    expect(picture.widget.get_by_text("Click a variable")).to_be_visible()
    editor.click("ramp")
    expect(field(picture, "Highest value")).to_have_value("3")
    expect(field(picture, "Lowest value")).to_have_value("-1")
    picture.expect(BLUE, 4, at=(0, 0.5))
    picture.expect(BROWN, 4, at=(0.999, 0.5))
    row = picture.pixels()[100]
    assert row[49:51].max() < 80 and difference(row[52], PALE) < 10
    expect(value_at(picture, 112, 20)).to_have_text("1.25")
    graph = field(picture, "The value along this row")
    assert graph.evaluate("c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some((v) => v == 255)")

    field(picture, "Highest value").fill("1")
    field(picture, "Highest value").press("Enter")
    expect(field(picture, "Pin the range")).to_have_attribute("aria-pressed", "true")
    picture.expect(BROWN, 1, at=(0.6, 0.5))

    editor.select("pixel.y + 1.")
    expect(picture.widget.get_by_text("as used in line")).to_be_visible()
    expect(value_at(picture, 10, 30)).to_have_text("31.5")
    editor.click("flow")
    picture.widget.get_by_role("button", name="Arrows").click()
    until(lambda: 200 < (picture.pixels().min(-1) > 200).sum() < 8000)

    editor.click("odd")
    for key in ("NaN", "±∞", "never gets here"):
        expect(picture.widget.locator(".nbsky-key", has_text=key)).to_be_visible()
    never, nan, infinite = (picture.pixels()[:, x : x + 40].mean((0, 1)) for x in (5, 55, 105))
    assert np.ptp(never) < 1 and nan[2] > 150 > infinite[2] and infinite[0] > 180
    for x, text in ((10, "never gets here"), (60, "NaN"), (110, "∞")):
        expect(value_at(picture, x, 99)).to_have_text(text)

    field(picture, "Expression").fill("i")
    field(picture, "Expression").press("Enter")
    expect(picture.widget.get_by_text("There is no i in scope on line 9")).to_be_visible()
    picture.expect([0, 255, 0])
    button.click()
    expect(picture.widget.locator(".nbsky-inspector")).to_be_hidden()
    picture.page.mouse.move(0, 0)
    rest(picture.page)
    assert activity(picture.page)["draws"] == 0


def test_a_pinned_pixel_has_every_variable_and_turn_and_follows_edits(exported):
    picture = opened(exported, inspector={"expression": "sum", "line": 6})
    picture.click(61.5 / 200, 1 - 20.5 / 200)
    expect(notes(picture, 4)).to_have_text("flow = (0.02, 43.0)")
    expect(notes(picture, 6)).to_have_text(["i = 3×3", "sum = 369.0×3"])  # noqa: RUF001
    expect(notes(picture, 9)).to_have_text("odd = NaN")
    expect(field(picture, "The value at each turn").locator("tr").last).to_have_text("sum61.5184.5369.0")
    picture.click(0.1, 0.5)
    expect(notes(picture, 9)).to_have_count(0)

    picture.editor().content.press("ControlOrMeta+Home")
    picture.editor().content.press("Enter")
    expect(field(picture, "Line")).to_have_value("7")
    until(lambda: notes(picture, 4).click() or field(picture, "Expression").input_value() == "ramp")
    expect(field(picture, "Line")).to_have_value("4")
    picture.widget.get_by_role("button", name="Unpin").click()
    expect(picture.widget.locator(".nbsky-note")).to_have_count(0)


def test_a_pinned_pixel_in_glsl_es_1_has_its_varyings(exported):
    source = "varying vec2 v_texcoord;\nvoid main() {\n  vec2 st = 2. * v_texcoord;\n  gl_FragColor = st.xyxy;\n}"
    picture = opened(exported, source, inspector={"pin": (0.25, 0.25)})
    expect(notes(picture, 3)).to_have_text("st = (0.505, 1.495)")
    expect(notes(picture, 4)).to_have_text("gl_FragColor = (0.505, 1.495, 0.505, 1.495)")


def test_inspecting_a_buffer_leaves_its_feedback_alone(lab):
    counter = """void mainImage(out vec4 c, in vec2 p) {
        float last = texelFetch(iChannel0, ivec2(p), 0).x;
        c = vec4(last + 1., iFrame, 0, 0); }"""
    picture = lab.show(f"""
        image = "void mainImage(out vec4 c, in vec2 p) {{ c = vec4(1); }}"
        s = nbsky.Shader(image, buffers={{"A": nbsky.Buffer({counter!r}, ["A"])}}, width=200, height=200)
        s.inspector = dict(expression="last", stage="Buffer A", pin=(0.5, 0.5)); s
    """)
    expect(picture.editor("Buffer A code").content).to_be_visible()
    until(lambda: float(field(picture, "Highest value").input_value() or 0) > 20)
    lab.run("s.paused = True")
    count, frame = lab.captured("s.capture('A')")[0, 0, :2]
    assert count == frame + 1
    expect(notes(picture, 2)).to_have_text(f"last = {frame:.1f}")
    expect(field(picture, "The value at the pointer").locator("b")).to_have_text(f"{frame:.1f}")
    picture.editor("Buffer A code").click("iFrame")
    lab.wait("s.inspector['expression'] == 'iFrame'")


def test_a_mesh_is_turned_edited_and_inspected(exported):
    fragment = (
        "varying vec3 vPosition;\nvoid main() {\n  vec3 shade = 0.5 + vPosition;\n  gl_FragColor = vec4(shade, 1);\n}"
    )
    picture = opened(exported, fragment, geometry=three.BoxGeometry(), inspector={"pin": (0.5, 0.5)})
    picture.expect([128, 128, 255], 3, at=(0.5, 0.5))
    picture.drag((0.2, 0.5), (0.7, 0.5))
    picture.expect([0, 128, 128], 3, at=(0.5, 0.5))
    until(lambda: notes(picture, 3).inner_text().startswith("shade = (0.0, 0.49"))
    covered = picture.pixels().any(-1).sum()
    field(picture, "Wireframe").click()
    until(lambda: picture.pixels().any(-1).sum() < covered / 2)
    field(picture, "Wireframe").click()

    picture.widget.get_by_role("button", name="Vertex").click()
    vertex = picture.editor("Vertex code")
    vertex.click("vUv = uv")
    expect(picture.widget.get_by_text("after Vertex line")).to_be_visible()
    text = value_at(picture, 100, 100).inner_text()
    assert [float(part) for part in text.strip("()").split(",")] == pytest.approx([0.5, 0.5], abs=0.01)
    vertex.fill(vertex.text().replace("= position", "= nope"))
    expect(picture.messages).to_contain_text("Vertex, line 8")


def test_what_was_not_understood_or_given_is_said(exported):
    source = "uniform float x; // about 3\nvoid mainImage(out vec4 c, in vec2 p) { c = x + texture(iChannel2, p); }"
    with pytest.warns(UserWarning, match="did not understand 'about 3' in the comment on x"):
        picture = opened(exported, source)
    expect(picture.messages).to_contain_text('did not understand "about 3"')
    expect(picture.messages).to_contain_text("Image reads iChannel2, which is empty")


def test_an_exercise_inspects_the_students_own_picture(exported):
    solution = SOURCE.replace("vec4(0, 1, 0, 1)", "vec4(0, 0, 1, 1)")
    picture = exported(nbsky.Exercise("Blue.", SOURCE, solution, width=600, height=200))
    field(picture, "Inspect").click()
    expect(picture.widget.get_by_text("Click a variable")).to_be_visible()
    picture.editor("Your code").click("ramp")
    picture.expect(BLUE, 4, at=(0, 0.5))
    picture.expect([0, 0, 255], at=(0.5, 0.5))
    picture.click(112.5 / 600, 0.5)
    expect(field(picture, "The value at the pointer")).to_contain_text("1.25")
    expect(notes(picture, 3)).to_have_text("ramp = 1.25")
    picture.editor("Your code").fill(solution.replace("- 50.", "- 100."))
    expect(notes(picture, 3)).to_have_text("ramp = 0.25")
    expect(picture.widget.get_by_text("Passed")).to_be_visible()


@pytest.mark.parametrize("entry", ["void mainImage(out vec4 c, in vec2 p)", "void main()"])
def test_a_moving_picture_is_painted_as_a_still_one_is(exported, entry):
    source = f"""uniform float u_time;
        {entry} {{
            if (gl_FragCoord.y < 50.) return;
            float v = (gl_FragCoord.x - 50.) / 50. + min(u_time, 0.) + sqrt(min(150. - gl_FragCoord.y, 0.));
        }}"""
    picture = opened(exported, source, inspector="v")
    expect(picture.widget.locator(".nbsky-frame")).to_contain_text(re.compile(r"frame \d\d"))
    expect(value_at(picture, 112, 99)).to_have_text("1.25")
    moving = picture.pixels()
    assert moving[100, 49:51].min() < 80 and difference(moving[100, 0], BLUE) < 4
    field(picture, "Pause").click()
    until(lambda: not activity(picture.page, 4)["draws"])
    assert difference(picture.pixels(), moving) < 1
