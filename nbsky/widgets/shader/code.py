"""A shader's code, and all that follows from it: its includes, uniforms, channels and errors."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ipywidgets import Widget
from traitlets import Dict, Instance, List, TraitError, Unicode, validate

from nbsky.glsl import CompileError, Program, is_source
from nbsky.glsl.builtins import CHANNELS
from nbsky.glsl.includes import gather
from nbsky.glsl.text import without_comments
from nbsky.widgets.base.traits import Data, Source, drawn
from nbsky.widgets.shader.buffers import Buffer, as_buffers
from nbsky.widgets.shader.channels import Channel, Channels, as_channels, by_sampler
from nbsky.widgets.shader.mesh import DEFAULT_VERTEX, MeshWidget
from nbsky.widgets.shader.samplers import all_opened_for, as_read_by, opened_for
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.transport import opening

_CODE = ["source", "common", "vertex", "sound", "geometry", "include", "buffers", "channels"]


def as_folders(value: Any) -> tuple[Path, ...]:
    """One folder or several, resolved now: the working folder may change."""
    given = [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
    for each in given:
        if not isinstance(each, str | os.PathLike) or not Path(each).expanduser().is_dir():
            raise TraitError(f"include takes folders, and {each!r} is not one. The working folder is {Path.cwd()}.")
    return tuple(dict.fromkeys(Path(each).expanduser().resolve() for each in given))


def _shape_for(program: Program) -> str:
    """A book's first shaders have no camera. They draw a triangle with coloured corners, or fill the picture."""
    matrices = [name for name, each in program.camera.items() if each.type == "mat4" and "inv" not in name.lower()]
    if not program.is_pair or matrices or "Matrix" in program.sources["vertex"]:
        return "sphere"
    return "triangle" if "color" in program.inputs.values() and "uv" not in program.inputs.values() else "plane"


def _check_order(source: Any, common: Any, vertex: Any) -> None:
    """A book's C++ takes the vertex shader first."""
    first, *others = (without_comments(each) if isinstance(each, str) else "" for each in (source, common, vertex))
    is_vertex = re.search(r"\bgl_Position\s*=", first) and not re.search(r"#\s*if", first)
    if is_vertex and any(re.search(r"\bmain\s*\(", each) and "gl_Position" not in each for each in others):
        raise TraitError("source sets gl_Position, as a vertex shader does. Write Shader(fragment, vertex=vertex).")


class ShaderCode(MeshWidget):
    """The half of `Shader` that reads its code."""

    include = Source((), help="The folders that #include may read from.")
    source = drawn(Unicode(help="The image pass's code."))
    common = drawn(Unicode(help="Code that goes before every pass's."))
    vertex = drawn(Unicode(help="The vertex stage's code, which runs if there is a geometry."))
    sound = drawn(Unicode(help="Shadertoy's Sound pass, with mainSound."))
    channels = Source((), help="What iChannel0 to iChannel3 read. Assign a new list to change them.")
    buffers = Source(as_buffers(None), help="The passes that run before the image, each a `Buffer`, by name.")
    errors = List(
        Instance(CompileError),
        read_only=True,
        help="The CompileErrors of the present code, once a browser has compiled it.",
    )

    _buffer_sources = drawn(Dict(help="Each buffer's code, which the editor sets."))
    _channels = drawn(Dict(help="For each pass's text, what each sampler reads."))
    _settings = drawn(Dict(help="For each buffer, its size, its first contents and its steps."))
    _compiled = Data(help="What a page last compiled, and its errors.")
    _fallback = Data(help="While the code has errors, the last that had none.")
    _uniforms = Unicode(help="The id of the model of `uniforms`.").tag(sync=True)
    _includes = drawn(Dict(help="The files that the code includes."))

    def __init__(self, uniforms: Mapping[str, Any] | None, **traits: Any) -> None:
        _check_order(*map(traits.get, ("source", "common", "vertex")))
        self._starting_values = {} if uniforms is None else uniforms
        self._sound_channels: Channels = ()
        if isinstance(sound := traits.get("sound"), Buffer):
            traits["sound"], self._sound_channels = sound.source, sound.channels
        self._parsed: tuple[dict[str, Any], Program] | None = None
        super().__init__(**traits)

    @property
    def uniforms(self) -> Uniforms:
        """A trait for each uniform. Assigning a dict sets several."""
        return self._values

    @uniforms.setter
    def uniforms(self, values: Mapping[str, Any]) -> None:
        self._values._assign(values)

    # Checking values.

    def _parse(self, **changes: Any) -> Program:
        """The code as it is, or as it would be."""
        names = ("source", "common", "buffers", "vertex", "sound", "geometry", "include")
        given = {name: changes.get(name, getattr(self, name)) for name in names}
        if self._parsed is None or self._parsed[0] != given:
            source, common, vertex = given["source"], given["common"], given["vertex"]
            buffers = {name: buffer.source for name, buffer in given["buffers"].items()}
            vertex = None if given["geometry"] is None else vertex
            includes = gather([source, common, vertex or "", given["sound"], *buffers.values()], given["include"])
            try:
                self._parsed = (given, Program(source, common, buffers, vertex, includes, given["sound"]))
            except ValueError as error:
                raise TraitError(str(error)) from None
        return self._parsed[1]

    @validate("include")
    def _check_include(self, proposal: Any) -> tuple[Path, ...]:
        return as_folders(proposal.value)

    @validate("source", "common", "vertex", "sound")
    def _check_code(self, proposal: Any) -> str:
        text, name = proposal.value, proposal.trait.name
        if not is_source(text) and re.search(r"\.(glsl|frag|fs|vert|vs|json)$|^https?://", text.strip(), re.IGNORECASE):
            raise TraitError(f"{name} takes GLSL text, not {text!r}. Open a saved file with Shader.from_file().")
        if not is_source(text) and re.search(r"\.(mp3|wav|flac|ogg|m4a|aiff?|mp4)$", text.strip(), re.IGNORECASE):
            raise TraitError(f"{name} takes GLSL text, not {text!r}. A file of sound goes in channels.")
        self._parse(**{name: text})
        return text

    @validate("buffers")
    def _check_buffers(self, proposal: Any) -> Mapping[str, Buffer]:
        buffers = as_buffers(proposal.value)
        own = as_channels(all_opened_for(self._parse(buffers=buffers), self.channels))
        for channels in (own, *(buffer.channels for buffer in buffers.values())):
            for channel in channels.values() if isinstance(channels, Mapping) else channels:
                self._check_channel(channel, buffers)
        return buffers

    @validate("channels")
    def _check_channels(self, proposal: Any) -> Channels:
        if not self._is_built:
            self._complete_mesh()  # The vertex stage may declare samplers.
        channels = as_channels(all_opened_for(self._parse(), proposal.value))
        known = [*CHANNELS, *self._parse().samplers]
        for name, channel in by_sampler(channels, []).items():
            if name not in known:
                raise TraitError(f"The shader has no sampler {name!r}. It has {', '.join(known)}.")
            self._check_channel(channel)
        return channels

    def _check_channel(self, channel: Channel | None, buffers: Any = None) -> None:
        present = as_buffers(self.buffers) if buffers is None else buffers
        if channel and channel.kind in ("buffer", "cube") and channel.source not in present:
            letter = channel.source
            raise TraitError(f"A channel reads buffer {letter}, so buffers needs {letter!r}: Buffer(source).")

    # Keeping the page up to date.

    def _build(self) -> None:
        self._values = self._own(Uniforms(self._check_channel, lambda *given: opened_for(self._parse(), *given)))
        self._uniforms = self._values.model_id
        self._declare()
        self.uniforms = self.__dict__.pop("_starting_values")
        self._send_channels()
        self._last_good = self._texts  # As far as anyone knows.
        self.observe(self._complete_mesh, ["vertex", "geometry"])
        self.observe(self._code_changed, _CODE)
        self.observe(self._buffer_typed, "_buffer_sources")
        self.observe(self._take_errors, "_compiled")
        self._values.observe(self._sampler_changed)

    def _complete_mesh(self, change: Any = None) -> None:
        """A vertex shader that comes alone gets a shape, and a geometry that does gets a vertex shader."""
        given = [change.name] if change else ["vertex", "geometry"]
        if "vertex" in given and self.vertex and self.geometry is None:
            self.geometry = _shape_for(self._parse(geometry="sphere"))
        if "geometry" in given and self.geometry is not None and not self.vertex:
            self.vertex = DEFAULT_VERTEX

    @property
    def _texts(self) -> dict[str, str]:
        vertex = {} if self.geometry is None else {"vertex": self.vertex}
        sound = {"sound": self.sound} if self.sound else {}
        return {**vertex, "image": self.source, "common": self.common, **self._buffer_sources, **sound}

    def _code_changed(self, change: Any) -> None:
        if change.name != "channels":
            self._declare()
        self._send_channels()
        self._take_errors()

    def _sampler_changed(self, change: Any) -> None:
        if isinstance(change.new, Channel) or isinstance(change.old, Channel):
            self._send_channels()

    def _buffer_typed(self, change: Any) -> None:
        typed = {name: each.with_source(change.new.get(name, each.source)) for name, each in self.buffers.items()}
        if any(typed[name].source != each.source for name, each in self.buffers.items()):
            self.buffers = typed

    def _declare(self) -> None:
        program = self._parse()
        # Text that is no shader leaves the last good one running, and so leaves its sliders too.
        if program.has_entry or not self._is_built:
            known = self._values._declared
            self._values._declare(program.uniforms, list(program.samplers), program.sandbox, program.camera)
            for name, uniform in program.uniforms.items():
                if uniform.unread and uniform != known.get(name) and not self._reported:
                    warnings.warn(
                        f"nbsky did not understand {uniform.unread!r} in the comment on {name}, which starts at "
                        f"{uniform.default}. Write it as in `// 1.0 in [0, 5]`.",
                        stacklevel=2,
                    )

    def _send_channels(self) -> None:
        declared = list(self._parse().samplers)
        named = {name: self._values[name] for name in self._values if name in declared and self._values[name]}
        given = {"image": self.channels} | {name: buffer.channels for name, buffer in self.buffers.items()}
        given |= {"sound": self._sound_channels} if self._sound_channels else {}
        read = {stage: by_sampler(channels, declared) | named for stage, channels in given.items()}
        read["image"] = {name: as_read_by(self._parse(), name, each) for name, each in read["image"].items()}
        wanted = {(stage, name): channel.asset() for stage in read for name, channel in read[stage].items()}
        wanted |= {(name, ""): buffer.initial for name, buffer in self.buffers.items()}
        with self._assets.holding(wanted, fixed=[(name, "") for name in self.buffers]) as ids, self.hold_sync():
            self._buffer_sources = {name: buffer.source for name, buffer in self.buffers.items()}
            self._channels = {
                stage: {name: channel.binding(name, ids[stage, name]) for name, channel in channels.items()}
                for stage, channels in read.items()
            }
            self._settings = {name: buffer.settings(ids[name, ""]) for name, buffer in self.buffers.items()}
            self._includes = asdict(self._parse().includes)
            self._send_primitive()
            self._passes_changed()
        opening.send_new_skies(self)

    def _needs_textbook(self) -> bool:
        return super()._needs_textbook() or self._parse().is_desktop or self._parse().has_block

    def _passes_changed(self) -> None:
        """There may be other buffers than before."""

    def _take_errors(self, change: Any = None) -> None:
        """Errors count only for the very code that they were found in."""
        errors = []
        if self._compiled and self._compiled["texts"] == self._texts:
            errors = self._compiled["errors"]
            self._last_good = self._last_good if errors else self._texts
            self._fallback = None if self._last_good == self._texts else self._last_good
        self.set_trait("errors", list(map(CompileError.from_page, errors)))

    def _pinned(self) -> dict[str, Any]:
        return {**super()._pinned(), "uniforms": self._values._numbers()}

    def _models(self) -> Iterable[Widget]:
        return [*super()._models(), self._values]

    def _settable(self) -> Iterable[str]:
        return [*super()._settable(), "uniforms", *(f"uniforms.{name}" for name in self._values)]
