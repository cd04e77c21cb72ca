"""Every notebook runs in JupyterLab and draws. tests/output/test_course_marks.py marks the exercises."""

import json
from collections import Counter

import pytest

from tests.browser.hosts import ROOT, until
from tests.browser.lab import PRELUDE
from tests.browser.picture import Picture

NOTEBOOKS = sorted(path for path in (ROOT / "notebooks").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)
#: What a notebook has a picture say on purpose.
MESSAGES = {"layers": "Bad seam: right is mirrored horizontally."}
MODEL = "jupyterapp.shell.currentWidget.content.model"
VIEW = "application/vnd.jupyter.widget-view+json"

COUNT = """
from nbsky.widgets.base.picture import PictureWidget
widgets = ipywidgets.widgets.widget._instances
def pictures_in(widget):
    return isinstance(widget, PictureWidget) or sum(map(pictures_in, getattr(widget, "children", ())))
"""


@pytest.fixture
def lab(lab):
    """In a small window: a picture fills its cell, and many of these animate for as long as they are in sight."""
    usual = lab.page.viewport_size
    lab.page.set_viewport_size({"width": 600, "height": 560})
    yield lab
    lab.page.set_viewport_size(usual)


def run_notebook(lab, path):
    """Run it in the shared page and kernel, with no names left from earlier tests. Returns its cells."""
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    cells = [{"cell_type": cell["cell_type"], "source": "".join(cell["source"])} for cell in cells]
    lab.set_cells("")
    lab.page.evaluate(f"(cells) => {{ {MODEL}.sharedModel.insertCells(0, cells); }}", cells)
    lab.command("notebook:hide-all-cell-outputs")
    lab.run("%reset -f")
    try:
        lab.run_all()
    finally:
        lab.run(PRELUDE)
    return lab.page.evaluate(f"{MODEL}.toJSON().cells")


def look_at(lab, cell, index, on_purpose):
    host = lab.cell(cell).locator(".nbsky-picture").nth(index)

    def drawn():
        if not host.is_visible():
            lab.scroll_to(cell, "end")
            return False
        host.evaluate("(host) => host.scrollIntoView({block: 'center'})")
        return "nbsky-drawn" in host.get_attribute("class")

    until(drawn, timeout=60, what=f"cell {cell} never drew")
    picture = Picture(lab.page, within=host.locator(".."))
    assert picture.messages.text_content() in ("", on_purpose)
    until(lambda: picture.pixels().max() > 30, what=f"cell {cell} stayed black")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(lab, path):
    cells = run_notebook(lab, path)
    outputs = [(index, output) for index, cell in enumerate(cells) for output in cell.get("outputs", [])]
    assert not [output["text"] for _, output in outputs if output.get("name") == "stderr"]
    assert all(cell["execution_count"] for cell in cells if cell["cell_type"] == "code" and cell["source"])
    lab.run(COUNT)

    shown = [(index, output["data"][VIEW]["model_id"]) for index, output in outputs if VIEW in output.get("data", {})]
    counts = Counter()
    for cell, key in shown:
        counts[cell] += lab.value(f"pictures_in(widgets.get({key!r}))")
    assert counts.total()
    lab.command("notebook:show-all-cell-outputs")
    for cell, count in counts.items():
        for index in range(count):
            look_at(lab, cell, index, MESSAGES.get(path.stem, ""))
    assert not lab.value("[each.errors for each in widgets.values() if isinstance(each, nbsky.Shader) and each.errors]")
    assert not lab.page.errors
