"""Every kind of source, brought into memory. What only paths, zips or URLs need is imported when one comes."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from ... import limits
from ...errors import SkyError
from ...layout.table import WORDS, Layout
from ..formats.decoding import Loaded
from ..formats.signatures import HEAD, identify
from .names import Names, face_sets, named_face


class Found(NamedTuple):
    pictures: list[Loaded]  # one or six
    names: Names = ()  # if the six were found by their file names, those, as a layout spells them


class NamedBytes(io.BytesIO):
    """A file in memory, with a name for messages."""

    def __init__(self, content: bytes, name: str) -> None:
        super().__init__(content)
        self.name = name


def find_sky(source: Any, layout: Layout | None) -> Found:
    if isinstance(source, Found):
        return source
    if isinstance(source, Mapping):
        return Found([load_picture(face, f"The '{name}' face") for name, face in _by_face(source).items()])
    if hasattr(source, "__array__"):
        source = _array("The array", source)
    if isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and _is_stack(source.shape)):
        if len(source) != 6:
            raise SkyError(
                f"A list of faces needs six ({', '.join(WORDS)}), but this one has {len(source)}. "
                "For several skies, pass it to nbsky.Sequence()."
            )
        return Found([load_picture(face, f"Face {index + 1} of 6") for index, face in enumerate(source)])
    if _is_path(source):
        from .paths import find_at

        return Found(*find_at(source, layout))
    loaded = load_picture(source)
    if isinstance(loaded.content, bytes) and identify(loaded.name, loaded.content[:HEAD]) == "zip":
        from .paths import find_in_zip

        return Found(*find_in_zip(loaded.name, loaded.content, layout))
    return Found([loaded])


def listed_by_name(source: Any) -> tuple[Names, list[int]] | None:
    """If a list holds six paths named as faces: the names, and where in the list each is."""
    if not isinstance(source, list | tuple) or not all(isinstance(face, str | os.PathLike) for face in source):
        return None
    paths = [PurePosixPath(Path(face).name) for face in source]
    for found in face_sets(paths):
        if not found.missing:
            return found.names, [paths.index(found.paths[name]) for name in found.names]
    return None


def load_picture(source: Any, name: str = "") -> Loaded:
    """One picture. `name` is what to call it if it has no name of its own."""
    if _is_path(source):
        from .paths import load_path

        return load_path(source)
    if isinstance(source, str):
        from .download import download

        return Loaded(*download(source.strip()))
    if isinstance(source, Image.Image):
        return Loaded(name or "The image", source)
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_bytes(name or "The data", memoryview(source).nbytes)
        return Loaded(name or "The data", bytes(source))
    if hasattr(source, "read"):
        return _read_file(source, name)
    if hasattr(source, "__array__"):
        return Loaded(name or "The array", _array(name or "The array", source))
    raise SkyError(
        f"{name or 'The source'} is of type {type(source).__name__}, which is not a picture. "
        "Pass a path, a URL, bytes, a binary file, a PIL image or an array."
    )


def _array(name: str, source: Any) -> np.ndarray:
    try:
        return np.asarray(source)
    except (TypeError, RuntimeError, ValueError) as error:
        raise SkyError(
            f"{name} cannot be read as numbers: {error} For a tensor, pass tensor.detach().cpu().float()."
        ) from error


def _is_stack(shape: tuple[int, ...]) -> bool:
    """Whether an array holds several pictures, and not one or a batch of one."""
    return (len(shape) == 4 and shape[0] != 1) or (len(shape) == 3 and shape[0] == 6 and shape[1] == shape[2] > 4)


def _is_path(source: object) -> bool:
    is_url = isinstance(source, str) and re.match(r"\s*https?://", source, re.IGNORECASE)
    return isinstance(source, str | os.PathLike) and not is_url


def _read_file(file: Any, name: str) -> Loaded:
    own_name = getattr(file, "name", None)
    name = own_name if isinstance(own_name, str) else name or "The file"
    if isinstance(file, io.TextIOBase):
        raise SkyError(f"{name} is open as text. Open it with mode 'rb'.")
    content = io.BytesIO()
    try:
        # A buffer that has just been written, or read once already, stands at its end.
        if getattr(file, "seekable", bool)():
            start = file.tell()
            file.seek(0, os.SEEK_END)
            limits.check_bytes(name, file.tell())
            file.seek(0 if start == file.tell() else start)
        while chunk := file.read(2**24):
            content.write(chunk)
            limits.check_bytes(name, content.tell())
    except SkyError:
        raise
    except (OSError, ValueError) as error:
        raise SkyError(f"{name} cannot be read: {error}. Pass a file that is open with mode 'rb'.") from error
    return Loaded(name, content.getvalue())


def _by_face(source: Mapping[Any, Any]) -> dict[str, Any]:
    faces = {named_face(key): value for key, value in source.items()}
    keys = ", ".join(map(str, source)) or "no keys"
    if missing := [name for name in WORDS if name not in faces]:
        raise SkyError(
            f"No {' or '.join(map(repr, missing))} face in the dict: found {keys}. Its keys must be {', '.join(WORDS)}."
        )
    if len(source) != 6:
        raise SkyError(f"The dict has more than the six faces: found {keys}. Keep only {', '.join(WORDS)}.")
    return {name: faces[name] for name in WORDS}
