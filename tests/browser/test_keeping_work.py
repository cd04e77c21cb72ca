"""What is typed is in the saved notebook, and comes back."""

import json
import shutil

from playwright.sync_api import expect

import nbsky
from nbsky.teaching import handin
from tests.browser.hosts import until
from tests.browser.picture import Editor
from tests.browser.test_exercise import ANSWER, SOLUTION, STARTER, button, cell, editor, passes, shows

RED = "void mainImage(out vec4 color, in vec2 pixel) {\n    color = vec4(1, 0, 0, 1);\n}"
GREEN, BLUE = RED.replace("1, 0, 0", "0, 1, 0"), RED.replace("1, 0, 0", "0, 0, 1")


def saved(lab):
    def read():
        text = (lab.server.folder / lab.name).read_text()
        assert text.endswith("}\n")  # It may be half written.
        return json.loads(text)

    return until(read)


def test_a_shader_cells_edits_go_into_it_and_errors_count_its_lines(lab):
    picture = lab.show(f"%%shader s editor=True, height=120\n{RED}")
    picture.editor().fill(GREEN)
    picture.editor().content.press("Control+s")
    until(lambda: "".join(saved(lab)["cells"][0]["source"]) == f"%%shader s editor=True, height=120\n{GREEN}")
    assert "nbsky" not in saved(lab)["metadata"]
    lab.run_all()
    lab.picture().expect([0, 255, 0])
    assert lab.picture().messages.text_content() == ""

    lab.picture().editor().fill(RED.replace("1, 0, 0, 1", "nope"))
    expect(lab.picture().messages).to_contain_text("Image, line 3 'nope'")
    expect(lab.page.locator(".cm-lintRange-error")).to_contain_text("nope")
    lab.wait("[error.line for error in s.errors][:1] == [3]")

    # What has been typed into the cell itself since it ran is not written over.
    by_hand = f"%%shader s editor=True, height=120\n{BLUE}"
    shared = "jupyterapp.shell.currentWidget.content.model.sharedModel.cells[0]"
    lab.page.evaluate(f"(text) => {shared}.setSource(text)", by_hand)
    lab.picture().editor().fill(GREEN)
    lab.picture().expect([0, 255, 0])
    assert lab.page.evaluate(f"{shared}.getSource()") == by_hand


def test_a_duplicated_cell_takes_its_own_edits_and_opened_code_can_be_undone_after_a_run(lab, tmp_path):
    def cells():
        shared = "jupyterapp.shell.currentWidget.content.model.sharedModel.cells"
        return [text.partition("\n")[2] for text in lab.page.evaluate(f"{shared}.map((cell) => cell.getSource())")]

    lab.show(f"%%shader editor=True, height=120\n{RED}")
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    lab.command("notebook:duplicate-below")
    lab.picture(1).editor().fill(GREEN)
    until(lambda: cells()[:2] == [RED, GREEN])

    lab.run_all()
    lab.picture(1).expect([0, 255, 0])
    lab.picture(0).expect([255, 0, 0])
    assert lab.picture(0).messages.text_content() == ""
    (tmp_path / "blue.glsl").write_text(BLUE)
    lab.page.locator(".nbsky input[type=file]").nth(1).set_input_files(tmp_path / "blue.glsl")
    until(lambda: cells()[:2] == [RED, BLUE])
    lab.run_all()
    lab.picture(1).expect([0, 0, 255])
    lab.page.locator(".nbsky").nth(1).get_by_role("button", name="Bring my code back").click()
    until(lambda: cells()[:2] == [RED, GREEN])


def test_another_shaders_edits_are_offered_back(lab):
    picture = lab.show(f"s = nbsky.Shader({RED!r}, editor=True, height=120)\ns")
    picture.editor().fill(GREEN)
    lab.command("docmanager:save")
    assert [each["source"]["image"] for each in saved(lab)["metadata"]["nbsky"]["shaders"].values()] == [GREEN]
    shared = "jupyterapp.shell.currentWidget.content.model.sharedModel.cells[0]"
    lab.page.evaluate(f"(text) => {shared}.setSource(text)", f"s = nbsky.Shader({BLUE!r}, height=120)\ns")
    lab.run_all()
    lab.picture().expect([0, 0, 255])
    button(lab.page, "Bring them back").click()
    lab.picture().expect([0, 255, 0])
    lab.wait(f"s.source == {GREEN!r}")

    lab.run_all()
    button(lab.page, "Discard them").click()
    lab.run_all()
    lab.picture().expect([0, 0, 255])
    assert lab.picture().messages.text_content() == ""


def test_loaded_and_discarded_code_outlasts_a_rerun(lab, tmp_path):
    page = lab.page
    (tmp_path / "solution.glsl").write_text(SOLUTION)
    lab.show(cell("Aside"))
    editor(page).fill(ANSWER)
    button(page, "Start again").click()
    lab.run_all()
    shows(page, STARTER)
    button(page, "Bring my code back").click()
    shows(page, ANSWER)

    lab.wait(f"w.source == {ANSWER!r}")
    lab.run(f"w.load({str(tmp_path / 'solution.glsl')!r})")
    shows(page, SOLUTION)
    lab.run("nbsky.Exercise._drafts.clear(); nbsky.Exercise._entries.clear()")  # As a restart does.
    lab.run_all()
    shows(page, SOLUTION)
    button(page, "Bring my code back").click()
    shows(page, ANSWER)

    # A teacher who has solved it marks an untouched file.
    (tmp_path / "untouched.glsl").write_text(STARTER)
    lab.run("nbsky.Exercise._drafts.clear(); nbsky.Exercise._entries.clear()")
    lab.run(f"{cell('Aside').splitlines()[0]}\nw.load({str(tmp_path / 'untouched.glsl')!r})")
    lab.wait("w.graded")
    assert lab.value("w.source, w.score") == (STARTER, 0)
    lab.run_all()
    shows(page, ANSWER)

    shared = "jupyterapp.shell.currentWidget.content.model.sharedModel.cells[0]"
    page.evaluate(f"(text) => {shared}.setSource(text)", cell("Reworded"))
    lab.run_all()
    page.get_by_text("Reworded", exact=True).wait_for()
    shows(page, ANSWER)


def test_edits_outlast_a_reload_and_a_restart_and_travel_with_their_notebook(open_lab, server):
    lab = open_lab("edits.ipynb")
    page, code = lab.page, f"import nbsky\n{cell('Keep')}"
    lab.show(code)
    editor(page).fill(ANSWER)
    lab.wait("w.passed")
    lab.show(f"{code}\nassert w.source == {ANSWER!r}\nw")
    shows(page, ANSWER)

    # Typed in the last moment before the page goes, and never saved.
    lab.set_cells(code)
    lab.run_all()
    shows(page, ANSWER)
    lab.command("docmanager:save")
    latest = f"{ANSWER} // latest"
    editor(page).fill(latest)
    lab.reload(save=False)
    shows(page, latest)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.run("import base64, pickle")
    lab.show(code)
    shows(page, latest)
    lab.wait(f"w.passed and w.source == {latest!r}")

    button(page, "Hand in").click()
    page.get_by_label("Your name").fill("Zoë O'Neill")
    with page.expect_download() as download:
        page.get_by_label("Your name").press("Enter")
    assert download.value.suggested_filename == "zoë-o-neill-edits.nbsky.json"
    lab.command("docmanager:save")
    for file in (download.value.path(), server.folder / "edits.ipynb"):
        handed = handin.read(file)
        assert (handed.student, [answer.source for answer in handed.answers]) == ("Zoë O'Neill", [latest])

    shutil.copy(server.folder / "edits.ipynb", server.folder / "renamed.ipynb")
    elsewhere = open_lab("renamed.ipynb")
    elsewhere.run_all()
    shows(elsewhere.page, latest)


def test_drafts_stay_in_their_notebook_and_with_their_user(lab):
    lab.show(cell("Own"))
    editor(lab.page).fill(ANSWER)
    lab.wait("w.passed")
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.model.deleteMetadata('nbsky')")
    for setting, prompt, expected in (
        ("JPY_SESSION_NAME", "Own", STARTER),
        ("JUPYTERHUB_USER", "Own", STARTER),
        ("UNRELATED", "Other", STARTER),
        ("UNRELATED", "Own", ANSWER),
    ):
        lab.run("import os; from unittest import mock; nbsky.Exercise._drafts.clear(); nbsky.Exercise._entries.clear()")
        lab.run(f"with mock.patch.dict(os.environ, {setting}='other'): {cell(prompt).splitlines()[0]}")
        lab.wait("w.graded")
        assert lab.value("w.source") == expected


def test_a_released_draft_and_answer_file_open_after_rewording(exported, tmp_path):
    before = nbsky.Exercise("Old words", STARTER, SOLUTION)
    path = nbsky.Exercise("New words", STARTER, SOLUTION).to_html(tmp_path / "page.html")
    draft = json.dumps({"version": 1, "source": ANSWER, "time": 5})
    store = f"localStorage.setItem('nbsky-draft {path} {before._key}', {json.dumps(draft)})"
    picture = exported(path, script=store)
    page = picture.page
    shows(page, ANSWER)
    passes(page)

    facts = {"version": 1, "name": "Another", "exercise": "0123", "score": 1, "passed": True}
    (tmp_path / "other.glsl").write_text(f"{SOLUTION}\n// nbsky-answer {json.dumps(facts)}\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "other.glsl")
    expect(picture.messages).to_contain_text("other.glsl answers Another, not this one.")
    before.source = SOLUTION
    page.locator("input[type=file]").set_input_files(before.save(tmp_path / "own.glsl"))
    until(lambda: Editor(page, "Your code").text() == SOLUTION)


def test_a_browser_that_keeps_nothing_says_so_and_loses_nothing_meanwhile(exported):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('forbidden'); }})"
    page = exported(nbsky.Exercise("Match", STARTER, SOLUTION), script=forbid).page
    editor(page).fill(ANSWER)
    page.get_by_text("will not keep your edits").wait_for()
    button(page, "Start again").click()
    button(page, "Bring my code back").click()
    shows(page, ANSWER)
