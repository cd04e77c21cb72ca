"""What every widget does in Python, with no browser."""

import base64
import gc
import inspect
import io
import re
import sys
import weakref

import numpy as np
import pytest
from PIL import Image
from traitlets import TraitError

from nbsky import Exercise, Reveal, Shader, Sky, Skybox, SkyError, Upload
from nbsky.teaching import RevealStages, ShadowMap, SkyboxAnatomy
from tests.environments import call

SHADER = "uniform float speed;\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(speed); }"


@pytest.fixture(params=[lambda **options: Skybox(Sky.grid().preview(), **options), Reveal], ids=["Skybox", "Reveal"])
def make(request):
    return request.param


def test_an_unknown_keyword_is_a_type_error(make, models):
    with pytest.raises(TypeError, match="heigth"):
        make(heigth=100)
    assert not models()


def test_close_frees_every_model_and_the_widget_itself(make, models):
    widget = make()
    widget.on_click(print)
    widget.controls = False
    widget.controls = True
    capture = widget.capture()
    widget.close()
    assert not models()
    with pytest.raises(RuntimeError, match="closed"):
        capture.result()
    gone = weakref.ref(widget)
    del widget
    gc.collect()
    assert gone() is None


def test_a_closed_widgets_sky_is_freed_at_once():
    sky = Sky.open(np.zeros((1024, 2048, 3), "uint8"))
    gone = weakref.ref(sky)
    gc.disable()
    try:
        box = Skybox(sky)
        box.close()
        del sky, box
        assert gone() is None
    finally:
        gc.enable()


def test_widgets_share_code_and_skies_until_the_last_one_closes(models):
    pixels = np.zeros((8, 16, 3), "uint8")
    first, second = Skybox(pixels), Skybox(pixels.copy())
    assert (first._sky, first._view.engine) == (second._sky, second._view.engine)
    first.close()
    assert second._assets["sky"].comm is not None
    second.close()
    assert not models()


def test_the_output_carries_a_small_still_picture(make):
    data = base64.b64decode(make()._repr_mimebundle_()["image/png"])
    assert len(data) < 70_000
    assert np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).std() > 20


def test_a_capture_never_blocks_and_the_first_page_to_finish_wins(make):
    widget = make()
    capture, done = widget.capture(size=(2, 1)), []
    capture.add_done_callback(done.append)
    with pytest.raises(RuntimeError, match="later cell"):
        capture.result()
    header = {"type": "capture", "id": 1, "shape": [1, 2, 3], "dtype": "u1"}
    for page, level, last in [("a", 1, False), ("b", 7, False), ("a", 2, True), ("b", 8, True)]:
        widget._handle_custom_msg({**header, "page": page, "last": last}, [memoryview(bytes([level] * 3))])
    assert done == [capture]
    assert capture.result().tolist() == [[[1, 1, 1], [2, 2, 2]]]


@pytest.mark.parametrize("options", [{"size": (0, 5)}, {"size": 100}, {"size": (9000, 10)}, {"buffer": "Z"}])
def test_a_bad_capture_is_refused_at_once(make, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make().capture(**options)


@pytest.mark.parametrize(
    ("widget", "name", "advice"),
    [
        (Reveal, "brush_size", "Did you mean brush_radius?"),
        (lambda: Shader(SHADER), "speed", "Did you mean uniforms.speed?"),
        (lambda: Skybox(Sky.grid().preview()), "FOV", "Did you mean fov?"),
        (Reveal, "zzz", "It has base, .*decay"),
    ],
)
def test_setting_a_name_that_does_not_exist_names_the_near_miss(widget, name, advice):
    with pytest.raises(AttributeError, match=advice):
        setattr(widget(), name, 0.3)


def test_a_subclass_may_have_names_of_its_own():
    class Mine(Reveal):
        pass

    mine = Mine()
    mine.note = "kept"
    assert mine.note == "kept"


@pytest.mark.parametrize("kind", [Skybox, Reveal, Shader, Exercise, Upload, RevealStages, ShadowMap, SkyboxAnatomy])
def test_every_option_is_in_the_signature_and_in_the_docstring(kind):
    parameters = inspect.signature(kind).parameters.values()
    words = set(re.findall(r"\w+", " ".join(base.__doc__ or "" for base in kind.__mro__ if "nbsky" in base.__module__)))
    explained = words | {name for name, trait in kind.class_traits().items() if trait.help}
    assert all(each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY) for each in parameters)
    assert {each.name for each in parameters} - explained <= {"layout"}


@pytest.mark.parametrize("spelling", ["#F5F4EF", " #f5f4ef ", "rgb(245, 244, 239)", (245, 244, 239)])
def test_colours_as_people_write_them(spelling):
    assert Reveal(base=spelling).base == "#f5f4ef"


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("decay", 1.1, TraitError),
        ("brush_radius", 0, TraitError),
        ("show", "all", TraitError),
        ("base", "#12345", TraitError),
        ("base", None, TraitError),
        ("base", "missing.png", SkyError),
        ("hidden", b"not a picture", SkyError),
    ],
)
def test_a_bad_reveal_value_changes_nothing(name, value, error):
    reveal = Reveal()
    before = reveal.get_state()
    with pytest.raises(error):
        setattr(reveal, name, value)
    assert reveal.get_state() == before


def test_a_reveals_floats_are_read_as_a_picture():
    pixels = np.full((4, 4, 3), 51, "uint8")
    pixels[0, 0] = 255
    assert (Reveal(pixels.astype(float)).hidden.thumbnail(4)[..., :3] == pixels).all()


@pytest.mark.parametrize("points", [[(1, 2, 3)], [(0.5, float("nan"))], "ab", [(300, 200)], None])
def test_bad_points_are_refused(points):
    with pytest.raises(ValueError, match="points"):
        Reveal().stroke(points)


def test_no_widget_needs_a_thread_or_a_library_that_pyodide_lacks(tmp_path):
    script = """
import socket, sys, threading, warnings
def refuse(*arguments, **options): raise RuntimeError("Pyodide has none")
threading.Thread.start = socket.socket.__init__ = refuse
sys.modules.update(dict.fromkeys(["OpenImageIO", "PIL.ImageCms", "zmq", "jupyterlab"]))
import nbsky, pythreejs as three
box = nbsky.Skybox(nbsky.Sky.daylight(size=1024, hdr=True))
box.add(three.Mesh(three.BoxGeometry(), three.MeshStandardMaterial()))
for widget in (box, nbsky.Reveal(), nbsky.Shader("void main() {}", editor=True), nbsky.Exercise.from_course("7.1")):
    widget._ipython_display_()
    widget.to_html("page.html")
"""
    call(sys.executable, "-c", script, cwd=tmp_path)


def test_an_export_replaces_only_an_earlier_export(make, tmp_path):
    widget, path = make(), tmp_path / "index.html"
    path.write_text("<h1>My site</h1>")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        widget.to_html(path)
    assert path.read_text() == "<h1>My site</h1>"
    widget.to_html(path, overwrite=True)
    widget.height = 321
    assert '"height": 321' in widget.to_html(path).read_text(encoding="utf-8")
