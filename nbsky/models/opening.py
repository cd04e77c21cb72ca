"""From any source to a model's file."""

from __future__ import annotations

import io
import os
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from nbsky.digests import digest
from nbsky.sky import SkyError, limits
from nbsky.sky.errors import MissingFileError

from . import gltf
from .checking import DRACO, MESHOPT
from .folders import MAX_BYTES, DiskFolder, Folder, ZipFolder, check_size, read_file
from .glb import Document

#: Of several in one folder, the earlier kind is the model.
SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".stl")
#: Other models, which are refused by their names.
UNREAD = (
    ".fbx",
    ".dae",
    ".3ds",
    ".3mf",
    ".blend",
    ".usd",
    ".usda",
    ".usdc",
    ".usdz",
    ".abc",
    ".max",
    ".skp",
    ".step",
    ".stp",
)
_READABLE = "nbsky reads glTF, GLB, OBJ, STL and PLY"


@dataclass(frozen=True, eq=False)
class ModelFile:
    """A GLB that needs no other file."""

    name: str
    content: bytes
    document: Document

    @cached_property
    def key(self) -> str:
        return digest(self.content)

    @property
    def decoders(self) -> list[str]:
        """The kinds of compression in it."""
        used = set(self.document.get("extensionsUsed", ()))
        return ["draco"] * (DRACO in used) + ["meshopt"] * bool(used.intersection(MESHOPT))

    @cached_property
    def clips(self) -> tuple[str, ...]:
        """Each has a name of its own, even where the file gives none, or the same one twice."""
        names: list[str] = []
        for index, animation in enumerate(self.document.get("animations", ())):
            name = str(animation.get("name") or f"clip {index}")
            names.append(f"{name} {index}" if name in names else name)
        return tuple(names)

    @cached_property
    def bones(self) -> tuple[str, ...]:
        """The names of what is skinned to, or else moved by a clip."""
        document = self.document
        joints = [joint for skin in document.get("skins", ()) for joint in skin["joints"]]
        moved = [each["target"].get("node") for clip in document.get("animations", ()) for each in clip["channels"]]
        names = (document["nodes"][index].get("name") for index in joints + moved if index is not None)
        return tuple(dict.fromkeys(map(str, filter(None, names))))

    def nodes_from(self, name: str) -> list[int]:
        """Those with this name, and all below them."""
        named = [index for index, node in enumerate(self.document["nodes"]) if node.get("name") == name]
        return gltf.family(self.document, named)


def open_model(source: Any) -> ModelFile:
    if isinstance(source, ModelFile):
        return source
    if is_trimesh(source):
        from . import meshes

        return ModelFile("mesh", *meshes.pack("The mesh", source))
    if is_array(source):
        from . import meshes, scans

        return ModelFile("points", *meshes.pack("The array", scans.from_array(np.asarray(source))))
    name, content, folder = _load(source)
    if content.startswith(b"PK"):
        _check_readable(name)  # Some of those are zips.
        folder = ZipFolder(name, content)
        member = _choose(name, list(folder.members))
        folder.inside = posixpath.dirname(member)
        name, content = f"{name}/{member}", folder.read(posixpath.basename(member))
    format = _format(name, content)
    if format == "gltf":
        return ModelFile(Path(name).stem, *gltf.pack(name, content, folder))
    from . import meshes

    return ModelFile(Path(name).stem, *meshes.read(name, content, format, folder))


def is_trimesh(source: Any) -> bool:
    return any(base.__module__ == "trimesh.parent" for base in type(source).__mro__)


def is_array(source: Any) -> bool:
    return hasattr(source, "__array__")


def is_model_name(name: str, suffixes: tuple[str, ...] = SUFFIXES) -> bool:
    is_clutter = any(part.startswith(".") or part.upper() == "__MACOSX" for part in name.split("/") if part != ".")
    return name.lower().endswith(suffixes) and not is_clutter


def _choose(where: str, names: list[str]) -> str:
    for suffix in SUFFIXES:
        found = sorted(name for name in names if is_model_name(name) and name.lower().endswith(suffix))
        if len(found) > 1:
            raise SkyError(f"{where} holds several models: {', '.join(found[:8])}. Open one of them by itself.")
        if found:
            return found[0]
    for name in names:
        _check_readable(name)
    raise SkyError(f"{where} holds no model. {_READABLE}.")


def _check_readable(name: str) -> None:
    if is_model_name(name, UNREAD):
        kind = Path(name).suffix[1:].upper()
        raise SkyError(f"{name} is a model in the {kind} format. {_READABLE}. Convert it to GLB, as Blender can.")


def _load(source: Any) -> tuple[str, bytes, Folder]:
    if isinstance(source, bytes | bytearray | memoryview):
        check_size("The model", memoryview(source).nbytes)
        return "model", bytes(source), Folder()
    if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        name = source.name if isinstance(getattr(source, "name", None), str) else "model"
        if getattr(source, "seekable", bool)():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
        check_size(name, len(content))
        return name, content, DiskFolder(Path(name).parent) if isinstance(source, io.BufferedReader) else Folder()
    if not isinstance(source, str | os.PathLike):
        raise TypeError(
            f"A model is a path, bytes, a binary file, an array or a trimesh object, not a {type(source).__name__}."
        )
    if re.match(r"\s*[a-z][a-z0-9+]+://", str(source), re.IGNORECASE):
        raise SkyError(f"{source} is an address, and models are not fetched. Download it, and pass its path.")
    path = Path(source).expanduser()
    try:
        if path.is_dir():
            names = [each.name for each in path.iterdir()]
            limits.check_entries(str(path), len(names))
            path /= _choose(str(path), names)
        if path.exists() and not path.is_file():
            raise SkyError(f"{path} is not a file.")
        return str(path), read_file(path), DiskFolder(path.parent)
    except FileNotFoundError:
        where = "" if path.is_absolute() else f" in {Path.cwd()}"
        raise MissingFileError(f"{path} was not found: no such file{where}. Check the path.") from None
    except OSError as error:
        raise SkyError(f"{path} cannot be read: {error.strerror}.") from error


def _format(name: str, content: bytes) -> str:
    """By what is in it, and failing that by its name."""
    head, suffix = content[:4096].removeprefix(b"\xef\xbb\xbf").lstrip(), Path(name).suffix.lower()
    if not head:
        raise SkyError(f"{name} is empty. Get the file again.")
    if head.startswith(b"version https://git-lfs"):
        raise SkyError(f"{name} is a Git LFS pointer, not the model. Run `git lfs pull`.")
    if re.match(rb"(?i)<(!doctype html|html)", head):
        raise SkyError(f"{name} is a web page, not a model. Download the file itself.")
    if len(content) == 84 + 50 * int.from_bytes(content[80:84], "little") and not head.startswith(b"glTF"):
        return "stl"
    for format, start in {"gltf": rb"glTF|\{", "ply": rb"(?i)ply\s", "stl": rb"(?i)solid\b"}.items():
        if re.match(start, head):
            return format
    _check_readable(name)
    if suffix == ".glb":
        raise SkyError(f"{name} is damaged, or is no GLB file: it does not start with 'glTF'. Get the file again.")
    if suffix in SUFFIXES:
        return suffix[1:]
    if re.search(rb"(?m)^(v|mtllib)\s", head):
        return "obj"
    raise SkyError(f"{name} is not a model in a known format. {_READABLE}. Convert it to GLB first.")
