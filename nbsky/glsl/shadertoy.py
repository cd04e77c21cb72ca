"""Shadertoy's JSON: a reply of its API, or an export from the site. The two name their fields differently."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from .builtins import CUBE

BUFFERS = "ABCD"
#: Each buffer's fixed id, in the API and in the site's exports.
_IDS = dict(zip(("257", "258", "259", "260", "4dXGR8", "XsXGR8", "4sXGR8", "XdfGR8"), BUFFERS * 2, strict=True))
_CUBE_IDS = ("41", "4dX3Rr")
_MEDIA = {
    "texture": "picture",
    "cubemap": "cube map",
    "volume": "3D texture",
    "music": "sound",
    "musicstream": "sound",
    "mic": "microphone",
}


@dataclass(frozen=True)
class Input:
    """A channel. `kind` is Shadertoy's word, and `ref` a buffer's name or the path of some media."""

    kind: str
    ref: str
    filter: str | None = None
    wrap: str | None = None
    flip: bool | None = None

    def __str__(self) -> str:
        if self.kind == "buffer":
            return f"{'Buffer ' * (self.ref != CUBE)}{self.ref}, which the file lacks"
        return f"{_MEDIA.get(self.kind, self.kind)} {self.ref}".strip()


@dataclass
class Export:
    """One shader. Stages are "image", "common", "sound", "A" to "D" and "Cube A"."""

    name: str = ""
    sources: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, dict[int, Input]] = field(default_factory=dict)
    #: The passes that nbsky does not run, in words.
    skipped: list[str] = field(default_factory=list)


def _kind(entry: dict[str, Any]) -> str:
    return str(entry.get("ctype") or entry.get("type") or "").lower()


def _buffer_names(passes: list[dict[str, Any]]) -> tuple[list[str], dict[str, str]]:
    """Each buffer pass's letter, and the letter for each id. The oldest files give their buffers no names."""
    letters: list[str] = []
    ids = dict(_IDS)
    for each in passes:
        outputs = [str(output["id"]) for output in each.get("outputs") or []]
        named = re.fullmatch(r"buf(?:fer)?\s*([a-d])", str(each.get("name", "")).strip(), re.IGNORECASE)
        choices = [*(_IDS.get(output) for output in outputs), named and named[1].upper(), *BUFFERS]
        free = [letter for letter in choices if letter and letter not in letters]
        if not free:
            raise ValueError("it has more than four buffers")
        letters.append(free[0])
        ids |= dict.fromkeys(outputs, free[0])
    return letters, ids


def _input(entry: dict[str, Any], ids: dict[str, str]) -> Input:
    kind, ref = _kind(entry), str(entry.get("src") or entry.get("filepath") or "")
    sampler = {key: str(value).lower() for key, value in (entry.get("sampler") or {}).items()}
    flip = sampler["vflip"] == "true" if "vflip" in sampler else None
    if kind == "buffer":
        preview = re.search(r"buffer0([0-3])", ref)
        ref = ids.get(str(entry.get("id")), BUFFERS[int(preview[1])] if preview else "?")
    if kind == "cubemap" and (ref.endswith("cubemap00.png") or str(entry.get("id")) in _CUBE_IDS):
        kind, ref = "buffer", CUBE
    if kind in ("buffer", "keyboard", "music", "musicstream", "mic", "volume"):
        flip = None  # Files say "true" for these, and the site takes no notice.
    return Input(kind, ref, sampler.get("filter"), sampler.get("wrap"), flip)


def _export(shader: dict[str, Any]) -> Export:
    export = Export(str((shader.get("info") or {}).get("name", "")))
    passes = shader["renderpass"]
    letters, ids = _buffer_names([each for each in passes if _kind(each) == "buffer"])
    for each in passes:
        kind = _kind(each) or "image"
        if kind not in ("image", "common", "buffer", "cubemap", "sound"):
            export.skipped.append(f"the {_MEDIA.get(kind, kind)} pass")
            continue
        stage = letters.pop(0) if kind == "buffer" else CUBE if kind == "cubemap" else kind
        if not isinstance(each["code"], str):
            raise ValueError(f"its {stage} code is not text")
        export.sources[stage] = each["code"]
        inputs = {int(entry["channel"]): _input(entry, ids) for entry in each.get("inputs") or []}
        export.inputs[stage] = {number: inputs[number] for number in range(4) if number in inputs}
    if "image" not in export.sources:
        raise ValueError("it has no Image pass")
    return export


def read_exports(text: str) -> list[Export]:
    """Every shader in the JSON `text`. Raises ValueError, with the reason as a clause."""
    try:
        document = json.loads(text, strict=False)
        if isinstance(document, dict):
            if "Error" in document:
                raise ValueError(f"it holds an error from Shadertoy: {document['Error']}")
            document = document.get("shaders", [document])
        exports = [_export(shader.get("Shader", shader)) for shader in document]
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    except KeyError as error:
        raise ValueError(f"it lacks the field {error}") from None
    except (TypeError, AttributeError, RecursionError):
        raise ValueError("it is not laid out as Shadertoy's files are") from None
    if not exports:
        raise ValueError("it holds no shader")
    return exports
