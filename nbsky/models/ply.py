"""A PLY file's elements as arrays. Raises ValueError, which says what is wrong.

trimesh reads neither mixed polygons in binary nor most spellings of colours, and plyfile's licence does not suit.
"""

from __future__ import annotations

import re
import struct
import warnings
from typing import Literal, NamedTuple

import numpy as np

_TYPES = {
    name: np.dtype(code)
    for code, names in {
        **{"i1": "char int8", "u1": "uchar uint8", "i2": "short int16", "u2": "ushort uint16", "i4": "int int32"},
        **{
            "u4": "uint uint32",
            "i8": "int64",
            "u8": "uint64",
            "f2": "half",
            "f4": "float float32",
            "f8": "double float64",
        },
    }.items()
    for name in names.split()
}
_ORDERS: dict[str, Literal["=", "<", ">"]] = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


class Lists(NamedTuple):
    """A list for each row: their lengths, and all their values end to end."""

    lengths: np.ndarray
    values: np.ndarray


class _Property(NamedTuple):
    name: str
    type: np.dtype
    #: How its values are stored, and for a list its length.
    stored: np.dtype
    counter: np.dtype
    is_list: bool


class Ply(NamedTuple):
    #: By element, then by property, in lower case.
    scalars: dict[str, dict[str, np.ndarray]]
    lists: dict[str, dict[str, Lists]]
    comments: list[str]


def read(content: bytes) -> Ply:
    end = re.search(rb"end_header[ \t]*(\r\n|\n|\r)?", content)
    if not end:
        raise ValueError("it is cut short, with no end_header")
    lines = [
        line.split() for line in content[: end.start()].decode("utf-8-sig", "replace").splitlines() if line.strip()
    ]
    format = next((line[1].lower() for line in lines if line[0] == "format" and line[1:]), "")
    if format not in _ORDERS:
        raise ValueError(f"its format is {format!r}")
    body = content[end.end() :]
    if format == "ascii":  # It becomes a binary file in which everything is a double.
        with warnings.catch_warnings(action="ignore"):
            text = re.sub(rb"\S*(?:#\w+|nan\(\w*\))", b"nan", body) if re.search(rb"[#(]", body) else body
            body = np.fromstring(text.replace(b",", b"."), sep=" ").tobytes() if text.strip() else b""

    def stored(name: str) -> np.dtype:
        if name not in _TYPES:
            raise ValueError(f"its header has the unknown type {name}")
        return np.dtype("f8") if format == "ascii" else _TYPES[name].newbyteorder(_ORDERS[format])

    elements: list[tuple[str, int, list[_Property]]] = []
    for word, *rest in lines:
        if word == "element":
            elements.append((rest[0].lower(), int(rest[1]), []))
        elif word == "property":
            is_list = rest[0] == "list"
            counter, kind, name, *_ = rest[1:] if is_list else [rest[0], *rest]
            elements[-1][2].append(
                _Property(name.lower(), _TYPES.get(kind, stored(kind)), stored(kind), stored(counter), is_list)
            )
    ply, start = Ply({}, {}, [" ".join(line[1:]) for line in lines if line[0] in ("comment", "obj_info")]), 0
    for name, count, properties in elements:
        if (
            not 0
            <= count * sum((each.counter if each.is_list else each.stored).itemsize for each in properties)
            <= len(body) - start
        ):
            raise ValueError(f"it is cut short of the length that its {count:,} {name} rows need")
        start = _read_rows(
            body,
            start,
            count * bool(properties),
            properties,
            ply.scalars.setdefault(name, {}),
            ply.lists.setdefault(name, {}),
        )
    return ply


def _walk(body: bytes, start: int, count: int, properties: list[_Property]) -> tuple[np.ndarray, int]:
    """The length of each property in some rows, where a scalar's is 1, and where those rows end."""
    steps = [
        (
            struct.Struct(each.counter.byteorder.replace("|", "=") + each.counter.char) if each.is_list else None,
            each.stored.itemsize,
        )
        for each in properties
    ]
    lengths = []
    try:
        for _ in range(count):
            for counter, size in steps:
                length = int(counter.unpack_from(body, start)[0]) if counter else 1
                if length < 0:
                    raise ValueError("a list in it has a negative length")
                lengths.append(length)
                start += length * size + (counter.size if counter else 0)
    except (struct.error, OverflowError):
        start = len(body) + 1
    if start > len(body):
        raise ValueError("it is cut short of the length that its lists need")
    return np.array(lengths, np.int64).reshape(count, len(properties)), start


def _read_rows(
    body: bytes,
    start: int,
    count: int,
    properties: list[_Property],
    scalars: dict[str, np.ndarray],
    lists: dict[str, Lists],
) -> int:
    """Fills in the two tables, and returns where the rows end."""
    if not count:
        return start
    (first,), after = _walk(body, start, 1, properties)
    fields = [
        [(f"n{at}", each.counter)] * each.is_list + [(f"v{at}", each.stored, (int(first[at]),))]
        for at, each in enumerate(properties)
    ]
    end = start + count * (after - start)
    rows = np.frombuffer(body, [field for pair in fields for field in pair], count, start) if end <= len(body) else None
    if rows is not None and all(
        (rows[f"n{at}"] == first[at]).all() for at, each in enumerate(properties) if each.is_list
    ):
        lengths = np.broadcast_to(first, (count, len(properties)))
        columns = [rows[f"v{at}"].ravel() for at in range(len(properties))]
    else:  # The lists differ in length, so each row must be found from the one before.
        lengths, end = _walk(body, start, count, properties)
        sizes = lengths * [each.stored.itemsize for each in properties]
        ends = start + (sizes + [each.counter.itemsize if each.is_list else 0 for each in properties]).cumsum().reshape(
            sizes.shape
        )
        columns = [_gathered(body, ends[:, at], lengths[:, at], each.stored) for at, each in enumerate(properties)]
    for at, (each, column) in enumerate(zip(properties, columns, strict=True)):
        with np.errstate(all="ignore"):
            values = column.astype(each.type)
        if each.is_list:
            lists[each.name] = Lists(lengths[:, at], values)
        else:
            scalars[each.name] = values
    return end


def _gathered(body: bytes, ends: np.ndarray, lengths: np.ndarray, stored: np.dtype) -> np.ndarray:
    at_any_byte = np.ndarray(len(body) - stored.itemsize + 1, stored, body, strides=(1,))
    from_end = lengths.cumsum().repeat(lengths) - np.arange(lengths.sum())
    return at_any_byte[ends.repeat(lengths) - from_end * stored.itemsize]
