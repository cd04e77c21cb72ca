"""The GLB container: a glTF document in JSON, and one buffer of bytes."""

from __future__ import annotations

import json
import struct
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

Document = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_JSON, _BIN = 0x4E4F534A, 0x004E4942


def split(content: bytes) -> tuple[bytes, bytes | None]:
    """The JSON and the buffer. Raises ValueError, which says what is wrong."""
    if len(content) < 20:
        raise ValueError("it ends inside its header")
    version, length = struct.unpack_from("<II", content, 4)
    if version != 2:
        raise ValueError(f"it is glTF {version}, and only glTF 2 is read")
    if length > len(content):
        raise ValueError(f"it is cut short, with {len(content):,} of its {length:,} bytes")
    chunks: dict[int, bytes] = {}
    at = 12
    while at + 8 <= length:
        size, kind = struct.unpack_from("<II", content, at)
        if at + 8 + size > length:
            raise ValueError("a chunk runs past the end of the file")
        chunks.setdefault(kind, content[at + 8 : at + 8 + size])
        at += 8 + size
    if _JSON not in chunks:
        raise ValueError("it has no JSON chunk")
    return chunks[_JSON].rstrip(b"\0"), chunks.get(_BIN)


def _extensions_in(value: Any) -> set[str]:
    inner = value.values() if isinstance(value, dict) else value
    own = set(value.get("extensions", ())) if isinstance(value, dict) else set()
    return own.union(*(_extensions_in(each) for each in inner if isinstance(each, dict | list)))


class Writer:
    """Builds a GLB. Each method returns the index of what it added."""

    def __init__(self, document: Document | None = None) -> None:
        self.document: Document = defaultdict(list, document or {"asset": {"version": "2.0"}})
        self._binary = bytearray()

    def add(self, kind: str, entry: Document) -> int:
        self.document[kind].append(entry)
        return len(self.document[kind]) - 1

    def append(self, data: bytes) -> int:
        """Returns the offset of the bytes in the buffer."""
        offset = len(self._binary)
        self._binary += data + bytes(-len(data) % 4)
        return offset

    def view(self, data: bytes) -> int:
        return self.add("bufferViews", {"buffer": 0, "byteOffset": self.append(data), "byteLength": len(data)})

    def viewed(self, index: int) -> bytes:
        view = self.document["bufferViews"][index]
        return bytes(self._binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]])

    def accessor(self, values: Any, dtype: str = "<f4") -> int:
        rows = np.asarray(values).astype(dtype).reshape(len(values), -1)
        kind = next(name for name, width in WIDTHS.items() if width == rows.shape[1])
        component = next(code for code, known in COMPONENTS.items() if known == dtype)
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        entry = {"bufferView": self.view(rows.tobytes()), "componentType": component, "count": len(rows), "type": kind}
        return self.add("accessors", entry | bounds)

    def finish(self, extensions: Iterable[str] = ()) -> bytes:
        """`extensions` are those that it uses without naming them anywhere."""
        if used := _extensions_in(self.document).union(extensions):
            self.document["extensionsUsed"] = sorted(used)
        document = self.document | {"buffers": [{"byteLength": len(self._binary)}]}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIIII", b"glTF", 2, 28 + len(text) + len(self._binary), len(text), _JSON)
        return b"".join([header, text, struct.pack("<II", len(self._binary), _BIN), self._binary])
