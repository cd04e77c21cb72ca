"""Gets the frontend's code to the browser."""

import hashlib
import json
import re
import zlib
from functools import cache
from pathlib import Path

import anywidget
import numpy as np
import pythreejs
from ipywidgets import widget_serialization
from traitlets import Bytes, Instance, Unicode

from nbsky.widgets.stage.sharing import SharedModel

FRONTEND = Path(__file__).parents[2] / "frontend"
_PADDING = re.compile(r"^ *(//[^\n]*|/\*.*?\*/)?", re.MULTILINE | re.DOTALL)


@cache
def shader_source(name: str) -> str:
    """A file of `frontend/shaders`, with its `#include "file"` lines filled in."""
    text = (FRONTEND / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"\n', lambda match: shader_source(match[1]), text, flags=re.MULTILINE)


def _lean(source: str) -> str:
    """Without indentation or the comments that start a line, which are half the weight. Line numbers stay."""
    return _PADDING.sub(lambda padding: "\n" * padding[0].count("\n"), source)


@cache
def _bundle(folders: tuple[str, ...]) -> bytes:
    """The modules and styles of `folders`, and the shaders that they import, as deflated JSON."""
    files = {
        path.relative_to(FRONTEND).as_posix(): _lean(path.read_text(encoding="utf-8"))
        for folder in folders
        for path in sorted((FRONTEND / folder).rglob("*"))
        if path.suffix in (".js", ".css")
    }
    for name in sorted(set(re.findall(r'from "[./]+shaders/(.+)";', "".join(files.values())))):
        files[f"shaders/{name}"] = shader_source(name)
    return zlib.compress(json.dumps(files).encode())


class Code(SharedModel):
    """Some folders of the frontend. A widget asks only for the folders that it runs."""

    files = Bytes().tag(sync=True)
    digest = Unicode().tag(sync=True)

    def __init__(self, *folders: str) -> None:
        files = _bundle(folders)
        super().__init__(files=files, digest=hashlib.sha256(files).hexdigest()[:16])


class Seed(SharedModel):
    """The pythreejs models that every widget needs. Each new one exchanges messages, so there is one set.

    `renderer` is never shown: its view is the only way to three.js's renderer. `triangle` covers the screen.
    """

    renderer = Instance(pythreejs.Renderer).tag(sync=True, **widget_serialization)

    def __init__(self) -> None:
        scene, camera = pythreejs.Scene(), pythreejs.PerspectiveCamera()
        # WebGL 1 spares the context that pythreejs would open only to probe for WebGL 2.
        renderer = pythreejs.Renderer(scene, camera, webgl_version=1, width=1, height=1)
        corners = pythreejs.BufferAttribute(np.array([[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], "float32"))
        self.triangle = pythreejs.BufferGeometry(attributes={"position": corners})
        self._parts = (renderer, renderer.layout, renderer.shadowMap, scene, camera, self.triangle, corners)
        super().__init__(renderer=renderer)

    def close(self) -> None:
        for model in self._parts:
            model.close()
        super().close()


class Driver(anywidget.AnyWidget):
    """Mounts one part of a stage, such as its picture, in the page.

    Nothing here changes after creation: an anywidget model that takes over 2 s to start drops later messages.
    """

    _esm = Unicode(_lean((FRONTEND / "boot.js").read_text(encoding="utf-8"))).tag(sync=True)
    layout = None  # The frontend sizes it, and a Layout model would be half the weight of this one.
    stage = Unicode(help="The stage's model id.").tag(sync=True)
    part = Unicode("picture").tag(sync=True)
