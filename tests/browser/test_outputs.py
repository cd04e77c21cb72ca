"""A widget's output: inside other widgets, in a saved notebook, and under nbconvert."""

import json
import sys

import pytest

from nbsky import Sky
from tests.browser.hosts import until
from tests.browser.picture import difference, rest
from tests.environments import call

BLUE = "nbsky.Reveal(base='blue', height=40, controls=False)"
STILLS = ".nbsky-still:visible"


@pytest.mark.parametrize(
    "code",
    [
        f"@ipywidgets.interact(level=(0, 9))\ndef show(level): print('words'); return {BLUE}",
        f"out = ipywidgets.Output()\nwith out: print('words'); display({BLUE})\ndisplay(ipywidgets.IntSlider(), out)",
    ],
    ids=["interact", "Output"],
)
def test_a_widget_inside_another_output_hides_nothing(lab, code):
    picture = lab.show(code)
    picture.expect((0, 0, 255), 0)
    assert picture.canvas.is_visible() and lab.page.locator(".jp-OutputArea .widget-slider").is_visible()
    assert lab.page.locator(".jp-OutputArea").get_by_text("words").is_visible()
    assert lab.page.locator(STILLS).count() == 0


def test_plain_output_around_a_widget_stays(lab):
    lab.show(f"print('before'); display({BLUE}); print('after')")
    assert lab.page.locator(".jp-OutputArea").first.inner_text().split() == ["before", "after"]


def reopen_without_its_kernel(lab):
    lab.command("docmanager:save")
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.reload(save=False)


def test_without_saved_state_a_reopened_notebook_shows_only_the_still(open_lab):
    lab = open_lab("stills.ipynb")
    lab.show(f"import nbsky; {BLUE}")
    reopen_without_its_kernel(lab)
    until(lambda: "model not found" in lab.page.locator(".jp-OutputArea").first.text_content())
    assert lab.page.locator(".jp-OutputArea").first.inner_text().strip() == ""
    assert lab.page.locator(STILLS).count() == 1


def test_with_save_widget_state_a_reopened_notebook_is_live_and_reruns(open_lab):
    lab = open_lab("state.ipynb")
    lab.show("import nbsky; nbsky.Skybox(nbsky.Sky.grid(), yaw=40, width=320, height=200)")
    lab.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")
    try:
        until(
            lambda: lab.page.evaluate(
                "jupyterapp.commands.isToggled('@jupyter-widgets/jupyterlab-manager:saveWidgetState')"
            )
        )
        reopen_without_its_kernel(lab)
        assert "widgets" in json.loads((lab.server.folder / lab.name).read_text())["metadata"]
        expected = Sky.grid().view(yaw=40, size=(320, 200))
        lab.picture().expect(expected, 3)
        lab.picture().drag((0.8, 0.5), (0.3, 0.5))
        until(lambda: difference(lab.picture().pixels(), expected) > 5)
        lab.run_all()
        until(lambda: difference(lab.picture().pixels(), expected) < 3)

        # Saved after a reload, before any detail has come back.
        lab.run("""
            from nbsky.widgets.transport.shared import Blob
            for blob in Blob._by_id.values():
                if getattr(blob, "detail", 0): blob._msg_callbacks.callbacks.clear(); blob.send_parts = len
        """)
        lab.reload()
        lab.picture().expect(expected, 8)
        reopen_without_its_kernel(lab)
        lab.picture().expect(expected, 8)
        rest(lab.page)
        assert not lab.picture().widget.locator(".nbsky-messages").inner_text()
    finally:
        lab.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState")


def test_nbconvert_keeps_the_whole_sky(open_lab, server):
    stripes = "np.tile(np.arange(4096) % 8 // 4 * 255, (2048, 1)).astype('uint8')"
    cell = f"import numpy as np, nbsky; nbsky.Skybox({stripes}, fov=8, width=200, height=100)"
    server.write_notebook("converted.ipynb", cell)
    path = server.folder / "converted.ipynb"
    call(sys.executable, "-m", "nbconvert", "--execute", "--to=notebook", "--inplace", path)
    lab = open_lab(path.name)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:trust')")
    lab.page.locator(".jp-Dialog .jp-mod-accept").click()
    until(lambda: lab.picture().pixels().std() > 100, what="only the preview was saved")
