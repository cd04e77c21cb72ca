"""What a file says about its picture: XMP properties, or the same `prefix:Name="value"` as plain lines."""

from __future__ import annotations

import re

Fields = dict[str, str | int]  # by names such as "GPano:ProjectionType"

_NAMESPACES = {"GPano": "http://ns.google.com/photos/1.0/panorama/", "nbsky": "urn:nbsky:layout"}


def text(metadata: bytes, name: str) -> str:
    """A property's value, or "" without one."""
    # XMP allows an attribute or an element, under any prefix.
    match = re.search(rb":%s\s*(?:=\s*[\"']|>)([^\"'<]{0,99})" % name.encode(), metadata)
    return match[1].decode("latin-1").strip() if match else ""


def number(metadata: bytes, name: str) -> float | None:
    """A property's number, as a decimal with a point or a comma, or as a fraction."""
    numerator, _, denominator = text(metadata, name).replace(",", ".").partition("/")
    try:
        value = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if abs(value) < 1e9 else None


def keeps_shape(size: tuple[int, int], stated: tuple[float, float]) -> bool:
    """Whether a picture is at most a resized copy of the one that its metadata describes."""
    return abs(size[0] * stated[1] / stated[0] - size[1]) <= max(2, 0.02 * size[1])


def as_lines(fields: Fields) -> list[str]:
    return [f'{name}="{value}"' for name, value in fields.items()]


def as_xmp(fields: Fields) -> bytes:
    prefixes = dict.fromkeys(name.partition(":")[0] for name in fields)
    properties = as_lines({f"xmlns:{prefix}": _NAMESPACES[prefix] for prefix in prefixes} | fields)
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {" ".join(properties)}/></rdf:RDF></x:xmpmeta>'
    ).encode()


def embedded(file: bytes) -> bytes:
    """The metadata among a file's bytes, for formats whose library does not hand it over."""
    if (start := file.find(b"<x:xmpmeta")) >= 0:
        return file[start : max(start, file.find(b"</x:xmpmeta>", start))]
    start = file.find(b"nbsky:")
    return file[start : start + 1024] if start >= 0 else b""
