"""From a shader's file to the arguments of `Shader`."""

import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from nbsky.glsl import Program, is_source
from nbsky.glsl.builtins import CUBE
from nbsky.glsl.shadertoy import BUFFERS, Export, Input, read_exports
from nbsky.glsl.text import read_text
from nbsky.sky import Sky
from nbsky.widgets.shader.buffers import Buffer
from nbsky.widgets.shader.channels import DEVICES, FILTERS, WRAPS, Channel, Unavailable, as_channels, by_sampler
from nbsky.widgets.shader.code import as_folders
from nbsky.widgets.shader.samplers import all_opened_for

#: Enough for the export of a whole Shadertoy account.
MAX_BYTES = 64 << 20
_VERTEX_SUFFIXES = {".fs": ".vs", ".frag": ".vert", ".fsh": ".vsh", ".fragmentshader": ".vertexshader"}
_HEADING = re.compile(r"(?im)^[ \t]*#(?:shader|type|region)[ \t]+(vertex|fragment|geometry)\b")
#: A comment in which glslCanvas names a sampler's file.
_NAMED_FILE = re.compile(r"\S+\.(?:(?P<picture>jpe?g|png|webp|gif)|mp4|webm|ogv)\b", re.IGNORECASE)


def _text_of(file: Path) -> str:
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"{file} is over {MAX_BYTES >> 20} MiB, which is too large for a shader.")
    return read_text(file)


def _stages_in(text: str) -> dict[str, str]:
    """Some courses keep both stages in one file, each under a heading. Every line keeps its number."""
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    return {
        heading[1].lower(): "\n" * text.count("\n", 0, heading.end()) + text[heading.end() : end]
        for heading, end in zip(headings[:3], ends, strict=False)
    }


def _vertex_beside(file: Path, text: str) -> Path | None:
    """A book keeps lamp.vs beside lamp.fs. Other dialects run with no vertex shader, and so are left alone."""
    suffix = _VERTEX_SUFFIXES.get(file.suffix)
    is_there = suffix and file.with_suffix(suffix).is_file() and Program(text).is_desktop
    return file.with_suffix(suffix) if suffix and is_there else None


def read(
    path: str | os.PathLike[str], name: str | None, media: Mapping[str, Any], options: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    """The constructor's arguments, with `options` among them, and what is missing from them, in words."""
    file = Path(path).expanduser()
    text = _text_of(file)
    options = {**options, "include": (file.parent, *as_folders(options.get("include")))}
    if (stages := _stages_in(text)).keys() == {"vertex", "fragment"}:
        text, options = stages["fragment"], {"vertex": stages["vertex"]} | options
    if "vertex" not in options and (partner := _vertex_beside(file, text)):
        options["vertex"] = partner
    if (vertex := options.get("vertex")) and not is_source(vertex):
        options["vertex"] = _text_of(Path(vertex).expanduser())
    if file.suffix.lower() != ".json" and not text.lstrip().startswith(("{", "[")):
        return _from_glsl(text, file.parent, media, options)
    try:
        exports = read_exports(text)
    except ValueError as error:
        raise ValueError(f"{file} cannot be read as a Shadertoy export: {error}.") from None
    return _from_export(_choose(exports, name, file), file.parent, media, options)


def _choose(exports: list[Export], name: str | None, file: Path) -> Export:
    names = ", ".join(repr(export.name) for export in exports)
    if name is None and len(exports) > 1:
        warnings.warn(f"{file} holds {names}. This is the first; choose another with name=.", stacklevel=4)
    for export in exports:
        if name is None or export.name.casefold() == name.casefold():
            return export
    raise ValueError(f"{file} has no shader called {name!r}. It holds {names}.")


def _find(ref: str, folder: Path, media: Mapping[str, Any]) -> Any:
    """What the user gave for `ref`, or else its file in the shader's folder. Nothing is fetched."""
    name = PurePosixPath(ref).name
    for key in (ref, name):
        if key in media:
            return media[key]
    for file in (folder / ref.lstrip("/"), folder / name):
        # Someone else's shader must not reach into the rest of the disk.
        if file.resolve().is_relative_to(folder.resolve()) and file.is_file():
            return file
    return None


def _from_glsl(
    text: str, folder: Path, media: Mapping[str, Any], options: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    program = Program(text)
    samplers = program.samplers
    options = {**options, "channels": as_channels(all_opened_for(program, options.get("channels")))}
    uniforms, missing = dict(options.get("uniforms") or {}), []
    given = {*uniforms, *by_sampler(options["channels"], list(samplers))}
    for sampler, comment in samplers.items():
        if sampler not in given and (named := _NAMED_FILE.match(comment)):
            found = _find(named[0], folder, media)
            if found is None:
                missing.append(f"{sampler}: {'picture' if named['picture'] else 'video'} {named[0]}")
            else:
                uniforms[sampler] = found
    return {"source": text, **options, "uniforms": uniforms}, missing


def _cube_beside(entry: Input, folder: Path) -> Channel | Unavailable:
    """Shadertoy's own six files, NAME and NAME_1 to NAME_5, which the export may ask to have flipped."""
    first = PurePosixPath(entry.ref)
    ends = ("", *(f"_{number}" for number in range(1, 6)))
    faces = [_find(str(first.parent / f"{first.stem}{end}{first.suffix}"), folder, {}) for end in ends]
    if None in faces:
        return Unavailable("sky")
    return Channel(Sky.open(faces[0], "shadertoy"), entry.filter if entry.filter in FILTERS else None, flip=entry.flip)


def _source(entry: Input, export: Export, folder: Path, media: Mapping[str, Any]) -> Any:
    given = media.get(entry.ref, media.get(PurePosixPath(entry.ref).name))
    if entry.kind in DEVICES:
        return entry.kind if given is None else given
    if entry.kind == "buffer":
        return entry.ref if entry.ref in export.sources else Unavailable("sky" if entry.ref == CUBE else "picture")
    if entry.kind == "cubemap":
        return _cube_beside(entry, folder) if given is None else Sky.open(given)
    found = _find(entry.ref, folder, media)
    return Unavailable("volume" if entry.kind == "volume" else "picture") if found is None else found


def _from_export(
    export: Export, folder: Path, media: Mapping[str, Any], options: dict[str, Any]
) -> tuple[dict[str, Any], list[str]]:
    missing = []

    def channels(stage: str) -> list[Channel | None]:
        inputs = export.inputs[stage]
        found: list[Channel | None] = [None] * (max(inputs, default=-1) + 1)
        for number, entry in inputs.items():
            source = _source(entry, export, folder, media)
            if isinstance(source, Unavailable):
                label = {"image": "Image", "sound": "Sound", CUBE: CUBE}.get(stage, f"Buffer {stage}")
                missing.append(f"{label}, iChannel{number}: {entry}")
            filter = entry.filter if entry.filter in FILTERS else None
            wrap = entry.wrap if entry.wrap in WRAPS else None
            # A Sky that stands in for a cube map is the right way up already.
            flip = None if entry.kind == "cubemap" else entry.flip
            found[number] = source if isinstance(source, Channel) else Channel(source, filter, wrap, flip)
        return found

    arguments: dict[str, Any] = {"source": export.sources["image"], "common": export.sources.get("common", "")}
    if "channels" not in options:
        arguments["channels"] = channels("image")
    if "sound" in export.sources and "sound" not in options:
        arguments["sound"] = Buffer(export.sources["sound"], channels("sound"))
    if "buffers" not in options:
        present = [letter for letter in (*BUFFERS, CUBE) if letter in export.sources]
        arguments["buffers"] = {letter: Buffer(export.sources[letter], channels(letter)) for letter in present}
    return arguments | options, missing + export.skipped
