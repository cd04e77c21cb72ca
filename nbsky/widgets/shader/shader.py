"""Any Shadertoy or Book of Shaders shader, with instruments to take it apart."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

from ipywidgets import Layout, Widget
from PIL import Image
from traitlets import Bool, Dict, Instance, List, TraitError, Unicode, validate

from nbsky.glsl import Program, ShaderError, is_source
from nbsky.glsl.builtins import CHANNELS, buffer_sampler
from nbsky.widgets.base.commands import Command
from nbsky.widgets.base.origin import digest, origin
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import bundle
from nbsky.widgets.base.traits import Data, Source, drawn, finite, frame_count
from nbsky.widgets.shader import files, still
from nbsky.widgets.shader.channels import Buffer, Channel, Channels, as_buffers, as_channels, buffer_letter, by_sampler
from nbsky.widgets.shader.uniforms import Uniforms

_PAIR = " pair"


class Shader(PictureWidget):
    """A fragment shader in Shadertoy's dialect or The Book of Shaders'. docs/shaders.md has the details.

    Parameters
    ----------
    source, common
        The image's GLSL, and code that goes before every pass's.
    channels
        What the image's samplers read: a buffer's name, a picture, an array, a `Sky`, "keyboard" or a `Channel`.
    buffers
        A `Buffer` for any of "A" to "D".
    uniforms
        Starting values, by name.
    paused
        Whether the clock stands still.
    show
        "image", a buffer such as "A", or "A pair" for both of its targets.
    editor
        Whether the code shows beside the picture.
    width, height, controls, layout
        The size in CSS pixels, where a width of None fills the cell; whether the bar and sliders show; an ipywidgets
        Layout.
    """

    source = drawn(Unicode(help="The image pass's code."))
    common = drawn(Unicode(help="Code that goes before every pass's."))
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

    _kind = Unicode("Shader").tag(sync=True)
    _buffer_sources = drawn(Dict(help="Each buffer's code, which the editor sets."))
    _channels = drawn(Dict(help="For each pass's text, what each sampler reads."))
    _compiled = Data(help="What a page last compiled, and its errors.")
    _fallback = Data(help="While the code has errors, the last that had none.")
    _lacking = Unicode(help="What the file needs and nbsky cannot supply.").tag(sync=True)
    _uniforms = Unicode(help="The id of the model of `uniforms`.").tag(sync=True)
    _origin = Dict(help="By which a page finds its edits.").tag(sync=True)
    _editor = Data(help="The editor's bundle, once it is needed.")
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
        show: str = "image",
        editor: bool = False,
        width: int | None = None,
        height: int = 420,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        #: What `from_file` could not supply, in words.
        self.missing: list[str] = []
        self._starting_values = {} if uniforms is None else uniforms
        self._parsed: tuple[tuple[Any, ...], Program] | None = None
        source = os.fspath(source) if isinstance(source, os.PathLike) else source  # To be told of from_file.
        super().__init__(
            source=source,
            common=common,
            buffers=buffers,
            channels=channels,
            paused=paused,
            show=show,
            editor=editor,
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
        self._command("step", self._pinned(), frames=frame_count(frames))

    def reset(self) -> None:
        """Set the clock and every buffer to zero, and draw frame 0."""
        self._command("reset", self._pinned())

    def seek(self, seconds: float) -> None:
        """Move the clock, as the time slider does. Buffers with feedback keep what they hold."""
        self._command("seek", self._pinned(), seconds=finite("seconds", seconds, 0, self._latest_time))

    # Checking values.

    def _checked_buffer(self, buffer: str | None) -> str | None:
        return super()._checked_buffer(buffer and (self._pass_named(buffer) or buffer))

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
    def _buffers(self) -> tuple[str, ...]:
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
        self._values = self._own(Uniforms(self._check_channel))
        self._uniforms = self._values.model_id
        self._declare()
        self.uniforms = self.__dict__.pop("_starting_values")
        self._send_channels()
        self._send_editor()
        self._origin = origin("shader", digest(self._texts))
        self._last_good = self._texts  # As far as anyone knows.
        self.observe(self._code_changed, ["source", "common", "buffers", "channels"])
        self.observe(self._buffer_typed, "_buffer_sources")
        self.observe(self._take_errors, "_compiled")
        self.observe(self._send_editor, "editor")
        self._values.observe(self._sampler_changed)

    @property
    def _texts(self) -> dict[str, str]:
        return {"image": self.source, "common": self.common, **self._buffer_sources}

    def _code_changed(self, change: Any) -> None:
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
            self._values._declare(program.uniforms, list(program.samplers))

    def _send_channels(self) -> None:
        declared = list(self._parse().samplers)
        named = {name: self._values[name] for name in self._values if name in declared and self._values[name]}
        given = {"image": self.channels} | {name: buffer.channels for name, buffer in self.buffers.items()}
        stale = set(self._holdings)
        bindings: dict[str, dict[str, Any]] = {stage: {} for stage in given}
        for stage, channels in given.items():
            for sampler, channel in (by_sampler(channels, declared) | named).items():
                # Held under the asset's own name, so that two channels which trade places both stay loaded.
                asset = channel.asset()
                slot = asset and (type(asset), asset.fingerprint)
                bindings[stage][sampler] = channel.binding(sampler, self._holdings.hold(slot, asset))
                stale.discard(slot)
        with self.hold_sync():
            self._buffer_sources = {name: buffer.source for name, buffer in self.buffers.items()}
            self._channels = bindings
            if self.show.removesuffix(_PAIR) not in self._buffers:
                self.show = "image"
        for slot in stale:
            self._holdings.hold(slot, None)

    def _send_editor(self, change: Any = None) -> None:
        if self.editor:
            _, self._editor = bundle("editor")

    def _take_errors(self, change: Any = None) -> None:
        """Errors count only for the very code that they were found in."""
        errors = []
        if self._compiled and self._compiled["texts"] == self._texts:
            errors = self._compiled["errors"]
            self._last_good = self._last_good if errors else self._texts
            self._fallback = None if self._last_good == self._texts else self._last_good
        self.set_trait("errors", list(map(ShaderError.from_page, errors)))

    def _pinned(self) -> dict[str, Any]:
        return {**super()._pinned(), "uniforms": self._values._numbers()}

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        _, commands = super()._fresh_copy()
        editor = bundle("editor")[1] if self.editor or self.controls else None
        return {"_editor": editor, "_origin": self._origin | {"code": digest(self._texts)}}, commands

    def _replayed(self) -> tuple[dict[str, Any], list[Command]]:
        return {"_fallback": None}, []

    def _models(self) -> Iterable[Widget]:
        editor = [bundle("editor")[0]] if self.editor or self.controls else []
        return [*super()._models(), self._values, *editor]

    def _settable(self) -> Iterable[str]:
        return [*super()._settable(), "uniforms", *(f"uniforms.{name}" for name in self._values)]

    def _repr_keys(self) -> list[str]:
        return [name for name in super()._repr_keys() if name not in ("source", "common")]

    def _still(self) -> Image.Image:
        return still.code_card(self._parse().sources["image"])
