"""Runs every example in the README and the manual as a reader would: in order, each page in a notebook of its own.

To check one page: pytest "tests/manual/test_examples.py::test_page[docs/skybox.md]"
"""

import functools
import glob
import shlex
import shutil
import time
import urllib.request
from pathlib import Path

import numpy as np
import pytest

import nbsky
from docs.generator.examples import examples_in
from nbsky import cli
from nbsky.cli import demo
from nbsky.output import film
from nbsky.teaching import notebooks
from nbsky.widgets.base.picture import PictureWidget
from tests.manual.samples import write_samples
from tests.output.conftest import program  # noqa: F401

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): examples_in(path.read_text("utf-8"))
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
#: test_manual.py builds the manual, which runs the pages whose examples are all live.
NOT_ALL_LIVE = [name for name, examples in PAGES.items() if not all(each.is_live for each in examples)]


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    return folder


@pytest.fixture
def folder(samples, tmp_path, monkeypatch, models, program):  # noqa: F811
    """The reader's folder. In it nothing waits, a film has two frames, and a URL leads to the sample of its name."""
    folder = shutil.copytree(samples, tmp_path / "reader")
    monkeypatch.setenv("HOME", str(folder))
    times = film.Timeline.times
    monkeypatch.setattr(film.Timeline, "times", lambda timeline: times(timeline)[:2])
    monkeypatch.setattr(time, "sleep", lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.001)))
    monkeypatch.setattr(demo, "notebooks_folder", lambda: samples / "notebooks")
    monkeypatch.setattr(demo, "_serve", lambda folder, options: None)

    def fetch(request, timeout, open_url=urllib.request.urlopen):
        response = open_url((samples / request.full_url.rpartition("/")[2]).as_uri())
        response.read1 = response.read
        return response

    monkeypatch.setattr(urllib.request, "urlopen", fetch)
    return folder


def status_of(command):
    words = shlex.split(command, comments=True)[1:]
    try:
        return cli.main([name for word in words for name in sorted(glob.glob(word)) or [word]])  # noqa: PTH207
    except SystemExit as exit:
        return exit.code


#: Several pages advise `nbsky doctor`, and it does the same in any folder.
status_anywhere = functools.cache(status_of)


def act_as_the_page(widgets, drawn):
    """What a browser does between two cells: it compiles new shaders, and answers captures."""
    for widget in widgets:
        if isinstance(widget, nbsky.Shader) and widget.comm and widget.source not in drawn:
            drawn.add(widget.source)
            widget.render(size=(32, 18))
        if isinstance(widget, PictureWidget):
            for capture in widget._captures.values():
                if not capture.done():
                    capture._settle(np.asarray(widget.render(size=(32, 18))))


@pytest.mark.parametrize("page", NOT_ALL_LIVE)
def test_page(page, folder, capsys):
    widgets, drawn = [], set()
    with notebooks.running(folder / "notebook.ipynb") as run_cell:
        run_cell(notebooks.Cell("code", "", "0"))  # A widget belongs to a cell, even one that a command makes.
        for example in PAGES[page]:
            place = f"{page}:{example.line}"
            for command in example.commands:
                status = status_anywhere("nbsky doctor") if command.split()[1] == "doctor" else status_of(command)
                assert status == 0, f"{place}: {command}\n{capsys.readouterr().err}"
            if example.is_python:
                result = run_cell(notebooks.Cell("code", example.code, str(example.line)))
                if result.error:
                    pytest.fail(f"{place}: {result.error}", pytrace=False)
                widgets += result.widgets
                act_as_the_page(widgets, drawn)


def test_examples_are_found_in_lists_and_under_any_name_of_their_language():
    page = "1. Type:\n\n   ```py\n   x = 1\n   ```\n\n```\n$ nbsky info \\\n  a.jpg\nls\n```\n\n```glsl\nnbsky x\n```\n"
    python, shell = examples_in(page)
    assert (python.code, python.line, python.is_python) == ("x = 1\n", 3, True)
    assert [command.split() for command in shell.commands] == [["nbsky", "info", "a.jpg"]]
