"""Exercises in JupyterLab: marking, the editor and its buttons, and keeping a student's edits."""

import json

from playwright.sync_api import expect

import nbsky
from tests.browser.hosts import until
from tests.browser.picture import Editor, rest

TEMPLATE = """uniform float size; // 0.05 in [0.03, 0.2]
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = (pixel - 0.5 * iResolution.xy) / iResolution.y, q = (pixel - iMouse.xy) / iResolution.y;
    float d = length(p), old = texture(iChannel0, pixel / iResolution.xy).r;
    color = vec4(vec3(%s), 1.0);
}"""


def shader(value):
    source = TEMPLATE % value
    source = source if "size" in value else source.partition("\n")[2]
    source = source if "old" in value else source.replace(", old = texture(iChannel0, pixel / iResolution.xy).r", "")
    return (
        source if "q" in value.replace("sqrt", "") else source.replace(", q = (pixel - iMouse.xy) / iResolution.y", "")
    )


STARTER, SOLUTION, ANSWER = shader("0.25"), shader("step(d, 0.2)"), shader("float(d < 0.2)")


def cell(prompt, more=""):
    return f"w = nbsky.Exercise({prompt!r}, {STARTER!r}, {SOLUTION!r}{more})\nw"


def editor(page):
    return Editor(page, "Your code")


def button(page, name):
    return page.get_by_role("button", name=name)


def shows(page, source):
    until(lambda: editor(page).text() == source, what=f"the editor never showed {source}")


def passes(page):
    page.locator(".nbsky-result[data-state=passed]").wait_for()


def test_a_blank_answer_earns_nothing_and_another_dialect_passes(lab):
    lab.run(f"w = nbsky.Exercise('Match', {shader('0.0')!r}, {shader('step(d, 0.03)')!r})")
    lab.wait("w.graded")
    assert lab.value("w.passed, w.score") == (False, 0)
    lab.run("""w.source = '''uniform vec2 u_resolution;
        void main() {
            float d = distance(gl_FragCoord.xy, u_resolution / 2.0) / u_resolution.y;
            gl_FragColor = vec4(vec3(step(d, 0.03)), 1.0);
        }'''""")
    lab.wait("w.passed")


def test_a_broken_solution_is_not_blamed_on_the_student(lab):
    lab.run(f"w = nbsky.Exercise('Match', {STARTER!r}, {shader('oops')!r})")
    lab.wait("'solution does not compile' in w.feedback and not w.passed and not w.errors")


def test_a_lost_context_costs_no_mark_and_a_loop_that_hangs_is_not_run_again(lab):
    def mark_while(mishap, source):
        lab.page.evaluate(f"() => {{ const gl = probes.drawing, read = gl.readPixels; {mishap} }}")
        lab.run(f"w.source = {source!r}")
        lab.wait("w.graded")

    evicted = "gl.readPixels = (...all) => (probes.evict(), read.apply(gl, all))"
    looping = ANSWER.replace("color = ", "for (int i = 0; i < 2; i++) color = ")
    picture = lab.show(cell("Lost"))
    lab.wait("w.graded")
    mark_while(evicted, shader("step(d, 0.1)"))
    assert lab.value("w.passed, w.score") == (False, 0.77)
    mark_while(evicted, looping)
    assert lab.value("w.passed")

    rest(lab.page)
    mark_while("probes.hang()", looping.replace("i < 2", "i < 3"))
    assert lab.value("w.passed, 'loop that never ends' in w.feedback") == (False, True)
    picture.expect([0, 0, 0], at=(1 / 6, 0.5))
    lab.run("w.source = w.solution")
    lab.wait("w.passed")


def test_working_through_an_exercise(lab, tmp_path):
    markup = "<img src=x onerror='window.injected = 1'>"
    picture = lab.show(cell(f"Draw a `disc` {markup}", f", {['First ' + markup, 'Second']}, name='My disc'"))
    page, widget = lab.page, picture.widget
    for x, grey in ((1 / 6, 64), (1 / 2, 255)):
        picture.expect([grey] * 3, at=(x, 0.5))
    assert picture.at(5 / 6, 0.5).max() > 200
    assert widget.locator(".nbsky-prose").inner_text() == f"Draw a disc {markup}"

    assert "First" not in widget.inner_text() and page.get_by_label("The solution").count() == 0
    button(page, "Hint 1 of 2").click()
    assert widget.locator(".nbsky-help").first.inner_text() == f"Hint 1. First {markup}"
    button(page, "Show the solution").click()
    until(lambda: Editor(page, "The solution").text() == SOLUTION)
    assert widget.locator("img").count() == 0

    editor(page).fill(shader("oops"))
    button(page, "Hint 2 of 2").click(delay=600)  # The error arrives while the button is down.
    widget.get_by_text("Second").wait_for()
    widget.get_by_text("Your code, line 4").wait_for()
    lab.wait("[error.line for error in w.errors][:1] == [4]")
    picture.expect([64] * 3, at=(1 / 6, 0.5))  # The last code that compiled.

    editor(page).fill(ANSWER)
    passes(page)
    lab.wait(f"w.passed and w.score == 1 and w.source == {ANSWER!r}")
    until(lambda: picture.at(5 / 6, 0.5).max() == 0)
    assert lab.captured("w.capture(size=(300, 100))")[50, [50, 150, 250], 0].tolist() == [255, 255, 0]
    rest(page)

    with page.expect_download() as download:
        button(page, "Save to a file").click()
    assert download.value.suggested_filename == "my-disc.glsl"
    lab.run(f"w.save({str(tmp_path / 'python.glsl')!r})")
    files = [path.read_text().split("\n// nbsky-answer ") for path in (download.value.path(), tmp_path / "python.glsl")]
    assert files[0][0] == files[1][0] == ANSWER
    assert json.loads(files[0][1]) == json.loads(files[1][1])

    button(page, "Start again").click()
    lab.wait("w.source == w.starter and not w.passed")
    button(page, "Bring my code back").click()
    lab.wait("w.passed")


def test_the_difference_picture_shows_the_check_that_failed(exported):
    exercise = nbsky.Exercise.from_course("4.3")
    picture = exported(exercise)
    page = picture.page

    def lit():
        return (picture.pixels()[:, -picture.pixels().shape[1] // 3 + 2 :].max(axis=2) > 90).sum()

    # Right at the height of the pictures on screen, and at no other.
    editor(page).fill(exercise.solution.replace("2.0)) /", "0.01 * iResolution.y)) /"))
    page.get_by_text("The check that failed: 512").wait_for()
    until(lambda: lit() > 50)
    button(page, "Show the live pictures").click()
    until(lambda: lit() == 0)

    # Right at the first trial's height.
    editor(page).fill(exercise.solution.replace("2.0)) /", "iResolution.y / 160.0)) /"))
    page.get_by_text("not on a canvas of another size").wait_for()
    until(lambda: lit() > 50)


def test_the_pictures_share_the_pointer_and_the_sliders(lab):
    solution = shader("step(length(q), size)")
    picture = lab.show(f"w = nbsky.Exercise('Follow', {solution!r}, {solution!r}, width=600)\nw")
    picture.move(0.25, 0.3)
    until(lambda: picture.at(0.25, 0.3)[0] == picture.at(0.25 + 1 / 3, 0.3)[0] == 255)
    assert picture.at(0.25, 0.45)[0] == 0
    lab.run("w.uniforms.size = 0.2")
    until(lambda: picture.at(0.25, 0.45)[0] == picture.at(0.25 + 1 / 3, 0.45)[0] == 255)


def test_an_exported_exercise_marks_and_remembers_without_a_kernel(lab, exported, tmp_path):
    lab.run(f"""
        from nbsky.teaching import SkyboxAnatomy
        nbsky.Exercise.from_course("6.1").to_html({str(tmp_path / "exercise.html")!r})
        SkyboxAnatomy().to_html({str(tmp_path / "figure.html")!r})
    """)
    solution = lab.value("nbsky.teaching.course.exercise('6.1')['solution']")
    page = exported(tmp_path / "exercise.html").page
    page.locator(".nbsky-result[data-state=failed]").wait_for()
    editor(page).fill(solution)
    passes(page)
    page.reload()
    shows(page, solution)
    passes(page)
    with page.expect_download() as download:
        button(page, "Save to a file").click()
    assert download.value.path().read_text().startswith(solution)

    figure = exported(tmp_path / "figure.html")
    figure.control("method").get_by_text("one cube").click()
    figure.widget.get_by_text("1 draw call").wait_for()


def test_formulas_in_a_prompt_are_typeset_beside_jupyterlabs_own(lab):
    lab.show("from IPython.display import Math\ndisplay(Math('y^2'))\n" + cell("Draw $r < \\frac{1}{5}$, and $$x^2$$"))
    expect(lab.page.locator(".nbsky-prose mjx-container > svg")).to_have_count(2, timeout=30_000)
    expect(lab.page.locator(".jp-RenderedLatex mjx-container")).to_have_count(1, timeout=30_000)
