"""The sliders, switches and buttons under a picture, and the keys that a widget shares with its notebook."""

import json

import numpy as np
import pytest
import pythreejs as three
from playwright.sync_api import expect

from nbsky import Exercise, Reveal, Shader, Skybox
from nbsky.teaching import RevealStages, ShadowMap, SkyboxAnatomy
from tests.browser.hosts import until

SKY = np.zeros((8, 16, 3), "uint8")
SHADER = """uniform float speed; // 1 in [0, 5]
uniform vec4 ink; // #ff8800
uniform bool on;
void mainImage(out vec4 c, vec2 p) { c = vec4(speed / 10., ink.g * float(on), 0, 1); }"""
SCENE = """w = nbsky.Skybox(np.zeros((8, 16, 3), "uint8"), height=80, position=(0, 0, 3))
w.add(three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial()))
runs = globals().get("runs", 0) + 1
w"""


def scene():
    box = Skybox(SKY, height=60)
    box.add(three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial()))
    return box


def pressed(control):
    return control.locator("[aria-pressed=true]").all_text_contents()


@pytest.mark.parametrize(
    ("make", "label"), [(Reveal, "show"), (scene, "navigation"), (lambda: SkyboxAnatomy(SKY), "scale")]
)
def test_only_the_clicked_choice_is_highlighted(exported, make, label):
    picture = exported(make())
    control = picture.control(label)
    for button in reversed(control.get_by_role("button").all()):
        button.click()
        picture.page.mouse.move(0, 0)
        assert pressed(control) == [button.inner_text()]
        fills = control.get_by_role("button").evaluate_all(
            "(all) => all.map((b) => getComputedStyle(b).backgroundColor)"
        )
        assert fills.count("rgba(0, 0, 0, 0)") == len(fills) - 1


def test_controls_show_the_values_in_use(lab):
    lab.show(f"""
        box = nbsky.Skybox(np.zeros((8, 16, 3), "uint8"), projection="fisheye", fov=249, height=30)
        reveal, shader = nbsky.Reveal(decay=0.5, height=30), nbsky.Shader({SHADER!r}, height=30)
        ipywidgets.VBox([box, reveal, shader])
    """)
    box, reveal, shader = map(lab.picture, range(3))
    assert (box.readout("fov"), reveal.readout("decay")) == (249, 0.5)
    lab.run("shader.uniforms.speed = 9")
    shader.expect((230, 0, 0))
    assert shader.readout("speed") == lab.value("shader.uniforms.speed") == 9

    lab.run("reveal.decay = 0.94; heard = []; reveal.observe(lambda change: heard.append(change.new), 'decay')")
    until(lambda: reveal.readout("decay") == 0.94)
    for step in range(941, 961):
        reveal.widget.get_by_role("slider", name="decay").press("ArrowRight")
        lab.wait(f"reveal.decay == 0.{step}")
    assert all(len(repr(value)) <= 5 for value in lab.value("heard"))


def test_a_typed_value_may_pass_the_track_but_not_the_traits_limit(exported):
    picture = exported(Reveal(height=30))
    box = picture.widget.get_by_label("decay value")
    for typed, shown in (("0,25", 0.25), ("7", 1), ("nonsense", 1)):
        box.fill(typed)
        box.press("Enter")
        assert picture.readout("decay") == shown


@pytest.mark.parametrize(
    "make",
    [
        scene,
        Reveal,
        lambda: Shader(SHADER, buffers={"A": SHADER}, editor=True),
        lambda: Exercise.from_course("2.1"),
        RevealStages,
        ShadowMap,
    ],
)
def test_tab_reaches_every_control_and_each_has_a_name(exported, make):
    picture = exported(make())
    page = picture.page
    if page.locator(".nbsky-exercise, .nbsky-code").count():  # The editor's bundle may come after the first frame.
        page.locator(".nbsky-work").wait_for()
    expect(page.locator(".nbsky-result[data-state=waiting]")).to_have_count(0)  # A mark may bring a button.
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    focusable = [node for node in nodes if any(each["name"] == "focusable" for each in node.get("properties", []))]
    unnamed = {node["role"]["value"] for node in focusable if not node["name"]["value"]}
    assert unnamed <= {"generic"}, "only CodeMirror's scroller, which Tab skips, needs no name"

    controls = picture.widget.locator(":is(button, input, select, canvas):enabled:visible")
    picture.widget.evaluate("(root) => root.addEventListener('focusin', ({ target }) => (target.reached = true))")
    for _ in range(len(focusable) + 3):
        if page.evaluate("document.activeElement.isContentEditable"):
            page.keyboard.press("Escape")
        page.keyboard.press("Tab")
    assert controls.evaluate_all("(all) => all.filter((each) => !each.reached).map((each) => each.outerHTML)") == []


def test_keys_work_every_kind_of_control_in_the_notebook(lab):
    picture = lab.show(SCENE)
    widget = picture.widget
    widget.get_by_role("slider", name="yaw", exact=True).press("ArrowRight")
    widget.get_by_role("checkbox", name="shadows").press("Space")
    widget.get_by_role("button", name="orbit").press("Enter")
    widget.get_by_role("combobox", name="projection").press("ArrowDown")
    lab.wait("(w.shadows, w.navigation, w.projection) == (False, 'orbit', 'fisheye')")
    widget.get_by_label("exposure value").fill("-2")
    lab.page.keyboard.press("Enter")
    lab.wait("w.exposure == -2")


def test_a_focused_widget_lets_the_notebook_save_and_run_and_nothing_else(lab):
    lab.run("runs = 0")
    picture, keyboard = lab.show(SCENE, "'second'"), lab.page.keyboard
    picture.control("navigation").get_by_role("button", name="walk").click()
    for key in "dd":
        keyboard.press(key)
    lab.wait("w.position[0] > 0")
    expect(lab.page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(2)

    for index, target in enumerate([picture.canvas, picture.widget.get_by_role("slider", name="fov")]):
        lab.page.evaluate("(n) => jupyterapp.shell.currentWidget.content.model.setMetadata('saves', n)", index)
        target.click()
        keyboard.press("Control+s")
        file = lab.server.folder / lab.name
        until(lambda: json.loads(file.read_text() or "{}").get("metadata", {}).get("saves") == index)  # noqa: B023
        expect(target).to_be_focused()

    picture.click(0.5, 0.5)
    keyboard.press("Shift+Enter")
    lab.wait("runs == 2")
