"""The known answers. `frontend/hosts/known-answers.ts` draws them, with no kernel.

Every expected value is worked out here, from a formula. None was read off a GPU.
"""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pythreejs as three
import trimesh
from numpy.typing import ArrayLike, NDArray

from nbsky.output.description import describe
from nbsky.sky import Sky
from nbsky.sky.model.directions import direction
from nbsky.sky.model.projections import PROJECTIONS, screen_direction
from nbsky.sky.model.tone import to_linear, to_srgb, tonemap
from nbsky.sky.pixels import pixel_to_direction
from nbsky.teaching.exercise import Exercise
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.layers.layer import Layer
from nbsky.widgets.reveal.reveal import Reveal
from nbsky.widgets.scene.model import Model
from nbsky.widgets.shader.buffers import Buffer
from nbsky.widgets.shader.shader import Shader
from nbsky.widgets.skybox.markers import Marker
from nbsky.widgets.skybox.skybox import Skybox
from nbsky.widgets.transport.shared import bundle, static_file

_ID = re.compile(r"(?<![^\W_])[0-9a-f]{32}\b")
WIDTH, HEIGHT = 64, 48
_SIZED: dict[str, Any] = {"width": WIDTH, "height": HEIGHT, "controls": False}
#: The pixels that are compared, from the top left, unless an answer names its own.
_GRID = np.array([(x, y) for y in (5, 17, 30, 42) for x in (5, 18, 45, 58)])
_X, _Y = _GRID.T
#: Their middles as a shader sees them, from the bottom left.
_PIXEL = np.stack([_X + 0.5, HEIGHT - _Y - 0.5], axis=-1)
_MIDDLE, _CORNER = (WIDTH // 2, HEIGHT // 2), (1, 1)

#: Of each pixel of a small panorama.
_YAW, _PITCH = pixel_to_direction(np.arange(128), np.arange(64)[:, None], (128, 64))
_DIRECTIONS = direction(*np.broadcast_arrays(_YAW, _PITCH))
_BLACK = np.zeros((8, 16, 3), np.uint8)
_RED, _GREEN, _BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@dataclass
class KnownAnswer:
    """What a widget must show at some `places`. `ask` has any of the other fields in known-answers.ts."""

    name: str
    widget: PictureWidget
    expected: Any = ()
    tolerance: float = 2
    places: ArrayLike = field(default_factory=lambda: _GRID)
    ask: dict[str, Any] = field(default_factory=dict)


def _painted(directions: NDArray[Any]) -> NDArray[np.uint8]:
    """A colour that tells the direction."""
    return np.round(127.5 + 120 * directions).astype(np.uint8)


def _seen(yaw: float = 0, pitch: float = 0, roll: float = 0, fov: float = 75, lens: str = "perspective") -> Any:
    """The direction of each compared pixel."""
    return screen_direction((_X + 0.5) / WIDTH, (_Y + 0.5) / HEIGHT, WIDTH / HEIGHT, yaw, pitch, roll, fov, lens)


def _image(color: str, before: str = "") -> str:
    return f"void mainImage(out vec4 color, in vec2 pixel) {{\n{before}\ncolor = vec4({color});\n}}"


def _skies() -> Iterator[KnownAnswer]:
    sky = Sky.open(_painted(_DIRECTIONS), "equirect")
    for lens in PROJECTIONS:
        box = Skybox(sky, yaw=40, pitch=15, roll=10, fov=110, projection=lens, **_SIZED)
        yield KnownAnswer(f"A sky, {lens}", box, _painted(_seen(40, 15, 10, 110, lens)), 4)

    def light(directions: NDArray[Any]) -> NDArray[np.float32]:
        return np.where(directions > 0, 40.5, 2.5).astype(np.float32)

    bright = Skybox(Sky.open(light(_DIRECTIONS), "equirect"), exposure=-5, **_SIZED)
    yield KnownAnswer("An HDR sky", bright, tonemap(light(_seen())[None], -5)[0], 4)
    marked = Skybox(_BLACK, **_SIZED)
    marked.markers = [Marker(0, 0, color="#ff8010")]
    yield KnownAnswer("A marker", marked, [(255, 128, 16), (0, 0, 0)], places=[_MIDDLE, _CORNER])


def _objects() -> Iterator[KnownAnswer]:
    # Under an even sky, a matt surface sends back its own colour's share of the light, and about 2% as gloss.
    grey, orange = np.uint8(180), np.array([230, 140, 60], np.uint8)
    matt = trimesh.visual.material.PBRMaterial(baseColorFactor=[*to_linear(orange), 1.0], metallicFactor=0.0)
    cube = trimesh.creation.box(visual=trimesh.visual.TextureVisuals(material=matt))
    lit = Skybox(_BLACK + grey, position=(0, 0, 2), **_SIZED)
    lit.add(Model(cube))
    expected = [to_srgb(to_linear(np.array(grey)) * (0.98 * to_linear(orange) + 0.02)), [grey] * 3]
    yield KnownAnswer("A model lit by the sky", lit, expected, 8, [_MIDDLE, _CORNER])

    # The light comes from the right at 45 degrees, so the shadow of a block lies to its left.
    shaded = Skybox(_BLACK, position=(0, 0, 5), **_SIZED)
    white = three.MeshLambertMaterial(color="white")
    shaded.add(three.Mesh(three.PlaneBufferGeometry(12, 12), white))
    shaded.add(three.Mesh(three.BoxBufferGeometry(1, 2, 0.1), white, position=(0, 0, 2)))
    shaded.add(three.DirectionalLight(intensity=0.5, position=(5, 0, 5)))
    bright = to_srgb(np.full(3, 0.5 * np.sqrt(0.5)))
    yield KnownAnswer("A light and its shadow", shaded, [(0, 0, 0), bright], 3, [(19, 24), (50, 24)])


def _layers() -> Iterator[KnownAnswer]:
    def over_black(source: Any, **options: Any) -> Skybox:
        return Skybox(_BLACK, layers=[Layer(source, opacity=1, **options)], **_SIZED)

    is_right = (_X > WIDTH / 2)[:, None]
    labels = over_black(np.where(_YAW + 0 * _PITCH > 0, 7, 1), cmap={1: _GREEN, 7: _RED})
    yield KnownAnswer("A layer of labels", labels, np.where(is_right, _RED, _GREEN))
    # Too many for a table: there are hundreds more behind the camera.
    many = np.where(abs(_YAW) < 90, (_YAW > 0) + 0 * _PITCH + 9000, np.arange(8192).reshape(64, 128) % 600).astype(int)
    crowd = over_black(many, cmap={9000: _BLUE, 9001: _RED})
    yield KnownAnswer("A layer of many labels", crowd, np.where(is_right, _RED, _BLUE))
    ramp = over_black(1000 + _DIRECTIONS[..., 0], cmap=["red", "blue"], vmin=999, vmax=1001)
    share = (1 + _seen()[:, :1]) / 2
    yield KnownAnswer("A layer of values", ramp, (1 - share) * _RED + share * _BLUE, 5)
    clear = np.dstack([_painted(_DIRECTIONS), np.full(_DIRECTIONS.shape[:2], 128, np.uint8)])
    yield KnownAnswer("A see-through layer", over_black(clear), _painted(_seen()) * (128 / 255), 4)
    photo = over_black(_BLACK + np.array([200, 100, 50], np.uint8), fov=20)
    yield KnownAnswer("A photo as a layer", photo, [(200, 100, 50), (0, 0, 0)], places=[_MIDDLE, _CORNER])
    yield KnownAnswer("A sky as a layer", over_black(Sky.open(_painted(_DIRECTIONS), "equirect")), _painted(_seen()), 4)
    scratched = over_black(Sky.open(_BLACK + 200), reveal=True, decay=1, brush_radius=0.3)
    scratched.layers[0].stroke([(0, 0)])
    yield KnownAnswer("A painted layer", scratched, [(200, 200, 200), (0, 0, 0)], places=[_MIDDLE, _CORNER])


def _reveals() -> Iterator[KnownAnswer]:
    def scratched() -> Reveal:
        reveal = Reveal(_BLACK + np.array(_BLUE, np.uint8), "red", decay=0.9, halo=0, grain=0, **_SIZED)
        reveal.stroke([(0.2, 0.5), (0.8, 0.5)])
        return reveal

    left, places = 0.9**12, [_MIDDLE, _CORNER]
    trail = {"time": 12 / 60, "buffer": "trail"}
    yield KnownAnswer("The reveal's fading trail", scratched(), [[left], [0]], 0.004, places, trail)
    mixed = [(255 * (1 - left), 0, 255 * left), _RED]
    yield KnownAnswer("The reveal's picture", scratched(), mixed, places=places, ask={"time": 12 / 60})


def _shaders() -> Iterator[KnownAnswer]:
    gradient = _image("pixel / iResolution.xy, 0.5, 1.0")
    shares = np.column_stack([_PIXEL / (WIDTH, HEIGHT), np.full(len(_GRID), 0.5)])
    yield KnownAnswer("A shader on the screen", Shader(gradient, **_SIZED), 255 * shares, 5, ask={"onScreen": True})

    # Neither half floats nor 16-bit integers can count from 100,000.
    count = "iFrame == 0 ? 100000.0 : texelFetch(iChannel0, ivec2(pixel), 0).r + 1.0"
    counter = Buffer(_image(f"{count}, (int(pixel.x) * 70001) >> 12, pixel.y, 1.0"), ["A"])
    expected = np.column_stack([np.full(len(_GRID), 100_010), _X * 70001 >> 12, _PIXEL[:, 1]])
    fed_back = Shader(gradient, buffers={"A": counter}, **_SIZED)
    yield KnownAnswer("A buffer with feedback", fed_back, expected, 0, ask={"time": 10 / 60, "buffer": "A"})

    inspected = Shader(_image("d", "float d = distance(pixel, vec2(20.0, 10.0)) - 30.0;"), **_SIZED)
    distances = np.linalg.norm(_PIXEL - (20, 10), axis=-1, keepdims=True) - 30
    yield KnownAnswer("The inspector", inspected, distances, 0.001, ask={"watch": {"expression": "d"}})


def _marks() -> Iterator[KnownAnswer]:
    def answer(shade: str) -> str:
        return _image(f"vec3({shade}), 1.0", "float x = 2.0 * pixel.x / iResolution.x - 1.0;")

    plain = Exercise("", answer("0.0"), answer("0.8"), **_SIZED)
    scores = {"0.0": 0, "0.2": 0.25, "0.4 + 0.4": 1}
    yield KnownAnswer("Marking", plain, ask={"marks": [(answer(each), score) for each, score in scores.items()]})
    square = Exercise("", answer("0.0"), answer("x * x"), **_SIZED)
    scores = {"pow(x, 2.0)": 1, "pow(-abs(x), 3.0)": 0, "x * x + float(int(-1.0 - pixel.x) % 2 > 0)": 1}
    marks = [(answer(each), score) for each, score in scores.items()]
    yield KnownAnswer("Marking what GLSL leaves undefined", square, ask={"marks": marks})


@cache
def known_answers() -> bytes:
    """All of them as one JSON file, with the bytes that they need."""
    answers, blobs = [], {"inspector": static_file("inspector.js.gz")}
    for make in (_shaders, _skies, _objects, _layers, _reveals, _marks):
        for each in make():
            with closing(each.widget) as widget:
                description, own = describe(widget, *widget._replayed())
            blobs |= own
            models = description["models"]
            description["models"] = {id: dict(sorted(state.items())) for id, state in models.items()}
            values = np.asarray(each.expected, float).round(4).tolist()
            samples = [[*place, value] for place, value in zip(np.asarray(each.places).tolist(), values, strict=False)]
            facts = {"name": each.name, "description": description, "samples": samples, "tolerance": each.tolerance}
            answers.append({"time": 0, "buffer": None} | facts | each.ask)
    for name in ("editor", "inspector"):  # No check shows either as a widget does.
        blobs.pop(bundle(name)[0].id, None)
    texts = {name: base64.b64encode(data).decode() for name, data in blobs.items()}
    # Models' ids are random. With numbers in their place, a site that is built again has the same file.
    numbers: dict[str, int] = {}
    text = json.dumps({"answers": answers, "bytes": texts})
    return _ID.sub(lambda id: f"id{numbers.setdefault(id[0], len(numbers))}", text).encode()
