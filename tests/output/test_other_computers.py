"""The headless browser on computers that are set up otherwise, or busy. Also `nbsky doctor`."""

import signal
import subprocess
import threading

import numpy as np
import pytest

import nbsky
from nbsky.cli import main
from nbsky.output import browser
from nbsky.teaching import marking
from tests.browser.conftest import lacking
from tests.output.shaders import GRADIENT, image
from tests.output.test_browser import processes, words_of, works

WITH_NO_WEBGL = 'exec $CHROMIUM "$@" --disable-gpu --disable-software-rasterizer'
WITH_NO_GPU = f'case "$*" in *--enable-gpu*) {WITH_NO_WEBGL};; esac; exec $CHROMIUM "$@"'


def test_a_gpu_that_cannot_draw_gives_way_to_software_and_is_not_tried_again(wrapped, tmp_path):
    wrapped(f'echo "$*" >> {tmp_path}/starts; {WITH_NO_GPU}')
    assert works()
    (tmp_path / "starts").write_text("")
    browser.shared.close()
    assert works() and "--enable-gpu" not in (tmp_path / "starts").read_text()


def test_a_display_that_is_gone_does_no_harm(wrapped, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":731")
    wrapped('exec $CHROMIUM "$@"')
    assert works()


def test_a_browser_with_a_tmp_of_its_own_as_a_snap_has(wrapped):
    expected = nbsky.Shader(GRADIENT).render(size=(2100, 1000))
    private = 'unshare --map-root-user --mount sh -c \'mount -t tmpfs none /tmp && exec "$0" "$@"\''
    if subprocess.call(f"{private} true", shell=True):
        lacking("This test needs unshare, and leave to use it.")
    wrapped(f'cd /; exec {private} $CHROMIUM "$@"')
    assert np.array_equal(nbsky.Shader(GRADIENT).render(size=(2100, 1000)), expected)


def test_a_browser_that_gets_no_time_for_a_while_still_gives_the_mark(monkeypatch):
    exercise = nbsky.Exercise("", image("0.0"), image("0.5"), source=image("0.5", "// for"))
    exercise.grade()
    monkeypatch.setattr(browser, "PATIENCE", 2)
    monkeypatch.setattr(marking, "LIMIT", 3)
    (gpu,) = (each for each in processes() if "--type=gpu-process" in " ".join(words_of(each)))
    with marking.copies.opened(exercise._markable().snapshot, marking.SIZE, device="software") as copy:
        gpu.send_signal(signal.SIGSTOP)
        threading.Timer(5, gpu.send_signal, [signal.SIGCONT]).start()
        assert marking._mark(copy, exercise.solution, False).verdict["score"] == 1


def test_a_browser_that_is_killed_once_costs_no_mark():
    exercise = nbsky.Exercise("", image("0.0"), image("0.5"))
    marks = marking.marks(exercise._markable(), [image("0.25"), image("0.5")])
    assert next(marks).verdict["score"] == 0.5
    for each in processes():
        if "--type=renderer" in " ".join(words_of(each)):
            each.kill()
    assert [mark.verdict["score"] for mark in marks] == [1]


def test_the_doctor_says_what_draws_and_that_all_is_right(wrapped, capsys):
    wrapped(WITH_NO_GPU)
    assert main(["doctor"]) == 0
    said = capsys.readouterr().out
    assert all(words in said for words in (nbsky.__version__, np.__version__, "SwiftShader", "24 of 24", "not used"))


@pytest.mark.parametrize(
    ("line", "way_out"), [("exit 1", "playwright install chromium"), (WITH_NO_WEBGL, "NBSKY_BROWSER")]
)
def test_the_doctor_gives_the_way_out(wrapped, capsys, line, way_out):
    wrapped(line)
    assert main(["doctor"]) == 1
    said = capsys.readouterr().out
    assert "FAILED" in said and way_out in said and "cannot draw and mark" in said
