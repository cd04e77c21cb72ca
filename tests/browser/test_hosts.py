"""Notebooks other than JupyterLab. In each, every kind of traffic crosses in both directions."""

import textwrap

import pytest

from tests.browser.gestures import drags_and_slides, paints
from tests.browser.hosts import ROOT, Server, new_page, until
from tests.browser.lab import Lab
from tests.browser.picture import Picture
from tests.environments import Environment

COLAB = """anywidget==0.9.21 ipyevents==2.0.4 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 traitlets==5.7.1
    numpy==2.1.3 pillow==11.3.0 jupyter_client==7.4.9 notebook==6.5.7 widgetsnbextension==3.6.10"""

#: A click captures the sky, and the capture's middle pixel becomes the reveal's base.
CELLS = (
    """
    import nbsky, pythreejs as three
    reveal = nbsky.Reveal(width=300, height=100, decay=1)
    reveal
    """,
    """
    box = nbsky.Skybox(nbsky.Sky.grid(), width=300, height=100, position=(0, 0, 3))
    box.add(three.Mesh(three.BoxBufferGeometry(), three.MeshBasicMaterial(color="#f0f")))
    def paint(shot): reveal.base = tuple(shot.result()[300, 400].tolist())
    box.on_click(lambda click: box.capture(size=(800, 600)).add_done_callback(paint))
    box
    """,
    """
    shader = nbsky.Shader("void main() { gl_FragColor = vec4(1); }", height=100, editor=True)
    shader.observe(lambda change: setattr(box, "exposure", -len(change.new)), "errors")
    shader
    """,
)
CELLS = tuple(textwrap.dedent(cell).strip() for cell in CELLS)


@pytest.fixture
def page(browser):
    page = new_page(browser, viewport={"width": 1100, "height": 1500})
    yield page
    page.context.close()
    assert not [error for error in page.errors if "blob:" in error]


def everything_works(page):
    until(lambda: page.locator(".nbsky-drawn").count() == 3, timeout=60)
    reveal, sky, shader = (Picture(page, index) for index in range(3))
    paints(reveal)
    sky.expect((255, 0, 255), 0, at=(0.5, 0.5))
    sky.click(0.1, 0.1)
    reveal.expect((255, 0, 255), 0, at=(0.02, 0.02))
    drags_and_slides(sky)
    shader.editor().fill("void main() { gl_FragColor = vec4(nope); }")
    until(lambda: sky.readout("exposure") == -1)
    assert page.locator(".nbsky-still:visible").count() == 0


def test_notebook_7(server, page):
    server.write_notebook("classic.ipynb", *CELLS)
    page.goto(f"{server.url}/notebooks/classic.ipynb?token={server.token}")
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for(state="attached", timeout=120_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    everything_works(page)


def test_voila(server, page, tmp_path):
    server.write_notebook("app.ipynb", *CELLS)
    with Server(tmp_path, "voila", str(server.folder / "app.ipynb")) as voila:
        page.goto(voila.url, timeout=120_000)
        everything_works(page)


def test_marimo(page, tmp_path):
    cells = "".join(f"@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n    return\n\n" for cell in CELLS)
    (tmp_path / "app.py").write_text(f"import marimo\napp = marimo.App()\n\n{cells}")
    with Server(tmp_path, "marimo", "run", "app.py") as marimo:
        page.goto(marimo.url)
        everything_works(page)


def test_colabs_versions_in_notebook_6_with_none_upgraded(wheel, page, tmp_path):
    colab = Environment(tmp_path / "venv")
    colab.pip("install", *COLAB.split())
    before = colab.packages()
    colab.pip("install", wheel)
    assert before < colab.packages()
    assert not any(name.startswith("jupyterlab==") for name in colab.packages())
    with Server(tmp_path, "notebook", python=colab.python) as classic:
        classic.write_notebook("colab.ipynb", *CELLS)
        # Notebook 6 first asks the kernel for its widgets, in two ways, and drops any that are shown meanwhile.
        with page.expect_console_message(lambda message: "fallback to fetching" in message.text, timeout=90_000):
            page.goto(f"{classic.url}/notebooks/colab.ipynb?token={classic.token}")
        page.evaluate("new Promise((resolve) => Jupyter.notebook.kernel.kernel_info(resolve))")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        everything_works(page)


@pytest.mark.slow
def test_the_lowest_jupyterlab_that_is_allowed(wheel, page, tmp_path):
    lowest = Environment(tmp_path / "venv")
    options = ["--resolution=lowest-direct", "--only-binary=:all:", "--extra=demo"]
    lowest.pip("install", *options, "-r", ROOT / "pyproject.toml")
    lowest.pip("install", wheel)
    with Server(tmp_path, python=lowest.python) as server:
        lab = Lab(server, page, "lowest.ipynb")
        lab.show(*CELLS)
        everything_works(page)
