"""Any Shadertoy or Book of Shaders shader, with instruments to take it apart."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

from ipywidgets import Layout, Widget
from numpy.typing import NDArray
from PIL import Image
from traitlets import Bool, TraitError, Unicode, validate

from nbsky.digests import key_of
from nbsky.glsl.builtins import buffer_sampler
from nbsky.widgets.base.traits import Data, drawn, finite, frame_count
from nbsky.widgets.base.work import EditedWidget, origin
from nbsky.widgets.shader import files, still
from nbsky.widgets.shader.buffers import Buffer
from nbsky.widgets.shader.channels import buffer_letter
from nbsky.widgets.shader.code import ShaderCode
from nbsky.widgets.shader.inspector import InspectedWidget
from nbsky.widgets.transport.commands import Command
from nbsky.widgets.transport.shared import bundle

_PAIR = " pair"


class Shader(ShaderCode, InspectedWidget, EditedWidget):
    """A shader from Shadertoy, The Book of Shaders, GLSL Sandbox or three.js. docs/shaders.md has the details.

    Parameters
    ----------
    source, common
        The image's GLSL, and code that goes before every pass's.
    channels
        What the image's samplers read: a buffer's name, a picture, an array, a `Sky`, a video, a sound, a 3D texture,
        "keyboard", "webcam", "microphone" or a `Channel`.
    buffers
        A `Buffer` for any of "A" to "D" and "Cube A".
    uniforms
        Starting values, by name.
    sound
        GLSL with Shadertoy's `mainSound`, or a `Buffer` of that and its channels.
    paused
        Whether the clock stands still.
    show
        "image", a buffer such as "A", or "A pair" for both of its targets.
    editor
        Whether the code shows beside the picture.
    inspector
        True to open the inspector, or what it is to show: see docs/inspector.md.
    include
        A folder, or several, that `#include` may read from.
    vertex, geometry
        A vertex shader, and a mesh to draw on: a pythreejs geometry, a name such as "sphere", a `Model` or its file.
        Either is enough.
    yaw, pitch, zoom, wireframe
        How the mesh is seen.
    width, height, controls, layout
        The size in CSS pixels, where a width of None fills the cell; whether the bar and sliders show; an ipywidgets
        Layout.
    """

    paused = Bool(False, help="Whether the clock stands still.").tag(sync=True)
    show = drawn(Unicode("image", help="'image', a buffer such as 'A', or 'A pair' for both of its targets."))
    editor = Bool(False, help="Whether the code shows beside the picture.").tag(sync=True)

    _kind = Unicode("Shader").tag(sync=True)
    _lacking = Unicode(help="What the file needs and nbsky cannot supply.").tag(sync=True)
    _editor = Data(help="The editor's bundle, once it is needed.")
    _tile = Data(help="In a copy that draws one piece of a large picture: where that is, and the size of the whole.")
    _latest_time = 1e7

    def __init__(
        self,
        source: str,
        common: str = "",
        channels: Any = (),
        buffers: Mapping[str, Buffer | str] | None = None,
        uniforms: Mapping[str, Any] | None = None,
        paused: bool = False,
        *,
        sound: str | Buffer = "",
        show: str = "image",
        editor: bool = False,
        inspector: bool | str | Mapping[str, Any] = False,
        include: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        vertex: str | None = None,
        geometry: Any = None,
        yaw: float = 0,
        pitch: float = 0,
        zoom: float = 1,
        wireframe: bool = False,
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        #: What `from_file` could not supply, in words.
        self.missing: list[str] = []
        source = os.fspath(source) if isinstance(source, os.PathLike) else source  # To be told of from_file.
        vertex = os.fspath(vertex) if isinstance(vertex, os.PathLike) else vertex
        super().__init__(
            uniforms,
            include=include,
            source=source,
            common=common,
            vertex="" if vertex is None else vertex,
            sound=sound,
            geometry=geometry,
            buffers=buffers,
            channels=channels,
            paused=paused,
            show=show,
            editor=editor,
            inspector=inspector,
            yaw=yaw,
            pitch=pitch,
            zoom=zoom,
            wireframe=wireframe,
            width=width,
            height=height,
            controls=controls,
            layout=layout,
        )

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        name: str | None = None,
        media: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> Self:
        """Open a .glsl or .frag file, or Shadertoy's JSON. `options` are the constructor's, and win.

        `name` picks one of an export's several shaders. `media` stands in for its media, by the
        path that the file gives them. What is still lacking reads as black, and is named in a warning, under
        the picture and in `missing`. `#include` may read from the file's folder, and `vertex` may be a path too.
        """
        arguments, missing = files.read(path, name, media or {}, options)
        shader = cls(**arguments)
        if missing:
            shader.missing = missing
            shader._lacking = "\n".join(["nbsky cannot supply these, so the picture may differ:", *missing])
            warnings.warn(shader._lacking, stacklevel=2)
        return shader

    def step(self, frames: int = 1) -> None:
        """Draw this many frames, 1/60 s apart."""
        self._command("step", self._pinned(), frames=frame_count(frames))

    def reset(self) -> None:
        """Set the clock and every buffer to zero, and draw frame 0."""
        self._command("reset", self._pinned())

    def seek(self, seconds: float) -> None:
        """Move the clock, as the time slider does. Buffers with feedback keep what they hold."""
        self._command("seek", self._pinned(), seconds=finite("seconds", seconds, 0, self._latest_time))

    def inspect(
        self,
        expression: str,
        line: int | None = None,
        time: float = 0.0,
        size: tuple[int, int] | None = None,
        stage: str = "image",
    ) -> NDArray[Any]:
        """An expression's value at every pixel, just after `line` last ran there. It needs no open page.

        The array is float32 (height, width, components), top row first, with NaN where the line never ran. Without a
        line, it is the last that sets the variable. `stage` is "image", "common", "vertex", a buffer or an included
        file. `time` and `size` are as for `render`. Raises ValueError with the reason if it cannot be inspected.
        """
        return self._inspect(time, size, expression=expression, line=line, stage=stage)

    # Checking values.

    def _stage_named(self, stage: str) -> str:
        program = self._parse()
        texts = {"fragment": "image", "common": "common"} | ({"vertex": "vertex"} if self.vertex else {})
        name = stage if stage in program.includes.files else self._pass_named(stage) or texts.get(stage.strip().lower())
        if name is None:
            known = dict.fromkeys([*self._buffers, *texts.values(), *list(program.includes.files)[:3]])
            raise ValueError(f"The shader has no stage {stage!r}. It has {', '.join(map(repr, known))}.")
        return name

    def _checked_buffer(self, buffer: str | None) -> str | None:
        return super()._checked_buffer(buffer and (self._pass_named(buffer) or buffer))

    @property
    def _buffers(self) -> tuple[str, ...]:
        return ("image", *self._parse().buffers)

    def _buffer_size(self, buffer: str | None) -> tuple[int, int] | None:
        return self.buffers[buffer].size if buffer in self.buffers else None

    def _why_not_in_tiles(self) -> str:
        is_plain = not (self._parse().buffers or self.geometry is not None or self.inspector)
        if is_plain and not (self.trait_has_value("scene") and self.scene.children):
            return ""
        return "Only a shader with no buffers, mesh, objects or inspector is drawn larger."

    def _pass_named(self, text: Any) -> str | None:
        for name in self._buffers:
            spellings = (name, buffer_sampler(name), name.removeprefix("BUFFER_"))
            if buffer_letter(text) == name or str(text).strip().lower() in map(str.lower, spellings):
                return name
        return None

    @validate("show")
    def _check_show(self, proposal: Any) -> str:
        text = proposal.value.strip().lower()
        name = self._pass_named(text.removesuffix(_PAIR))
        if name is None or (name == "image" and text.endswith(_PAIR)):
            choices = (*self._buffers, *(name + _PAIR for name in self._buffers[1:]))
            raise TraitError(f"show must be one of {', '.join(map(repr, choices))}, not {proposal.value!r}.")
        return name + _PAIR * text.endswith(_PAIR)

    # Keeping the page up to date.

    def _build(self) -> None:
        super()._build()
        self._find_work(origin("shader", key_of(self._texts)))
        self._send_tools()
        self.observe(self._send_tools, ["editor", "inspector"])

    def _passes_changed(self) -> None:
        if self.show.removesuffix(_PAIR) not in self._buffers:
            self.show = "image"

    def _send_tools(self, change: Any = None) -> None:
        """The inspector opens with the editor, in which its expression is chosen."""
        if self.inspector and (change is None or (change.name == "inspector" and not change.old)):
            self.editor = True
        if self.editor or self.inspector:
            _, self._editor = bundle("editor")
            self._send_inspector()

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        _, commands = super()._fresh_copy()
        tools = {f"_{name}": bundle(name)[1] if name in self._tools else None for name in ("editor", "inspector")}
        return {**tools, "_origin": self._origin | {"code": key_of(self._texts)}}, commands

    @property
    def _tools(self) -> tuple[str, ...]:
        """The bundles that a page with no kernel may come to need."""
        return ("editor", "inspector") if self.editor or self.controls or self.inspector else ()

    def _replayed(self) -> tuple[dict[str, Any], list[Command]]:
        return {"_fallback": None}, []

    def _models(self) -> Iterable[Widget]:
        return [*super()._models(), *(bundle(name)[0] for name in self._tools)]

    def _repr_keys(self) -> list[str]:
        return [name for name in super()._repr_keys() if name not in ("source", "common", "vertex", "sound")]

    def _still(self) -> Image.Image:
        return still.code_card(self._parse().sources["image"])
