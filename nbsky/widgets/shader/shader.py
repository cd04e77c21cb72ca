"""Any Shadertoy or Book of Shaders shader, with instruments to take it apart."""

import os
import re
import warnings
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

from ipywidgets import Widget
from PIL import Image
from traitlets import Bool, Dict, Instance, List, TraitError, Unicode, validate

from nbsky.glsl import Program, ShaderError, is_source
from nbsky.glsl.builtins import CHANNELS, buffer_sampler
from nbsky.widgets.shader import files, still
from nbsky.widgets.shader.adjustable import Adjustable
from nbsky.widgets.shader.channels import Buffer, Channel, Channels, as_buffers, as_channels, buffer_letter, by_sampler
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.stage.traits import Source, drawn, finite

#: Half an hour of frames.
MAX_STEPS = 108_000
_PAIR = " pair"


class Shader(Adjustable):
    """A fragment shader in Shadertoy's dialect or The Book of Shaders'. docs/shaders.md has the details.

    `channels` are what the image's samplers read: a buffer's name, a picture, an array, a Sky, "keyboard" or a
    `Channel`. `buffers` holds a `Buffer` for any of "A" to "D". `uniforms` holds starting values.
    """

    source = Unicode(help="The image pass's code.").tag(sync=True)
    common = Unicode(help="Code that goes before every pass's.").tag(sync=True)
    channels = Source(())
    buffers = Source(as_buffers(None))
    paused = Bool(False, help="Whether the clock stands still.").tag(sync=True)
    show = drawn(Unicode("image", help="'image', a buffer such as 'A', or 'A pair' for both of its targets."))
    editor = Bool(False, help="Whether the code shows beside the picture.").tag(sync=True)
    errors = List(
        Instance(ShaderError),
        read_only=True,
        help="The ShaderErrors of the present code, once a browser has compiled it.",
    )

    _module = "shader/shader.js"
    _folders = ("shader",)
    _program = Dict(help="The description that the page runs.").tag(sync=True)
    _fallback: Any = Dict(None, allow_none=True, help="While that has errors, the last that had none.").tag(sync=True)
    _buffer_sources = Dict(help="Each buffer's code, which the editor sets.").tag(sync=True)
    _lacking = Unicode(help="What the file needs and nbsky cannot supply.").tag(sync=True)

    def __init__(
        self,
        source: str,
        common: str = "",
        channels: Any = (),
        buffers: Mapping[str, Buffer | str] | None = None,
        uniforms: Mapping[str, Any] | None = None,
        paused: bool = False,
        **traits: Any,
    ) -> None:
        #: What `from_file` could not supply, in words.
        self.missing: list[str] = []
        self._starting_values = {} if uniforms is None else uniforms
        self._parsed: tuple[tuple[Any, ...], Program] | None = None
        self._last_pinned: dict[str, Any] | None = None
        source = os.fspath(source) if isinstance(source, os.PathLike) else source  # To be told of from_file.
        # Each is checked against those before it.
        super().__init__(source=source, common=common, buffers=buffers, channels=channels, paused=paused, **traits)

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

        `name` picks one of an export's several shaders. `media` stands in for pictures and cube maps, by the
        path that the file gives them. What is still lacking reads as black, and is named in a warning, under
        the picture and in `missing`.
        """
        arguments, missing = files.read(path, name, media or {}, options)
        shader = cls(**arguments)
        if missing:
            shader.missing = missing
            shader._lacking = "\n".join(["nbsky cannot supply these, so the picture may differ:", *missing])
            warnings.warn(shader._lacking, stacklevel=2)
        return shader

    @property
    def uniforms(self) -> Uniforms:
        """A trait for each uniform. Assigning a dict sets several."""
        return self._values

    @uniforms.setter
    def uniforms(self, values: Mapping[str, Any]) -> None:
        self._values._assign(values)

    def step(self, frames: int = 1) -> None:
        """Draw this many frames, 1/60 s apart."""
        if isinstance(frames, bool) or not isinstance(frames, Integral) or not 0 <= frames <= MAX_STEPS:
            raise ValueError(f"frames must be a whole number from 0 to {MAX_STEPS:,}, not {frames!r}.")
        self._command("step", frames=int(frames), state=self._pinned())

    def reset(self) -> None:
        """Set the clock and every buffer to zero, and draw frame 0."""
        self._command("reset", state=self._pinned())

    def seek(self, seconds: float) -> None:
        """Move the clock, as the time slider does. Buffers with feedback keep what they hold."""
        self._command("seek", seconds=finite("seconds", seconds, 0, 1e7), state=self._pinned())

    def capture(self, buffer: str | None = None, size: tuple[int, int] | None = None) -> Any:
        """Ask for the screen as uint8 RGB, or for a buffer or "image" as float32 RGBA. See `Capture`."""
        return super().capture(buffer and (self._pass_named(buffer) or buffer), size)

    # Checking values.

    def _parse(self, **changes: Any) -> Program:
        """The code as it is, or as it would be."""
        source, common, buffers = (changes.get(name, getattr(self, name)) for name in ("source", "common", "buffers"))
        texts = (source, common, {name: buffer.source for name, buffer in buffers.items()})
        if self._parsed is None or self._parsed[0] != texts:
            try:
                self._parsed = (texts, Program(*texts))
            except ValueError as error:
                raise TraitError(str(error)) from None
        return self._parsed[1]

    @validate("source", "common")
    def _check_code(self, proposal: Any) -> str:
        text, name = proposal.value, proposal.trait.name
        if not is_source(text) and re.search(r"\.(glsl|frag|fs|json)$|^https?://", text.strip(), re.IGNORECASE):
            raise TraitError(f"{name} takes GLSL text, not {text!r}. Open a saved file with Shader.from_file().")
        self._parse(**{name: text})
        return text

    @validate("buffers")
    def _check_buffers(self, proposal: Any) -> Mapping[str, Buffer]:
        buffers = as_buffers(proposal.value)
        for channels in (as_channels(self.channels), *(buffer.channels for buffer in buffers.values())):
            for channel in channels.values() if isinstance(channels, Mapping) else channels:
                self._check_channel(channel, buffers)
        self._parse(buffers=buffers)
        return buffers

    @validate("channels")
    def _check_channels(self, proposal: Any) -> Channels:
        channels = as_channels(proposal.value)
        known = [*CHANNELS, *self._parse().samplers]
        for name, channel in by_sampler(channels, []).items():
            if name not in known:
                raise TraitError(f"The shader has no sampler {name!r}. It has {', '.join(known)}.")
            self._check_channel(channel)
        return channels

    def _check_channel(self, channel: Channel | None, buffers: Any = None) -> None:
        present = as_buffers(self.buffers) if buffers is None else buffers
        if channel and channel.kind == "buffer" and channel.source not in present:
            letter = channel.source
            raise TraitError(f"A channel reads buffer {letter}, so buffers needs {letter!r}: Buffer(source).")

    @property
    def _buffers(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("image", *self._parse().buffers)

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
        self._dom_classes = ["nbsky-shader"]
        self._make_scene(self._material("copy.frag.glsl"))
        self._console = self._part("console")
        self._make_uniforms(self._check_channel)
        self._declare()
        self.uniforms = self.__dict__.pop("_starting_values")
        self._describe()
        self._last_good = self._program  # As far as anyone knows.
        self.observe(self._code_changed, ["source", "common", "buffers", "channels"])
        self.observe(self._buffer_typed, "_buffer_sources")
        self._values.observe(self._sampler_changed)

    def _code_changed(self, change: Any) -> None:
        self._declare()
        self._controls.fill(self._panel)
        self._describe()
        self.set_trait("errors", [])

    def _sampler_changed(self, change: Any) -> None:
        if isinstance(change.new, Channel) or isinstance(change.old, Channel):
            self._describe()

    def _buffer_typed(self, change: Any) -> None:
        typed = {name: each.with_source(change.new.get(name, each.source)) for name, each in self.buffers.items()}
        if any(typed[name].source != each.source for name, each in self.buffers.items()):
            self.buffers = typed

    def _declare(self) -> None:
        program = self._parse()
        # Text that is no shader leaves the last good one running, and so leaves its sliders too.
        if program.has_entry or not self._program:
            self._values._declare(program.uniforms, list(program.samplers))

    def _describe(self) -> None:
        program = self._parse()
        declared = list(program.samplers)
        named = {name: self._values[name] for name in self._values if name in declared and self._values[name]}
        given = {"image": self.channels} | {name: buffer.channels for name, buffer in self.buffers.items()}
        stale = set(self._holdings)
        bindings: dict[str, dict[str, Any]] = {stage: {} for stage in given}
        for stage, channels in given.items():
            for sampler, channel in (by_sampler(channels, declared) | named).items():
                # Held under the asset's own name, so that two channels which trade places both stay loaded.
                asset = channel.asset()
                slot = asset and (type(asset), asset.fingerprint)
                bindings[stage][sampler] = channel.binding(sampler, self._hold(slot, asset))
                stale.discard(slot)
        with self.hold_sync():
            self._buffer_sources = {name: buffer.source for name, buffer in self.buffers.items()}
            self._program = {**program.describe(bindings), "serial": self._program.get("serial", 0) + 1}
            if self.show.removesuffix(_PAIR) not in self._buffers:
                self.show = "image"
        for slot in stale:
            self._hold(slot, None)

    def _pinned(self) -> dict[str, Any]:
        state = {**super()._pinned(), "uniforms": {name: self._values[name] for name in self._values._declared}}
        # The page keeps the description of the command before, so that a thousand steps send it once.
        if not self._commands or self._last_pinned is not self._program:
            state["_program"] = self._last_pinned = self._program
        return state

    def _on_errors(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        if content["serial"] == self._program["serial"]:
            if not content["errors"]:
                self._last_good = self._program
            self._fallback = None if self._last_good is self._program else self._last_good
            self.set_trait("errors", list(map(ShaderError.from_page, content["errors"])))

    def _arrange(self) -> list[Widget]:
        picture, *panel = super()._arrange()
        return [picture, self._console, *panel]

    def _repr_keys(self) -> list[str]:
        return [name for name in super()._repr_keys() if name not in ("source", "common")]

    def _still(self) -> Image.Image:
        return still.code_card(self._parse().sources["image"])
