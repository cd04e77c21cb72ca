"""Pages for every reader: on a phone, with a screen reader, with reduced motion, in a sandbox and with no scripts."""

import json

import numpy as np
import pytest
import pythreejs as three
from playwright.sync_api import expect

import nbsky
from nbsky.cli import main
from nbsky.teaching import RevealStages, course, handin
from nbsky.widgets.base import still
from tests.browser.hosts import ROOT, until
from tests.browser.picture import WATCH_COLORS, Editor, Picture, difference, rest
from tests.output.shaders import GRADIENT

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
GRID = nbsky.Sky.grid().preview()


def swipe(page, start, end):
    session = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 8)):
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize(
    "make",
    [
        lambda: nbsky.Reveal(decay=1),
        lambda: nbsky.Skybox(GRID),
        lambda: nbsky.Shader(GRADIENT, geometry="sphere", paused=True),
    ],
    ids=["reveal", "sky", "mesh"],
)
def test_a_phone_scrolls_past_a_header_and_can_still_play_with_it(page_of, tmp_path, models, make):
    make().to_html(tmp_path / "header.html", fill=True)
    frame = '<iframe src="header.html" style="width: 100%; height: 100vh; border: 0"></iframe>'
    head = '<meta name="viewport" content="width=device-width"><body style="margin: 0; height: 3000px">'
    (tmp_path / "home.html").write_text(head + frame)
    page = page_of(tmp_path / "home.html", **PHONE)
    picture = Picture(page, within=page.frames[1])
    before = picture.pixels()
    swipe(page, (60, 200), (300, 300))
    until(lambda: difference(picture.pixels(), before) > 1)
    assert page.evaluate("scrollY") == 0
    swipe(page, (200, 400), (200, 100))
    until(lambda: page.evaluate("scrollY") > 200)


def test_a_sky_that_has_the_window_to_itself_takes_every_swipe(page_of, tmp_path, models):
    page = page_of(nbsky.Skybox(GRID).to_html(tmp_path / "sky.html", fill=True), **PHONE)
    picture = Picture(page)
    swipe(page, (200, 300), (200, 100))
    until(lambda: picture.readout("pitch") < -15)


def spinning_cube():
    box, cube = (
        nbsky.Skybox(GRID, position=(0, 0, 3)),
        three.Mesh(three.BoxBufferGeometry(), three.MeshNormalMaterial()),
    )
    track = three.NumberKeyframeTrack(".rotation[y]", times=[0, 4], values=[0, 6.283])
    box.add(three.AnimationAction(three.AnimationMixer(cube), three.AnimationClip(tracks=[track]), cube))
    return box


def touring():
    box = nbsky.Skybox(GRID)
    box.play([nbsky.Stop(90, 0), nbsky.Stop(-90, 0)], loop=True)
    return box


MOVING = {
    "shader": lambda: nbsky.Shader(GRADIENT),
    "autorotation": lambda: nbsky.Skybox(GRID, autorotate=30),
    "tour": touring,
    "animation": spinning_cube,
    "nebula": lambda: nbsky.Reveal(GRADIENT, show="hidden"),
    "exercise": lambda: nbsky.Exercise("", GRADIENT, GRADIENT),
    "figure": RevealStages,
}


@pytest.mark.parametrize("kind", MOVING)
def test_with_reduced_motion_nothing_plays_until_it_is_asked_to(exported, kind):
    widget = MOVING[kind]()
    widget.width, widget.height = 300, 100
    picture = exported(widget, reduced_motion="reduce")
    play = picture.widget.get_by_role("button", name="Play the animation")
    expect(play).to_be_visible()
    rest(picture.page)
    before = picture.pixels()
    play.press("Enter")
    until(lambda: difference(picture.pixels(), before) > 0.5)
    expect(play).to_be_hidden()


def test_with_reduced_motion_what_the_reader_does_still_works(exported):
    reveal = nbsky.Reveal(np.zeros((2, 2, 3), "uint8"), "white", decay=0.9, width=200, height=100)
    picture = exported(reveal, reduced_motion="reduce")
    picture.page.evaluate(WATCH_COLORS)  # The trail is gone within a second, so every frame is looked at.
    picture.move(0.5, 0.5)
    until(lambda: picture.page.evaluate("colors.some(([red]) => red < 250)"))
    picture.expect((255, 255, 255), 0)
    box = nbsky.Skybox(GRID, width=200, height=100)
    box.look_at(90, 0, duration=1000)
    picture = exported(box, reduced_motion="reduce")
    until(lambda: picture.readout("yaw") == 90)
    expect(picture.widget.get_by_role("button", name="Play the animation")).to_be_hidden()


def check_with_axe(page):
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({ iframes: false })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    faults = {(each["id"], node["failureSummary"]): node["html"][:150] for each in serious for node in each["nodes"]}
    assert not faults, "\n".join(f"{rule}: {html}\n{why}" for (rule, why), html in faults.items())


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_a_lesson_or_the_index(page_of, small_site, scheme):
    page = page_of(small_site / "1-pixels.html", color_scheme=scheme, reduced_motion="reduce")
    exercises = page.locator(".nbsky-exercise")
    Editor(exercises.nth(0), "Your code").fill(course.exercise("1.1")["solution"])
    Editor(exercises.nth(1), "Your code").fill("void mainImage(out vec4 color, in vec2 pixel) { oops; }")
    expect(exercises.nth(0)).to_contain_text("Passed")
    expect(exercises.nth(1)).to_contain_text("does not compile")
    for name in ("Inspect", "Hint 1", "Show the solution", "Hand in"):
        exercises.nth(2).get_by_role("button", name=name).click()
    Editor(exercises.nth(2), "Your code").click("uv.x")
    expect(exercises.nth(2).locator(".nbsky-legend")).to_be_visible()
    check_with_axe(page)
    page.goto((small_site / "index.html").as_uri())
    check_with_axe(page)


def test_axe_finds_nothing_serious_in_exports_or_the_gradebook(exported, page_of, tmp_path):
    box = touring()
    box.markers = [nbsky.Marker(0, 0, "Ahead")]
    box.layers = [
        nbsky.Layer(np.arange(32.0).reshape(4, 8), name="depth"),
        nbsky.Layer(np.eye(4, 8, dtype=int), reveal=True),
    ]
    shader = nbsky.Shader(f"uniform vec3 tint; // #ff8800\nuniform bool on;\n{GRADIENT}", editor=True)
    for widget in (box, nbsky.Reveal(), shader):
        picture = exported(widget, reduced_motion="reduce")
        rest(picture.page)
        check_with_axe(picture.page)

    dusk = nbsky.Exercise.from_course("1.1")
    for name, source in (("Ada", dusk.solution), ("Bob", f"{dusk.starter}\n// {'long ' * 99}"), ("Cy", "oops")):
        dusk.source = source
        dusk.save(tmp_path / f"class/{name}.glsl")
    (tmp_path / "class/Di.ipynb").write_text("{")
    assert main(["grade", str(tmp_path / "class"), "--csv", str(tmp_path / "marks.csv")]) == 0
    for scheme in ("light", "dark"):
        check_with_axe(page_of(tmp_path / "marks.html", color_scheme=scheme))


def test_under_jupyters_files_the_answers_can_be_copied(page_of, server, models):
    nbsky.Exercise.from_course("1.1").to_html(server.folder / "dusk.html")
    page = page_of(f"{server.url}/files/dusk.html?token={server.token}")
    exercise, solution = page.locator(".nbsky-exercise"), course.exercise("1.1")["solution"]
    Editor(exercise, "Your code").fill(solution)
    exercise.get_by_role("button", name="Save to a file").click()
    copied = exercise.get_by_label("exercise-1-1-dusk.glsl")
    expect(copied).to_be_visible()
    assert handin.parse(copied.input_value().encode(), "a.glsl").answers[0].source == solution

    exercise.get_by_role("button", name="Hand in").click()
    form = exercise.locator("form")
    form.get_by_label("Your name").fill("Ada")
    form.get_by_label("Your name").press("Enter")
    expect(form.get_by_role("button", name="Copy")).to_be_visible()
    form.get_by_role("button", name="Copy").click()
    expect(form.get_by_role("button", name="Copied")).to_be_visible()
    handed = json.loads(form.locator("textarea").input_value())["nbsky"]
    assert handed["student"] == "Ada" and [each["source"] for each in handed["answers"].values()] == [solution]


def test_a_page_with_no_scripts_says_why_it_is_still(page_of, small_site, tmp_path, models):
    for path in (small_site / "1-pixels.html", nbsky.Skybox(GRID).to_html(tmp_path / "sky.html", fill=True)):
        expect(page_of(path, java_script_enabled=False).get_by_text("scripts could not run")).to_be_in_viewport()
        assert "scripts could not run" not in page_of(path).inner_text("body")


@pytest.mark.parametrize("around", ["{}", '<div class="output_area"><div>{}</div></div>'])
def test_a_still_shows_in_any_markup(page_of, tmp_path, models, around):
    html = still.output(nbsky.Reveal()._still(), ["id"])["text/html"]
    (tmp_path / "page.html").write_text(around.format(html))
    expect(page_of(tmp_path / "page.html").locator("img")).to_be_visible()
