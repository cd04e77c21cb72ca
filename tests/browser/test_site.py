"""`nbsky site`, and the whole road from the course to a gradebook, in a browser with no network."""

import base64
import csv
import functools
import http.server
import io
import json
import shutil
import threading

import pytest
from PIL import Image
from playwright.sync_api import expect

from nbsky.cli import main
from nbsky.teaching import course
from tests.browser.firefox import PROGRAM, open_firefox
from tests.browser.hosts import ROOT, new_page, until
from tests.browser.picture import Editor, Picture
from tests.teaching.notebook_files import write_notebook

COURSE = ROOT / "notebooks" / "course"
RED = "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(1, 0, 0, 1); }"


@pytest.fixture
def offline(browser):
    """Opens a page in a browser of its own, which may ask only for files."""
    pages, requests = [], []

    def open_page(path, **options):
        pages.append(new_page(browser, offline=True, **options))
        pages[-1].on("request", lambda request: requests.append(request.url))
        pages[-1].on("requestfailed", lambda request: requests.append(f"failed {request.url}"))
        pages[-1].goto(path.as_uri())
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert not [error for page in pages for error in page.errors]
    assert not [url for url in requests if not url.startswith(("file:", "blob:", "data:"))]


def answer(page, index, source, state):
    exercise = page.locator(".nbsky-exercise").nth(index)
    Editor(exercise, "Your code").fill(source)
    Editor(exercise, "Your code").content.press("Shift+Enter")
    exercise.locator(f".nbsky-result[data-state={state}]").wait_for(timeout=90_000)


def hand_in(page, name, folder):
    page.locator("#hand-in").get_by_label("Your name").fill(name)
    with page.expect_download() as download:
        page.locator("#hand-in").get_by_role("button", name="Download my answers").click()
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def test_from_the_course_to_a_gradebook(offline, tmp_path, capsys):
    site, handed = tmp_path / "site", tmp_path / "handed in"
    assert main(["site", str(COURSE), str(site)]) == 0
    assert capsys.readouterr().err == ""
    assert {page.stem for page in site.glob("*.html")} == {"index", *(each.stem for each in COURSE.glob("*.ipynb"))}
    solution = {number: course.exercise(number)["solution"] for number in ("1.1", "1.2", "2.2")}

    page = offline(site / "index.html")
    expect(page.locator("#progress")).to_have_text(f"0 of {len(course.numbers())} passed")
    page.get_by_role("link", name="1.1: Dusk").click()
    answer(page, 1, solution["1.2"], "passed")
    answer(page, 0, solution["1.1"].replace("uv.y)", "0.5 * uv.y)"), "failed")
    expect(page.locator("#hand-in")).to_contain_text("not downloaded")
    hand_in(page, "=Bob", handed)
    page.locator("[rel=next]").click()
    answer(page, 1, solution["2.2"], "passed")

    # The stick is in another socket.
    page.goto(shutil.move(site, tmp_path / "E").joinpath("index.html").as_uri())
    expect(page.locator("#progress")).to_contain_text("2 of")
    expect(page.locator("[data-state=started]")).to_have_text("1.1: Dusk")
    expect(page.locator("#hand-in")).not_to_contain_text("not downloaded")
    whole = hand_in(page, "Zoë", handed)

    assert main(["grade", str(handed), "--csv", str(tmp_path / "marks.csv")]) == 0
    rows = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [(row["student"], row["exercise"], float(row["score"])) for row in rows] == [
        ("'=Bob", "1.1", 0.5),
        ("'=Bob", "1.2", 1),
        ("Zoë", "1.1", 0.5),
        ("Zoë", "1.2", 1),
        ("Zoë", "2.2", 1),
    ]

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget my work here").click()
    expect(page.locator("#progress")).to_contain_text("0 of")
    page.locator("#hand-in input[type=file]").set_input_files(whole)
    expect(page.get_by_label("Your name")).to_have_value("Zoë")
    expect(page.locator("#progress")).to_contain_text("2 of", timeout=90_000)
    page.get_by_role("link", name="2.2: A glow").click()
    expect(page.locator("#progress")).to_have_text("1 of 3 passed", timeout=90_000)


def test_any_notebook_from_any_static_host(browser, tmp_path, capsys):
    picture = io.BytesIO()
    Image.new("RGB", (7, 7)).save(picture, "PNG")
    plot = {"output_type": "display_data", "data": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    sky = "import nbsky\nsky = nbsky.Sky.grid().preview()"
    write_notebook(
        tmp_path / "notes" / "a #1.ipynb",
        "!# <b>One</b>\n\nHalf is $\\frac{a_1}{2}$.\n\n$$x_1 < y_1$$\n\n<script>window.ran = 1</script>\n\n"
        "\\begin{eqnarray}p &=& \\ce{H2O}\\end{eqnarray}\n\n"
        "![dot](dot.png) [On](b.ipynb)",
        sky,
        f"%%shader height=60\n{RED}",
        ("import missing_library", {"outputs": [plot, {"output_type": "stream", "text": ["<saved>"]}]}),
        "print(6 * 7)",
        ("secret = 1", {"metadata": {"tags": ["remove-cell"]}}),
        "import ipywidgets as w\nboxes = [nbsky.Skybox(sky, height=80) for _ in 'ab']\nnbsky.link_cameras(*boxes)\n"
        "turn = w.FloatSlider(max=90, description='turn')\nw.jslink((turn, 'value'), (boxes[0], 'yaw'))\n"
        "w.VBox([w.HBox(boxes), turn, w.Button()])",
    )
    write_notebook(tmp_path / "notes" / "b.ipynb", sky, "nbsky.Skybox(sky)")
    (tmp_path / "notes" / "dot.png").write_bytes(picture.getvalue())
    site = tmp_path / "www" / "deep"
    assert main(["site", str(tmp_path / "notes"), str(site)]) == 0
    assert "missing_library" in capsys.readouterr().err
    shared = [set(json.loads(text.split('id="nbsky-site">')[1].split("</script>")[0])["files"].values())
              for text in (site.joinpath(name).read_text() for name in ("a #1.html", "b.html"))]  # fmt: skip
    assert shared[1] and shared[1] < shared[0]

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = new_page(browser, viewport={"width": 375, "height": 2400})
        page.goto(f"http://127.0.0.1:{server.server_port}/deep/")
        page.get_by_role("button", name="Dark mode").click()
        page.get_by_role("link", name="One", exact=True).click()
        expect(page.locator("mjx-container > svg")).to_have_count(3)
        expect(page.locator("[data-mjx-error]")).to_have_count(0)
        text = page.locator("main").inner_text()
        assert all(words in text for words in ("import missing_library", "<saved>", "42", "needs Python"))
        assert "secret" not in page.content() and page.evaluate("window.ran") is None
        until(lambda: page.evaluate("[...document.images].map((image) => image.naturalWidth)") == [7, 7])
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 22, 27)"

        Picture(page).editor().fill(RED.replace("1, 0, 0", "0, 1, 0"))
        page.reload()
        Picture(page).expect([0, 255, 0])
        Picture(page, 2)
        page.get_by_role("slider", name="turn").fill("40")
        until(lambda: Picture(page, 2).readout("yaw") == 40)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.get_by_role("link", name="On", exact=True).click()
        Picture(page)
        assert not page.errors
        page.context.close()
        server.shutdown()


def test_two_students_on_one_computer_and_a_solution_that_stays_off_the_page(offline, tmp_path, capsys):
    black, grey = (RED.replace("1, 0, 0", f"vec3({level})") for level in ("0.0", "0.4321"))
    cells = [f"starter = {black!r}", "solution = starter.replace('0.0', '0.4321')", "print(solution)", "import nbsky"]
    cells += [f"nbsky.Exercise('Paint it', starter, solution, name={name!r})" for name in "AB"]
    assert main(["site", str(write_notebook(tmp_path / "a.ipynb", *cells)), str(tmp_path / "site")]) == 0
    assert "without cell 2's code" in capsys.readouterr().out
    lesson = offline(tmp_path / "site/a.html")
    assert "starter =" in lesson.locator("main").inner_text() and "4321" not in lesson.locator("main").inner_text()

    def another(name):
        page = lesson.context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto((tmp_path / "site" / name).as_uri())
        return page

    def sources(file):
        return {each["name"]: each["source"] for each in json.loads(file.read_text())["nbsky"]["answers"].values()}

    def editor():
        return Editor(lesson.locator(".nbsky-exercise").first, "Your code")

    answer(lesson, 0, RED, "failed")
    older = hand_in(lesson, "Ada", tmp_path / "older")
    second = another("a.html")
    answer(second, 0, grey, "passed")
    answer(second, 1, RED, "failed")
    second.close()
    lesson.get_by_role("button", name="Hand in").first.click()
    with lesson.expect_download() as download:
        lesson.get_by_role("button", name="Download my answers").first.click()
    newer = hand_in(lesson, "Ada", tmp_path / "newer")
    assert download.value.path().read_text() == newer.read_text() and sources(newer) == {"A": grey, "B": RED}

    index = another("index.html")
    index.locator("#hand-in input[type=file]").set_input_files(older)
    expect(index.locator("#hand-in")).to_contain_text("newer code, which stays")
    (tmp_path / "cy.json").write_text(older.read_text().replace("Ada", "Cy"))
    index.locator("#hand-in input[type=file]").set_input_files(tmp_path / "cy.json")
    expect(index.locator("#hand-in")).to_contain_text("2 answers by Ada")
    assert sources(hand_in(index, "Cy", tmp_path)) == {"A": RED}
    expect(editor().content).to_have_text(RED)

    index.get_by_role("button", name="Forget my work here").click()
    expect(editor().content).to_have_text(black)
    index.get_by_role("button", name="Switch to them").click()
    expect(index.locator("#progress")).to_have_text("1 of 2 passed")
    assert hand_in(index, "Ada", tmp_path).read_text() == newer.read_text()

    write_notebook(tmp_path / "a.ipynb", f"import nbsky\nnbsky.Exercise('Paint it', {black!r}, {black!r} + ' ')")
    assert main(["site", str(tmp_path / "a.ipynb"), str(tmp_path / "site")]) == 1
    assert "starter already passes" in capsys.readouterr().err


def test_a_site_replaces_only_its_own_files(tmp_path, capsys):
    notebook = write_notebook(tmp_path / "notes" / "a.ipynb", "!$x$", f"open({str(tmp_path / 'ran')!r}, 'w')")
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("A home page")
    assert main(["site", str(notebook), str(site)]) == 1
    assert "--overwrite" in capsys.readouterr().err and [file.name for file in site.iterdir()] == ["index.html"]
    assert main(["site", str(notebook), str(site), "--overwrite"]) == 0
    before = set(site.rglob("*"))
    assert main(["site", str(write_notebook(notebook, "!No formula")), str(site)]) == 0
    assert len(before - set(site.rglob("*"))) == 1 and not (tmp_path / "ran").exists()
    notebook.write_text("{")
    assert main(["site", str(notebook), str(site)]) == 1
    assert "damaged" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not (PROGRAM and shutil.which("xvfb-run")), reason="Needs Firefox and Xvfb.")
def test_firefox_gathers_the_work_of_each_file_on_a_disk(tmp_path):
    assert main(["site", str(COURSE / "1-pixels.ipynb"), str(tmp_path)]) == 0
    with open_firefox() as firefox:

        def visit(name, progress):
            firefox.open((tmp_path / name).as_uri())
            shows(progress)

        def shows(progress):
            until(lambda: firefox.evaluate("document.getElementById('progress').textContent") == progress, timeout=90)

        visit("1-pixels.html", "0 of 3 passed")
        content = "document.querySelector('.nbsky-exercise .cm-content')"
        until(lambda: firefox.evaluate(f"!!{content}"))
        view = f"({content}.cmTile ?? {content}.cmView).view"
        changes = f"{{from: 0, to: {view}.state.doc.length, insert: {json.dumps(course.exercise('1.1')['solution'])}}}"
        firefox.evaluate(f"{view}.dispatch({{changes: {changes}}})")
        shows("1 of 3 passed")
        visit("index.html", "1 of 3 passed")
